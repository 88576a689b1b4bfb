/* BC1 to BC5: a palette is built for each block, and one lookup turns indices into texels. */
#include "inspect/codec/bc1_to_5.h"

#include "inspect/codec/rows.h"

/* The weights of the two endpoints, as a pair of bytes; and those of two palette entries. */
#define MIX(first, second) ((first) | (second) << 8)
#define ENTRIES(first, second) vec_set32((first) | (uint32_t)(second) << 16)

/* Both of BC4's palettes are in 35ths, so that one rounded multiplication serves. It is off by
 * 0.063 at most, and no seventh or fifth lies nearer to a half than 0.071. */
FTEX_INLINE vec bc4_entries(vec ends, vec eight, vec sevenths, vec fifths)
{
    return vec_mul_round16(vec_dot_u8_s8(ends, vec_select(eight, sevenths, fifths)),
                           vec_set16(32768 / 35));
}

/* Eight bytes for each block: in `palettes[0]` for a lane's first two, and then for its last two.
 */
FTEX_INLINE void bc4_palettes(vec first_words, bool is_signed, vec palettes[2])
{
    vec ends = own_bytes(first_words, 0x01000100);
    if (is_signed)
        ends = vec_xor(ends, vec_set8(128));
    vec eight = vec_greater16(vec_dot_u8_s8(ends, vec_set16(MIX(1, 255))), vec_zero());
    if (is_signed)
        ends = vec_sub_clamped_u8(ends, vec_set8(1));

    vec entries_2_3 = bc4_entries(ends, eight, ENTRIES(MIX(30, 5), MIX(25, 10)),
                                  ENTRIES(MIX(28, 7), MIX(21, 14)));
    vec entries_4_6 =
        bc4_entries(ends, eight, ENTRIES(MIX(20, 15), MIX(10, 25)), ENTRIES(MIX(14, 21), 0));
    vec entries_5_7 =
        bc4_entries(ends, eight, ENTRIES(MIX(15, 20), MIX(5, 30)), ENTRIES(MIX(7, 28), 0));
    vec halves[2] = {vec_or(vec_shift_right32(ends, 16), own_bytes(entries_2_3, 0x02008080)),
                     vec_or(entries_4_6, vec_shift_left16(entries_5_7, 8))};
    for (unsigned i = 0; i < 2 && is_signed; i++) /* from 0 up, the unsigned scale is one higher */
        halves[i] =
            vec_sub8(halves[i], vec_equal8(vec_max_u8(halves[i], vec_set8(127)), halves[i]));
    halves[1] = vec_or(halves[1], vec_unless(eight, vec_set32(0xFF000000)));
    palettes[0] = vec_zip_low32(halves[0], halves[1]);
    palettes[1] = vec_zip_high32(halves[0], halves[1]);
}

/* For two whole blocks to a lane: both blocks' row `top`, and then their next. */
FTEX_INLINE unsigned bc4_pair_word(unsigned i, unsigned top, bool wants_bytes)
{
    unsigned bit = i / 2 % 2 * 64 + 16 + 12 * (top + i / 4) + 6 * (i % 2);
    return wants_bytes ? bytes_at(bit) : raise_by(bit, 6);
}

FTEX_INLINE vec bc4_row(const vec words[2], unsigned y, bool is_signed)
{
    const vec blocks[2] = {vec_zip_low32(words[0], words[1]), vec_zip_high32(words[0], words[1])};
    vec palettes[2], rows[2];
    bc4_palettes(words[0], is_signed, palettes);
#pragma GCC unroll 2
    for (unsigned i = 0; i < 2; i++) {
        vec pairs = vec_mul16(vec_lookup(blocks[i], EACH_WORD(bc4_pair_word, y & 2, true)),
                              EACH_WORD(bc4_pair_word, y & 2, false));
        rows[i] =
            vec_lookup(palettes[i], vec_or(split_pairs(pairs, 3),
                                           WORDS(0, 0, 0x0808, 0x0808, 0, 0, 0x0808, 0x0808)));
    }
    return y % 2 ? vec_zip_high64(rows[0], rows[1]) : vec_zip_low64(rows[0], rows[1]);
}

/* One channel of both RGB565 endpoints. The multiplication repeats its top bits below it. */
FTEX_INLINE vec bc1_ends(vec colors, unsigned channel)
{
    if (channel == FTEX_GREEN)
        return vec_mul_high_u16(vec_and(colors, vec_set16(0x07E0)), vec_set16(0x2080));
    vec top =
        channel == FTEX_RED ? vec_and(colors, vec_set16(0xF800)) : vec_shift_left16(colors, 11);
    return vec_mul_high_u16(top, vec_set16(0x0108));
}

FTEX_INLINE void bc1_row(const vec words[2], unsigned y, bool allow_three,
                         vec texels[FTEX_CHANNELS])
{
    vec first = own_bytes(words[0], 0x01000100), second = own_bytes(words[0], 0x03020302);
    vec three = allow_three ? vec_equal16(vec_min_u16(first, second), first) : vec_zero();
    vec sixths = vec_select(three, ENTRIES(MIX(3, 3), 0), ENTRIES(MIX(4, 2), MIX(2, 4)));
    vec indices = palette_indices(words[1], y);
#pragma GCC unroll 3
    for (unsigned c = 0; c < FTEX_ALPHA; c++) {
        vec ends = bc1_ends(words[0], c);
        vec between = vec_mul_round16(vec_dot_u8_s8(own_bytes(ends, 0x02000200), sixths),
                                      vec_set16(32768 / 6 + 1));
        texels[c] =
            vec_lookup(own_bytes(vec_or(ends, vec_shift_left16(between, 8)), 0x03010200), indices);
    }
    texels[FTEX_ALPHA] =
        vec_lookup(vec_unless(vec_and(three, vec_set32(0xFF000000)), vec_set8(255)), indices);
}

FTEX_INLINE void decode_bc1_row(const vec words[4], unsigned y, vec texels[FTEX_CHANNELS])
{
    bc1_row(words, y, true, texels);
}

FTEX_INLINE void decode_bc2_row(const vec words[4], unsigned y, vec texels[FTEX_CHANNELS])
{
    bc1_row(words + 2, y, false, texels);
    texels[FTEX_ALPHA] = vec_mul16(row_of_fields(words[y / 2], y % 2, 4), vec_set16(17));
}

FTEX_INLINE void decode_bc3_row(const vec words[4], unsigned y, vec texels[FTEX_CHANNELS])
{
    bc1_row(words + 2, y, false, texels);
    texels[FTEX_ALPHA] = bc4_row(words, y, false);
}

FTEX_INLINE void decode_unsigned_row(const vec words[4], unsigned y, vec texels[FTEX_CHANNELS])
{
    texels[FTEX_RED] = bc4_row(words, y, false);
    texels[FTEX_GREEN] = bc4_row(words + 2, y, false);
}

FTEX_INLINE void decode_signed_row(const vec words[4], unsigned y, vec texels[FTEX_CHANNELS])
{
    texels[FTEX_RED] = bc4_row(words, y, true);
    texels[FTEX_GREEN] = bc4_row(words + 2, y, true);
}

FTEX_INLINE size_t decode_bc1(const ftex_blocks *blocks, const ftex_planes *out, bool interleaved)
{
    if (interleaved && blocks->format->channels == 3)
        decode_rows((row_codec){decode_bc1_row, 8, 3}, blocks, out, interleaved);
    else
        decode_rows((row_codec){decode_bc1_row, 8, 4}, blocks, out, interleaved);
    return 0;
}

FTEX_INLINE size_t decode_bc2(const ftex_blocks *blocks, const ftex_planes *out, bool interleaved)
{
    decode_rows((row_codec){decode_bc2_row, 16, 4}, blocks, out, interleaved);
    return 0;
}

FTEX_INLINE size_t decode_bc3(const ftex_blocks *blocks, const ftex_planes *out, bool interleaved)
{
    decode_rows((row_codec){decode_bc3_row, 16, 4}, blocks, out, interleaved);
    return 0;
}

FTEX_INLINE size_t decode_bc4(const ftex_blocks *blocks, const ftex_planes *out, bool interleaved)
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
    return format->is_signed && !interleaved ? count_invalid(blocks, ftex_bc4_is_undefined) : 0;
}

DEFINE_DECODER(ftex_bc1_decoder, decode_bc1);
DEFINE_DECODER(ftex_bc2_decoder, decode_bc2);
DEFINE_DECODER(ftex_bc3_decoder, decode_bc3);
DEFINE_DECODER(ftex_bc4_decoder, decode_bc4);
