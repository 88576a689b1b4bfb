/* Finding the separate places where a surface was edited, also among the noise of a new encode. */
#ifndef FTEX_INSPECT_COMPARE_EDITS_H
#define FTEX_INSPECT_COMPARE_EDITS_H

#include "inspect/compare/noise.h"

/* In the upright picture. */
typedef struct ftex_edit {
    ftex_rect box, worst; /* the second is one texel */
    uint32_t strength;    /* only for ordering */
} ftex_edit;

typedef struct ftex_edits {
    ftex_edit *items; /* strongest first; release with free() */
    size_t count;
    ftex_difference inside; /* its `texels`, `blocks` and `cutout` are those of the edited parts */
} ftex_edits;

/* An edit is a group of blocks that are past `noise`; or, where little has changed at all, any
 * group of changes. `difference` is that of the whole. On failure there is nothing to release. */
bool ftex_find_edits(const ftex_comparison *comparison, const ftex_difference *difference,
                     const ftex_noise *noise, ftex_edits *edits, ftex_error *error);

/* Whether so few texels have changed that it cannot have been encoded anew. */
bool ftex_changes_are_sparse(const ftex_difference *difference);

#endif
