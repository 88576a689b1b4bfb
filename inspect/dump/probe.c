/* --block and --texel. Each builds a JSON object, which is also what the text is printed from. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "inspect/codec/bc1_to_5.h"
#include "inspect/codec/bc7.h"
#include "inspect/codec/etc1s.h"
#include "inspect/codec/reference.h"
#include "inspect/codec/uastc.h"
#include "inspect/dump/job.h"
#include "inspect/texture/normal.h"
#include "inspect/texture/reader.h"
#include "support/base/json.h"

enum { LABEL_WIDTH = 18, BLOCK_TEXELS = 16 /* of the codecs whose fields are explained */ };

static cJSON *byte_array(const uint8_t *bytes, size_t count)
{
    cJSON *array = cJSON_CreateArray();
    for (size_t i = 0; i < count; i++)
        cJSON_AddItemToArray(array, cJSON_CreateNumber(bytes[i]));
    return array;
}

/* Colours lie FTEX_CHANNELS bytes apart. */
static cJSON *color_array(const void *colors, size_t count, unsigned channels)
{
    cJSON *array = cJSON_CreateArray();
    for (size_t i = 0; i < count; i++)
        cJSON_AddItemToArray(array,
                             byte_array((const uint8_t *)colors + i * FTEX_CHANNELS, channels));
    return array;
}

static void add_prefixed(cJSON *block, const char *prefix, const char *name, cJSON *value)
{
    char key[32];
    snprintf(key, sizeof key, "%s_%s", prefix, name);
    cJSON_AddItemToObject(block, key, value);
}

static void explain_bc7(cJSON *block, const uint8_t *bytes)
{
    const ftex_bc7_block fields = ftex_bc7_unpack(bytes);
    if (fields.mode == FTEX_BC7_RESERVED) {
        cJSON_AddStringToObject(block, "mode", "reserved");
        return;
    }
    const ftex_bc7_mode *mode = &ftex_bc7_modes[fields.mode];
    cJSON_AddNumberToObject(block, "mode", fields.mode);
    if (mode->partition) {
        cJSON_AddNumberToObject(block, "partition", fields.partition);
        cJSON_AddItemToObject(block, "subsets", byte_array(fields.subset, BLOCK_TEXELS));
    }
    if (mode->rotation)
        cJSON_AddNumberToObject(block, "rotation", fields.rotation);
    if (mode->selector)
        cJSON_AddNumberToObject(block, "index_selection", fields.selector);
    cJSON_AddItemToObject(block, "endpoints",
                          color_array(fields.endpoints, 2 * mode->subsets, FTEX_CHANNELS));
    cJSON_AddNumberToObject(block, "index_bits", fields.color_index_bits);
    cJSON_AddItemToObject(block, "indices", byte_array(fields.color_index, BLOCK_TEXELS));
    if (mode->second_index) {
        cJSON_AddNumberToObject(block, "alpha_index_bits", fields.alpha_index_bits);
        cJSON_AddItemToObject(block, "alpha_indices", byte_array(fields.alpha_index, BLOCK_TEXELS));
    }
}

static void explain_bc4(cJSON *block, unsigned channel, const uint8_t *bytes, bool is_signed)
{
    const ftex_bc4_block fields = ftex_bc4_unpack(bytes, is_signed);
    const char *name = ftex_channel_name(channel);
    add_prefixed(block, name, "mode",
                 cJSON_CreateString(fields.six_values ? "6 steps and both extremes" : "8 steps"));
    add_prefixed(block, name, "endpoints", byte_array(fields.palette, 2));
    add_prefixed(block, name, "palette", byte_array(fields.palette, sizeof fields.palette));
    add_prefixed(block, name, "indices", byte_array(fields.index, BLOCK_TEXELS));
}

static void explain_bc1(cJSON *block, const uint8_t *bytes, bool allow_three_colors)
{
    const ftex_bc1_block fields = ftex_bc1_unpack(bytes, allow_three_colors);
    cJSON_AddStringToObject(block, "mode", fields.three_colors ? "3 steps and black" : "4 steps");
    cJSON_AddItemToObject(block, "endpoints", color_array(fields.palette, 2, 3));
    cJSON_AddItemToObject(block, "palette", color_array(fields.palette, 4, 3));
    cJSON_AddItemToObject(block, "indices", byte_array(fields.index, BLOCK_TEXELS));
}

static void explain_uastc(cJSON *block, const uint8_t *bytes)
{
    const ftex_uastc_block fields = ftex_uastc_unpack(bytes);
    if (fields.mode == FTEX_UASTC_INVALID) {
        cJSON_AddStringToObject(block, "mode", "reserved");
        return;
    }
    cJSON_AddNumberToObject(block, "mode", fields.mode);
    if (!fields.index_bits) /* a solid colour, which the texels show */
        return;
    if (fields.subsets > 1) {
        cJSON_AddNumberToObject(block, "partition", fields.pattern);
        cJSON_AddItemToObject(block, "subsets", byte_array(fields.subset, BLOCK_TEXELS));
    }
    cJSON_AddItemToObject(block, "endpoints",
                          color_array(fields.endpoints, 2 * fields.subsets, FTEX_CHANNELS));
    cJSON_AddNumberToObject(block, "index_bits", fields.index_bits);
    cJSON_AddItemToObject(block, "indices", byte_array(fields.index[0], BLOCK_TEXELS));
    if (fields.planes > 1)
        add_prefixed(block, ftex_channel_name(fields.second_channel), "indices",
                     byte_array(fields.index[1], BLOCK_TEXELS));
}

static void explain_etc1s(cJSON *block, const uint8_t *bytes, bool has_alpha)
{
    const ftex_etc1s_block color = ftex_etc1s_unpack(bytes);
    cJSON_AddItemToObject(block, "base", byte_array(color.base, sizeof color.base));
    cJSON_AddNumberToObject(block, "intensity", color.intensity);
    cJSON_AddItemToObject(block, "palette", color_array(color.palette, 4, 3));
    cJSON_AddItemToObject(block, "indices", byte_array(color.index, BLOCK_TEXELS));
    if (!has_alpha)
        return;
    const ftex_etc1s_block alpha = ftex_etc1s_unpack(bytes + FTEX_ETC1S_BYTES);
    uint8_t palette[4];
    for (size_t i = 0; i < sizeof palette; i++)
        palette[i] = alpha.palette[i][FTEX_GREEN];
    cJSON_AddItemToObject(block, "alpha_palette", byte_array(palette, sizeof palette));
    cJSON_AddItemToObject(block, "alpha_indices", byte_array(alpha.index, BLOCK_TEXELS));
}

static void add_bytes(cJSON *block, const uint8_t *bytes, size_t count)
{
    char hex[3 * 16 + 1];
    for (size_t i = 0; i < count; i++)
        snprintf(hex + 3 * i, 4, " %02x", bytes[i]);
    cJSON_AddStringToObject(block, "bytes", hex + 1);
}

static void explain(cJSON *block, const ftex_format *format, const uint8_t *bytes)
{
    const ftex_codec codec = format->codec;
    /* No file holds an ETC1S block as bytes: it is put together from BasisLZ's codebooks. */
    if (codec == FTEX_ETC1S || codec == FTEX_ETC1S_ALPHA)
        explain_etc1s(block, bytes, codec == FTEX_ETC1S_ALPHA);
    else
        add_bytes(block, bytes, format->block_bytes);
    if (codec == FTEX_UASTC)
        explain_uastc(block, bytes);
    if (codec == FTEX_BC7)
        explain_bc7(block, bytes);
    if (codec == FTEX_BC1 || codec == FTEX_BC2 || codec == FTEX_BC3)
        explain_bc1(block, bytes + format->block_bytes - 8, codec == FTEX_BC1);
    if (codec == FTEX_BC3)
        explain_bc4(block, FTEX_ALPHA, bytes, false);
    for (unsigned c = 0; (codec == FTEX_BC4 || codec == FTEX_BC5) && c < format->channels; c++)
        explain_bc4(block, c, bytes + 8 * c, format->is_signed);

    const size_t count = (size_t)ftex_block_width(format) * ftex_block_height(format);
    uint8_t(*texels)[FTEX_CHANNELS] =
        ftex_alloc_zeroed(FTEX_MAX(count, BLOCK_TEXELS), sizeof *texels);
    ftex_decode_block(format, bytes, texels);
    cJSON_AddItemToObject(block, "texels", color_array(texels, count, format->channels));
    free(texels);
}

static void print_value(ftex_text *text, const cJSON *value, int digits)
{
    if (cJSON_IsString(value)) {
        ftex_text_add(text, value->valuestring);
    } else if (cJSON_IsNumber(value)) {
        ftex_text_printf(text, "%*.12g", digits, value->valuedouble);
    } else {
        for (const cJSON *item = value->child; item; item = item->next) {
            ftex_text_add(text, item == value->child ? "(" : " ");
            print_value(text, item, 3);
        }
        ftex_text_add(text, ")");
    }
}

/* One value for each texel is laid out as the block is, and a subset's endpoints share a line. */
static void print_field(ftex_text *text, const cJSON *field, const ftex_format *format)
{
    size_t label = text->length + 4;
    ftex_text_printf(text, "    %-*s", LABEL_WIDTH, field->string);
    for (char *at = text->data + label; (at = strchr(at, '_'));)
        *at = ' ';
    if (!cJSON_IsArray(field))
        print_value(text, field, 0);
    const int width = (int)ftex_block_width(format);
    const bool is_by_texel =
        width > 1 && cJSON_GetArraySize(field) == width * (int)ftex_block_height(format);
    const int across = is_by_texel                               ? width
                       : strcmp(field->string, "endpoints") == 0 ? 2
                                                                 : BLOCK_TEXELS;
    int column = 0;
    for (const cJSON *item = field->child; item; item = item->next, column++) {
        if (column && column % across == 0)
            ftex_text_printf(text, "\n    %*s", LABEL_WIDTH, "");
        else if (column)
            ftex_text_add(text, " ");
        print_value(text, item, is_by_texel ? 2 : 0);
    }
    ftex_text_add(text, "\n");
}

/* Where a probe looks, in units of so many texels across and down. */
typedef struct probe {
    const char *kind;
    ftex_position spot;
    uint32_t across, down, level;
    const ftex_surface *surface;
    ftex_rect rect;
} probe;

static bool aim(ftex_dump_job *job, probe *at)
{
    if (!ftex_job_choose_mip(job, &at->level))
        return false;
    at->surface = ftex_job_mip(job, at->level);
    uint64_t columns = ftex_divide_up(at->surface->width, at->across);
    uint64_t rows = ftex_divide_up(at->surface->height, at->down);
    at->rect = (ftex_rect){at->spot.x * at->across, at->spot.y * at->down, 1, 1};
    if (at->spot.x >= columns || at->spot.y >= rows)
        return ftex_job_refuse(job,
                               "there is no %s %" PRIu32 ",%" PRIu32 ": the last of mip %" PRIu32
                               " is %" PRIu64 ",%" PRIu64,
                               at->kind, at->spot.x, at->spot.y, at->level, columns - 1, rows - 1);
    return at->rect.y < ftex_readable_rows(job->texture, at->surface) ||
           ftex_job_refuse(job, "the file ends before %s %" PRIu32 ",%" PRIu32 " of mip %" PRIu32,
                           at->kind, at->spot.x, at->spot.y, at->level);
}

/* Takes over `fields`. */
static void publish(ftex_dump_job *job, const probe *at, cJSON *fields)
{
    if (job->json) {
        cJSON_AddNumberToObject(fields, "mip", at->level);
        cJSON_AddNumberToObject(fields, "x", at->spot.x);
        cJSON_AddNumberToObject(fields, "y", at->spot.y);
        cJSON_AddItemToObject(job->json, at->kind, fields);
        return;
    }
    ftex_text_printf(&job->text, "\n  %s %" PRIu32 ",%" PRIu32 " of mip %" PRIu32 "\n", at->kind,
                     at->spot.x, at->spot.y, at->level);
    for (const cJSON *field = fields->child; field; field = field->next)
        print_field(&job->text, field, job->texture->format);
    cJSON_Delete(fields);
}

static void add_pair(cJSON *fields, const char *key, uint32_t x, uint32_t y)
{
    cJSON_AddItemToObject(fields, key, cJSON_CreateIntArray((const int[]){(int)x, (int)y}, 2));
}

void ftex_dump_block(ftex_dump_job *job)
{
    const ftex_texture *texture = job->texture;
    const ftex_format *format = texture->format;
    probe at = {"block", job->request->block, .across = format ? ftex_block_width(format) : 1,
                .down = format ? ftex_block_height(format) : 1};
    if (!aim(job, &at) || !format)
        return;
    ftex_reader reader = {0};
    ftex_blocks blocks;
    ftex_error error;
    if (ftex_read_blocks(&reader, texture, at.surface, at.rect, &blocks, &error)) {
        cJSON *fields = cJSON_CreateObject();
        add_pair(fields, "first_texel", at.rect.x, at.rect.y);
        if (at.surface->input == &texture->file && !texture->traits.is_image)
            cJSON_AddNumberToObject(
                fields, "offset",
                (double)(at.surface->start +
                         ftex_surface_bytes(format, at.surface->width, at.rect.y) +
                         ftex_row_pitch(format, at.rect.x)));
        explain(fields, format, blocks.data);
        publish(job, &at, fields);
    } else {
        ftex_job_fail(job, job->path, &error);
    }
    ftex_reader_free(&reader);
}

/* The signed scale has a true zero, which decoding moved to code 128. */
static double component(uint8_t code, bool is_signed)
{
    return is_signed ? (code - 127 - (code >= 128)) / 127.0 : ftex_component(code) / 255.0;
}

static void add_vector(cJSON *fields, const ftex_dump_job *job, const uint8_t *codes)
{
    const ftex_layout_info *layout = ftex_layout_of(job->identity.layout);
    bool is_signed = job->texture->format->is_signed;
    double x = component(codes[layout->x], is_signed), y = component(codes[layout->y], is_signed);
    double vector[3] = {x, y, sqrt(fmax(1 - x * x - y * y, 0))};
    double tilt = acos(vector[2]) * FTEX_DEGREES_PER_RADIAN;
    for (int i = 0; i < 3; i++)
        vector[i] = round(vector[i] * 1e4) / 1e4;
    cJSON_AddItemToObject(fields, "vector", cJSON_CreateDoubleArray(vector, 3));
    ftex_json_add_rounded(fields, "xy_length", hypot(x, y), 4);
    ftex_json_add_rounded(fields, "tilt_deg", tilt, 2);
}

void ftex_dump_texel(ftex_dump_job *job)
{
    const ftex_texture *texture = job->texture;
    probe at = {"texel", job->request->texel, .across = 1, .down = 1};
    if (!aim(job, &at))
        return;
    ftex_reader reader = {0};
    ftex_planes texels;
    ftex_error error;
    if (ftex_read_texels(&reader, texture, at.surface, at.rect, &texels, &error)) {
        uint8_t codes[FTEX_CHANNELS];
        for (unsigned c = 0; c < FTEX_CHANNELS; c++)
            codes[c] = texels.channel[c][0];
        cJSON *fields = cJSON_CreateObject();
        add_pair(fields, "block", at.spot.x / ftex_block_width(texture->format),
                 at.spot.y / ftex_block_height(texture->format));
        cJSON_AddItemToObject(fields, "codes", byte_array(codes, ftex_live_channels(texture)));
        if (job->identity.role == FTEX_ROLE_NORMAL)
            add_vector(fields, job, codes);
        publish(job, &at, fields);
    } else {
        ftex_job_fail(job, job->path, &error);
    }
    ftex_reader_free(&reader);
}
