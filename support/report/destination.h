/* Where reports go: --format for standard output, and each --output FORMAT=FILE. */
#ifndef FTEX_SUPPORT_REPORT_DESTINATION_H
#define FTEX_SUPPORT_REPORT_DESTINATION_H

#include "support/os/output.h"
#include "support/report/report.h"

typedef struct ftex_destination {
    ftex_report_format format;
    const char *path; /* borrowed; NULL for standard output */
    FILE *stream;
    ftex_report *report; /* NULL for a format that the tool writes to `stream` itself */
    ftex_output output;
} ftex_destination;

/* Starts zeroed. */
typedef struct ftex_destinations {
    ftex_destination *items;
    size_t count;
    bool offers_shell; /* set first by a tool that writes that format */
} ftex_destinations;

/* Adds one from "FORMAT=FILE", or ends the process with a usage error. */
void ftex_destinations_add(ftex_destinations *destinations, const char *value);

/* Adds standard output in `format` and opens them all, or ends the process with a usage error. */
void ftex_destinations_open(ftex_destinations *destinations, ftex_report_format format,
                            const char *tool);

/* Once they are open: whether any is in that format, and whether any is in a CI format. */
bool ftex_destinations_want(const ftex_destinations *destinations, ftex_report_format format);
bool ftex_destinations_want_records(const ftex_destinations *destinations);

/* Writes to each that is in `format`. Either text may be NULL. */
void ftex_destinations_print(const ftex_destinations *destinations, ftex_report_format format,
                             const char *for_files, const char *for_standard_output);

/* ftex_report_render and ftex_report_add, for each that is in a CI format. The second accepts NULL.
 */
ftex_report_entry **ftex_destinations_render(const ftex_destinations *destinations,
                                             const ftex_record *record);
void ftex_destinations_take(const ftex_destinations *destinations, ftex_report_entry **entries);

/* Ends the CI reports, puts the files in place and frees everything. Returns `status`, or
 * FTEX_EXIT_TROUBLE after complaining of a file that could not be written. */
int ftex_destinations_close(ftex_destinations *destinations, const char *summary, int status);

#endif
