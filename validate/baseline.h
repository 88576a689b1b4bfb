/* The errors and warnings that a project has chosen to live with. Each is a path, from the
 * baseline's folder, and a rule; messages are left out, since their figures change. */
#ifndef FTEX_VALIDATE_BASELINE_H
#define FTEX_VALIDATE_BASELINE_H

#include "support/base/table.h"
#include "support/os/json_reader.h"
#include "validate/entry.h"

/* Starts zeroed. */
typedef struct ftex_baseline {
    struct ftex_accepted **items;
    size_t count;
    ftex_table by_path;
} ftex_baseline;

/* Fills in a zeroed ftex_baseline. Free it whatever the result. */
ftex_parser ftex_parse_baseline;
void ftex_baseline_free(ftex_baseline *baseline);

/* Accepts an entry's errors and warnings, and takes them out of it. */
void ftex_baseline_absorb(ftex_baseline *baseline, const char *path, ftex_entry *entry);

/* Takes what is accepted out of an entry. Any number of threads may call this. */
void ftex_baseline_filter(const ftex_baseline *baseline, const char *path, ftex_entry *entry);

bool ftex_baseline_write(ftex_baseline *baseline, const char *path, ftex_error *error);

#endif
