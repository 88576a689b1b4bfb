/* From a texture to its findings and their remedies. Nothing here prints, exits or keeps state. */
#ifndef FTEX_VALIDATE_VERDICT_H
#define FTEX_VALIDATE_VERDICT_H

#include "inspect/classify/identity.h"
#include "validate/context.h"
#include "validate/finding.h"

typedef struct ftex_verdict {
    const struct ftex_target *target;
    ftex_identity identity;
    ftex_convention convention; /* as measured */
    ftex_convention wanted;     /* by the user, or else the target */
    bool checked;               /* false for a valid file that is not decoded */
    bool has_source;            /* it was held against its image, with this result: */
    ftex_source_match source;
    ftex_findings findings; /* release with ftex_findings_free */
} ftex_verdict;

/* The three steps, in order. validate/resolve.h has the second. */

/* Measures, classifies, and gives all that the rules see. Fails only if the texture's bytes cannot
 * be read, and then gives no findings. */
bool ftex_check_texture(const ftex_texture *texture, const ftex_context *context,
                        ftex_verdict *verdict, ftex_error *error);

/* Settles each finding's remedy, and words it. `texture` is NULL if it does not exist, or if the
 * findings are not a texture's. */
void ftex_advise(const ftex_texture *texture, const ftex_context *context, ftex_verdict *verdict);

#endif
