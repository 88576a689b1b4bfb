/* Statistics of the derivatives of X and Y. The slopes of any surface have no curl: X changes down
 * a column just as Y changes along a row, and the sign between the two tells the convention. */
#ifndef FTEX_INSPECT_MEASURE_SLOPES_H
#define FTEX_INSPECT_MEASURE_SLOPES_H

#include "inspect/measure/survey.h"

/* How well two derivatives match. Positive is for OpenGL, with the picture upright. */
typedef struct ftex_match {
    double score;     /* in standard deviations of what unrelated channels would give */
    double agreement; /* the lead as a share of all evidence: -1 to 1 */
    double misfit;    /* under the better sign; only for comparing one pair with the other */
} ftex_match;

typedef struct ftex_slopes {
    ftex_match twist;          /* the pair that is equal on a surface */
    ftex_match bend;           /* the pair that is equal if X and Y are exchanged */
    double diagonals[2];       /* the twist's agreement in features along each */
    double regions[2];         /* how many are plainly OpenGL, and plainly DirectX */
    double cells;              /* of 2x2 texels */
    double across[2], down[2]; /* the mean change of X and of Y, in half codes */
} ftex_slopes;

/* Pools `count` levels of a normal map's survey. */
ftex_slopes ftex_slopes_of(const ftex_survey *survey, uint32_t first, uint32_t count);

#endif
