/* What the derivatives of X and Y say. The slopes of any surface have no curl: X changes down a
 * column just as Y changes along a row, and the sign between the two tells the convention. */
#ifndef FTEX_INSPECT_MEASURE_SLOPES_H
#define FTEX_INSPECT_MEASURE_SLOPES_H

#include "inspect/measure/survey.h"

typedef struct ftex_slopes {
    double
        agreement; /* +1 if all evidence fits OpenGL, -1 if DirectX, 0 if X and Y are unrelated */
    double swapped_agreement; /* the same with X and Y exchanged */
    ftex_convention convention;
    bool swapped;
    bool unrelated;        /* X and Y show no surface, either way round */
    bool two_way[2];       /* X, or Y, changes both across and down, as ribs do not */
    bool y_changes_across; /* Y changes along the rows at all, as it does not in level ribs */
    bool y_is_a_picture;   /* in the small mips, Y keeps broad shapes that X has no part in */
    double broad_x_spread; /* of X, in codes, in the last mip of 16 texels or more */
} ftex_slopes;

/* For the survey of a normal map. */
ftex_slopes ftex_judge_slopes(const ftex_survey *survey);

#endif
