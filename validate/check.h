/* Measures one texture and applies the rules to it. */
#ifndef FTEX_VALIDATE_CHECK_H
#define FTEX_VALIDATE_CHECK_H

#include "inspect/classify/identity.h"
#include "validate/finding.h"

/* What the user and the project say about a texture. Zeroed, it says nothing. */
typedef struct ftex_expectations {
    ftex_role_claim role;
    const char *role_file; /* the material or sidecar that gave the role; may be NULL */
    bool has_convention;   /* else the container's applies */
    ftex_convention convention;
    const char *image;       /* the image it was encoded from, named in fixes; may be NULL */
    bool compare_with_image; /* it exists, and sources are to be checked */
} ftex_expectations;

typedef struct ftex_verdict {
    ftex_identity identity;
    ftex_convention convention; /* as measured */
    bool checked;               /* false for a valid file that we cannot decode */
} ftex_verdict;

/* Adds the findings of every group but the project's. Fails only if the file cannot be read. */
bool ftex_check_texture(const char *path, const ftex_texture *texture,
                        const ftex_expectations *expected, ftex_verdict *verdict,
                        ftex_findings *findings, ftex_error *error);

#endif
