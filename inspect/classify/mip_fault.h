/* Finds a mip that no correct filter could have made from its parent. The survey says where a box
 * filter misses; only there are the slower filters tried, on a few windows. */
#ifndef FTEX_INSPECT_CLASSIFY_MIP_FAULT_H
#define FTEX_INSPECT_CLASSIFY_MIP_FAULT_H

#include "inspect/measure/survey.h"
#include "inspect/texture/role.h"

typedef enum ftex_mip_fault_kind {
    FTEX_MIP_SOUND,
    FTEX_MIP_BLACK,
    FTEX_MIP_INVERTED,
    FTEX_MIP_RED_FOR_BLUE,
    FTEX_MIP_UPSIDE_DOWN,
    FTEX_MIP_FACES_INTERLEAVED, /* a cube's levels are stored where its faces should be */
    FTEX_MIP_SHIFTED,           /* by about the same amount throughout */
    FTEX_MIP_UNDER_LOW_ALPHA,   /* wrong only where it is transparent */
    FTEX_MIP_HIDDEN,            /* and only so far inside that no filter will show it */
    FTEX_MIP_BLURRED,           /* the same picture, with far less detail */
    FTEX_MIP_ALIASED,           /* it has far more contrast than filtering leaves */
    FTEX_MIP_UNRELATED,
    FTEX_MIP_ALPHA,
    FTEX_MIP_EDGE,
    FTEX_MIP_SPOT,
} ftex_mip_fault_kind;

typedef struct ftex_mip_fault {
    ftex_mip_fault_kind kind;
    uint32_t level;
    ftex_rect region;    /* a width of 0 means the whole mip */
    double error, limit; /* the distance from the nearest correct filter, in codes */
    bool is_damage;      /* no crude filter and no artist would make it so */
} ftex_mip_fault;

/* One for each faulty mip. The weightiest comes first: the first of the kinds up to
 * FTEX_MIP_FACES_INTERLEAVED that is damage, or else the first of any kind. */
typedef struct ftex_mip_faults {
    size_t count;
    ftex_mip_fault items[FTEX_MAX_MIPS];
} ftex_mip_faults;

/* What bleeds from a normal map's background follows no rule, and is passed over. */
bool ftex_find_mip_faults(const ftex_survey *survey, bool has_background, ftex_role role,
                          ftex_mip_faults *faults, ftex_error *error);

#endif
