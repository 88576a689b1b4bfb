/* Where pictures and pages go. No two inputs share an output. */
#ifndef FTEX_DUMP_OUTPUT_NAMES_H
#define FTEX_DUMP_OUTPUT_NAMES_H

#include "support/os/search.h"

/* Each input's place in an output folder, without a new extension. Free with ftex_strings_free. */
typedef ftex_strings ftex_output_names;

/* Starts zeroed. Takes the files that a search has gained since the last call. Their names start
 * with that of `root`, the folder they were found in, unless it is NULL. */
void ftex_output_names_add(ftex_output_names *names, const ftex_search *search, const char *root);

/* Call once, after the last ftex_output_names_add. */
void ftex_output_names_settle(ftex_output_names *names);

/* Whether an option's value names a folder: it is one, ends in a slash, or has no extension. */
bool ftex_means_folder(const char *destination);

/* The owned path of an input's output. In a folder it is the input's name, `tags`, `part` and the
 * extension; else it is `destination`, with `part` before the extension. */
char *ftex_output_path(const ftex_output_names *names, size_t input, const char *destination,
                       const char *tags, const char *part, const char *extension);

#endif
