/* Changes to blocks that need no encoding. A codec's row says which it can take. `size` is in
 * bytes, of whole blocks, and a channel is one as it is stored, before any swizzle. */
#ifndef FTEX_INSPECT_CODEC_EDIT_H
#define FTEX_INSPECT_CODEC_EDIT_H

#include "inspect/codec/decode.h"

/* How far inverted texels lie from 255 less what they were, in codes. Starts zeroed. */
typedef struct ftex_inversion_loss {
    uint64_t texels, total;
    unsigned largest;
} ftex_inversion_loss;

static inline double ftex_mean_loss(const ftex_inversion_loss *loss)
{
    return loss->texels ? (double)loss->total / (double)loss->texels : 0;
}

bool ftex_can_invert(const ftex_format *format, unsigned channel);

/* Other channels decode as before, and inverting twice gives the same texels. The channel is within
 * a code of its inverse, or within a step of its endpoints in BC7's modes whose channels share a
 * low bit. BC1's transparent texels and BC7's reserved blocks stay as they are.
 *
 * Fails, and leaves the blocks half done, if one cannot hold its inverse: alpha in a BC7 mode that
 * has none, or EAC whose base is too near the end of the scale. `loss` may be NULL. */
bool ftex_invert_blocks(const ftex_format *format, unsigned channel, uint8_t *blocks, size_t size,
                        ftex_inversion_loss *loss);

/* For the rows. */
ftex_inverter ftex_invert_bc1, ftex_invert_bc2, ftex_invert_bc3, ftex_invert_bc4, ftex_invert_bc7,
    ftex_invert_eac, ftex_invert_etc_alpha, ftex_invert_uncompressed;
ftex_block_edit ftex_swap_halves, ftex_drop_bc4_sign;

#endif
