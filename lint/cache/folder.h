/* The cache's folder: small files, each named by its key and sealed with a digest. Nothing here
 * fails: what is damaged, half written or out of reach is not there. Any number of threads and
 * processes may share a folder. */
#ifndef FTEX_LINT_CACHE_FOLDER_H
#define FTEX_LINT_CACHE_FOLDER_H

#include "lint/cache/digest.h"
#include "support/base/text.h"

/* `chosen`, else FTEX_CACHE_DIR, else one in the user's cache folder. Owned; NULL if the first of
 * these that is set is empty, or if there is none. */
char *ftex_cache_folder(const char *chosen);

/* Adds an entry's bytes to an empty text. */
bool ftex_cache_read(const char *folder, ftex_digest key, ftex_text *entry);

/* Makes room, if need be, by removing the oldest entries. */
void ftex_cache_write(const char *folder, ftex_digest key, const ftex_text *entry);

#endif
