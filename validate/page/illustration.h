/* The pictures of one finding: the texture as it is and, if that can be told, as it should be. */
#ifndef FTEX_VALIDATE_PAGE_ILLUSTRATION_H
#define FTEX_VALIDATE_PAGE_ILLUSTRATION_H

#include <cJSON.h>

#include "support/base/text.h"
#include "validate/judge.h"

enum { FTEX_ILLUSTRATION_SIZES = 6 };

/* The same bundle (inspect/preview/embed.h) at falling sizes, since how much room there is for it
 * is known only at the end of the run. All are empty if there is nothing to draw. */
typedef struct ftex_illustration {
    ftex_text bundles[FTEX_ILLUSTRATION_SIZES];
    uint32_t stamps[FTEX_ILLUSTRATION_SIZES];
    cJSON *finding; /* for whoever keeps it: the entry in the report that is to name it */
} ftex_illustration;

/* Makes the bundles from number `first` on. Fails only if the texture cannot be read. */
bool ftex_illustrate(const ftex_texture *texture, const ftex_context *context,
                     const ftex_verdict *verdict, const ftex_finding *finding, unsigned first,
                     ftex_illustration *illustration, ftex_error *error);

/* Frees the bundles before number `end`. */
void ftex_illustration_drop(ftex_illustration *illustration, unsigned end);

#endif
