/* Telling a slip in making a texture from an edit that somebody meant. */
#ifndef FTEX_GOLDEN_MISTAKE_H
#define FTEX_GOLDEN_MISTAKE_H

#include "golden/pair.h"

/* For a compared pair whose new file is usable. */
bool ftex_looks_like_a_mistake(const ftex_pair *pair);

#endif
