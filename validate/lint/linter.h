/* One job, from its file to its reports. */
#ifndef FTEX_VALIDATE_LINT_LINTER_H
#define FTEX_VALIDATE_LINT_LINTER_H

#include "project/run_rules.h"
#include "validate/lint/file_report.h"
#include "validate/lint/job_context.h"

/* What is settled before the first job. */
typedef struct ftex_linter {
    ftex_plan plan;
    ftex_baseline baseline;     /* to read from, or else to add to */
    char *baseline_folder;      /* absolute; NULL if there is no baseline */
    bool mends;                 /* whether ftex_lint_job also carries out --fix */
    const ftex_lint_page *page; /* for which it illustrates the findings; may be NULL */
} ftex_linter;

/* A wrong config or baseline is a usage error. */
void ftex_linter_start(ftex_linter *linter, const ftex_lint_options *options);
void ftex_linter_free(ftex_linter *linter);

/* Gives the file's report, followed by those of the images inside it.
 * Any number of threads may call this. */
ftex_file_report *ftex_lint_job(const ftex_linter *linter, const ftex_job *job);

/* Gives the report on the run as a whole, under the folder that was named, or else ".". */
ftex_file_report *ftex_lint_totals(const ftex_linter *linter, ftex_run_totals *totals);

#endif
