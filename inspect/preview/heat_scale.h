/* The one scale on which every heat map shows errors: of angles, or of codes. */
#ifndef FTEX_INSPECT_PREVIEW_HEAT_SCALE_H
#define FTEX_INSPECT_PREVIEW_HEAT_SCALE_H

#include "support/base/base.h"

enum { FTEX_HEAT_LEVELS = 10, FTEX_HOTTEST_ERROR = 6400 };

typedef struct ftex_heat_step {
    uint16_t least; /* in hundredths of a degree, or in codes */
    const char *label;
} ftex_heat_step;

extern const uint32_t ftex_heat_colors[FTEX_HEAT_LEVELS]; /* 0xRRGGBB */
extern const ftex_heat_step ftex_angle_steps[FTEX_HEAT_LEVELS], ftex_code_steps[FTEX_HEAT_LEVELS];

#endif
