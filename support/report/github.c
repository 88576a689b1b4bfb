/* GitHub Actions' workflow commands, which become annotations. */
#include "support/base/memory.h"
#include "support/report/writer.h"

static const char *const escapes[] = {"%25", "%0A", "%3A", "%2C"};

static void add(ftex_report *report, const ftex_record *record)
{
    static const char *const commands[] = {"notice", "warning", "error"};
    for (size_t i = 0; i < record->remark_count; i++) {
        const ftex_remark *remark = &record->remarks[i];
        char *path = ftex_printable(record->path), *text = ftex_remark_text(remark);
        /* The log shows the message alone, so that names the file too. */
        char *message = ftex_sprintf("%s: %s", path, text);
        ftex_text line = {0};
        ftex_text_printf(&line, "::%s file=", commands[remark->level]);
        ftex_add_replaced(&line, path, "%\n:,", escapes);
        ftex_text_printf(&line, ",line=%u,title=%s::", (unsigned)FTEX_MAX(remark->line, 1),
                         remark->topic.id);
        ftex_add_replaced(&line, message, "%\n", escapes);
        fprintf(report->stream, "%s\n", line.data);
        free(line.data);
        free(message);
        free(text);
        free(path);
    }
}

static void end(ftex_report *report, const char *summary, int status)
{
    (void)status;
    char *lines = ftex_printable_lines(summary);
    fputs(lines, report->stream);
    free(lines);
}

const ftex_writer ftex_github_writer = {NULL, add, end};
