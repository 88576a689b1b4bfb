/* Feeds rectangles of blocks to the batch decoders, and lays their texels out in rows. */
#include <string.h>

#include "inspect/codec/batch.h"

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

static ftex_batch_decoder *batch_decoder_of(const ftex_format *format)
{
    return ftex_codec_of(format)->decode_batch[ftex_isa()];
}

/* Narrow rows that follow one another in memory share a batch. */
FTEX_INLINE size_t decode_rows(const ftex_blocks *blocks, ftex_batch *batch, row_writer *write,
                               const ftex_planes *out)
{
    ftex_batch_decoder *decode = batch_decoder_of(blocks->format);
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

/* One channel of a row of uncompressed texels, `step` bytes apart in `to`. */
FTEX_INLINE void unpack_field(const uint8_t *restrict from, size_t texel_bytes,
                              ftex_bit_field field, bool is_signed, uint8_t *restrict to,
                              size_t step, size_t width)
{
    if (field.bits == 8 && !is_signed) {
        for (size_t x = 0; x < width; x++)
            to[x * step] = from[x * texel_bytes + field.shift / 8];
        return;
    }
    /* No field spans three bytes. Scaling in 24 fractional bits rounds as the reference does. */
    const size_t last = FTEX_MIN(field.shift / 8 + 1U, texel_bytes - 1),
                 first = FTEX_MAX(last, 1) - 1;
    const uint32_t mask = (1U << field.bits) - 1, least = is_signed, sign = least * (mask / 2 + 1);
    const uint32_t scale = mask ? (uint32_t)ftex_divide_up(255U << 24, mask - least) : 0;
    for (size_t x = 0; x < width; x++) {
        uint32_t pair = from[x * texel_bytes + first] | from[x * texel_bytes + last] << 8;
        uint32_t value = (pair >> (uint32_t)(field.shift - 8 * first) & mask) ^ sign;
        to[x * step] = (uint8_t)(((FTEX_MAX(value, least) - least) * scale + (1U << 23)) >> 24);
    }
}

FTEX_INLINE void unpack_rows(const ftex_blocks *blocks, size_t texel_bytes, const ftex_planes *out,
                             size_t step)
{
    const ftex_format *format = blocks->format;
    for (uint32_t y = 0; y < blocks->height; y++)
        for (unsigned c = 0; c < format->channels; c++)
            unpack_field(blocks->data + y * blocks->pitch, texel_bytes,
                         ftex_codec_of(format)->fields[c], format->is_signed,
                         ftex_planes_row(out, c, y), step, blocks->width);
}

/* The compiler makes vectors of the loops whose texel size it knows. */
static void unpack_planes(const ftex_blocks *blocks, const ftex_planes *planes)
{
    size_t size = blocks->format->block_bytes;
    if (size == 1)
        unpack_rows(blocks, 1, planes, 1);
    else if (size == 2)
        unpack_rows(blocks, 2, planes, 1);
    else if (size == 3)
        unpack_rows(blocks, 3, planes, 1);
    else if (size == 4)
        unpack_rows(blocks, 4, planes, 1);
    else
        unpack_rows(blocks, size, planes, 1);
}

static size_t decode_planes(const ftex_blocks *blocks, const ftex_planes *planes)
{
    ftex_batch batch;
    if (batch_decoder_of(blocks->format))
        return decode_rows(blocks, &batch, write_planes, planes);
    if (ftex_is_compressed(blocks->format))
        return ftex_decoder_build_scalar.planes(blocks, planes);
    unpack_planes(blocks, planes);
    return 0;
}

static void unpack_rgba(const ftex_blocks *blocks, const ftex_planes *out)
{
    const ftex_format *format = blocks->format;
    unpack_rows(blocks, format->block_bytes, out, FTEX_CHANNELS);
    for (uint32_t y = 0; y < blocks->height; y++)
        for (unsigned c = format->channels; c < FTEX_CHANNELS; c++)
            for (size_t x = 0; x < blocks->width; x++)
                ftex_planes_row(out, c, y)[FTEX_CHANNELS * x] = ftex_absent_value(format, c);
}

static void decode_rgba(const ftex_blocks *blocks, uint8_t *rgba, size_t stride)
{
    const ftex_format *format = blocks->format;
    ftex_planes out = {.channel = {rgba, rgba + 1, rgba + 2, rgba + 3}, .stride = stride};
    ftex_batch batch;
    if (batch_decoder_of(format)) {
        for (unsigned c = format->channels; c < FTEX_CHANNELS; c++)
            memset(batch.channel[c], ftex_absent_value(format, c), sizeof batch.channel[c]);
        decode_rows(blocks, &batch, write_rgba, &out);
    } else if (ftex_is_compressed(format)) {
        ftex_decoder_build_scalar.rgba(blocks, rgba, stride);
    } else {
        unpack_rgba(blocks, &out);
    }
}

const ftex_decoder FTEX_PER_ISA(ftex_decoder_build) = {decode_planes, decode_rgba};
