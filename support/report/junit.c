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

static char *render(const ftex_record *record, const char *tool)
{
    ftex_text xml = {0};
    char *path = ftex_printable(record->path);
    ftex_text_printf(&xml, "<testcase classname=\"%s\"", tool);
    add_attribute(&xml, "name", path);
    add_attribute(&xml, "file", path);
    ftex_text_add(&xml, " time=\"0\">");
    free(path);
    if (record->trouble) {
        add_remarks(&xml, "error", record, false, true);
    } else {
        add_remarks(&xml, "failure", record, true, true);
        if (record->skipped && !ftex_record_fails(record))
            ftex_text_add(&xml, "<skipped/>");
        add_remarks(&xml, "system-out", record, false, false);
    }
    ftex_text_add(&xml, "</testcase>\n");
    return xml.data;
}

/* A case for the run itself, with the summary as its error unless that is NULL. */
static void write_run(const ftex_report *report, const char *summary)
{
    ftex_text xml = {0};
    ftex_text_printf(&xml, "<testcase classname=\"%s\" name=\"(run)\" time=\"0\">", report->tool);
    if (summary) {
        char *lines = ftex_printable_lines(summary);
        ftex_text_add(&xml, "<error");
        add_attribute(&xml, "message", lines);
        ftex_text_add(&xml, "/>");
        free(lines);
    }
    fprintf(report->stream, "%s</testcase>\n", xml.data);
    free(xml.data);
}

static void write_all(const ftex_report *report, const char *summary, int status)
{
    /* Jenkins rejects a report with no cases, and a run that failed must not look green. */
    const bool unexplained = status != FTEX_EXIT_PASSED && !report->failed && !report->troubled;
    const bool has_run_case = unexplained || !report->piece_count;
    fprintf(report->stream,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite name=\"%s\" "
            "tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\">\n",
            report->tool, report->piece_count + has_run_case, report->failed,
            report->troubled + unexplained, report->skipped);
    for (size_t i = 0; i < report->piece_count; i++)
        fputs(report->pieces[i].text, report->stream);
    if (has_run_case)
        write_run(report, unexplained ? summary : NULL);
    fputs("</testsuite>\n</testsuites>\n", report->stream);
}

const ftex_writer ftex_junit_writer = {.render_record = render, .write = write_all};
