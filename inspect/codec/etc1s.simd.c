/* ETC1S: a channel's palette is its base, less and plus the block's two steps. */
#include "inspect/codec/etc1s.h"

#include "inspect/codec/rows.h"

FTEX_INLINE vec channel_row(const vec words[2], unsigned y, unsigned channel)
{
    vec intensity = vec_and(own_bytes(words[0], 0x01010101 * FTEX_ETC1S_INTENSITY_AT), vec_set8(7));
    vec which =
        vec_add8(vec_add8(intensity, intensity), vec_set32(0x01000001)); /* the outer are large */
    vec steps = vec_lookup(vec_load_each_lane(ftex_etc_steps), which), darker = vec_set32(0xFFFF);

    vec fives = vec_and(words[0], vec_set8(31));
    vec bases =
        vec_or(vec_shift_left16(fives, 3), vec_and(vec_shift_right16(fives, 2), vec_set8(7)));
    vec palette =
        vec_add_clamped_u8(own_bytes(bases, 0x01010101 * channel), vec_unless(darker, steps));
    return vec_lookup(vec_sub_clamped_u8(palette, vec_and(darker, steps)),
                      palette_indices(words[1], y));
}

FTEX_INLINE void decode_row(const vec words[4], unsigned y, vec texels[FTEX_CHANNELS])
{
#pragma GCC unroll 3
    for (unsigned c = 0; c < FTEX_ALPHA; c++)
        texels[c] = channel_row(words, y, c);
    texels[FTEX_ALPHA] = channel_row(words + 2, y, FTEX_GREEN);
}

FTEX_INLINE size_t decode(const ftex_blocks *blocks, const ftex_planes *out, bool interleaved)
{
    if (blocks->format->channels == FTEX_CHANNELS)
        decode_rows((row_codec){decode_row, 2 * FTEX_ETC1S_BYTES, 4}, blocks, out, interleaved);
    else
        decode_rows((row_codec){decode_row, FTEX_ETC1S_BYTES, 3}, blocks, out, interleaved);
    return 0;
}

DEFINE_DECODER(ftex_etc1s_decoder, decode);
