/* Reports in ftex-lint's own formats, and as records for the CI formats. */
#ifndef FTEX_LINT_PRINT_H
#define FTEX_LINT_PRINT_H

#include "lint/summary.h"
#include "support/report/destination.h"

/* A finding, and the report that it is in. */
typedef struct ftex_listed_finding {
    const ftex_file_report *report;
    const ftex_finding *finding;
} ftex_listed_finding;

/* A paragraph for each finding, or for many alike; under `quiet`, not for notes. */
void ftex_print_text(FILE *stream, const ftex_listed_finding *all, size_t count, bool color,
                     bool quiet);

/* A paragraph for each finding of a file's reports that --fix mended, or a line if it only would.
 */
void ftex_print_fixed(FILE *stream, const ftex_file_report *reports, bool color);

/* The commands that mend the errors and warnings, as one script. */
void ftex_print_script(FILE *stream, const ftex_listed_finding *all, size_t count);

/* A finding's `fix`, followed by the option that carries it out, if there is one. Owned. */
char *ftex_fix_with_option(const ftex_finding *finding);

/* An element of the "files" array, and the "summary". For the caller to delete. */
cJSON *ftex_file_report_json(const ftex_file_report *report);
cJSON *ftex_summary_json(const ftex_summary *summary);

/* A file's reports as one record, for ftex_destinations_take. */
ftex_report_entry **ftex_render_record(const ftex_destinations *destinations,
                                       const ftex_file_report *reports, ftex_severity fail_on);

#endif
