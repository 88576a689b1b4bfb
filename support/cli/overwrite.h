/* Keeps a command from writing over what it reads, as after a slip such as `--output *.ftex`. */
#ifndef FTEX_SUPPORT_OVERWRITE_H
#define FTEX_SUPPORT_OVERWRITE_H

#include "support/base/error.h"
#include "support/base/table.h"
#include "support/base/text.h"

/* Starts zeroed. */
typedef struct ftex_overwrite_guard {
    bool (*is_named_like_input)(const char *path); /* may be set, to refuse whole kinds of file */
    ftex_strings keys;
    ftex_table protected_files;
} ftex_overwrite_guard;

/* Protects a file under any of its names, or the place where it is to be. `path` may be NULL. */
void ftex_guard_protect(ftex_overwrite_guard *guard, const char *path);

/* Any number of threads may ask. */
bool ftex_guard_allows(const ftex_overwrite_guard *guard, const char *path, ftex_error *error);

/* Ends the process with a usage error unless the path is NULL or allowed. Then protects it, so
 * that no two outputs are one file. */
void ftex_guard_claim(ftex_overwrite_guard *guard, const char *path);

void ftex_guard_free(ftex_overwrite_guard *guard);

#endif
