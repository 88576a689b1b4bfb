/* --fix: from a job's findings to its mended file on the disk. */
#ifndef FTEX_VALIDATE_LINT_FIX_H
#define FTEX_VALIDATE_LINT_FIX_H

#include "validate/lint/file_report.h"
#include "validate/lint/plan.h"

/* Takes the offer of --fix from the findings whose file the run may not write. */
void ftex_withhold_fixes(const ftex_plan *plan, const ftex_job *job, const ftex_context *context,
                         ftex_findings *findings);

/* Mends a texture in memory, into the report, which has its verdict. `texture` is NULL if it is
 * missing, and is then made. */
void ftex_fix_in_memory(const ftex_lint_options *options, const ftex_texture *texture,
                        const ftex_context *context, ftex_file_report *report);

/* Writes what that made, unless this is a dry run, and frees it. If it cannot, the outcomes say
 * why. `as_read` describes the texture's file before it was opened, and is zeroed for one that was
 * missing. Windows cannot replace a file that is still open. */
void ftex_fix_on_disk(const ftex_plan *plan, const ftex_job *job, const ftex_context *context,
                      const ftex_file_info *as_read, ftex_file_report *report);

#endif
