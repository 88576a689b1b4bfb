/* ETC and EAC. Every block takes the steps of every mode, and masks choose among the results. */
#include "inspect/codec/etc.h"

#include "inspect/codec/rows.h"

enum { NONE = 0x80 }; /* in place of a byte's number: zero */

FTEX_INLINE vec four_bytes(vec words, uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    return own_bytes(words, a | b << 8 | c << 16 | d << 24);
}

FTEX_INLINE vec spread_byte(vec words, unsigned byte)
{
    return own_bytes(words, 0x01010101 * byte);
}

/* The bits of each block's 32 that are under `mask` once they are moved down, or up if negative. */
FTEX_INLINE vec moved(vec words, int down, uint32_t mask)
{
    return vec_and(down < 0 ? vec_shift_left32(words, -down) : vec_shift_right32(words, down),
                   vec_set32(mask));
}

FTEX_INLINE vec has_bits(vec bytes, uint32_t bits)
{
    return vec_equal8(vec_and(bytes, vec_set32(bits)), vec_set32(bits));
}

FTEX_INLINE vec widen_fives(vec fives)
{
    return vec_or(moved(fives, -3, 0xF8F8F8), moved(fives, 2, 0x070707));
}

FTEX_INLINE vec widen_fours(vec fours)
{
    return vec_or(fours, vec_shift_left32(fours, 4));
}

/* A mask for each mode but the differential one. */
typedef struct modes {
    vec individual, t, h, planar, has_holes;
} modes;

/* A block's two colours, each with red, green and blue in its first three bytes; and the one step
 * of a T or H block, in all four. */
typedef struct two_colors {
    vec first, second, distance;
} two_colors;

/* Each channel's five bits plus its signed three. */
FTEX_INLINE vec differential_sums(vec head)
{
    const vec deltas = vec_sub8(vec_xor(moved(head, 0, 0x070707), vec_set8(4)), vec_set8(4));
    return vec_add8(moved(head, 3, 0x1F1F1F), deltas);
}

FTEX_INLINE modes modes_of(vec head, bool punch_through)
{
    const vec clear = vec_equal8(vec_and(spread_byte(head, 3), vec_set8(2)), vec_zero());
    const vec individual = punch_through ? vec_zero() : clear;
    const vec overflows = vec_unless(individual, has_bits(differential_sums(head), 0x20202020));
    const vec red = spread_byte(overflows, 0), green = spread_byte(overflows, 1);
    const vec planar = vec_unless(vec_or(red, green), spread_byte(overflows, 2));
    return (modes){individual, red, vec_unless(red, green), planar,
                   punch_through ? vec_unless(planar, clear) : vec_zero()};
}

FTEX_INLINE two_colors colors_of_t_or_h(vec head, vec is_t)
{
    const vec bits = four_bytes(head, 3, 2, 1, 0);
    /* Six digits of four bits: the first colour's, then the second's. */
    const vec of_t = vec_or(moved(bits, 5, 0xC00000), moved(bits, 4, 0x3FFFFF));
    const vec of_h =
        vec_or(vec_or(moved(bits, 7, 0xFE0000), moved(bits, 4, 0x18000)), moved(bits, 3, 0x7FFF));
    const vec digits = vec_select(is_t, of_t, of_h);
    const vec high = moved(digits, 4, 0x0F0F0F), low = moved(digits, 0, 0x0F0F0F);

    const vec ascends = vec_greater16(moved(of_h, 0, 0xFFF), moved(of_h, 12, 0xFFF));
    const vec distance = vec_select(
        is_t, vec_or(moved(bits, 1, 6), moved(bits, 0, 1)),
        vec_or(vec_or(moved(bits, 0, 4), moved(bits, -1, 2)), vec_unless(ascends, vec_set32(1))));
    return (two_colors){
        vec_or(four_bytes(high, 2, NONE, 1, NONE), four_bytes(low, NONE, 2, NONE, NONE)),
        vec_or(four_bytes(high, NONE, 0, NONE, NONE), four_bytes(low, 1, NONE, 0, NONE)),
        vec_lookup(vec_load_each_lane(ftex_etc_distances), spread_byte(distance, 0))};
}

FTEX_INLINE two_colors colors_of(vec head, modes is)
{
    const vec t_or_h = vec_or(is.t, is.h), has_fours = vec_or(t_or_h, is.individual);
    const two_colors fours = colors_of_t_or_h(head, is.t);
    return (two_colors){
        vec_select(has_fours,
                   widen_fours(vec_select(t_or_h, fours.first, moved(head, 4, 0x0F0F0F))),
                   widen_fives(moved(head, 3, 0x1F1F1F))),
        vec_select(has_fours,
                   widen_fours(vec_select(t_or_h, fours.second, moved(head, 0, 0x0F0F0F))),
                   widen_fives(differential_sums(head))),
        fours.distance};
}

/* A channel of a planar block's three corners, a byte each. */
FTEX_INLINE vec corners_of(const vec words[2], unsigned channel)
{
    const vec high = four_bytes(words[0], 3, 2, 1, 0), low = four_bytes(words[1], 3, 2, 1, 0);
    if (channel == FTEX_GREEN) {
        const vec tops = vec_or(vec_or(moved(high, 17, 0x80), moved(high, 16, 0x7E)),
                                vec_or(moved(low, 16, 0xFE00), moved(low, -11, 0xFE0000)));
        return vec_or(tops, moved(tops, 7, 0x010101));
    }
    const vec tops = channel == FTEX_RED
                         ? vec_or(vec_or(moved(high, 23, 0xFC), moved(high, -9, 0xF800)),
                                  vec_or(moved(high, -10, 0x0400), moved(low, -5, 0xFC0000)))
                         : vec_or(vec_or(vec_or(moved(high, 9, 0x80), moved(high, 6, 0x60)),
                                         moved(high, 5, 0x1C)),
                                  vec_or(moved(low, 9, 0xFC00), moved(low, -18, 0xFC0000)));
    return vec_or(tops, moved(tops, 6, 0x030303));
}

/* Lookup indices for two bytes of the first or last two blocks of a lane, four times each. */
FTEX_INLINE unsigned pair_of_block(unsigned i, unsigned half, unsigned first, unsigned second)
{
    return (first | second << 8) + 0x0404 * (2 * half + i / 4);
}

FTEX_INLINE vec planar_row(const vec words[2], unsigned y, unsigned channel)
{
    const vec corners = corners_of(words, channel);
    vec halves[2];
#pragma GCC unroll 2
    for (unsigned half = 0; half < 2; half++) {
        const vec across = vec_lookup(corners, EACH_WORD(pair_of_block, half, 0, 1));
        const vec down = vec_lookup(corners, EACH_WORD(pair_of_block, half, 0, 2));
        const vec top =
            vec_dot_u8_s8(across, WORDS(4, 0x103, 0x202, 0x301, 4, 0x103, 0x202, 0x301));
        const vec per_row = vec_dot_u8_s8(down, vec_set16(0x01FF));
        vec quarters = top;
        for (unsigned row = 0; row < y; row++)
            quarters = vec_add16(quarters, per_row);
        halves[half] = vec_mul_round16(quarters, vec_set16(32768 / 4));
    }
    return vec_pack_u8(halves[0], halves[1]);
}

FTEX_INLINE void color_row(const vec words[2], unsigned y, bool punch_through,
                           vec texels[FTEX_CHANNELS])
{
    const modes is = modes_of(words[0], punch_through);
    const two_colors colors = colors_of(words[0], is);
    const vec flags = spread_byte(words[0], 3), t_or_h = vec_or(is.t, is.h);
    const vec second_half =
        vec_select(has_bits(flags, 0x01010101), vec_set8(y < 2 ? 0 : 255), vec_set32(0xFFFF0000));
    const vec intensity =
        vec_select(second_half, moved(flags, 1, 0x0E0E0E0E), moved(flags, 4, 0x0E0E0E0E));
    const vec steps = vec_load_each_lane(ftex_etc_steps);
    const vec small = vec_select(t_or_h, vec_and(is.h, colors.distance),
                                 vec_unless(is.has_holes, vec_lookup(steps, intensity)));
    const vec large =
        vec_select(t_or_h, colors.distance, vec_lookup(steps, vec_or(intensity, vec_set8(1))));

    const vec high = has_bits(four_bytes(words[1], 1, 1, 0, 0), 0x10011001U << y);
    const vec low = has_bits(four_bytes(words[1], 3, 3, 2, 2), 0x10011001U << y);
    const vec step = vec_select(low, large, small), darker = vec_select(is.h, low, high);
    const vec is_second = vec_select(t_or_h, vec_or(high, vec_and(is.t, low)), second_half);
    const vec hole = vec_and(is.has_holes, vec_unless(low, high));
#pragma GCC unroll 3
    for (unsigned c = 0; c < FTEX_ALPHA; c++) {
        const vec base =
            vec_select(is_second, spread_byte(colors.second, c), spread_byte(colors.first, c));
        const vec stepped = vec_sub_clamped_u8(vec_add_clamped_u8(base, vec_unless(darker, step)),
                                               vec_and(darker, step));
        texels[c] = vec_select(is.planar, planar_row(words, y, c), vec_unless(hole, stepped));
    }
    texels[FTEX_ALPHA] = vec_unless(hole, vec_set8(255));
}

/* The four entries of each block's palette that lie below its base, or the four above. */
FTEX_INLINE vec eac_entries(vec head, ftex_eac_kind kind, bool above)
{
    const vec table = moved(head, 8, 15);
    vec steps = vec_set8(above ? 0 : 1);
#pragma GCC unroll 4
    for (unsigned i = 0; i < 4; i++)
        steps = vec_add8(steps, moved(vec_lookup(vec_load_each_lane(ftex_eac_steps[i]), table),
                                      -8 * (int)i, 0xFFU << 8 * i));
    vec scale = moved(head, kind == FTEX_EAC_ALPHA ? 12 : 9, kind == FTEX_EAC_ALPHA ? 15 : 15 << 3);
    if (kind != FTEX_EAC_ALPHA)
        scale = vec_max_u8(scale, vec_set8(1));
    const vec bases =
        kind == FTEX_EAC_SIGNED ? vec_max_u8(vec_xor(head, vec_set8(128)), vec_set8(1)) : head;
    vec halves[2];
#pragma GCC unroll 2
    for (unsigned half = 0; half < 2; half++) {
        const vec first_byte = EACH_WORD(pair_of_block, half, 0, NONE);
        const vec offsets =
            vec_mul16(half ? vec_zip_high8(steps, vec_zero()) : vec_zip_low8(steps, vec_zero()),
                      vec_lookup(scale, first_byte));
        vec base = vec_lookup(bases, first_byte);
        if (kind != FTEX_EAC_ALPHA)
            base =
                vec_add16(vec_shift_left16(base, 3), vec_set16(kind == FTEX_EAC_SIGNED ? -1 : 4));
        halves[half] = above ? vec_add16(base, offsets) : vec_sub16(base, offsets);
        if (kind != FTEX_EAC_ALPHA) /* 255 / 2046 or 255 / 2047; each value rounds as it should */
            halves[half] =
                vec_mul_round16(halves[half], vec_set16(kind == FTEX_EAC_SIGNED ? 4084 : 4082));
    }
    return vec_pack_u8(halves[0], halves[1]);
}

FTEX_INLINE vec eac_row(const vec words[2], unsigned y, ftex_eac_kind kind)
{
    /* A column's 12 bits are at the top of a word if it is even, and at the bottom if odd. */
    const vec even =
        vec_or(four_bytes(words[0], 3, 2, NONE, NONE), four_bytes(words[1], NONE, NONE, 2, 1));
    const vec odd =
        vec_or(four_bytes(words[0], NONE, 3, NONE, NONE), four_bytes(words[1], 0, NONE, 3, 2));
    const vec indices =
        vec_or(moved(even, 13 - 3 * (int)y, 0x00070007), moved(odd, 1 - 3 * (int)y, 0x07000700));
    const vec places = vec_or(vec_and(indices, vec_set8(3)), OWN_WORD);
    return vec_select(vec_greater8(indices, vec_set8(3)),
                      vec_lookup(eac_entries(words[0], kind, true), places),
                      vec_lookup(eac_entries(words[0], kind, false), places));
}

FTEX_INLINE void decode_rgb_row(const vec words[4], unsigned y, vec texels[FTEX_CHANNELS])
{
    color_row(words, y, false, texels);
}

FTEX_INLINE void decode_rgba1_row(const vec words[4], unsigned y, vec texels[FTEX_CHANNELS])
{
    color_row(words, y, true, texels);
}

FTEX_INLINE void decode_rgba_row(const vec words[4], unsigned y, vec texels[FTEX_CHANNELS])
{
    color_row(words + 2, y, false, texels);
    texels[FTEX_ALPHA] = eac_row(words, y, FTEX_EAC_ALPHA);
}

FTEX_INLINE void decode_unsigned_row(const vec words[4], unsigned y, vec texels[FTEX_CHANNELS])
{
    texels[FTEX_RED] = eac_row(words, y, FTEX_EAC_UNSIGNED);
    texels[FTEX_GREEN] = eac_row(words + 2, y, FTEX_EAC_UNSIGNED);
}

FTEX_INLINE void decode_signed_row(const vec words[4], unsigned y, vec texels[FTEX_CHANNELS])
{
    texels[FTEX_RED] = eac_row(words, y, FTEX_EAC_SIGNED);
    texels[FTEX_GREEN] = eac_row(words + 2, y, FTEX_EAC_SIGNED);
}

FTEX_INLINE size_t decode_etc(const ftex_blocks *blocks, const ftex_planes *out, bool interleaved)
{
    const ftex_codec codec = blocks->format->codec;
    if (codec == FTEX_ETC2_RGBA)
        decode_rows((row_codec){decode_rgba_row, 16, 4}, blocks, out, interleaved);
    else if (codec == FTEX_ETC2_RGBA1)
        decode_rows((row_codec){decode_rgba1_row, 8, 4}, blocks, out, interleaved);
    else
        decode_rows((row_codec){decode_rgb_row, 8, 3}, blocks, out, interleaved);
    return codec == FTEX_ETC1 && !interleaved ? count_invalid(blocks, ftex_etc1_is_undefined) : 0;
}

FTEX_INLINE size_t decode_eac(const ftex_blocks *blocks, const ftex_planes *out, bool interleaved)
{
    const ftex_format *format = blocks->format;
    if (format->is_signed && format->channels == 1)
        decode_rows((row_codec){decode_signed_row, 8, 1}, blocks, out, interleaved);
    else if (format->is_signed)
        decode_rows((row_codec){decode_signed_row, 16, 2}, blocks, out, interleaved);
    else if (format->channels == 1)
        decode_rows((row_codec){decode_unsigned_row, 8, 1}, blocks, out, interleaved);
    else
        decode_rows((row_codec){decode_unsigned_row, 16, 2}, blocks, out, interleaved);
    return 0;
}

DEFINE_DECODER(ftex_etc_decoder, decode_etc);
DEFINE_DECODER(ftex_eac_decoder, decode_eac);
