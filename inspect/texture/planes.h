/* Decoded texels, one plane of bytes per channel. */
#ifndef FTEX_INSPECT_PLANES_H
#define FTEX_INSPECT_PLANES_H

#include "support/base/memory.h"

enum { FTEX_RED, FTEX_GREEN, FTEX_BLUE, FTEX_ALPHA, FTEX_CHANNELS };

typedef struct ftex_rect {
    uint32_t x, y, width, height;
} ftex_rect;

/* Grows a box, which may be empty, to hold a rectangle, which may be empty too. */
static inline void ftex_rect_include(ftex_rect *box, ftex_rect rect)
{
    if (box->width == 0 || rect.width == 0) {
        *box = box->width ? *box : rect;
        return;
    }
    uint32_t right = FTEX_MAX(box->x + box->width, rect.x + rect.width);
    uint32_t bottom = FTEX_MAX(box->y + box->height, rect.y + rect.height);
    box->x = FTEX_MIN(box->x, rect.x);
    box->y = FTEX_MIN(box->y, rect.y);
    box->width = right - box->x;
    box->height = bottom - box->y;
}

/* A view. Kernels may read 64 bytes past a row and 3 rows past the last, and may write up to the
 * next multiple of 64 columns and 4 rows. What lies there means nothing. */
typedef struct ftex_planes {
    uint8_t *channel[FTEX_CHANNELS];
    size_t stride;
    uint32_t width, height;
} ftex_planes;

/* Lays planes out in a buffer, with the padding above, and a margin all round for the rest of any
 * block that the picture cuts through. */
bool ftex_planes_try_reserve(ftex_buffer *buffer, uint32_t width, uint32_t height,
                             ftex_planes *planes, ftex_error *error);

/* The same for the commands, which end if memory runs out. */
ftex_planes ftex_planes_reserve(ftex_buffer *buffer, uint32_t width, uint32_t height);

ftex_planes ftex_planes_crop(const ftex_planes *planes, ftex_rect rect);

static inline uint8_t *ftex_planes_row(const ftex_planes *planes, unsigned channel, uint32_t y)
{
    return planes->channel[channel] + y * planes->stride;
}

static inline const char *ftex_channel_name(unsigned channel)
{
    static const char *const names[FTEX_CHANNELS] = {"red", "green", "blue", "alpha"};
    return names[channel];
}

#endif
