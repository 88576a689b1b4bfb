/* --fix: from a job's findings to its mended file on the disk. */
#ifndef FTEX_LINT_FIX_H
#define FTEX_LINT_FIX_H

#include "lint/file_report.h"
#include "lint/plan.h"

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

/* The mended images of one file. They wait in a temporary file, so that many take no memory. Starts
 * zeroed. */
typedef struct ftex_mended_images {
    ftex_input spool;
    ftex_replacement *images;
    ftex_file_report **reports; /* one for each */
    size_t count, report_count;
} ftex_mended_images;

/* Takes the bytes of an embedded image's repair, if it has one, from its report. */
void ftex_set_image_aside(ftex_mended_images *mended, ftex_file_report *report);

/* As ftex_fix_on_disk, for all of them at once. `opened` is the job's file, by its reader. */
void ftex_fix_images_on_disk(const ftex_plan *plan, const ftex_job *job, void *opened,
                             ftex_mended_images *mended);

#endif
