/* The pictures of one finding, as a bundle (inspect/preview/embed.h). */
#ifndef FTEX_LINT_PAGE_ILLUSTRATION_H
#define FTEX_LINT_PAGE_ILLUSTRATION_H

#include "lint/page/scene.h"
#include "support/base/text.h"

enum { FTEX_ILLUSTRATION_SIZES = 6 };

/* The same bundle at falling sizes, since how much room there is for it is known only at the end of
 * the run. All are empty if there is nothing to draw. */
typedef struct ftex_illustration {
    ftex_text bundles[FTEX_ILLUSTRATION_SIZES];
    uint32_t stamps[FTEX_ILLUSTRATION_SIZES];
} ftex_illustration;

/* Makes the bundles from number `first` on. Fails only if a texture cannot be read. */
bool ftex_illustrate(const ftex_scene *scene, const ftex_subject *subject, unsigned first,
                     ftex_illustration *illustration, ftex_error *error);

/* Frees the bundles before number `end`. */
void ftex_illustration_drop(ftex_illustration *illustration, unsigned end);

#endif
