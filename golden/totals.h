/* What a run of ftex-diff comes to. */
#ifndef FTEX_GOLDEN_TOTALS_H
#define FTEX_GOLDEN_TOTALS_H

#include <cJSON.h>

#include "golden/pair.h"

typedef struct ftex_totals {
    size_t pairs, by_status[FTEX_STATUSES];
    size_t skipped;  /* paths that the searches left out */
    size_t troubles; /* things that could not be read or written */
    size_t accepted, withheld, pruned;
} ftex_totals;

/* The pairs that fail, and that no update has settled. */
size_t ftex_totals_failures(const ftex_totals *totals);

/* Owned lines, the verdict first. */
char *ftex_totals_text(const ftex_totals *totals, bool updating, bool pruning);

/* The count of each status. */
cJSON *ftex_totals_json(const ftex_totals *totals);

#endif
