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
    FTEX_MIP_FAULT_KINDS,
} ftex_mip_fault_kind;

typedef struct ftex_mip_fault {
    ftex_mip_fault_kind kind;
    uint32_t level;
    ftex_rect region;    /* a width of 0 means the whole mip */
    double error, limit; /* the distance from the nearest correct filter, in codes */
    bool is_damage;      /* no crude filter and no artist would make it so */
    bool is_transparent; /* the mip is throughout, and mip 0 is not */
    uint32_t places;     /* for a spot: how many there are in this mip, listed or not */
} ftex_mip_fault;

enum { FTEX_MOST_PLACES = 8 }; /* that are listed for one mip */

/* One for each faulty mip, or for each wrong place in it, the worst first. The weightiest mip comes
 * first: the first that is damaged by a known mistake, or else the first of any kind. */
typedef struct ftex_mip_faults {
    size_t count;
    ftex_mip_fault items[FTEX_MAX_MIPS * FTEX_MOST_PLACES];
} ftex_mip_faults;

/* What bleeds from a normal map's background follows no rule, and is passed over. */
bool ftex_find_mip_faults(const ftex_survey *survey, bool has_background, ftex_role role,
                          ftex_mip_faults *faults, ftex_error *error);

#endif
