/* Changing the goldens. Each file is replaced whole or not at all. */
#ifndef FTEX_GOLDEN_UPDATE_H
#define FTEX_GOLDEN_UPDATE_H

#include "golden/pair.h"
#include "golden/totals.h"

typedef enum ftex_action {
    FTEX_KEEP,
    FTEX_LEAVE_MODEL,   /* it is an image inside one */
    FTEX_LEAVE_ARCHIVE, /* it is an entry of one */
    FTEX_REJECT,        /* the new file is not a sound texture */
    FTEX_WITHHOLD,      /* it would be accepted, but looks like a mistake */
    FTEX_ACCEPT,
    FTEX_PRUNE,
} ftex_action;

typedef struct ftex_decision {
    ftex_action action;
    const char *mistake; /* static; for which it is withheld */
} ftex_decision;

/* Ends the process with a usage error if these paths must not be updated. */
void ftex_refuse_unsafe_update(const ftex_pair_list *list, const ftex_strings *operands);

ftex_decision ftex_decide(const ftex_pair *pair, bool prune, bool force);

/* Takes an action for each pair. Accepts first, and prunes only if every new file was sound and
 * is in place: a removed golden may be the only good copy of a renamed texture. Complains of what
 * it cannot do, and adds to the totals. */
void ftex_update_goldens(const ftex_pair_list *list, const ftex_decision *decisions, bool quiet,
                         ftex_totals *totals);

#endif
