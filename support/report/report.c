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
    return report;
}

static void remember_topic(ftex_report *report, const ftex_topic *topic)
{
    for (size_t i = 0; i < report->topic_count; i++)
        if (strcmp(report->topics[i].id, topic->id) == 0)
            return;
    FTEX_PUSH(report->topics, report->topic_count, *topic);
}

struct ftex_report_entry {
    bool fails, is_troubled, is_skipped;
    size_t count;
    struct {
        ftex_piece piece;
        ftex_topic topic; /* zeroed for a whole record */
    } items[];
};

ftex_report_entry *ftex_report_render(const ftex_report *report, const ftex_record *record)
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
    const ftex_writer *writer = report->writer;
    const size_t count = writer->render_record ? 1 : shown.remark_count;
    ftex_report_entry *entry = ftex_alloc_zeroed(1, sizeof *entry + count * sizeof *entry->items);
    entry->count = count;
    entry->fails = ftex_record_fails(&shown);
    entry->is_troubled = record->trouble;
    entry->is_skipped = record->skipped && !entry->fails && !record->trouble;
    if (writer->render_record) {
        entry->items->piece.text = writer->render_record(&shown, report->tool);
        return entry;
    }
    for (size_t i = 0; i < count; i++) {
        entry->items[i].piece =
            (ftex_piece){writer->render_remark(&shown, i), shown.remarks[i].level};
        entry->items[i].topic = shown.remarks[i].topic;
    }
    return entry;
}

void ftex_report_add(ftex_report *report, ftex_report_entry *entry)
{
    for (size_t i = 0; i < entry->count; i++) {
        FTEX_PUSH(report->pieces, report->piece_count, entry->items[i].piece);
        if (entry->items[i].topic.id)
            remember_topic(report, &entry->items[i].topic);
    }
    report->failed += entry->fails;
    report->troubled += entry->is_troubled;
    report->skipped += entry->is_skipped;
    free(entry);
}

void ftex_report_end(ftex_report *report, const char *summary, int status)
{
    report->writer->write(report, summary, status);
    for (size_t i = 0; i < report->piece_count; i++)
        free(report->pieces[i].text);
    free(report->pieces);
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
