/* Comparing one pair: its headers, each of its mips, and the cause. */
#ifndef FTEX_GOLDEN_PAIR_H
#define FTEX_GOLDEN_PAIR_H

#include "golden/pair_file.h"
#include "golden/pair_list.h"
#include "golden/tolerance.h"

typedef enum ftex_status {
    FTEX_SAME,
    FTEX_WITHIN,
    FTEX_CHANGED, /* from here on they fail */
    FTEX_ADDED,
    FTEX_REMOVED,
    FTEX_UNREADABLE,
    FTEX_STATUSES,
} ftex_status;

/* Something in the headers that differs. */
typedef struct ftex_header_change {
    const char *name, *label; /* "mip_count", "mip count" */
    ftex_number value[FTEX_SIDES];
    bool fails;
} ftex_header_change;

typedef struct ftex_mip_result {
    uint32_t chain, level[FTEX_SIDES];
    ftex_difference difference;
    ftex_explanation explanation;
    bool passed;
} ftex_mip_result;

typedef struct ftex_pair {
    ftex_pair_paths paths;
    ftex_pair_file side[FTEX_SIDES];
    ftex_texture
        *shrunk; /* stands in for the larger side, if none of its mips has the other's size */
    ftex_status status;
    ftex_cause cause;
    ftex_cause second_cause; /* a mistake that was made as well as a change of size */
    char *problem;           /* why it is unreadable */
    bool is_trouble;         /* and the fault is not the file's */
    ftex_role role;
    ftex_tolerance tolerance; /* with its preset set */
    ftex_header_change changes[7];
    size_t change_count;
    ftex_comparison comparison; /* valid if there are mips */
    ftex_mip_result *mips;      /* by chain, then level */
    size_t mip_count;
} ftex_pair;

/* Fills in a pair that has only its sides and its tolerance so far. `role` may be zeroed. */
void ftex_compare_pair(ftex_pair *pair, ftex_role_claim role);

/* The causes in words: owned, or NULL if there is none. */
char *ftex_pair_reason(const ftex_pair *pair);

static inline bool ftex_slots_differ(const ftex_pair *pair)
{
    return pair->side[FTEX_GOLDEN].slot_role != pair->side[FTEX_NEW].slot_role;
}

/* Leaves the sides' textures open. */
void ftex_pair_free(ftex_pair *pair);

/* The pair's comparison, aimed at one of its mips. */
ftex_comparison ftex_mip_comparison(const ftex_pair *pair, const ftex_mip_result *mip);

ftex_limit_checks ftex_mip_checks(const ftex_pair *pair, const ftex_mip_result *mip);

/* The first that fails, else the first that changed, else NULL. */
const ftex_mip_result *ftex_telling_mip(const ftex_pair *pair);

const char *ftex_status_name(ftex_status status);

#endif
