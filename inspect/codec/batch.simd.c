#include "inspect/codec/batch.h"

/* Receives one row of blocks, or part of one, which starts at block `first` of the batch. */
typedef void row_writer(const ftex_batch *batch, size_t first, const ftex_format *format,
                        ftex_rect place, const ftex_planes *out);

static void write_planes(const ftex_batch *batch, size_t first, const ftex_format *format,
                         ftex_rect place, const ftex_planes *out)
{
    for (unsigned c = 0; c < format->channels; c++)
        lay_out_4x4(batch->channel[c] + 16 * first, place.width,
                    ftex_planes_row(out, c, place.y) + place.x, out->stride);
}

/* Writes four rows of 4 * VEC_LANES texels. */
FTEX_INLINE void write_texels(const ftex_batch *batch, size_t at, uint8_t *to, size_t stride)
{
    vec v[4];
#pragma GCC unroll 4
    for (unsigned c = 0; c < FTEX_CHANNELS; c++)
        v[c] = vec_load(batch->channel[c] + at);
    interleave(v);
#pragma GCC unroll 4
    for (size_t y = 0; y < 4; y++)
        vec_store(to + y * stride, v[y]);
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
        write_texels(batch, 16 * first + at, to + at, stride);
    for (; at < bytes; at += VEC_BYTES) {
        uint8_t rows[4 * VEC_BYTES];
        write_texels(batch, 16 * first + at, rows, VEC_BYTES);
        for (uint32_t y = 0; y < place.height; y++)
            memcpy(to + y * stride + at, rows + y * VEC_BYTES, FTEX_MIN(bytes - at, VEC_BYTES));
    }
}

/* Narrow rows that follow one another in memory share a batch. */
FTEX_INLINE size_t decode_rows(ftex_batch_decoder *decode, const ftex_blocks *blocks,
                               ftex_batch *batch, row_writer *write, const ftex_planes *out)
{
    size_t invalid = 0;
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
            invalid += decode(format, source, across * down, batch);
            for (uint32_t i = 0; i < down; i++) {
                uint32_t x = 4 * column, y = 4 * (row + i);
                ftex_rect place = {x, y, FTEX_MIN(blocks->width - x, 4 * BATCH_BLOCKS),
                                   FTEX_MIN(blocks->height - y, 4)};
                write(batch, i * across, format, place, out);
            }
        }
    return invalid;
}

size_t FTEX_PER_ISA(ftex_decode_in_batches)(ftex_batch_decoder *decode, const ftex_blocks *blocks,
                                            const ftex_planes *out, bool interleaved)
{
    ftex_batch batch;
    if (!interleaved)
        return decode_rows(decode, blocks, &batch, write_planes, out);
    for (unsigned c = blocks->format->channels; c < FTEX_CHANNELS; c++)
        memset(batch.channel[c], ftex_absent_value(blocks->format, c), sizeof batch.channel[c]);
    return decode_rows(decode, blocks, &batch, write_rgba, out);
}
