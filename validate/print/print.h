/* Entries and the summary in ftex-lint's own two formats, and as records for the CI formats. */
#ifndef FTEX_VALIDATE_PRINT_PRINT_H
#define FTEX_VALIDATE_PRINT_PRINT_H

#include "support/report/destination.h"
#include "validate/summary.h"

/* A paragraph for each finding; under `quiet`, not for notes. */
void ftex_print_entry(FILE *stream, const ftex_entry *entry, bool color, bool quiet);

/* An element of the "files" array, on one line. Owned. */
char *ftex_entry_json(const ftex_entry *entry);

/* A JSON report is a beginning, its elements and an end. `position` counts from 0. */
void ftex_print_json_begin(FILE *stream);
void ftex_print_json_element(FILE *stream, const char *element, size_t position);
void ftex_print_json_end(FILE *stream, const ftex_summary *summary);

/* Passes an entry to each destination that is in a CI format. */
void ftex_record_entry(const ftex_destinations *destinations, const ftex_entry *entry,
                       ftex_severity fail_on);

#endif
