/* Mending all that can be mended in one texture, in memory, and checking each step. */
#ifndef FTEX_VALIDATE_REPAIR_MEND_H
#define FTEX_VALIDATE_REPAIR_MEND_H

#include "validate/resolve.h"
#include "validate/verdict.h"

typedef struct ftex_mend_request {
    const ftex_texture *texture; /* NULL if it is missing */
    const ftex_context *context; /* encoding needs its source's pixels */
    const ftex_verdict *verdict; /* the texture's, resolved and advised */
    const ftex_policy *policy;
    /* Is called with the policy's context before each resolution, for a `waives` that counts. May
     * be NULL. */
    void (*restart_policy)(void *context);
    bool is_unsafe; /* whether FTEX_BY_UNSAFE_FIX counts too */
} ftex_mend_request;

/* What became of a finding. The strings are owned. */
typedef struct ftex_outcome {
    const ftex_rule *rule;
    ftex_severity severity;
    ftex_remedy_kind kind; /* that was applied */
    char *message, *fix;   /* the finding's */
    char *obstacle;        /* why it was not mended after all; NULL if it was */
    bool is_refused; /* the obstacle is what the repair made, so a command would meet it too */
} ftex_outcome;

/* Starts zeroed. */
typedef struct ftex_mending {
    ftex_input file; /* the new bytes, in memory; empty if nothing was mended */
    ftex_outcome *outcomes;
    size_t count;
} ftex_mending;

/* Whether ftex_mend would try its remedy: only errors and warnings are mended. */
static inline bool ftex_is_mendable(const ftex_finding *finding, bool is_unsafe)
{
    return finding->severity > FTEX_NOTE &&
           finding->remedy.by >= (is_unsafe ? FTEX_BY_UNSAFE_FIX : FTEX_BY_FIX);
}

/* Applies remedies in turn. One is kept only if its finding is gone and no other has come, even as
 * a symptom, that a further remedy does not mend. Mending the result would change nothing. Fails
 * only for want of memory or if a file cannot be read, and then `mending` stays empty. */
bool ftex_mend(const ftex_mend_request *request, ftex_mending *mending, ftex_error *error);

/* Adds a finding's outcome, and copies the obstacle, which may be NULL. */
void ftex_mending_add(ftex_mending *mending, const ftex_finding *finding, ftex_remedy_kind kind,
                      const char *obstacle);

void ftex_mending_free(ftex_mending *mending);

#endif
