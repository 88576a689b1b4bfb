/* Heat maps: each texel's error as a level of inspect/preview/heat_scale.h. */
#ifndef FTEX_GOLDEN_HEAT_H
#define FTEX_GOLDEN_HEAT_H

#include "inspect/compare/comparison.h"
#include "inspect/image/picture.h"

/* Makes a one-channel picture of the levels of an upright region. Where it must shrink, a pixel has
 * the worst of its texels. On failure there is nothing to release. */
bool ftex_measure_heat(const ftex_comparison *comparison, ftex_rect region, ftex_picture *levels,
                       ftex_error *error);

/* Writes the levels in colour, in the top left corner of a PNG, with their scale below. */
bool ftex_write_heat_map(const char *path, const ftex_picture *levels, bool angles,
                         ftex_error *error);

#endif
