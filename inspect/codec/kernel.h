/* What all vector decoders share. They take one of two ways: rows.h, for codecs whose blocks all
 * take the same steps, or batch.h, for those with modes. */
#ifndef FTEX_INSPECT_CODEC_KERNEL_H
#define FTEX_INSPECT_CODEC_KERNEL_H

#include <string.h>

#include "inspect/codec/decode.h"
#include "support/base/simd.h"

/* Defines this build's ftex_decoder from `size_t decode(blocks, out, interleaved)`, which returns
 * how many blocks are invalid. If `interleaved`, the first plane of `out` is the RGBA image. */
#define DEFINE_DECODER(name, decode)                                                               \
    static size_t name##_planes(const ftex_blocks *blocks, const ftex_planes *planes)              \
    {                                                                                              \
        return decode(blocks, planes, false);                                                      \
    }                                                                                              \
    static void name##_rgba(const ftex_blocks *blocks, uint8_t *rgba, size_t stride)               \
    {                                                                                              \
        decode(blocks, &(ftex_planes){.channel = {rgba}, .stride = stride}, true);                 \
    }                                                                                              \
    const ftex_decoder FTEX_PER_ISA(name) = {name##_planes, name##_rgba}

/* Constants with the same eight 16-bit words in every lane. In the second, word i is word(i, ...).
 */
#define WORDS(...) vec_load_each_lane(((const uint16_t[8]){__VA_ARGS__}))
#define WORD_AT(n, word, ...) (uint16_t) word(n, __VA_ARGS__)
#define EACH_WORD(...)                                                                             \
    WORDS(WORD_AT(0, __VA_ARGS__), WORD_AT(1, __VA_ARGS__), WORD_AT(2, __VA_ARGS__),               \
          WORD_AT(3, __VA_ARGS__), WORD_AT(4, __VA_ARGS__), WORD_AT(5, __VA_ARGS__),               \
          WORD_AT(6, __VA_ARGS__), WORD_AT(7, __VA_ARGS__))

/* Lookup indices for the two bytes that hold a field starting at `bit`. */
FTEX_INLINE unsigned bytes_at(unsigned bit)
{
    return bit / 8 * 0x0101 + 0x0100;
}

/* The factor that moves such a field to the top of its word. */
FTEX_INLINE unsigned raise_by(unsigned bit, unsigned width)
{
    return 1U << (16 - bit % 8 - width);
}

/* Each word has two fields of 1 to 4 bits at its top. Gives each of them a byte. */
FTEX_INLINE vec split_pairs(vec pairs, unsigned width)
{
    vec both = vec_shift_right16(pairs, 16 - 2 * width);
    vec apart = width <= 2 ? vec_mul16(both, vec_set16(1 + (256 >> width)))
                           : vec_or(both, vec_shift_left16(both, 8 - width));
    return vec_and(apart, vec_set8((1U << width) - 1));
}

/* The top byte of ASTC's 16-bit interpolation: (257 * sum + 32) >> 14. */
FTEX_INLINE vec astc_top_byte(vec sum)
{
    return vec_shift_right16(vec_add16(sum, vec_shift_right16(vec_add16(sum, vec_set16(32)), 8)),
                             6);
}

/* Exchanges the rows and columns of each lane's 4x4 words of 32 bits. */
FTEX_INLINE void transpose(vec v[4])
{
    vec top_left = vec_zip_low32(v[0], v[1]), top_right = vec_zip_low32(v[2], v[3]);
    vec low_left = vec_zip_high32(v[0], v[1]), low_right = vec_zip_high32(v[2], v[3]);
    v[0] = vec_zip_low64(top_left, top_right);
    v[1] = vec_zip_high64(top_left, top_right);
    v[2] = vec_zip_low64(low_left, low_right);
    v[3] = vec_zip_high64(low_left, low_right);
}

/* Lays out one channel of a row of 4x4 blocks, each of which has its 16 texels together. Reads and
 * writes whole vectors. */
FTEX_INLINE void lay_out_4x4(const uint8_t *from, size_t width, uint8_t *to, size_t stride)
{
    for (size_t x = 0; x < width; x += VEC_BYTES, from += 4 * VEC_BYTES) {
        vec rows[4] = {vec_load(from), vec_load(from + VEC_BYTES), vec_load(from + 2 * VEC_BYTES),
                       vec_load(from + 3 * VEC_BYTES)};
        transpose(rows);
#pragma GCC unroll 4
        for (size_t y = 0; y < 4; y++)
            vec_store(to + x + y * stride, vec_order32(rows[y]));
    }
}

/* Turns a vector of each channel into RGBA: each lane's first four texels, its next four, and so
 * on. */
FTEX_INLINE void interleave(vec v[FTEX_CHANNELS])
{
    vec first_rg = vec_zip_low8(v[FTEX_RED], v[FTEX_GREEN]),
        first_ba = vec_zip_low8(v[FTEX_BLUE], v[FTEX_ALPHA]);
    vec last_rg = vec_zip_high8(v[FTEX_RED], v[FTEX_GREEN]),
        last_ba = vec_zip_high8(v[FTEX_BLUE], v[FTEX_ALPHA]);
    v[0] = vec_zip_low16(first_rg, first_ba);
    v[1] = vec_zip_high16(first_rg, first_ba);
    v[2] = vec_zip_low16(last_rg, last_ba);
    v[3] = vec_zip_high16(last_rg, last_ba);
}

#endif
