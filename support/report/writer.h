/* What each CI format provides, and what they share. */
#ifndef FTEX_SUPPORT_REPORT_WRITER_H
#define FTEX_SUPPORT_REPORT_WRITER_H

#include "support/base/text.h"
#include "support/report/report.h"

/* A format has one of the first two, which run on any thread and return owned text. */
typedef struct ftex_writer {
    char *(*render_remark)(const ftex_record *record, size_t remark);
    char *(*render_record)(const ftex_record *record, const char *tool);
    void (*write)(const ftex_report *report, const char *summary, int status);
} ftex_writer;

extern const ftex_writer ftex_sarif_writer, ftex_junit_writer, ftex_github_writer,
    ftex_gitlab_writer, ftex_markdown_writer;

/* A rendered remark, or a rendered record, which has only its text. */
typedef struct ftex_piece {
    char *text;
    ftex_level level;
} ftex_piece;

struct ftex_report {
    const ftex_writer *writer;
    FILE *stream;
    const char *tool;
    ftex_piece *pieces;
    size_t piece_count;
    size_t failed, troubled, skipped; /* records */
    ftex_topic *topics;               /* of the remarks, each once */
    size_t topic_count;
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
