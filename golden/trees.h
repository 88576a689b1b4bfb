/* Pairs the files of two folders. */
#ifndef FTEX_GOLDEN_TREES_H
#define FTEX_GOLDEN_TREES_H

#include "golden/pair_list.h"

/* Textures pair by relative path. If GOLDEN holds the images that NEW's textures were made from,
 * they pair by that path less its extension. A model that both trees have gives its embedded
 * images. Only when `creating` may GOLDEN be missing. */
void ftex_pair_trees(ftex_pair_list *list, const char *const folders[FTEX_SIDES],
                     const ftex_strings *excludes, bool creating);

#endif
