/* From stored codes to unit vectors, as the engine's shader does it. */
#ifndef FTEX_INSPECT_NORMAL_H
#define FTEX_INSPECT_NORMAL_H

#include <math.h>

#include "support/base/base.h"

#define FTEX_DEGREES_PER_RADIAN 57.295779513082321

/* A component in 255ths: -255 to 255. */
static inline int ftex_component(uint8_t code)
{
    return 2 * code - 255;
}

/* x² + y², in units of 1/255². */
static inline int ftex_radius_squared(uint8_t x, uint8_t y)
{
    return ftex_component(x) * ftex_component(x) + ftex_component(y) * ftex_component(y);
}

/* Past this, a vector is outside the unit disc by more than compression explains: 1.1. */
enum { FTEX_UNIT_SQUARED = 255 * 255, FTEX_OUTSIDE_DISC = FTEX_UNIT_SQUARED * 11 / 10 };

/* Z in 255ths, clamped to 0 outside the disc. Loops over this vectorise in a .simd.c file. */
static inline float ftex_rebuild_z(uint8_t x, uint8_t y)
{
    /* Exact in float, which spares the vector code its widening multiplications. */
    float across = (float)ftex_component(x), up = (float)ftex_component(y);
    float rest = FTEX_UNIT_SQUARED - across * across - up * up;
    return sqrtf(FTEX_MAX(rest, 0));
}

/* The same as a code, rounded to nearest: 128 to 255. */
static inline uint8_t ftex_rebuild_z_code(uint8_t x, uint8_t y)
{
    return (uint8_t)(int)(ftex_rebuild_z(x, y) * 0.5F + 128);
}

#endif
