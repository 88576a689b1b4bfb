/* The places where a pair was edited, for the report to lead to. */
#ifndef FTEX_GOLDEN_REPORT_EDITS_H
#define FTEX_GOLDEN_REPORT_EDITS_H

#include "golden/pair.h"
#include "inspect/compare/edits.h"

typedef struct ftex_pair_edit {
    const ftex_mip_result *mip;
    ftex_edit place;
} ftex_pair_edit;

typedef struct ftex_pair_edits {
    ftex_pair_edit *items; /* strongest first; release with free() */
    size_t count;
} ftex_pair_edits;

/* Of every layer and face, in its largest mip that has any: the smaller ones only repeat them.
 * Finds none where a change of size, or one mistake such as a flipped green, has changed it all. */
bool ftex_find_pair_edits(const ftex_pair *pair, ftex_pair_edits *edits, ftex_error *error);

#endif
