/* What each CI format provides, and what they share. */
#ifndef FTEX_SUPPORT_REPORT_WRITER_H
#define FTEX_SUPPORT_REPORT_WRITER_H

#include "support/base/text.h"
#include "support/report/report.h"

typedef struct ftex_writer {
    void (*begin)(ftex_report *report); /* may be NULL */
    void (*add)(ftex_report *report, const ftex_record *record);
    void (*end)(ftex_report *report, const char *summary, int status);
} ftex_writer;

extern const ftex_writer ftex_sarif_writer, ftex_junit_writer, ftex_github_writer,
    ftex_gitlab_writer, ftex_markdown_writer;

struct ftex_report {
    const ftex_writer *writer;
    FILE *stream;
    const char *tool;
    /* The totals leave out the record that is being added. */
    size_t records, remarks, failed, troubled, skipped;
    ftex_topic *topics; /* of the remarks so far */
    size_t topic_count;
    ftex_text held[FTEX_LEVEL_ERROR + 1]; /* for formats that put the totals or the worst first */
    size_t held_count[FTEX_LEVEL_ERROR + 1]; /* the remarks in each, if the format has a limit */
};

const char *ftex_level_name(ftex_level level);

bool ftex_record_fails(const ftex_record *record);

/* The message, then a line each for the cause, the fix, the command and the picture; printable and
 * owned. */
char *ftex_remark_text(const ftex_remark *remark);

/* Names a remark from run to run: it does not change with the message's figures. */
ftex_number ftex_fingerprint(const ftex_record *record, size_t remark);

/* Adds a string with each character of `special` replaced by the matching replacement. */
void ftex_add_replaced(ftex_text *text, const char *string, const char *special,
                       const char *const *replacements);

#endif
