/* The statistics' inner loops. Each adds one row, of 16384 texels at most, to a tally. */
#ifndef FTEX_DUMP_TALLY_H
#define FTEX_DUMP_TALLY_H

#include "support/base/cpu.h"

typedef struct ftex_code_tally {
    uint8_t least, most;
    uint64_t sum, squares;
} ftex_code_tally;

#define FTEX_EMPTY_CODE_TALLY ((ftex_code_tally){.least = UINT8_MAX})

enum { FTEX_TILT_STEPS_PER_DEGREE = 1000 };

typedef struct ftex_tilt_tally {
    uint64_t tilt;    /* in those steps */
    uint64_t outside; /* texels past FTEX_OUTSIDE_DISC */
} ftex_tilt_tally;

typedef struct ftex_tallier {
    void (*codes)(const uint8_t *row, size_t count, ftex_code_tally *tally);
    void (*vectors)(const uint8_t *x, const uint8_t *y, size_t count, ftex_tilt_tally *tally);
} ftex_tallier;

FTEX_DISPATCH(ftex_tallier, ftex_tallier_build)

#endif
