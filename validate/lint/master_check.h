/* Looks at a normal map's image before anybody is told to encode it. */
#ifndef FTEX_VALIDATE_LINT_MASTER_CHECK_H
#define FTEX_VALIDATE_LINT_MASTER_CHECK_H

#include "validate/lint/job_context.h"
#include "validate/resolve.h"
#include "validate/verdict.h"

/* The rule that a texture made from the context's image would break, under the policy's settings.
 * NULL if there is none, if the verdict asks for no new texture, or if the image cannot be read. */
const ftex_rule *ftex_find_master_fault(ftex_job_context *known, const ftex_verdict *verdict,
                                        const ftex_policy *policy);

#endif
