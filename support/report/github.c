/* GitHub Actions' workflow commands, which become annotations. */
#include "support/base/memory.h"
#include "support/report/writer.h"

static const char *const escapes[] = {"%25", "%0A", "%3A", "%2C"};

static char *render(const ftex_record *record, size_t index)
{
    static const char *const commands[] = {"notice", "warning", "error"};
    const ftex_remark *remark = &record->remarks[index];
    char *path = ftex_printable(record->path), *text = ftex_remark_text(remark);
    /* The log shows the message alone, so that names the file too. */
    char *message = ftex_sprintf("%s: %s", path, text);
    ftex_text line = {0};
    ftex_text_printf(&line, "::%s file=", commands[remark->level]);
    ftex_add_replaced(&line, path, "%\n:,", escapes);
    ftex_text_printf(&line, ",line=%u,title=%s::", (unsigned)FTEX_MAX(remark->line, 1),
                     remark->topic.id);
    ftex_add_replaced(&line, message, "%\n", escapes);
    ftex_text_add(&line, "\n");
    free(message);
    free(text);
    free(path);
    return line.data;
}

static void write_all(const ftex_report *report, const char *summary, int status)
{
    (void)status;
    for (size_t i = 0; i < report->piece_count; i++)
        fputs(report->pieces[i].text, report->stream);
    char *lines = ftex_printable_lines(summary);
    fputs(lines, report->stream);
    free(lines);
}

const ftex_writer ftex_github_writer = {.render_remark = render, .write = write_all};
