/* Comparing one pair: its headers, each of its mips, and the cause. */
#ifndef FTEX_GOLDEN_PAIR_H
#define FTEX_GOLDEN_PAIR_H

#include "golden/pair_file.h"
#include "golden/pair_list.h"
#include "golden/roles.h"
#include "golden/tolerance.h"
#include "inspect/image/budget.h"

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
    ftex_judgement judgement;
    bool passed;
} ftex_mip_result;

typedef struct ftex_pair {
    ftex_pair_paths paths;
    ftex_pair_file side[FTEX_SIDES];
    ftex_texture *shrunk; /* stands in for an image that is larger than the texture */
    ftex_status status;
    ftex_cause cause;
    const char *cause_words; /* static; NULL without a cause */
    char *problem;           /* why it is unreadable */
    bool is_trouble;         /* and the fault is not the file's */
    ftex_role role;
    ftex_tolerance tolerance; /* with its preset set */
    ftex_header_change changes[5];
    size_t change_count;
    ftex_comparison comparison; /* valid if there are mips */
    ftex_mip_result *mips;      /* by chain, then level */
    size_t mip_count;
    ftex_budget *budget;
    uint64_t image_bytes; /* taken from the budget */
} ftex_pair;

/* What the pairs of a run share, on any thread. */
typedef struct ftex_pair_context {
    ftex_tolerance tolerance;
    ftex_roles roles;
    ftex_budget budget;
    bool measure_copies; /* else files of the same bytes may get neither a role nor mips */
} ftex_pair_context;

/* The files stay open until ftex_pair_free. A thread may have one pair open at a time. */
void ftex_compare_pair(ftex_pair *pair, ftex_pair_paths paths, ftex_pair_context *context);
void ftex_pair_free(ftex_pair *pair);

/* The pair's comparison, aimed at one of its mips. */
ftex_comparison ftex_mip_comparison(const ftex_pair *pair, const ftex_mip_result *mip);

ftex_limit_checks ftex_mip_checks(const ftex_pair *pair, const ftex_mip_result *mip);

/* The first that fails, else the first that changed, else NULL. */
const ftex_mip_result *ftex_telling_mip(const ftex_pair *pair);

const char *ftex_status_name(ftex_status status);

#endif
