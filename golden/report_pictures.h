/* The pictures of one pair: a bundle for each chain that changed, and the heat maps. */
#ifndef FTEX_GOLDEN_REPORT_PICTURES_H
#define FTEX_GOLDEN_REPORT_PICTURES_H

#include <cJSON.h>

#include "golden/pair.h"

/* Writes them into `folder`, and lists the bundles in the array `chains`. `edit_count` receives
 * the number of edits in the first mips. */
bool ftex_write_pair_pictures(const char *folder, const ftex_pair *pair, cJSON *chains,
                              size_t *edit_count, ftex_error *error);

#endif
