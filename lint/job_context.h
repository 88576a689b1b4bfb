/* Puts together what the project's files and the user's settings say of a job. Any number of
 * threads may do so. Each call fills in a zeroed description, to be freed whatever the result, and
 * fails if the job cannot be judged at all. */
#ifndef FTEX_LINT_JOB_CONTEXT_H
#define FTEX_LINT_JOB_CONTEXT_H

#include "lint/plan.h"

/* `texture` is NULL for a project file or an archive. With `mends`, a file that leads to a missing
 * texture reports that even if another file's fault explains it, since --fix may make the texture.
 */
bool ftex_describe_job(const ftex_plan *plan, const ftex_job *job, const ftex_texture *texture,
                       bool mends, ftex_description *description, ftex_error *error);

/* For an image of the job's file, which its reader has opened. If the image's bytes cannot be had,
 * `refusal` says why, and must outlast the description; else it is NULL. */
bool ftex_describe_image_of_job(const ftex_plan *plan, const ftex_job *job, void *opened,
                                size_t index, const ftex_refusal *refusal,
                                ftex_description *description, ftex_error *error);

#endif
