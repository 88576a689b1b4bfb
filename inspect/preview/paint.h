/* The views' inner loops, each over one row of `count` bytes per plane. */
#ifndef FTEX_INSPECT_PREVIEW_PAINT_H
#define FTEX_INSPECT_PREVIEW_PAINT_H

#include "inspect/texture/planes.h"
#include "support/base/cpu.h"

typedef struct ftex_painter {
    void (*rebuild_z)(const uint8_t *x, const uint8_t *y, uint8_t *z, size_t count);
    /* Lambert shading of the normalised vector. `light` is a unit vector. */
    void (*shade)(const uint8_t *x, const uint8_t *y, const float light[3], uint8_t *grey,
                  size_t count);
    /* A dim grey; red where the squared radius is over `limit`. */
    void (*mark_outside)(const uint8_t *x, const uint8_t *y, int limit, uint8_t *red,
                         uint8_t *green, uint8_t *blue, size_t count);
    /* Folds a row into `totals`: by adding, or by keeping the larger. */
    void (*gather)(const uint8_t *row, bool keep_largest, uint32_t *totals, size_t count);
    void (*interleave)(const uint8_t *const rows[FTEX_CHANNELS], unsigned channels, uint8_t *pixels,
                       size_t count);
} ftex_painter;

FTEX_DISPATCH(ftex_painter, ftex_painter_build)

#endif
