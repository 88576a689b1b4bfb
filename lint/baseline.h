/* The errors and warnings that a project has chosen to live with. A line of the file holds a path,
 * from the baseline's folder, and a waiver. */
#ifndef FTEX_LINT_BASELINE_H
#define FTEX_LINT_BASELINE_H

#include "support/base/table.h"
#include "support/os/json_reader.h"
#include "validate/policy.h"

enum { FTEX_NO_IMAGE = -1 };

/* The path of the findings about a run as a whole. */
#define FTEX_WHOLE_RUN "."

/* Starts zeroed. */
typedef struct ftex_baseline {
    struct ftex_baseline_file **files;
    size_t count;
    ftex_table by_key;
} ftex_baseline;

/* Fills in a zeroed ftex_baseline. Free it whatever the result. */
ftex_parser ftex_parse_baseline;
void ftex_baseline_free(ftex_baseline *baseline);

/* Lends a policy the waivers of a file, or of one image inside it. Any thread may call this. */
void ftex_baseline_look_up(const ftex_baseline *baseline, const char *path, int image,
                           ftex_policy *policy);

void ftex_baseline_record(ftex_baseline *baseline, const char *path, int image,
                          const ftex_findings *findings);

bool ftex_baseline_write(const ftex_baseline *baseline, const char *path, ftex_error *error);

#endif
