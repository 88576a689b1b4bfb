/* BC1 to BC5: a palette is built for each block, and one lookup turns indices into texels. */
#include "inspect/codec/bc1_to_5.h"

#include "inspect/codec/batch.h"

/* The weights of the two endpoints, as a pair of bytes. */
#define MIX(first, second) ((first) | (second) << 8)

/* Eight words per lane, for the half-block that starts at byte `at`. */
FTEX_INLINE vec bc4_palette(vec block, unsigned at, bool is_signed)
{
    vec ends = vec_lookup(block, vec_set16(bytes_at(8 * at)));
    if (is_signed)
        ends = vec_xor(ends, vec_set8(128));
    vec eight = vec_greater16(vec_dot_u8_s8(ends, vec_set16(MIX(1, 255))), vec_zero());
    if (is_signed)
        ends = vec_sub_clamped_u8(ends, vec_set8(1));

    /* Both palettes in 35ths, so that one rounded multiplication serves. It is off by 0.063 at
     * most, and no seventh or fifth lies nearer to a half than 0.071. */
    const vec sevenths = WORDS(MIX(35, 0), MIX(0, 35), MIX(30, 5), MIX(25, 10), MIX(20, 15),
                               MIX(15, 20), MIX(10, 25), MIX(5, 30));
    const vec fifths =
        WORDS(MIX(35, 0), MIX(0, 35), MIX(28, 7), MIX(21, 14), MIX(14, 21), MIX(7, 28), 0, 0);
    vec weights = vec_select(eight, sevenths, fifths);
    vec palette = vec_mul_round16(vec_dot_u8_s8(ends, weights), vec_set16(32768 / 35));
    if (is_signed)
        palette = vec_sub16(palette, vec_greater16(palette, vec_set16(126)));
    return vec_or(palette, vec_unless(eight, WORDS(0, 0, 0, 0, 0, 0, 0, 255)));
}

FTEX_INLINE vec decode_channel(vec block, unsigned at, bool is_signed)
{
    vec palette = bc4_palette(block, at, is_signed);
    return vec_lookup(vec_pack_u8(palette, palette), spread_indices(block, 8 * at + 16, 3));
}

/* Widens the field of `width` bits at `shift` in both RGB565 endpoints, to a pair of bytes. */
FTEX_INLINE vec bc1_channel(vec colors, unsigned shift, unsigned width)
{
    vec top =
        vec_and(vec_shift_left16(colors, 16 - shift - width), vec_set16(0xFFFF << (16 - width)));
    return vec_lookup(vec_or(top, vec_shift_right16(top, width)), vec_set16(0x0301));
}

FTEX_INLINE void decode_colors(vec block, unsigned at, bool allow_three, vec texels[FTEX_CHANNELS])
{
    vec first = vec_lookup(block, vec_set16(bytes_at(8 * at)));
    vec second = vec_lookup(block, vec_set16(bytes_at(8 * at + 16)));
    vec three = allow_three
                    ? vec_greater16(vec_set16(1),
                                    vec_min_u16(vec_sub_clamped_u16(first, second), vec_set16(1)))
                    : vec_zero();
    vec weights = vec_select(three, WORDS(MIX(6, 0), MIX(0, 6), MIX(3, 3), 0),
                             WORDS(MIX(6, 0), MIX(0, 6), MIX(4, 2), MIX(2, 4)));
    vec colors = vec_zip_low16(first, second), indices = spread_indices(block, 8 * at + 32, 2);
#pragma GCC unroll 3
    for (unsigned c = 0; c < FTEX_ALPHA; c++) {
        vec ends = bc1_channel(colors, c == FTEX_RED ? 11 : c == FTEX_GREEN ? 5 : 0, 5 + c % 2);
        vec sixths = vec_add16(vec_dot_u8_s8(ends, weights), vec_set16(3));
        vec palette = vec_mul_high_u16(sixths, vec_set16(65536 / 6 + 1));
        texels[c] = vec_lookup(vec_pack_u8(palette, palette), indices);
    }
    texels[FTEX_ALPHA] =
        vec_unless(vec_and(three, vec_equal8(indices, vec_set8(3))), vec_set8(255));
}

FTEX_INLINE void decode_bc1(vec block, vec texels[FTEX_CHANNELS])
{
    decode_colors(block, 0, true, texels);
}

FTEX_INLINE void decode_bc2(vec block, vec texels[FTEX_CHANNELS])
{
    decode_colors(block, 8, false, texels);
    vec alpha = spread_indices(block, 0, 4);
    texels[FTEX_ALPHA] = vec_or(alpha, vec_shift_left16(alpha, 4));
}

FTEX_INLINE void decode_bc3(vec block, vec texels[FTEX_CHANNELS])
{
    decode_colors(block, 8, false, texels);
    texels[FTEX_ALPHA] = decode_channel(block, 0, false);
}

FTEX_INLINE void decode_unsigned(vec block, vec texels[FTEX_CHANNELS])
{
    texels[FTEX_RED] = decode_channel(block, 0, false);
    texels[FTEX_GREEN] = decode_channel(block, 8, false);
}

FTEX_INLINE void decode_signed(vec block, vec texels[FTEX_CHANNELS])
{
    texels[FTEX_RED] = decode_channel(block, 0, true);
    texels[FTEX_GREEN] = decode_channel(block, 8, true);
}

size_t FTEX_PER_ISA(ftex_decode_bc1_batch)(const ftex_format *format, const uint8_t *blocks,
                                           size_t count, ftex_batch *batch)
{
    if (format->channels == 3)
        decode_in_order(decode_bc1, 8, 3, blocks, count, batch);
    else
        decode_in_order(decode_bc1, 8, 4, blocks, count, batch);
    return 0;
}

size_t FTEX_PER_ISA(ftex_decode_bc2_batch)(const ftex_format *format, const uint8_t *blocks,
                                           size_t count, ftex_batch *batch)
{
    (void)format;
    decode_in_order(decode_bc2, 16, 4, blocks, count, batch);
    return 0;
}

size_t FTEX_PER_ISA(ftex_decode_bc3_batch)(const ftex_format *format, const uint8_t *blocks,
                                           size_t count, ftex_batch *batch)
{
    (void)format;
    decode_in_order(decode_bc3, 16, 4, blocks, count, batch);
    return 0;
}

size_t FTEX_PER_ISA(ftex_decode_bc4_batch)(const ftex_format *format, const uint8_t *blocks,
                                           size_t count, ftex_batch *batch)
{
    size_t invalid = 0;
    if (format->is_signed && format->channels == 1)
        decode_in_order(decode_signed, 8, 1, blocks, count, batch);
    else if (format->is_signed)
        decode_in_order(decode_signed, 16, 2, blocks, count, batch);
    else if (format->channels == 1)
        decode_in_order(decode_unsigned, 8, 1, blocks, count, batch);
    else
        decode_in_order(decode_unsigned, 16, 2, blocks, count, batch);
    for (size_t i = 0; format->is_signed && i < count; i++)
        invalid += ftex_bc4_is_undefined(format, blocks + i * format->block_bytes);
    return invalid;
}
