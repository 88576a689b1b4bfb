/* Turns GOLDEN and NEW into pairs of files. */
#ifndef FTEX_GOLDEN_PAIRING_H
#define FTEX_GOLDEN_PAIRING_H

#include "golden/pair_list.h"

/* Takes two trees, two models, two files, or a file and the folder that holds its namesake. What
 * cannot be listed is left in the searches' problems. Only when `creating` may the golden be
 * missing. */
void ftex_pair_up(ftex_pair_list *list, const char *golden, const char *new,
                  const ftex_strings *excludes, bool creating);

/* Takes the 7 or 9 arguments that git gives an external diff. */
void ftex_pair_from_git(ftex_pair_list *list, const ftex_strings *arguments);

#endif
