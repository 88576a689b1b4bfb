/* Uncompressed texels. Those of three or four plain bytes, as images have, are only shuffled. */
#include "inspect/codec/uncompressed.h"

#include "inspect/codec/kernel.h"

/* One channel of some texels, `step` bytes apart in `to`. */
FTEX_INLINE void unpack_field(const uint8_t *restrict from, size_t texel_bytes,
                              ftex_bit_field field, bool is_signed, uint8_t *restrict to,
                              size_t step, size_t count)
{
    if (field.bits == 8 && !is_signed) {
        for (size_t x = 0; x < count; x++)
            to[x * step] = from[x * texel_bytes + field.shift / 8];
        return;
    }
    /* No field spans three bytes. Scaling in 24 fractional bits rounds as the reference does. */
    const size_t last = FTEX_MIN(field.shift / 8 + 1U, texel_bytes - 1),
                 first = FTEX_MAX(last, 1) - 1;
    const uint32_t mask = (1U << field.bits) - 1, least = is_signed, sign = least * (mask / 2 + 1);
    const uint32_t scale = mask ? (uint32_t)ftex_divide_up(255U << 24, mask - least) : 0;
    for (size_t x = 0; x < count; x++) {
        uint32_t pair = from[x * texel_bytes + first] | from[x * texel_bytes + last] << 8;
        uint32_t value = (pair >> (uint32_t)(field.shift - 8 * first) & mask) ^ sign;
        to[x * step] = (uint8_t)(((FTEX_MAX(value, least) - least) * scale + (1U << 23)) >> 24);
    }
}

/* The compiler makes vectors of the loops whose texel size it knows. */
static void unpack_plane(const uint8_t *from, size_t size, ftex_bit_field field, bool is_signed,
                         uint8_t *to, size_t count)
{
    if (size == 1)
        unpack_field(from, 1, field, is_signed, to, 1, count);
    else if (size == 2)
        unpack_field(from, 2, field, is_signed, to, 1, count);
    else if (size == 4)
        unpack_field(from, 4, field, is_signed, to, 1, count);
    else if (size == 8)
        unpack_field(from, 8, field, is_signed, to, 1, count);
    else
        unpack_field(from, size, field, is_signed, to, 1, count);
}

/* Any format's texels, from column x to the end of row y. */
static void unpack_rest(const ftex_blocks *blocks, uint32_t x, uint32_t y, const ftex_planes *out,
                        bool interleaved)
{
    const ftex_format *format = blocks->format;
    const ftex_bit_field *fields = ftex_codec_of(format)->fields;
    const size_t size = format->block_bytes, count = blocks->width - x;
    const uint8_t *from = blocks->data + y * blocks->pitch + x * size;
    for (unsigned c = 0; c < format->channels && !interleaved; c++)
        unpack_plane(from, size, fields[c], format->is_signed, ftex_planes_row(out, c, y) + x,
                     count);
    for (unsigned c = 0; c < FTEX_CHANNELS && interleaved; c++) {
        uint8_t *to = ftex_planes_row(out, 0, y) + FTEX_CHANNELS * x + c;
        if (c < format->channels)
            unpack_field(from, size, fields[c], format->is_signed, to, FTEX_CHANNELS, count);
        for (size_t i = 0; c >= format->channels && i < count; i++)
            to[FTEX_CHANNELS * i] = ftex_absent_value(format, c);
    }
}

/* The lookup that turns four texels into RGBA, or into four bytes of each channel. */
static vec shuffle_of(const ftex_format *format, bool interleaved)
{
    uint8_t indices[16];
    for (unsigned texel = 0; texel < 4; texel++)
        for (unsigned c = 0; c < FTEX_CHANNELS; c++)
            indices[interleaved ? 4 * texel + c : 4 * c + texel] =
                texel * format->block_bytes + ftex_codec_of(format)->fields[c].shift / 8;
    return vec_load_each_lane(indices);
}

/* Four texels to a lane. */
FTEX_INLINE vec load_texels(const uint8_t *from, size_t size)
{
    const uint8_t *lanes[VEC_LANES];
    for (unsigned lane = 0; lane < VEC_LANES; lane++)
        lanes[lane] = from + 4 * size * lane;
    return size == 4 ? vec_load(from) : vec_gather(lanes);
}

/* Returns how many of row y's texels it did: whole vectors, whose loads end inside the last row. */
FTEX_INLINE uint32_t shuffle_row(const ftex_blocks *blocks, size_t size, vec shuffle, uint32_t y,
                                 ftex_planes out, bool interleaved)
{
    const uint8_t *from = blocks->data + y * blocks->pitch;
    const unsigned channels = blocks->format->channels;
    const vec opaque = vec_set32(channels == FTEX_CHANNELS ? 0 : 0xFF000000);
    const size_t width = blocks->width, overreach = y + 1 < blocks->height ? 0 : 16 - 4 * size;
    size_t x = 0;
    for (; (x + VEC_BYTES) * size + overreach <= width * size; x += VEC_BYTES) {
        vec v[4];
#pragma GCC unroll 4
        for (unsigned i = 0; i < 4; i++)
            v[i] = vec_lookup(load_texels(from + (x + i * VEC_BYTES / 4) * size, size), shuffle);
        if (!interleaved)
            transpose(v);
#pragma GCC unroll 4
        for (unsigned i = 0; i < 4; i++)
            if (interleaved)
                vec_store(ftex_planes_row(&out, 0, y) + 4 * x + i * VEC_BYTES,
                          vec_or(v[i], opaque));
            else if (i < channels)
                vec_store(ftex_planes_row(&out, i, y) + x, vec_order32(v[i]));
    }
    return (uint32_t)x;
}

FTEX_INLINE size_t decode(const ftex_blocks *blocks, const ftex_planes *out, bool interleaved)
{
    const ftex_format *format = blocks->format;
    size_t plain_size =
        ftex_codec_of(format)->fields[0].bits == 8 && !format->is_signed ? format->block_bytes : 0;
    vec shuffle = shuffle_of(format, interleaved);
    for (uint32_t y = 0; y < blocks->height; y++) {
        uint32_t done = plain_size == 4   ? shuffle_row(blocks, 4, shuffle, y, *out, interleaved)
                        : plain_size == 3 ? shuffle_row(blocks, 3, shuffle, y, *out, interleaved)
                                          : 0;
        if (done < blocks->width)
            unpack_rest(blocks, done, y, out, interleaved);
    }
    return 0;
}

DEFINE_DECODER(ftex_uncompressed_decoder, decode);
