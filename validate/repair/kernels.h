/* The encoder's inner loops. Every instruction set gives the same bytes. */
#ifndef FTEX_VALIDATE_REPAIR_KERNELS_H
#define FTEX_VALIDATE_REPAIR_KERNELS_H

#include "inspect/texture/planes.h"
#include "support/base/cpu.h"

/* In all planes here, red is X and green is Y, and the other two are not used. */
typedef struct ftex_encoder {
    /* Writes the BC5 blocks of planes whose last blocks have been filled out with texels. */
    void (*encode)(const ftex_planes *normals, bool is_signed, uint8_t *blocks);

    /* Writes a row of the next mip: each texel is the direction of the mean of the vectors under
     * it. `parent` is the one to three rows under it, and `shares` says how much each counts.
     * `scratch` has room for 4 floats for each of the parent's columns. */
    void (*shrink)(const ftex_planes *parent, const float *shares, float *scratch, uint8_t *x,
                   uint8_t *y);
} ftex_encoder;

FTEX_DISPATCH(ftex_encoder, ftex_encoder_build)

/* How many texels along a side lie under one of the next mip: 2n + 1 shrink to n, in threes. */
static inline unsigned ftex_shrink_taps(uint32_t side)
{
    return side == 1 ? 1 : 2 + side % 2;
}

/* The part of the next mip's texel `index` that the parent's texel 2 * index + tap makes up. */
static inline float ftex_shrink_share(uint32_t side, unsigned taps, uint32_t index, unsigned tap)
{
    int n = (int)side / 2, covered = tap == 0 ? n - (int)index : tap == 1 ? n : (int)index + 1;
    return taps == 3 ? (float)covered / (float)(int)side : 1.0F / (float)taps;
}

#endif
