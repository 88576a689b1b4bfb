/* Finding the separate places where a mip was edited, also among the noise of a new encode. */
#ifndef FTEX_GOLDEN_REPORT_EDITS_H
#define FTEX_GOLDEN_REPORT_EDITS_H

#include "golden/pair.h"

/* In the upright picture. */
typedef struct ftex_edit {
    ftex_rect box, worst; /* the second is one texel */
    uint32_t strength;
} ftex_edit;

typedef struct ftex_edits {
    ftex_edit *items; /* strongest first; release with free() */
    size_t count;
} ftex_edits;

/* Finds none where one mistake, such as a flipped green, has changed the whole texture. */
bool ftex_find_edits(const ftex_pair *pair, const ftex_mip_result *mip, ftex_edits *edits,
                     ftex_error *error);

#endif
