#include "inspect/measure/sample.h"

#include <string.h>

#include "inspect/measure/tally.h"
#include "inspect/texture/reader.h"

enum { PATCH_WIDTH = 8, PATCH_HEIGHT = 4, MOST_PATCHES = 512, USUAL_ROWS = 32 };

/* Where each of `count` equal stretches of `total` places starts, and where the last ends. */
static void divide(uint32_t total, uint32_t count, uint32_t starts[MOST_PATCHES + 1])
{
    for (uint32_t i = 0; i <= count; i++)
        starts[i] = i * total / count;
}

/* The place within a stretch jumps about, so that no regular pattern can fall in step with the
 * sample. */
static uint32_t pick(const uint32_t *starts, uint32_t index, uint32_t salt)
{
    uint32_t fraction = (index + 61 * salt + 1) * 2654435761U >> 16;
    return starts[index] + (fraction * (starts[index + 1] - starts[index]) >> 16);
}

/* With a constant size, the copy of two blocks is an instruction or two. */
static void copy_patch(uint8_t *to, const uint8_t *from, size_t size)
{
    if (size == 32)
        memcpy(to, from, 32);
    else if (size == 16)
        memcpy(to, from, 16);
    else
        memcpy(to, from, size);
}

/* Blocks that do not tile a patch cannot be put side by side, so their texels are kept instead. */
static const ftex_format *format_of_patches(const ftex_format *format)
{
    return PATCH_WIDTH / 2 % ftex_block_width(format) || PATCH_HEIGHT % ftex_block_height(format)
               ? ftex_format_named("rgba8_unorm")
               : format;
}

static void decode_patch(const ftex_blocks *patch, uint8_t *to, size_t pitch)
{
    enum { STRIDE = FTEX_CHANNELS * (FTEX_MOST_BLOCK_SIDE + PATCH_WIDTH) };
    uint8_t texels[FTEX_MOST_BLOCK_SIDE + PATCH_HEIGHT][STRIDE];
    const ftex_blocks whole = ftex_from_corner(patch);
    ftex_decode_rgba(&whole, texels[0], STRIDE);
    for (uint32_t y = 0; y < patch->height; y++)
        memcpy(to + y * pitch, &texels[patch->top + y][FTEX_CHANNELS * patch->left],
               (size_t)FTEX_CHANNELS * patch->width);
}

static bool copy_patches(ftex_sample *sample, const ftex_surface *mip, ftex_error *error)
{
    const ftex_format *format = format_of_patches(sample->texture->format);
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
    sample->blocks = ftex_whole_blocks(format, packed, PATCH_WIDTH * sample->patches, PATCH_HEIGHT);

    uint32_t tops[MOST_PATCHES + 1], lefts[MOST_PATCHES + 1];
    divide(rows, down, tops);
    divide(columns, across, lefts);
    ftex_reader reader = {0};
    bool read = true;
    for (uint32_t i = 0; read && i < down; i++) {
        ftex_rect line = {0, pick(tops, i, 0) * PATCH_HEIGHT, mip->width, sample->patch_height};
        ftex_blocks blocks;
        read = ftex_read_blocks(&reader, sample->texture, mip, line, &blocks, error);
        for (uint32_t j = 0; read && j < across; j++) {
            const uint32_t column = pick(lefts, j, i);
            uint8_t *to = packed + (i * across + j) * slot;
            if (format != blocks.format) {
                const ftex_blocks patch =
                    ftex_blocks_crop(&blocks, (ftex_rect){column * sample->patch_width, 0,
                                                          sample->patch_width, line.height});
                decode_patch(&patch, to, pitch);
                continue;
            }
            for (uint32_t row = 0; row < block_rows; row++)
                copy_patch(to + row * pitch,
                           blocks.data + row * blocks.pitch + column * patch_bytes, patch_bytes);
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
    const unsigned rows = sample->patches < MOST_PATCHES / 4 ? sample->patch_height : 1;
    uint64_t roughest = 0;
    for (unsigned c = 0; c < FTEX_CHANNELS && sample->patch_width == PATCH_WIDTH; c++) {
        uint64_t steps = 0;
        for (uint32_t y = 0; y < rows; y++)
            steps += ftex_tally()->sum_seams(ftex_planes_row(planes, c, y), planes->width);
        roughest = FTEX_MAX(roughest, steps);
    }
    return (double)roughest / (sample->patches * rows);
}

/* Half a row of each patch, a different half each time; or all of a small mip. */
static void gather_texels(const ftex_sample *sample, const ftex_planes *planes,
                          ftex_reading *restrict reading)
{
    enum { HALF = PATCH_WIDTH / 2, HALVES = 2 * PATCH_HEIGHT, FEW_PATCHES = 32 };
    size_t places[HALVES];
    for (uint32_t half = 0; half < HALVES; half++)
        places[half] = half / 2 % sample->patch_height * planes->stride +
                       (sample->patch_width > HALF ? half % 2 * HALF : 0);
    const uint32_t halves = sample->patches <= FEW_PATCHES ? HALVES : 1;
    size_t count = 0;
    for (uint32_t patch = 0; patch < sample->patches; patch++)
        for (uint32_t i = 0; i < halves; i++, count += FTEX_MIN(sample->patch_width, HALF)) {
            size_t at = places[(patch + patch / 8 + patch / 64 + i) % HALVES] + patch * PATCH_WIDTH;
#pragma GCC unroll 4
            for (unsigned c = 0; c < FTEX_CHANNELS; c++)
                memcpy(&reading->texels[c][count], planes->channel[c] + at, HALF);
        }
    reading->count = count;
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
    if (format != sample->texture->format)
        blocks.format = format;
    ftex_reader reader = {0};
    ftex_planes planes;
    const bool decoded = ftex_try_sample_blocks(&reader, sample->texture, &blocks, &planes, error);
    if (decoded) {
        reading->seam = roughest_seam(sample, &planes);
        reading->has_invalid = format != sample->texture->format && reader.invalid_blocks;
        gather_texels(sample, &planes, reading);
    }
    ftex_reader_free(&reader);
    return decoded;
}
