#include "inspect/preview/embed.h"

#include <inttypes.h>
#include <libdeflate.h>
#include <string.h>

#include "inspect/texture/reader.h"
#include "inspect/texture/rect_json.h"
#include "support/base/text.h"
#include "support/base/uri.h"

void ftex_stream_sink(void *context, const uint8_t *bytes, size_t size)
{
    fwrite(bytes, 1, size, context);
}

static void put(ftex_picture_store *store, const char *text, size_t length)
{
    store->checksum = libdeflate_crc32(store->checksum, text, length);
    store->sink(store->context, (const uint8_t *)text, length);
}

static void put_string(ftex_picture_store *store, const char *text)
{
    put(store, text, strlen(text));
}

ftex_picture_store ftex_bundle_start(ftex_byte_sink *sink, void *context)
{
    ftex_picture_store bundle = {sink, context, .before = "\"", .after = "\",\n"};
    put_string(&bundle, "document.currentScript.deliver([\n");
    return bundle;
}

uint32_t ftex_bundle_end(ftex_picture_store *bundle, cJSON *data)
{
    char *json = ftex_json_take_line(data), end[32];
    put_string(bundle, "], ");
    put_string(bundle, json);
    free(json);
    const uint32_t stamp = bundle->checksum;
    snprintf(end, sizeof end, ", %" PRIu32 ");\n", stamp);
    put_string(bundle, end);
    return stamp;
}

void ftex_json_add_bundle(cJSON *object, const char *key, const char *uri, uint32_t stamp)
{
    char *stamped = ftex_sprintf("%s?%" PRIu32, uri, stamp);
    ftex_json_add_text(object, key, stamped);
    free(stamped);
}

typedef struct base64_writer {
    ftex_picture_store *store;
    uint8_t waiting[3];
    size_t waiting_count;
} base64_writer;

static void flush_waiting(base64_writer *writer)
{
    char digits[4];
    ftex_base64_encode(writer->waiting, writer->waiting_count, digits);
    put(writer->store, digits, writer->waiting_count ? sizeof digits : 0);
    *writer = (base64_writer){.store = writer->store};
}

static void write_base64(void *context, const uint8_t *bytes, size_t size)
{
    base64_writer *writer = context;
    char digits[1 << 16];
    for (const uint8_t *end = bytes + size; bytes < end;) {
        size_t groups = FTEX_MIN((size_t)(end - bytes) / 3, sizeof digits / 4);
        if (writer->waiting_count || !groups) {
            writer->waiting[writer->waiting_count++] = *bytes++;
            if (writer->waiting_count == 3)
                flush_waiting(writer);
            continue;
        }
        ftex_base64_encode(bytes, 3 * groups, digits);
        bytes += 3 * groups;
        put(writer->store, digits, 4 * groups);
    }
}

static bool add_picture(ftex_picture_store *store, cJSON *part, const char *key,
                        ftex_drawing drawing, ftex_error *error)
{
    base64_writer writer = {.store = store};
    ftex_json_add_count(part, key, store->count++);
    put_string(store, store->before);
    bool drawn = ftex_png_encode(drawing, write_base64, &writer, error);
    flush_waiting(&writer);
    put_string(store, store->after);
    return drawn;
}

cJSON *ftex_embed_layer(cJSON *object, const char *key, ftex_rect frame)
{
    cJSON *layer = cJSON_AddObjectToObject(object, key);
    ftex_json_add_rect(layer, "frame", frame, true);
    cJSON_AddArrayToObject(layer, "parts");
    return layer;
}

static cJSON *add_part(cJSON *layer, ftex_rect region)
{
    cJSON *part = ftex_json_add_element(cJSON_GetObjectItem(layer, "parts"));
    ftex_json_add_rect(part, "region", region, true);
    return part;
}

bool ftex_embed_part(ftex_picture_store *store, cJSON *layer, ftex_rect region,
                     ftex_drawing drawing, ftex_error *error)
{
    return add_picture(store, add_part(layer, region), "rgb", drawing, error);
}

/* The script marks the lost rows itself, so that it cannot take the marks for texels. */
static ftex_preview without_lost_rows(ftex_preview preview)
{
    uint32_t rows = FTEX_MIN(preview.region.height, preview.readable_rows - preview.region.y);
    preview.height = FTEX_MAX(preview.height * rows / preview.region.height, 1);
    preview.region.height = rows;
    return preview;
}

bool ftex_embed_view(ftex_picture_store *store, cJSON *object, const char *key,
                     ftex_preview preview, ftex_error *error)
{
    cJSON *layer = ftex_embed_layer(object, key, ftex_preview_upright(&preview, preview.region));
    preview = without_lost_rows(preview);
    return ftex_embed_part(store, layer, ftex_preview_upright(&preview, preview.region),
                           ftex_preview_drawing(&preview), error);
}

/* Alpha travels apart, because a canvas multiplies the colours by it. */
static bool add_codes(ftex_picture_store *store, cJSON *layer, ftex_preview preview,
                      ftex_error *error)
{
    preview = without_lost_rows(preview);
    cJSON *part = add_part(layer, ftex_preview_upright(&preview, preview.region));
    preview.view = FTEX_VIEW_RGBA;
    preview.opaque = true;
    if (!add_picture(store, part, "rgb", ftex_preview_drawing(&preview), error))
        return false;
    preview.view = FTEX_VIEW_A;
    return ftex_live_channels(preview.texture) < FTEX_CHANNELS ||
           add_picture(store, part, "alpha", ftex_preview_drawing(&preview), error);
}

bool ftex_embed_texels(ftex_picture_store *store, cJSON *object, const char *key,
                       ftex_preview preview, const ftex_rect *details, size_t detail_count,
                       ftex_error *error)
{
    const ftex_texture *texture = preview.texture;
    cJSON *layer = ftex_embed_layer(object, key, ftex_preview_upright(&preview, preview.region));
    ftex_json_add_count(layer, "channels", ftex_live_channels(texture));
    ftex_json_add_count(layer, "x", ftex_layout_of(preview.layout)->x);
    ftex_json_add_count(layer, "y", ftex_layout_of(preview.layout)->y);
    cJSON_AddBoolToObject(layer, "signed", texture->format->is_signed);
    cJSON_AddBoolToObject(layer, "srgb", texture->format->srgb);
    cJSON_AddBoolToObject(layer, "premultiplied", texture->traits.premultiplied);
    bool added = add_codes(store, layer, preview, error);
    for (size_t i = 0; added && ftex_preview_is_resized(&preview) && i < detail_count; i++) {
        ftex_preview detail = preview;
        ftex_preview_crop(&detail, ftex_preview_upright(&preview, details[i]));
        added = detail.region.y >= detail.readable_rows || add_codes(store, layer, detail, error);
    }
    return added;
}
