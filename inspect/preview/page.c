#include "inspect/preview/page.h"

#include <string.h>

#include "inspect/image/png_writer.h"
#include "inspect/texture/normal.h"
#include "inspect/texture/reader.h"
#include "support/base/json.h"
#include "support/cli/process.h"

extern const char ftex_embedded_inspect_preview_page_html[];
extern const char ftex_embedded_inspect_preview_page_css[];
extern const char ftex_embedded_inspect_preview_page_js[];
extern const char ftex_embedded_inspect_preview_views_js[];
extern const char ftex_embedded_inspect_preview_viewer_js[];

bool ftex_page_start(ftex_page *page, const char *path, const ftex_page_parts *parts,
                     ftex_error *error)
{
    *page = (ftex_page){.parts = parts};
    if (!ftex_output_open(&page->output, path, error))
        return false;
    fprintf(page->output.stream, "%s<style>\n%s\n%s</style>\n%s",
            ftex_embedded_inspect_preview_page_html, ftex_embedded_inspect_preview_page_css,
            parts->style, parts->body);
    return true;
}

typedef struct base64_writer {
    FILE *stream;
    uint8_t waiting[3];
    size_t waiting_count;
} base64_writer;

/* Three bytes to four digits. */
static void encode_group(const uint8_t *bytes, char *digits)
{
    static const char alphabet[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint32_t bits = (uint32_t)bytes[0] << 16 | (uint32_t)bytes[1] << 8 | bytes[2];
    digits[0] = alphabet[bits >> 18];
    digits[1] = alphabet[bits >> 12 & 63];
    digits[2] = alphabet[bits >> 6 & 63];
    digits[3] = alphabet[bits & 63];
}

/* A short last group is left unpadded, which data URLs allow. */
static void flush_waiting(base64_writer *writer)
{
    char digits[4];
    encode_group(writer->waiting, digits);
    fwrite(digits, 1, ftex_divide_up(4 * writer->waiting_count, 3), writer->stream);
    *writer = (base64_writer){.stream = writer->stream};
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
        for (size_t i = 0; i < groups; i++, bytes += 3)
            encode_group(bytes, digits + 4 * i);
        fwrite(digits, 4, groups, writer->stream);
    }
}

bool ftex_page_add_picture(ftex_page *page, cJSON *object, const char *key, ftex_drawing drawing,
                           ftex_error *error)
{
    base64_writer writer = {.stream = page->output.stream};
    fprintf(writer.stream, "<script type=\"text/plain\" id=\"picture-%u\">", page->picture_count);
    cJSON_AddNumberToObject(object, key, page->picture_count++);
    bool drawn = ftex_png_encode(drawing, write_base64, &writer, error);
    flush_waiting(&writer);
    fputs("</script>\n", writer.stream);
    return drawn;
}

bool ftex_page_add_texels(ftex_page *page, cJSON *object, const char *key, ftex_preview preview,
                          ftex_error *error)
{
    cJSON *texels = cJSON_AddObjectToObject(object, key);
    unsigned channels = ftex_live_channels(preview.texture);
    cJSON_AddNumberToObject(texels, "channels", channels);
    cJSON_AddNumberToObject(texels, "x", ftex_layout_of(preview.layout)->x);
    cJSON_AddNumberToObject(texels, "y", ftex_layout_of(preview.layout)->y);
    /* Alpha travels apart, because a canvas multiplies the colours by it. */
    preview.view = FTEX_VIEW_RGBA;
    preview.opaque = true;
    if (!ftex_page_add_picture(page, texels, "rgb", ftex_preview_drawing(&preview), error))
        return false;
    preview.view = FTEX_VIEW_A;
    return channels < FTEX_CHANNELS ||
           ftex_page_add_picture(page, texels, "alpha", ftex_preview_drawing(&preview), error);
}

/* JSON has '<' only inside strings, where its escape keeps it from ending the element. */
static void write_json_element(FILE *stream, const char *id, cJSON *json)
{
    char *text = ftex_json_take_line(json);
    fprintf(stream, "<script type=\"application/json\" id=\"%s\">", id);
    const char *rest = text;
    for (const char *bracket; (bracket = strchr(rest, '<')); rest = bracket + 1)
        fprintf(stream, "%.*s\\u003c", (int)(bracket - rest), rest);
    fprintf(stream, "%s</script>\n", rest);
    free(text);
}

bool ftex_page_finish(ftex_page *page, cJSON *data, ftex_error *error)
{
    FILE *stream = page->output.stream;
    cJSON *constants = cJSON_CreateObject();
    cJSON_AddNumberToObject(constants, "azimuth", FTEX_DEFAULT_LIGHT.azimuth);
    cJSON_AddNumberToObject(constants, "elevation", FTEX_DEFAULT_LIGHT.elevation);
    cJSON_AddNumberToObject(constants, "outsideDisc", FTEX_OUTSIDE_DISC);
    write_json_element(stream, "page-constants", constants);
    write_json_element(stream, "page-data", data);
    fprintf(stream, "<script>\n%s%s%s</script>\n<script type=\"module\">\n%s</script>\n",
            ftex_embedded_inspect_preview_page_js, ftex_embedded_inspect_preview_views_js,
            ftex_embedded_inspect_preview_viewer_js, page->parts->script);
    return ftex_output_commit(&page->output, error);
}
