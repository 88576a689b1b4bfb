/* Telling a mistake in making a texture from an edit that somebody meant. */
#ifndef FTEX_GOLDEN_MISTAKE_H
#define FTEX_GOLDEN_MISTAKE_H

#include "golden/pair.h"

/* For a changed or added pair. Gives the name of the cause or of
 * ftex-lint's rule that shows a mistake, or NULL. */
const char *ftex_find_mistake(const ftex_pair *pair);

#endif
