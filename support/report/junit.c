/* JUnit XML: a test case for each file. */
#include "support/base/memory.h"
#include "support/cli/process.h"
#include "support/report/writer.h"

/* Takes text that is printable but for its line ends. */
static void add_escaped(ftex_text *xml, const char *string)
{
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#10;"};
    ftex_add_replaced(xml, string, "&<>\"\n", entities);
}

static void add_attribute(ftex_text *xml, const char *name, const char *value)
{
    ftex_text_printf(xml, " %s=\"", name);
    add_escaped(xml, value);
    ftex_text_add(xml, "\"");
}

/* Adds an element with the remarks that fail the gate, or with the others, if there are any. */
static void add_remarks(ftex_text *xml, const char *element, const ftex_record *record,
                        bool failing, bool has_message)
{
    ftex_text all = {0};
    for (size_t i = 0; i < record->remark_count; i++) {
        const ftex_remark *remark = &record->remarks[i];
        if (remark->fails != failing)
            continue;
        char *text = ftex_remark_text(remark);
        ftex_text_printf(&all, "%s%s[%s]: %s", all.length ? "\n" : "",
                         ftex_level_name(remark->level), remark->topic.id, text);
        free(text);
    }
    if (!all.data)
        return;
    ftex_text_printf(xml, "<%s", element);
    if (has_message)
        add_attribute(xml, "message", all.data);
    ftex_text_add(xml, ">");
    add_escaped(xml, all.data);
    ftex_text_printf(xml, "</%s>", element);
    free(all.data);
}

static void add(ftex_report *report, const ftex_record *record)
{
    ftex_text *xml = &report->held[0];
    char *path = ftex_printable(record->path);
    ftex_text_printf(xml, "<testcase classname=\"%s\"", report->tool);
    add_attribute(xml, "name", path);
    add_attribute(xml, "file", path);
    ftex_text_add(xml, " time=\"0\">");
    free(path);
    if (record->trouble) {
        add_remarks(xml, "error", record, false, true);
    } else {
        add_remarks(xml, "failure", record, true, true);
        if (record->skipped && !ftex_record_fails(record))
            ftex_text_add(xml, "<skipped/>");
        add_remarks(xml, "system-out", record, false, false);
    }
    ftex_text_add(xml, "</testcase>\n");
}

static void end(ftex_report *report, const char *summary, int status)
{
    /* Jenkins rejects a report with no cases, and a run that failed must not look green. */
    bool unexplained = status != FTEX_EXIT_PASSED && !report->failed && !report->troubled;
    ftex_text *xml = &report->held[0];
    if (unexplained || !report->records) {
        ftex_text_printf(xml, "<testcase classname=\"%s\" name=\"(run)\" time=\"0\">",
                         report->tool);
        if (unexplained) {
            char *lines = ftex_printable_lines(summary);
            ftex_text_add(xml, "<error");
            add_attribute(xml, "message", lines);
            ftex_text_add(xml, "/>");
            free(lines);
        }
        ftex_text_add(xml, "</testcase>\n");
        report->records++;
    }
    fprintf(report->stream,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite name=\"%s\" "
            "tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\">\n%s</testsuite>\n"
            "</testsuites>\n",
            report->tool, report->records, report->failed, report->troubled + unexplained,
            report->skipped, xml->data);
}

const ftex_writer ftex_junit_writer = {NULL, add, end};
