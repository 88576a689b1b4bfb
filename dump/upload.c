/* --upload: where each mip lies in a transfer buffer. */
#include <inttypes.h>
#include <string.h>

#include "dump/job.h"
#include "support/base/json.h"

enum { D3D12_PITCH_ALIGNMENT = 256, D3D12_PLACEMENT_ALIGNMENT = 512, VULKAN_OFFSET_ALIGNMENT = 4 };

enum {
    LEVEL,
    OFFSET,
    GAP,
    ROW_BYTES,
    ROW_PITCH,
    ROW_PADDING,
    ROWS,
    PIXELS_PER_ROW,
    ROWS_PER_LAYER,
    SIZE,
    COLUMNS
};

static const char *const column_names[COLUMNS] = {
    "level",       "offset",     "gap_before",     "row_bytes",      "row_pitch",
    "row_padding", "block_rows", "pixels_per_row", "rows_per_layer", "size"};

/* Places a mip after the first `end` bytes. */
static void place(ftex_upload_api api, const ftex_format *format, const ftex_surface *mip,
                  uint64_t end, uint64_t row[COLUMNS])
{
    bool d3d12 = api == FTEX_UPLOAD_D3D12;
    uint64_t vulkan_alignment = format->block_bytes;
    while (vulkan_alignment % VULKAN_OFFSET_ALIGNMENT)
        vulkan_alignment *= 2;
    row[OFFSET] = ftex_round_up(end, d3d12 ? D3D12_PLACEMENT_ALIGNMENT : vulkan_alignment);
    row[GAP] = row[OFFSET] - end;
    row[ROW_BYTES] = ftex_row_pitch(format, mip->width);
    row[ROW_PITCH] = ftex_round_up(row[ROW_BYTES], d3d12 ? D3D12_PITCH_ALIGNMENT : 1);
    row[ROW_PADDING] = row[ROW_PITCH] - row[ROW_BYTES];
    row[ROWS] = ftex_blocks_down(format, mip->height);
    row[PIXELS_PER_ROW] = row[ROW_PITCH] / format->block_bytes * ftex_block_width(format);
    /* Vulkan's bufferImageHeight must be whole blocks. */
    row[ROWS_PER_LAYER] = d3d12 ? mip->height : row[ROWS] * ftex_block_height(format);
    row[SIZE] = row[ROW_PITCH] * row[ROWS];
}

typedef struct layout {
    const char *api;
    uint64_t rows[FTEX_MAX_MIPS][COLUMNS]; /* of the chosen layer and face */
    uint64_t total, padding;               /* for all of them */
} layout;

static void add_json(cJSON *file, const layout *buffer, uint32_t mip_count)
{
    cJSON *upload = cJSON_AddObjectToObject(file, "upload");
    cJSON_AddStringToObject(upload, "api", buffer->api);
    ftex_json_add_count(upload, "total_size", buffer->total);
    ftex_json_add_count(upload, "total_padding", buffer->padding);
    cJSON *mips = cJSON_AddArrayToObject(upload, "mips");
    for (uint32_t level = 0; level < mip_count; level++) {
        cJSON *mip = ftex_json_add_element(mips);
        for (int column = 0; column < COLUMNS; column++)
            ftex_json_add_count(mip, column_names[column], buffer->rows[level][column]);
    }
}

static void add_text(ftex_text *text, const layout *buffer, uint32_t mip_count)
{
    ftex_text_printf(text, "\n  %s transfer buffer: %s bytes, of which %s are padding\n ",
                     buffer->api, ftex_grouped(buffer->total).text,
                     ftex_grouped(buffer->padding).text);
    int widths[COLUMNS];
    for (int column = 0; column < COLUMNS; column++) {
        widths[column] =
            column == OFFSET || column == SIZE ? 10 : (int)strlen(column_names[column]);
        ftex_text_printf(text, " %*s", widths[column], column_names[column]);
    }
    for (uint32_t level = 0; level < mip_count; level++) {
        ftex_text_add(text, "\n ");
        for (int column = 0; column < COLUMNS; column++)
            ftex_text_printf(text, " %*" PRIu64, widths[column], buffer->rows[level][column]);
    }
    ftex_text_add(text, "\n");
}

void ftex_dump_upload(ftex_dump_job *job)
{
    const ftex_texture *texture = job->texture;
    if (!texture->format || !texture->mip_count) {
        ftex_job_refuse(job, "its upload cannot be worked out without a known format and size");
        return;
    }
    const ftex_upload_api api = job->request->upload;
    const ftex_format *format = texture->format;
    const bool suits_d3d12 = ftex_is_compressed(format)
                                 ? format->dxgi
                                 : D3D12_PITCH_ALIGNMENT % format->block_bytes == 0;
    if (ftex_is_basis(texture) || (api == FTEX_UPLOAD_D3D12 && !suits_d3d12)) {
        ftex_job_refuse(job, "%s has to be converted to another format before it is uploaded",
                        format->name);
        return;
    }
    layout buffer = {.api = api == FTEX_UPLOAD_D3D12 ? "d3d12" : "vulkan"};
    for (uint32_t chain = 0; chain < ftex_chain_count(texture); chain++)
        for (uint32_t level = 0; level < texture->mip_count; level++) {
            uint64_t elsewhere[COLUMNS];
            uint64_t *row = chain == job->chain ? buffer.rows[level] : elsewhere;
            row[LEVEL] = level;
            place(api, texture->format, &ftex_chain(texture, chain)[level], buffer.total, row);
            buffer.total = row[OFFSET] + row[SIZE];
        }
    buffer.padding = buffer.total - ftex_texture_vram(texture);
    if (job->json)
        add_json(job->json, &buffer, texture->mip_count);
    else
        add_text(&job->text, &buffer, texture->mip_count);
}
