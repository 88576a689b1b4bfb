/* Where pictures and pages go. No two inputs share an output, and no output replaces an input. */
#ifndef FTEX_INSPECT_DUMP_TARGETS_H
#define FTEX_INSPECT_DUMP_TARGETS_H

#include "support/os/os.h"
#include "support/os/search.h"

typedef struct ftex_targets {
    size_t count;
    char **names;           /* each input's place in an output folder, without a new extension */
    ftex_file_info *inputs; /* sorted */
} ftex_targets;

/* Starts zeroed. Takes the files that a search has gained since the last call. Their names start
 * with that of `root`, the folder they were found in, unless it is NULL. */
void ftex_targets_add(ftex_targets *targets, const ftex_search *search, const char *root);

/* Call once, after the last ftex_targets_add. */
void ftex_targets_settle(ftex_targets *targets, const ftex_search *search);

void ftex_targets_free(ftex_targets *targets);

/* Whether an option's value names a folder: it is one, ends in a slash, or has no extension. */
bool ftex_means_folder(const char *target);

/* The owned path of an input's output. In a folder it is the input's name, `tags`, `part` and the
 * extension; else it is `target`, with `part` before the extension. NULL if an input is there. */
char *ftex_targets_path(const ftex_targets *targets, size_t input, const char *target,
                        const char *tags, const char *part, const char *extension,
                        ftex_error *error);

#endif
