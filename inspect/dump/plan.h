/* Where pictures and pages go. No two inputs share an output, and no output replaces an input. */
#ifndef FTEX_INSPECT_DUMP_PLAN_H
#define FTEX_INSPECT_DUMP_PLAN_H

#include "support/os.h"
#include "support/search.h"

typedef struct ftex_output_plan {
    size_t count;
    char **names;           /* each input's place in an output folder, without a new extension */
    ftex_file_info *inputs; /* sorted */
} ftex_output_plan;

/* Starts zeroed. Takes the files that a search has gained since the last call. Their names start
 * with that of `root`, the folder they were found in, unless it is NULL. */
void ftex_plan_add(ftex_output_plan *plan, const ftex_search *search, const char *root);

/* Call once, after the last ftex_plan_add. */
void ftex_plan_settle(ftex_output_plan *plan, const ftex_search *search);

void ftex_plan_free(ftex_output_plan *plan);

/* Whether an option's value names a folder: it is one, ends in a slash, or has no extension. */
bool ftex_means_folder(const char *target);

/* The owned path of an input's output. In a folder it is the input's name, `tags`, `part` and the
 * extension; else it is `target`, with `part` before the extension. NULL if an input is there. */
char *ftex_plan_path(const ftex_output_plan *plan, size_t input, const char *target,
                     const char *tags, const char *part, const char *extension, ftex_error *error);

#endif
