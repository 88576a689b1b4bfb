/* Heat maps: each texel's error as a colour, on a scale that is the same for all textures. */
#ifndef FTEX_GOLDEN_HEAT_H
#define FTEX_GOLDEN_HEAT_H

#include <cJSON.h>

#include "inspect/compare/comparison.h"

/* Writes a PNG of an upright region, with the scale below it. The map is in the top left corner,
 * and `map` receives its size. Where it must shrink, a pixel shows the worst of its texels. */
bool ftex_write_heat_map(const char *path, const ftex_comparison *comparison, ftex_rect region,
                         ftex_rect *map, ftex_error *error);

/* The scale's steps, for a page: [{"from": "0.5", "color": "#..."}]. */
cJSON *ftex_heat_scale_json(bool angles);

#endif
