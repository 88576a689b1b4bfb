/* The one measure of how much a number of texels can tell. */
#ifndef FTEX_INSPECT_CLASSIFY_CHANCE_H
#define FTEX_INSPECT_CLASSIFY_CHANCE_H

#include <math.h>
#include <stdbool.h>

/* How far chance alone moves a mean over so many texels, as a part of what one texel can vary by.
 * It is 1 for one texel, and a sixteenth for 16x16. */
static inline double ftex_chance(double texels)
{
    return 1 / sqrt(fmax(texels, 1));
}

/* Fewer than 4x4 texels can take any shape by chance. */
static inline bool ftex_may_show_a_shape(double texels)
{
    return 4 * ftex_chance(texels) <= 1;
}

/* In fewer than 16x16, a filter's edges, and keeping alpha coverage, can send a mean anywhere. */
static inline bool ftex_has_a_steady_mean(double texels)
{
    return ftex_may_show_a_shape(sqrt(texels));
}

/* A share that leaves room for what a codec does at edges. */
#define FTEX_NEARLY_ALL 0.95

/* A share that leaves room for stray texels, or for one soft edge. */
#define FTEX_WELL_OVER_MOST 0.85

/* A share that leaves room for the rims of many small islands too, which make up a fifth. */
#define FTEX_MOST 0.7

#endif
