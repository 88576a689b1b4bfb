/* Files that appear whole or not at all: written beside their path, then renamed over it.
 * A link at the path is replaced, not followed, so a planted one cannot redirect the output. */
#ifndef FTEX_SUPPORT_OUTPUT_H
#define FTEX_SUPPORT_OUTPUT_H

#include <stdio.h>

#include "support/base/error.h"

typedef struct ftex_output {
    FILE *stream; /* write here; errors are picked up by ftex_output_commit */
    char *path;
    char *temporary; /* NULL for a device or pipe, such as /dev/stdout, which is written directly */
    size_t slot;
} ftex_output;

/* Makes missing parent folders. After success, call exactly one of commit and abandon. */
bool ftex_output_open(ftex_output *output, const char *path, ftex_error *error);
bool ftex_output_commit(ftex_output *output, ftex_error *error);
void ftex_output_abandon(ftex_output *output);

/* Commits if `complete`. Else abandons and fails, leaving `error` as the writer set it. */
bool ftex_output_finish(ftex_output *output, bool complete, ftex_error *error);

/* Removes every unfinished output, for a process about to end. Safe in a signal handler. */
void ftex_output_abandon_all(void);

#endif
