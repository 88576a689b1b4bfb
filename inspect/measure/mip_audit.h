/* Finds the first mip that no correct filter could have made from its parent. The survey says
 * where a box filter misses; only there are the slower filters tried, on a few windows. */
#ifndef FTEX_INSPECT_MEASURE_MIP_AUDIT_H
#define FTEX_INSPECT_MEASURE_MIP_AUDIT_H

#include "inspect/measure/survey.h"

typedef enum ftex_mip_fault_kind {
    FTEX_MIP_SOUND,
    FTEX_MIP_BLACK,
    FTEX_MIP_INVERTED,
    FTEX_MIP_SHIFTED,         /* by about the same amount throughout */
    FTEX_MIP_UNDER_LOW_ALPHA, /* wrong only where it is transparent */
    FTEX_MIP_UNRELATED,
    FTEX_MIP_ALPHA,
    FTEX_MIP_EDGE,
    FTEX_MIP_SPOT,
} ftex_mip_fault_kind;

typedef struct ftex_mip_fault {
    ftex_mip_fault_kind kind;
    uint32_t level;
    ftex_rect region; /* a width of 0 means the whole mip */
    ftex_edge edge;
    double error, limit; /* the distance from the nearest correct filter, in codes */
} ftex_mip_fault;

bool ftex_audit_mips(const ftex_survey *survey, ftex_mip_fault *fault, ftex_error *error);

#endif
