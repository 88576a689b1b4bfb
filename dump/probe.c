/* --block and --texel. Each builds a JSON object, which is also what the text is printed from. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "dump/block_fields.h"
#include "dump/job.h"
#include "inspect/texture/normal.h"
#include "inspect/texture/reader.h"
#include "support/base/json.h"

enum { LABEL_WIDTH = 18, MOST_IN_A_LINE = 8 };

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
        width > 1 && cJSON_GetArraySize(field) == (int)ftex_block_texels(format);
    const int across = is_by_texel                               ? width
                       : strcmp(field->string, "endpoints") == 0 ? 2
                                                                 : MOST_IN_A_LINE;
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
        ftex_add_block_fields(fields, format, blocks.data);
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
        cJSON_AddItemToObject(fields, "codes", ftex_json_codes(codes, ftex_live_channels(texture)));
        if (job->identity.role == FTEX_ROLE_NORMAL)
            add_vector(fields, job, codes);
        publish(job, &at, fields);
    } else {
        ftex_job_fail(job, job->path, &error);
    }
    ftex_reader_free(&reader);
}
