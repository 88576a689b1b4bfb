/* Feeds rectangles of blocks to the batch decoders, and lays their texels out in rows. */
#include <string.h>

#include "inspect/codec/batch.h"
#include "inspect/codec/reference.h"

/* Receives one row of blocks, or part of one, which starts at block `first` of the batch. */
typedef void row_writer(const ftex_batch *batch, size_t first, const ftex_format *format,
                        ftex_rect place, const ftex_planes *out);

static void write_planes(const ftex_batch *batch, size_t first, const ftex_format *format,
                         ftex_rect place, const ftex_planes *out)
{
    const size_t stride = out->stride;
    for (unsigned c = 0; c < format->channels; c++) {
        const uint8_t *from = batch->channel[c] + 16 * first;
        uint8_t *to = ftex_planes_row(out, c, place.y) + place.x;
        for (size_t x = 0; x < place.width; x += VEC_BYTES, from += 4 * VEC_BYTES) {
            vec v0 = vec_load(from), v1 = vec_load(from + VEC_BYTES);
            vec v2 = vec_load(from + 2 * VEC_BYTES), v3 = vec_load(from + 3 * VEC_BYTES);
            vec top_left = vec_zip_low32(v0, v1), top_right = vec_zip_low32(v2, v3);
            vec low_left = vec_zip_high32(v0, v1), low_right = vec_zip_high32(v2, v3);
            vec_store(to + x, vec_order32(vec_zip_low64(top_left, top_right)));
            vec_store(to + x + stride, vec_order32(vec_zip_high64(top_left, top_right)));
            vec_store(to + x + 2 * stride, vec_order32(vec_zip_low64(low_left, low_right)));
            vec_store(to + x + 3 * stride, vec_order32(vec_zip_high64(low_left, low_right)));
        }
    }
}

/* Writes four rows of 4 * VEC_LANES texels. */
FTEX_INLINE void interleave(const ftex_batch *batch, size_t at, uint8_t *to, size_t stride)
{
    vec red = vec_load(batch->channel[FTEX_RED] + at);
    vec green = vec_load(batch->channel[FTEX_GREEN] + at);
    vec blue = vec_load(batch->channel[FTEX_BLUE] + at);
    vec alpha = vec_load(batch->channel[FTEX_ALPHA] + at);
    vec top_rg = vec_zip_low8(red, green), top_ba = vec_zip_low8(blue, alpha);
    vec low_rg = vec_zip_high8(red, green), low_ba = vec_zip_high8(blue, alpha);
    vec_store(to, vec_zip_low16(top_rg, top_ba));
    vec_store(to + stride, vec_zip_high16(top_rg, top_ba));
    vec_store(to + 2 * stride, vec_zip_low16(low_rg, low_ba));
    vec_store(to + 3 * stride, vec_zip_high16(low_rg, low_ba));
}

/* `out` has the interleaved texels as its first plane. */
static void write_rgba(const ftex_batch *batch, size_t first, const ftex_format *format,
                       ftex_rect place, const ftex_planes *out)
{
    (void)format;
    const size_t stride = out->stride, bytes = (size_t)4 * place.width;
    uint8_t *to = ftex_planes_row(out, 0, place.y) + 4 * place.x;
    size_t at = 0;
    for (; place.height == 4 && at + VEC_BYTES <= bytes; at += VEC_BYTES)
        interleave(batch, 16 * first + at, to + at, stride);
    for (; at < bytes; at += VEC_BYTES) {
        uint8_t rows[4 * VEC_BYTES];
        interleave(batch, 16 * first + at, rows, VEC_BYTES);
        for (uint32_t y = 0; y < place.height; y++)
            memcpy(to + y * stride + at, rows + y * VEC_BYTES, FTEX_MIN(bytes - at, VEC_BYTES));
    }
}

/* Narrow rows that follow one another in memory share a batch. */
FTEX_INLINE void decode_rows(const ftex_blocks *blocks, ftex_batch *batch, row_writer *write,
                             const ftex_planes *out, ftex_mode_census *census)
{
    const ftex_format *format = blocks->format;
    uint32_t columns = ftex_blocks_across(format, blocks->width);
    uint32_t rows = ftex_blocks_down(format, blocks->height);
    bool packed = blocks->pitch == ftex_row_pitch(format, blocks->width);
    uint32_t rows_at_once = packed && columns < BATCH_BLOCKS ? BATCH_BLOCKS / columns : 1;
    for (uint32_t row = 0; row < rows; row += rows_at_once)
        for (uint32_t column = 0; column < columns; column += BATCH_BLOCKS) {
            size_t across = FTEX_MIN(columns - column, BATCH_BLOCKS);
            size_t down = FTEX_MIN(rows - row, rows_at_once);
            const uint8_t *source =
                blocks->data + row * blocks->pitch + column * format->block_bytes;
            if (format->codec == FTEX_BC7)
                FTEX_PER_ISA(ftex_decode_bc7_batch)(source, across * down, batch, census);
            else
                FTEX_PER_ISA(ftex_decode_bc1_to_5_batch)(format, source, across * down, batch);
            for (uint32_t i = 0; i < down; i++) {
                uint32_t x = 4 * column, y = 4 * (row + i);
                ftex_rect place = {x, y, FTEX_MIN(blocks->width - x, 4 * BATCH_BLOCKS),
                                   FTEX_MIN(blocks->height - y, 4)};
                write(batch, i * across, format, place, out);
            }
        }
}

/* Uncompressed formats. Texel x goes `step` * x bytes into its row of each channel. */
FTEX_INLINE void copy_texels(const ftex_blocks *blocks, size_t texel_bytes, const ftex_planes *out,
                             size_t step)
{
    const ftex_format *format = blocks->format;
    const size_t width = blocks->width;
    for (uint32_t y = 0; y < blocks->height; y++)
        for (unsigned c = 0; c < FTEX_CHANNELS; c++) {
            unsigned stored = format->codec == FTEX_BGRA8 && c < FTEX_ALPHA ? 2 - c : c;
            const uint8_t *restrict from = blocks->data + y * blocks->pitch;
            uint8_t *restrict to = ftex_planes_row(out, c, y);
            uint8_t absent = ftex_absent_value(format, c);
            for (size_t x = 0; c >= format->channels && x < width; x++)
                to[x * step] = absent;
            for (size_t x = 0; c < format->channels && x < width; x++) {
                uint32_t texel = 0;
                memcpy(&texel, from + x * texel_bytes, texel_bytes);
                to[x * step] = (uint8_t)(texel >> 8 * stored);
            }
            for (size_t x = 0; c < format->channels && format->is_signed && x < width; x++)
                to[x * step] = ftex_unsigned_of((int8_t)to[x * step]);
        }
}

static void decode_planes(const ftex_blocks *blocks, const ftex_planes *planes,
                          ftex_mode_census *census)
{
    ftex_batch batch;
    if (ftex_is_compressed(blocks->format))
        decode_rows(blocks, &batch, write_planes, planes, census);
    else if (blocks->format->block_bytes == 4)
        copy_texels(blocks, 4, planes, 1);
    else
        copy_texels(blocks, 2, planes, 1);
}

static void decode_rgba(const ftex_blocks *blocks, uint8_t *rgba, size_t stride)
{
    const ftex_format *format = blocks->format;
    ftex_planes out = {.channel = {rgba, rgba + 1, rgba + 2, rgba + 3}, .stride = stride};
    if (!ftex_is_compressed(format)) {
        if (format->block_bytes == 4)
            copy_texels(blocks, 4, &out, FTEX_CHANNELS);
        else
            copy_texels(blocks, 2, &out, FTEX_CHANNELS);
        return;
    }
    ftex_batch batch;
    for (unsigned c = format->channels; c < FTEX_CHANNELS; c++)
        memset(batch.channel[c], ftex_absent_value(format, c), sizeof batch.channel[c]);
    decode_rows(blocks, &batch, write_rgba, &out, NULL);
}

const ftex_decoder FTEX_PER_ISA(ftex_decoder_build) = {decode_planes, decode_rgba};
