/* Turns what the project's files and the user's settings say of a job into the values that the
 * rules take. Any number of threads may do so. */
#ifndef FTEX_VALIDATE_LINT_JOB_CONTEXT_H
#define FTEX_VALIDATE_LINT_JOB_CONTEXT_H

#include "project/forge/forge.h"
#include "project/gltf/model.h"
#include "validate/lint/plan.h"

typedef struct ftex_job_context {
    ftex_context context; /* borrows from the rest */
    ftex_forge_facts facts;
    ftex_use uses[FTEX_ROLES + 1];
    ftex_strings strings;
    ftex_input source_image;
    ftex_held_image held;
    ftex_texture *intermediate;
    ftex_error failure; /* empty unless the context is incomplete for want of memory */
} ftex_job_context;

/* `texture` is NULL for a project file. For a sidecar, it describes the texture that the
 * sidecar leads to, or would. */
void ftex_job_context_make(ftex_job_context *made, const ftex_plan *plan, const ftex_job *job,
                           const ftex_texture *texture);

/* For an image inside the job's model. */
void ftex_job_context_make_embedded(ftex_job_context *made, const ftex_plan *plan,
                                    const ftex_job *job, const ftex_model_image *image,
                                    const ftex_refusal *refusal);

/* Adds what only the remedies need, and costs more to learn. */
void ftex_job_context_add_source(ftex_job_context *made);

void ftex_job_context_free(ftex_job_context *made);

#endif
