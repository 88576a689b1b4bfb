/* Changing the goldens. Each file is replaced whole or not at all. */
#ifndef FTEX_GOLDEN_UPDATE_H
#define FTEX_GOLDEN_UPDATE_H

#include "golden/pair.h"

typedef enum ftex_action { FTEX_KEEP, FTEX_ACCEPT, FTEX_PRUNE } ftex_action;

/* Ends the process with a usage error if these two files must not be updated. */
void ftex_refuse_unsafe_update(const ftex_pairing *pairing);

/* Whether an absent file may be taken as deleted: NEW was listed in full, and is not empty. */
bool ftex_can_prune(const ftex_pairing *pairing);

ftex_action ftex_action_for(const ftex_pair *pair, bool prune);

/* Checks the new file again, since time has passed. */
bool ftex_apply_action(const ftex_pairing *pairing, size_t index, ftex_action action,
                       ftex_error *error);

#endif
