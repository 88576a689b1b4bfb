/* Markdown, for a job summary or a comment on a merge request. */
#include <string.h>

#include "support/base/memory.h"
#include "support/cli/process.h"
#include "support/report/writer.h"

/* For each level. GitHub drops a step's summary of more than 1 MiB. */
enum { ROOM = 300 << 10 };

/* A code span, in which no markup, link or mention is live. */
static void add_code(ftex_text *page, const char *string)
{
    char *printable = ftex_printable(string);
    size_t longest = 0;
    for (const char *at = printable; (at = strchr(at, '`')); at += strspn(at, "`"))
        longest = FTEX_MAX(longest, strspn(at, "`"));
    char *fence = ftex_alloc_zeroed(longest + 2, 1);
    memset(fence, '`', longest + 1);
    const char *space = longest ? " " : "";
    ftex_text_printf(page, "%s%s%s%s%s", fence, space, printable, space, fence);
    free(fence);
    free(printable);
}

static void add_detail(ftex_text *page, const char *label, const char *value)
{
    if (!value)
        return;
    ftex_text_printf(page, "  - %s", label);
    add_code(page, value);
    ftex_text_add(page, "\n");
}

static void add(ftex_report *report, const ftex_record *record)
{
    for (size_t i = 0; i < record->remark_count; i++) {
        const ftex_remark *remark = &record->remarks[i];
        ftex_text *page = &report->held[remark->level];
        if (page->length > ROOM) {
            report->left_out++;
            continue;
        }
        ftex_text_add(page, "- ");
        add_code(page, record->path);
        ftex_text_printf(page, " **%s**: %s\n", remark->topic.id, remark->topic.title);
        add_detail(page, "", remark->message);
        add_detail(page, "Cause: ", remark->cause);
        add_detail(page, "Fix: ", remark->fix);
        add_detail(page, "Picture: ", remark->picture);
    }
}

static void end(ftex_report *report, const char *summary, int status)
{
    static const char *const verdicts[] = {[FTEX_EXIT_PASSED] = "passed",
                                           [FTEX_EXIT_FINDINGS] = "failed",
                                           [FTEX_EXIT_TROUBLE] = "could not finish"};
    static const char *const headings[] = {"Notes", "Warnings", "Errors"};
    fprintf(report->stream, "## %s %s\n\n", report->tool, verdicts[status]);
    char *lines = ftex_printable_lines(summary);
    for (const char *line = lines; *line; line = strchr(line, '\n') + 1)
        fprintf(report->stream, "    %.*s\n", (int)strcspn(line, "\n"), line);
    free(lines);
    for (int level = FTEX_LEVEL_ERROR; level >= FTEX_LEVEL_NOTE; level--)
        if (report->held[level].data)
            fprintf(report->stream, "\n### %s\n\n%s", headings[level], report->held[level].data);
    if (report->left_out)
        fprintf(report->stream, "\n%s more did not fit.\n", ftex_grouped(report->left_out).text);
}

const ftex_writer ftex_markdown_writer = {NULL, add, end};
