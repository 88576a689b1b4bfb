/* Finding the separate places where a mip was edited, also among the noise of a new encode. */
#ifndef FTEX_GOLDEN_REPORT_EDITS_H
#define FTEX_GOLDEN_REPORT_EDITS_H

#include "golden/pair.h"

/* In the upright picture. */
typedef struct ftex_pair_edit {
    const ftex_mip_result *mip;
    ftex_rect box, worst; /* the second is one texel */
    uint32_t strength;
} ftex_pair_edit;

typedef struct ftex_pair_edits {
    ftex_pair_edit *items; /* strongest first; release with free() */
    size_t count;
} ftex_pair_edits;

/* Of every layer and face, in its largest mip that has any: the smaller ones only repeat them.
 * Finds none where a change of size, or one mistake such as a flipped green, has changed it all. */
bool ftex_find_pair_edits(const ftex_pair *pair, ftex_pair_edits *edits, ftex_error *error);

#endif
