/* The separate places where a mip is far from the box filter of its parent. This reads both again,
 * so it is for a mip that is already known to be wrong. */
#ifndef FTEX_INSPECT_MEASURE_MISFITS_H
#define FTEX_INSPECT_MEASURE_MISFITS_H

#include "inspect/measure/survey.h"

enum { FTEX_MISFIT_SIDE = 4, FTEX_MOST_MISFITS = 64 };

typedef struct ftex_misfit {
    ftex_rect box;   /* of whole cells of FTEX_MISFIT_SIDE, cut to the mip */
    ftex_spot worst; /* within it */
    double share;    /* of the squared error of the whole mip */
} ftex_misfit;

typedef struct ftex_misfits {
    size_t count;
    ftex_misfit items[FTEX_MOST_MISFITS]; /* the worst, by their worst spots, and in that order */
} ftex_misfits;

/* A place is a group of cells that miss by over `least` codes, and by far more than most of the mip
 * does, in a colour or an axis. Cells that lie two apart are one place. Both mips are sound. */
bool ftex_find_misfits(const ftex_survey *survey, uint32_t level, unsigned least,
                       ftex_misfits *misfits, ftex_error *error);

#endif
