/* Turns what the project's files and the user's settings say of a job into the values that the
 * rules take. Any number of threads may do so. */
#ifndef FTEX_VALIDATE_LINT_JOB_CONTEXT_H
#define FTEX_VALIDATE_LINT_JOB_CONTEXT_H

#include "project/gltf/model.h"
#include "validate/lint/plan.h"

typedef struct ftex_job_context {
    ftex_context context; /* borrows from the rest */
    ftex_settings settings;
    ftex_strings strings;
    ftex_input source_image;
    ftex_texture *source_pixels; /* once it is held, with what it has taken of this budget */
    ftex_budget *budget;
    uint64_t source_cost;
    ftex_texture *intermediate;
    ftex_error failure; /* empty unless the context is incomplete for want of memory */
} ftex_job_context;

/* For a texture of this format, which may be NULL. For a sidecar, it describes the texture that the
 * sidecar leads to, or would. */
void ftex_job_context_make(ftex_job_context *made, const ftex_plan *plan, const ftex_job *job,
                           const ftex_format *format);

/* For an image inside the job's model. */
void ftex_job_context_make_embedded(ftex_job_context *made, const ftex_plan *plan,
                                    const ftex_job *job, const ftex_model_image *image,
                                    const ftex_format *format);

/* Adds what only ftex_advise needs, and costs more to learn. */
void ftex_job_context_add_sizes(ftex_job_context *made);

/* Decodes the source image, if it is open, once for all that remedies do with it. Fails only if it
 * cannot be read: one that is damaged gives a texture with no format. */
bool ftex_job_context_hold_source(ftex_job_context *made, ftex_error *error);

void ftex_job_context_free(ftex_job_context *made);

#endif
