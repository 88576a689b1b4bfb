/* Mending all that can be mended in one texture, in memory. The judge checks each step. */
#ifndef FTEX_VALIDATE_REPAIR_MEND_H
#define FTEX_VALIDATE_REPAIR_MEND_H

#include "inspect/codec/edit.h"
#include "validate/judge.h"

/* What became of a finding. */
typedef struct ftex_outcome {
    ftex_finding finding;     /* an owned copy */
    ftex_remedy_kind kind;    /* that was applied: another finding's remedy may have ended it */
    ftex_inversion_loss loss; /* of green, if blocks were inverted */
    char *obstacle;           /* owned; why it was not mended after all, or NULL if it was */
    bool is_refused; /* the obstacle is what the repair made, so a command would meet it too */
} ftex_outcome;

/* Starts zeroed. */
typedef struct ftex_repairs {
    ftex_input file;   /* the new bytes, in memory; empty if the texture stays as it is */
    bool turns_import; /* the import's `inverts_green` is to have its other value */
    ftex_outcome *outcomes;
    size_t count;
} ftex_repairs;

/* Whether ftex_mend would try its remedy: only errors and warnings are mended. */
static inline bool ftex_is_mendable(const ftex_finding *finding, bool is_unsafe)
{
    return finding->severity > FTEX_NOTE &&
           (finding->remedy.by == FTEX_BY_FIX ||
            (is_unsafe && finding->remedy.by == FTEX_BY_UNSAFE_FIX));
}

/* Applies a verdict's remedies in turn. One is kept only if its finding is gone and no other has
 * come, even as a symptom, that a further remedy does not mend. Mending the result would change
 * nothing. `texture` is NULL if it is missing. Fails only for want of memory or if a file cannot
 * be read, and then `repairs` stays empty. */
bool ftex_mend(const ftex_texture *texture, const ftex_context *context,
               const ftex_verdict *verdict, bool is_unsafe, ftex_repairs *repairs,
               ftex_error *error);

/* Copies the finding and the obstacle, which may be NULL. */
ftex_outcome *ftex_add_outcome(ftex_repairs *repairs, const ftex_finding *finding,
                               const char *obstacle);

/* How many findings were mended. */
size_t ftex_mended_count(const ftex_repairs *repairs);

void ftex_repairs_free(ftex_repairs *repairs);

#endif
