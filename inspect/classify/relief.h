/* Whether X and Y are the slopes of a surface, and which way round. */
#ifndef FTEX_INSPECT_CLASSIFY_RELIEF_H
#define FTEX_INSPECT_CLASSIFY_RELIEF_H

#include "inspect/measure/slopes.h"

typedef struct ftex_relief {
    ftex_slopes slopes;         /* of the top mips; the scores are the confidence */
    ftex_convention convention; /* none unless they are decisively a surface as they stand */
    bool swapped;               /* they are decisively one when exchanged */
    bool unrelated;             /* they show no sign of one, either way round */
    bool shares_edges;          /* X and Y change together, as a picture's channels do at an edge */
    bool two_way[2];            /* X, or Y, changes both across and down, as ribs do not */
} ftex_relief;

/* For the survey of a normal map. */
ftex_relief ftex_classify_relief(const ftex_survey *survey);

static inline bool ftex_is_surface(const ftex_relief *relief)
{
    return relief->convention || relief->swapped;
}

#endif
