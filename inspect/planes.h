/* Decoded texels, one plane of bytes per channel. */
#ifndef FTEX_INSPECT_PLANES_H
#define FTEX_INSPECT_PLANES_H

#include "support/memory.h"

enum { FTEX_RED, FTEX_GREEN, FTEX_BLUE, FTEX_ALPHA, FTEX_CHANNELS };

typedef struct ftex_rect {
    uint32_t x, y, width, height;
} ftex_rect;

/* A view. Kernels may read 64 bytes past a row and 3 rows past the last, and may write up to the
 * next multiple of 64 columns and 4 rows. What lies there means nothing. */
typedef struct ftex_planes {
    uint8_t *channel[FTEX_CHANNELS];
    size_t stride;
    uint32_t width, height;
} ftex_planes;

/* Lays planes out in a buffer, with the padding above. */
ftex_planes ftex_planes_reserve(ftex_buffer *buffer, uint32_t width, uint32_t height);

ftex_planes ftex_planes_crop(const ftex_planes *planes, ftex_rect rect);

static inline uint8_t *ftex_planes_row(const ftex_planes *planes, unsigned channel, uint32_t y)
{
    return planes->channel[channel] + y * planes->stride;
}

#endif
