#include "support/report/report.h"

#include <inttypes.h>
#include <string.h>

#include "support/base/memory.h"
#include "support/base/path.h"
#include "support/report/writer.h"

ftex_report *ftex_report_begin(ftex_report_format format, FILE *stream, const char *tool)
{
    static const ftex_writer *const writers[FTEX_REPORT_SHELL + 1] = {
        [FTEX_REPORT_SARIF] = &ftex_sarif_writer,       [FTEX_REPORT_JUNIT] = &ftex_junit_writer,
        [FTEX_REPORT_GITHUB] = &ftex_github_writer,     [FTEX_REPORT_GITLAB] = &ftex_gitlab_writer,
        [FTEX_REPORT_MARKDOWN] = &ftex_markdown_writer,
    };
    if (!writers[format])
        return NULL;
    ftex_report *report = ftex_alloc(sizeof *report);
    *report = (ftex_report){.writer = writers[format], .stream = stream, .tool = tool};
    if (report->writer->begin)
        report->writer->begin(report);
    return report;
}

static void remember_topic(ftex_report *report, const ftex_topic *topic)
{
    for (size_t i = 0; i < report->topic_count; i++)
        if (strcmp(report->topics[i].id, topic->id) == 0)
            return;
    FTEX_PUSH(report->topics, report->topic_count, *topic);
}

void ftex_report_add(ftex_report *report, const ftex_record *record)
{
    /* Every format shows remarks, so trouble becomes one. */
    ftex_remark unreadable = {.topic = {"unreadable", "The file could not be read.",
                                        "It was not checked, so the run has not passed.",
                                        "Check that it is a regular file that may be read."},
                              .level = FTEX_LEVEL_ERROR,
                              .message = record->trouble};
    ftex_record shown = *record;
    shown.path = ftex_path_without_dot(record->path);
    if (record->trouble) {
        shown.remarks = &unreadable;
        shown.remark_count = 1;
    }
    report->writer->add(report, &shown);

    for (size_t i = 0; i < shown.remark_count; i++)
        remember_topic(report, &shown.remarks[i].topic);
    bool fails = ftex_record_fails(&shown);
    report->records++;
    report->remarks += shown.remark_count;
    report->failed += fails;
    report->troubled += record->trouble != NULL;
    report->skipped += record->skipped && !fails && !record->trouble;
}

void ftex_report_end(ftex_report *report, const char *summary, int status)
{
    report->writer->end(report, summary, status);
    for (size_t i = 0; i < FTEX_COUNT(report->held); i++)
        free(report->held[i].data);
    free(report->topics);
    free(report);
}

const char *ftex_level_name(ftex_level level)
{
    static const char *const names[] = {"note", "warning", "error"};
    return names[level];
}

bool ftex_record_fails(const ftex_record *record)
{
    for (size_t i = 0; i < record->remark_count; i++)
        if (record->remarks[i].fails)
            return true;
    return false;
}

static void add_line(ftex_text *text, const char *label, const char *value)
{
    if (!value)
        return;
    ftex_text_add(text, label);
    ftex_text_add_printable(text, value);
}

char *ftex_remark_text(const ftex_remark *remark)
{
    ftex_text text = {0};
    add_line(&text, "", remark->message);
    add_line(&text, "\ncause: ", remark->cause);
    add_line(&text, "\nfix: ", remark->fix);
    add_line(&text, "\nrun: ", remark->command);
    add_line(&text, "\npicture: ", remark->picture);
    return ftex_text_take(&text);
}

ftex_number ftex_fingerprint(const ftex_record *record, size_t remark)
{
    const char *id = record->remarks[remark].topic.id;
    size_t earlier = 0;
    for (size_t i = 0; i < remark; i++)
        earlier += strcmp(record->remarks[i].topic.id, id) == 0;
    char *key = ftex_sprintf("%s %zu %s", id, earlier, record->path);
    ftex_number fingerprint;
    snprintf(fingerprint.text, sizeof fingerprint.text, "%016" PRIx64, ftex_hash(key));
    free(key);
    return fingerprint;
}

void ftex_add_replaced(ftex_text *text, const char *string, const char *special,
                       const char *const *replacements)
{
    for (;;) {
        size_t span = strcspn(string, special);
        ftex_text_add_bytes(text, string, span);
        if (!string[span])
            return;
        ftex_text_add(text, replacements[strchr(special, string[span]) - special]);
        string += span + 1;
    }
}
