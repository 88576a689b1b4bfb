/* --previews: a picture of each fault in the texels. */
#ifndef FTEX_LINT_PREVIEWS_H
#define FTEX_LINT_PREVIEWS_H

#include "lint/file_report.h"
#include "lint/plan.h"

/* Sets the report's `previews`, and `unwritten` if one cannot be written. */
void ftex_write_previews(const ftex_plan *plan, const ftex_job *job, const ftex_texture *texture,
                         ftex_file_report *report);

#endif
