/* Pictures on their way out: rows of 8-bit pixels, drawn on demand or held in memory. */
#ifndef FTEX_INSPECT_IMAGE_PICTURE_H
#define FTEX_INSPECT_IMAGE_PICTURE_H

#include "support/base/error.h"

/* A picture that is drawn a band of rows at a time, so that a large one is never held whole. */
typedef struct ftex_drawing {
    uint32_t width, height; /* neither is 0 */
    unsigned channels;      /* 1 grey, 3 RGB, 4 RGBA */
    /* Fills `count` packed rows from row `top`. Several threads may call it at once. */
    bool (*draw)(const void *subject, uint32_t top, uint32_t count, uint8_t *pixels,
                 ftex_error *error);
    const void *subject;
} ftex_drawing;

typedef struct ftex_picture {
    uint32_t width, height;
    unsigned channels;
    uint8_t *pixels; /* packed rows; release with free() */
} ftex_picture;

static inline uint8_t *ftex_pixel(const ftex_picture *picture, uint32_t x, uint32_t y)
{
    return picture->pixels + ((size_t)y * picture->width + x) * picture->channels;
}

/* Borrows the picture. */
ftex_drawing ftex_picture_drawing(const ftex_picture *picture);

/* Draws all of a drawing, on all threads. On failure there is nothing to release. */
bool ftex_picture_draw(ftex_picture *picture, ftex_drawing drawing, ftex_error *error);

#endif
