/* One job, from its file to its reports. */
#ifndef FTEX_LINT_JOB_H
#define FTEX_LINT_JOB_H

#include "lint/linter.h"

/* Gives the file's report, followed by those of the images inside it. Any number of threads may
 * call this. */
ftex_file_report *ftex_lint_job(const ftex_linter *linter, const ftex_job *job);

#endif
