/* Whether a cut-out fades away down the mips under an alpha test. */
#ifndef FTEX_INSPECT_CLASSIFY_COVERAGE_H
#define FTEX_INSPECT_CLASSIFY_COVERAGE_H

#include "inspect/measure/survey.h"

typedef struct ftex_fading {
    uint32_t level;  /* the first mip that has lost most of it; 0 if none has */
    double top, low; /* the shares of mip 0 and of that mip that pass the test */
} ftex_fading;

bool ftex_find_fading(const ftex_survey *survey, double cutoff, ftex_fading *fading,
                      ftex_error *error);

#endif
