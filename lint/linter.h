/* What all the jobs of a run share. */
#ifndef FTEX_LINT_LINTER_H
#define FTEX_LINT_LINTER_H

#include "lint/file_report.h"
#include "lint/plan.h"
#include "project/run_rules.h"

typedef struct ftex_linter {
    ftex_plan plan;
    ftex_baseline baseline; /* to read from, or else to add to */
    char *baseline_folder;  /* absolute; NULL if there is no baseline */
    char *cache;            /* its folder, or NULL */
    bool mends;             /* whether jobs also carry out --fix */
    ftex_lint_page *page;   /* for which they draw the findings, or else the repairs; or NULL */
} ftex_linter;

/* A wrong config or baseline is a usage error. */
void ftex_linter_start(ftex_linter *linter, const ftex_lint_options *options);
void ftex_linter_free(ftex_linter *linter);

/* Gives a policy what the baseline says of a report's file. `path` is from the baseline's folder.
 */
void ftex_add_waivers(const ftex_linter *linter, const char *path, ftex_file_report *report,
                      ftex_policy *policy);

/* Gives the report on the run as a whole, under the folder that was named, or else ".". */
ftex_file_report *ftex_lint_totals(const ftex_linter *linter, ftex_run_totals *totals);

#endif
