/* --fix goes over all jobs before any is reported. What it changed is then linted again from the
 * disk, so that the report and the exit status are those of a later, plain run. */
#ifndef FTEX_LINT_FIX_PASS_H
#define FTEX_LINT_FIX_PASS_H

#include "lint/linter.h"

/* Starts zeroed. */
typedef struct ftex_fix_pass {
    struct ftex_first_look *looks; /* one for each job of the first plan */
    size_t count;
    ftex_table by_path;
    bool has_changed_files;
} ftex_fix_pass;

/* Lints and mends this shard's jobs. If a file has changed, the linter is started again. */
void ftex_fix_pass_run(ftex_fix_pass *pass, ftex_linter *linter);

/* In place of ftex_lint_job, once for each job: gives the pass's own report if it still holds, and
 * else a new one with the pass's outcomes. Any number of threads may call this. */
ftex_file_report *ftex_fix_pass_report(const ftex_fix_pass *pass, const ftex_linter *linter,
                                       const ftex_job *job);

void ftex_fix_pass_free(ftex_fix_pass *pass);

#endif
