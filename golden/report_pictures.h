/* The pictures of one pair: a bundle for each chain that changed, and the heat maps. */
#ifndef FTEX_GOLDEN_REPORT_PICTURES_H
#define FTEX_GOLDEN_REPORT_PICTURES_H

#include <cJSON.h>

#include "golden/report_edits.h"

/* Writes them into `folder`, and lists the bundles in the array `chains`. */
bool ftex_write_pair_pictures(const char *folder, const ftex_pair *pair,
                              const ftex_pair_edits *edits, cJSON *chains, ftex_error *error);

#endif
