/* From a pair's paths to its comparison: opens the files, and asks their project for the role. */
#ifndef FTEX_GOLDEN_OPEN_PAIR_H
#define FTEX_GOLDEN_OPEN_PAIR_H

#include "golden/pair.h"
#include "golden/roles.h"
#include "inspect/image/budget.h"

/* What the pairs of a run share, on any thread. */
typedef struct ftex_pair_context {
    ftex_tolerance tolerance;
    ftex_roles roles;
    ftex_budget budget;
    bool measure_copies; /* else files of the same bytes may get neither a role nor mips */
} ftex_pair_context;

typedef struct ftex_open_pair {
    ftex_pair pair;
    uint64_t image_bytes; /* taken from the budget */
} ftex_open_pair;

/* A thread may have one pair open at a time. */
void ftex_pair_open(ftex_open_pair *open, ftex_pair_paths paths, ftex_pair_context *context);
void ftex_pair_close(ftex_open_pair *open, ftex_pair_context *context);

#endif
