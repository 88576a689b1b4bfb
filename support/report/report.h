/* The formats that CI systems read, over a record that knows no textures.
 * Every string here is raw and borrowed: each writer makes it inert in its own format. */
#ifndef FTEX_SUPPORT_REPORT_REPORT_H
#define FTEX_SUPPORT_REPORT_REPORT_H

#include <stdio.h>

#include "support/base/base.h"

#define FTEX_REPORT_CHOICES "text|json|sarif|junit|github|gitlab|markdown"
#define FTEX_REPORT_CHOICES_WITH_SHELL FTEX_REPORT_CHOICES "|sh"
typedef enum ftex_report_format {
    FTEX_REPORT_TEXT, /* each tool writes text, JSON and shell itself */
    FTEX_REPORT_JSON,
    FTEX_REPORT_SARIF,
    FTEX_REPORT_JUNIT,
    FTEX_REPORT_GITHUB,
    FTEX_REPORT_GITLAB,
    FTEX_REPORT_MARKDOWN,
    FTEX_REPORT_SHELL,
} ftex_report_format;

typedef enum ftex_level { FTEX_LEVEL_NOTE, FTEX_LEVEL_WARNING, FTEX_LEVEL_ERROR } ftex_level;

/* A kind of remark. No field may be empty. */
typedef struct ftex_topic {
    const char *id; /* "mip-size" */
    const char *title, *description, *help;
} ftex_topic;

typedef struct ftex_remark {
    ftex_topic topic; /* its strings must outlive the report */
    ftex_level level;
    bool fails; /* the gate */
    const char *message;
    const char *cause, *fix;       /* in words; may be NULL */
    const char *command, *picture; /* for a shell, and a path; may be NULL */
    uint32_t line;                 /* 0 in a binary file */
} ftex_remark;

/* One file that was looked at. Without remarks or trouble, it passed. */
typedef struct ftex_record {
    const char *path;
    const ftex_remark *remarks;
    size_t remark_count;
    const char *trouble; /* why it could not be read, or NULL */
    bool skipped;        /* it was read, but could not be judged */
} ftex_record;

typedef struct ftex_report ftex_report;

/* NULL for a format that the tool writes itself. `tool` must outlive the report. Errors in writing
 * are left in the stream. */
ftex_report *ftex_report_begin(ftex_report_format format, FILE *stream, const char *tool);

/* A record in a report's format. Rendering is the slow part, and may be done on any thread. Adding
 * takes over the entry: do it from one thread at a time, once for each path. */
typedef struct ftex_report_entry ftex_report_entry;
ftex_report_entry *ftex_report_render(const ftex_report *report, const ftex_record *record);
void ftex_report_add(ftex_report *report, ftex_report_entry *entry);

/* Writes and frees the report. `summary` is plain lines, the verdict first; `status` is the
 * exit status, so that a run that could not do its job never reads as a pass. */
void ftex_report_end(ftex_report *report, const char *summary, int status);

#endif
