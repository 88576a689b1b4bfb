#include "inspect/measure/sample.h"

#include <string.h>

#include "inspect/texture/reader.h"

enum { PATCH_WIDTH = 8, PATCH_HEIGHT = 4, MOST_PATCHES = 512, USUAL_ROWS = 32 };

/* One of `total` places for each of `count` equal stretches. The place within a stretch jumps
 * about, so that no regular pattern can fall in step with the sample. */
static uint32_t pick(uint32_t index, uint32_t count, uint32_t total, uint32_t salt)
{
    uint32_t first = index * total / count, span = (index + 1) * total / count - first;
    uint32_t fraction = (index + 61 * salt + 1) * 2654435761U >> 16;
    return first + (fraction * span >> 16);
}

static bool copy_patches(ftex_sample *sample, const ftex_surface *mip, ftex_error *error)
{
    const ftex_format *format = sample->texture->format;
    uint32_t columns = mip->width / sample->patch_width, rows = mip->height / sample->patch_height;
    uint32_t down = FTEX_MIN(rows, FTEX_MAX(USUAL_ROWS, MOST_PATCHES / columns));
    uint32_t across = FTEX_MIN(columns, MOST_PATCHES / down);
    sample->patches = down * across;

    size_t slot = ftex_row_pitch(format, PATCH_WIDTH), pitch = slot * sample->patches;
    size_t size = pitch * ftex_blocks_down(format, PATCH_HEIGHT);
    size_t patch_bytes = ftex_row_pitch(format, sample->patch_width);
    uint32_t block_rows = ftex_blocks_down(format, sample->patch_height);
    uint8_t *packed = ftex_buffer_try_reserve(&sample->storage, size, error);
    if (!packed)
        return false;
    memset(packed, 0xFF, size);
    sample->blocks =
        (ftex_blocks){format, packed, pitch, PATCH_WIDTH * sample->patches, PATCH_HEIGHT};

    ftex_reader reader = {0};
    bool read = true;
    for (uint32_t i = 0; read && i < down; i++) {
        ftex_rect line = {0, pick(i, down, rows, 0) * PATCH_HEIGHT, mip->width,
                          sample->patch_height};
        ftex_blocks blocks;
        read = ftex_read_blocks(&reader, sample->texture, mip, line, &blocks, error);
        for (uint32_t j = 0; read && j < across; j++) {
            const uint8_t *patch = blocks.data + pick(j, across, columns, i) * patch_bytes;
            for (uint32_t row = 0; row < block_rows; row++)
                memcpy(packed + row * pitch + (i * across + j) * slot, patch + row * blocks.pitch,
                       patch_bytes);
        }
    }
    ftex_reader_free(&reader);
    return read;
}

bool ftex_take_sample(const ftex_texture *texture, uint32_t chain, ftex_sample *sample,
                      ftex_error *error)
{
    *sample = (ftex_sample){.texture = texture};
    for (; texture->format && sample->level < texture->mip_count; sample->level++) {
        const ftex_surface *mip = ftex_chain(texture, chain) + sample->level;
        if (!mip->sound)
            continue;
        sample->patch_width = mip->width >= PATCH_WIDTH ? PATCH_WIDTH : FTEX_MIN(mip->width, 4);
        sample->patch_height = FTEX_MIN(mip->height, PATCH_HEIGHT);
        return copy_patches(sample, mip, error);
    }
    return true;
}

static double roughest_seam(const ftex_sample *sample, const ftex_planes *planes)
{
    unsigned roughest = 0, rows = sample->patches < MOST_PATCHES / 4 ? sample->patch_height : 1;
    for (unsigned c = 0; c < FTEX_CHANNELS && sample->patch_width == PATCH_WIDTH; c++) {
        unsigned steps = 0;
        for (uint32_t y = 0; y < rows; y++) {
            const uint8_t *row = ftex_planes_row(planes, c, y);
            for (size_t x = 3; x < planes->width; x += PATCH_WIDTH)
                steps += (unsigned)abs(row[x] - row[x + 1]);
        }
        roughest = FTEX_MAX(roughest, steps);
    }
    return (double)roughest / (sample->patches * rows);
}

bool ftex_read_sample(const ftex_sample *sample, const ftex_format *format, ftex_reading *reading,
                      ftex_error *error)
{
    reading->count = 0;
    reading->seam = 0;
    reading->has_invalid = false;
    if (sample->patches == 0)
        return true;
    ftex_blocks blocks = sample->blocks;
    blocks.format = format;
    ftex_reader reader = {0};
    ftex_planes planes;
    if (!ftex_try_sample_blocks(&reader, sample->texture, &blocks, &planes, error)) {
        ftex_reader_free(&reader);
        return false;
    }
    reading->seam = roughest_seam(sample, &planes);
    for (size_t at = 0; format != sample->texture->format && at < blocks.pitch;
         at += format->block_bytes)
        reading->has_invalid |= ftex_block_is_invalid(format, blocks.data + at);

    /* Half a row of each patch, a different half each time; or all of a small mip. */
    uint32_t halves = sample->patches <= 32 ? 8 : 1, run = FTEX_MIN(sample->patch_width, 4);
    size_t count = 0;
    for (uint32_t patch = 0; patch < sample->patches; patch++)
        for (uint32_t i = 0; i < halves; i++) {
            uint32_t half = (patch + patch / 8 + patch / 64 + i) % 8;
            uint32_t x = sample->patch_width > 4 ? half % 2 * 4 : 0,
                     y = half / 2 % sample->patch_height;
            size_t at = y * planes.stride + patch * PATCH_WIDTH + x;
            for (unsigned c = 0; c < FTEX_CHANNELS; c++)
                memcpy(&reading->texels[c][count], planes.channel[c] + at, 4);
            count += run;
        }
    reading->count = count;
    ftex_reader_free(&reader);
    return true;
}
