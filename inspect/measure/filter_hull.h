/* The range of values that correct filters could give a small window of a mip, from its parent:
 * box, tent and Lanczos (which Kaiser is close to); wrapping or clamping; in linear or sRGB space;
 * weighted by alpha or not; renormalised or not. Filters between these fall inside the range. */
#ifndef FTEX_INSPECT_MEASURE_FILTER_HULL_H
#define FTEX_INSPECT_MEASURE_FILTER_HULL_H

#include "inspect/measure/survey.h"

enum { FTEX_WINDOW_SIDE = 16 };

typedef struct ftex_hull_texel {
    float low[FTEX_CHANNELS], high[FTEX_CHANNELS];
    float box[FTEX_CHANNELS]; /* the plain box filter's value */
    uint8_t actual[FTEX_CHANNELS];
    uint8_t parent_range; /* of the texels under it, in the channel that varies most */
    bool near_corner;     /* one of those is far from flat on both axes, as a background is */
} ftex_hull_texel;

typedef struct ftex_hull {
    ftex_rect window;
    ftex_hull_texel texels[FTEX_WINDOW_SIDE][FTEX_WINDOW_SIDE]; /* by row */
} ftex_hull;

typedef struct ftex_hull_kernels {
    /* The caller sets the hull's window, which lies inside the mip and is FTEX_WINDOW_SIDE at most.
     * The mip and its parent are sound. No texel is near a corner unless that is asked. */
    bool (*measure)(const ftex_survey *survey, uint32_t level, bool marks_corners, ftex_hull *hull,
                    ftex_error *error);
} ftex_hull_kernels;

FTEX_DISPATCH(ftex_hull_kernels, ftex_filter_hull)

#endif
