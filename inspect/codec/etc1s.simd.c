/* ETC1S: each texel's step is looked up once, and added to or taken from each channel. */
#include "inspect/codec/etc1s.h"

#include "inspect/codec/batch.h"

/* Decodes the block that starts at byte `at` of each lane. */
FTEX_INLINE void decode_colors(vec block, unsigned at, vec texels[FTEX_CHANNELS])
{
    static const uint8_t is_large[16] = {1, 0, 0, 1};
    vec indices = spread_indices(block, 8 * (at + FTEX_ETC1S_SELECTORS_AT), 2);
    vec intensity = vec_and(vec_lookup(block, vec_set8(at + FTEX_ETC1S_INTENSITY_AT)), vec_set8(7));
    vec which =
        vec_add8(vec_add8(intensity, intensity), vec_lookup(vec_load_each_lane(is_large), indices));
    vec steps = vec_lookup(vec_load_each_lane(ftex_etc1s_steps), which);
    vec lighter = vec_greater8(indices, vec_set8(1));

    vec fives = vec_and(block, vec_set8(31));
    vec bases =
        vec_or(vec_shift_left16(fives, 3), vec_and(vec_shift_right16(fives, 2), vec_set8(7)));
    for (unsigned c = 0; c < FTEX_ALPHA; c++)
        texels[c] = vec_sub_clamped_u8(
            vec_add_clamped_u8(vec_lookup(bases, vec_set8(at + c)), vec_and(lighter, steps)),
            vec_unless(lighter, steps));
}

FTEX_INLINE void decode_opaque(vec block, vec texels[FTEX_CHANNELS])
{
    decode_colors(block, 0, texels);
}

FTEX_INLINE void decode_with_alpha(vec block, vec texels[FTEX_CHANNELS])
{
    decode_colors(block, FTEX_ETC1S_BYTES, texels);
    texels[FTEX_ALPHA] = texels[FTEX_GREEN];
    decode_colors(block, 0, texels);
}

size_t FTEX_PER_ISA(ftex_decode_etc1s_batch)(const ftex_format *format, const uint8_t *blocks,
                                             size_t count, ftex_batch *batch)
{
    if (format->channels == FTEX_CHANNELS)
        decode_in_order(decode_with_alpha, 2 * FTEX_ETC1S_BYTES, 4, blocks, count, batch);
    else
        decode_in_order(decode_opaque, FTEX_ETC1S_BYTES, 3, blocks, count, batch);
    return 0;
}
