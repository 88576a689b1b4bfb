/* --fix: from a job's findings to its mended file on the disk. */
#ifndef FTEX_VALIDATE_LINT_FIX_H
#define FTEX_VALIDATE_LINT_FIX_H

#include "validate/lint/file_report.h"
#include "validate/lint/job_context.h"

/* Mends the job's texture in memory, into the report's `mending`. `texture` is NULL for a sidecar,
 * whose missing .ftex is then made. The report has the verdict, which `policy` resolved. */
void ftex_fix_in_memory(const ftex_plan *plan, const ftex_texture *texture, ftex_job_context *known,
                        const ftex_policy *policy, ftex_file_report *report);

/* Puts those bytes in the texture's place, unless this is a dry run, and frees them. If it cannot,
 * the outcomes say why. `as_read` describes the file before it was opened, and is zeroed for one
 * that was missing. Windows cannot replace a file that is still open. */
void ftex_fix_on_disk(const ftex_plan *plan, const ftex_job *job, const char *path,
                      const ftex_file_info *as_read, ftex_file_report *report);

/* Takes the offer of --fix from the findings of a texture that the run may not write. */
void ftex_withhold_fixes(const ftex_plan *plan, const ftex_job *job, const char *path,
                         ftex_findings *findings);

/* The same for one finding, whose words gain "--fix HOW: OBSTACLE". It borrows the obstacle. */
void ftex_withdraw_fix(ftex_finding *finding, const char *how, const char *obstacle);

#endif
