/* What is known of a texture while a remedy is chosen and worded. */
#ifndef FTEX_VALIDATE_REMEDIES_CASE_H
#define FTEX_VALIDATE_REMEDIES_CASE_H

#include "validate/judge.h"

/* How far an encode from the source can be trusted. */
typedef enum ftex_source_fitness {
    FTEX_NO_SOURCE,        /* none is at hand, or mip 0 may have been changed on purpose */
    FTEX_SOURCE_TOO_SMALL, /* encoding would enlarge it */
    FTEX_SOURCE_DAMAGED,
    FTEX_SOURCE_LACKS_ALPHA, /* which was packed into the texture from elsewhere */
    FTEX_SOURCE_UNPROVED,    /* it only shares the stem, and the texture may be the only copy */
    FTEX_SOURCE_TRUSTED,     /* it is declared, or proved by what mip 0 shows */
} ftex_source_fitness;

typedef struct ftex_case {
    const ftex_texture *texture; /* NULL if it does not exist */
    const ftex_context *context;
    const ftex_verdict *verdict;
    const ftex_finding *finding;
    const ftex_remedy *remedy; /* the finding's, with all that is not at fault filled in */
    ftex_image_size source_size;
    ftex_source_fitness fitness;
} ftex_case;

/* Fills in the finding's remedy. `texture` may be NULL. Texels that cannot be read count against
 * the source, and leave the reason in `trouble`. */
ftex_case ftex_case_of(const ftex_texture *texture, const ftex_context *context,
                       const ftex_verdict *verdict, ftex_finding *finding, ftex_error *trouble);

/* Whether the texture could be encoded from it, with or without proof. */
static inline bool ftex_has_fit_source(const ftex_case *known)
{
    return known->fitness == FTEX_SOURCE_UNPROVED || known->fitness == FTEX_SOURCE_TRUSTED;
}

#endif
