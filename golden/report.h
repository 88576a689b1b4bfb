/* The folder that --report writes. index.html lists the pairs; each one's pictures lie in
 * pairs/NAME/ and are loaded when it is chosen, so the page stays small however many there are. */
#ifndef FTEX_GOLDEN_REPORT_H
#define FTEX_GOLDEN_REPORT_H

#include <cJSON.h>

#include "golden/pair.h"

/* Writes a pair's files, and returns its entry for the index, or NULL on failure.
 * `name` is a relative path that no other pair has. */
cJSON *ftex_report_pair(const char *folder, const char *name, const ftex_pair *pair,
                        ftex_error *error);

/* Takes over an array of entries and the summary. */
bool ftex_report_index(const char *folder, cJSON *entries, cJSON *summary, ftex_error *error);

#endif
