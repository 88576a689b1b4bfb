/* Markdown, for a job summary or a comment on a merge request. */
#include <ctype.h>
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

/* Whether neither Markdown nor a forge could take a word for markup, a link or a mention. */
static bool is_plain(const char *word)
{
    for (const char *at = word; *at; at++) {
        const uint8_t byte = (uint8_t)*at;
        bool is_decimal_point = byte == '.' && isdigit((uint8_t)at[1]);
        if (!isalnum(byte) && byte < 0x80 && !strchr("-,;%()'\"", byte) && !is_decimal_point)
            return false;
    }
    return strncmp(word, "--", 2) != 0;
}

/* Prose, with a full stop, in which each word that is not plain is a code span. */
static void add_sentence(ftex_text *page, const char *string)
{
    char *printable = ftex_printable(string);
    for (const char *at = printable + strspn(printable, " "); *at;) {
        const size_t length = strcspn(at, " ");
        size_t letters = length;
        while (letters && strchr(".,:;", at[letters - 1]))
            letters--;
        char *word = ftex_copy_part(at, letters);
        (is_plain(word) ? ftex_text_add : add_code)(page, word);
        free(word);
        ftex_text_add_bytes(page, at + letters, length - letters);
        at += length + strspn(at + length, " ");
        ftex_text_add(page, *at ? " " : at[-1] == '.' ? "" : ".");
    }
    free(printable);
}

static void add_detail(ftex_text *page, const char *label, const char *value,
                       void (*add_value)(ftex_text *, const char *))
{
    if (!value)
        return;
    ftex_text_printf(page, "  - %s: ", label);
    add_value(page, value);
    ftex_text_add(page, "\n");
}

static char *render(const ftex_record *record, size_t index)
{
    const ftex_remark *remark = &record->remarks[index];
    ftex_text item = {0};
    ftex_text_add(&item, "- ");
    add_code(&item, record->path);
    ftex_text_printf(&item, " **%s**: ", remark->topic.id);
    add_sentence(&item, remark->topic.title);
    ftex_text_add(&item, "\n");
    add_detail(&item, "Found", remark->message, add_sentence);
    add_detail(&item, "Cause", remark->cause, add_sentence);
    add_detail(&item, "Fix", remark->fix, add_sentence);
    add_detail(&item, "Run", remark->command, add_code);
    add_detail(&item, "Picture", remark->picture, add_code);
    return item.data;
}

/* Returns how many of the level's remarks there was room for. */
static size_t write_level(const ftex_report *report, ftex_level level)
{
    static const char *const headings[] = {"Notes", "Warnings", "Errors"};
    size_t written = 0, bytes = 0;
    for (size_t i = 0; i < report->piece_count && bytes <= ROOM; i++) {
        if (report->pieces[i].level != level)
            continue;
        if (!written++)
            fprintf(report->stream, "\n### %s\n\n", headings[level]);
        fputs(report->pieces[i].text, report->stream);
        bytes += strlen(report->pieces[i].text);
    }
    return written;
}

static void write_all(const ftex_report *report, const char *summary, int status)
{
    static const char *const verdicts[] = {[FTEX_EXIT_PASSED] = "passed",
                                           [FTEX_EXIT_FINDINGS] = "failed",
                                           [FTEX_EXIT_TROUBLE] = "could not finish"};
    fprintf(report->stream, "## %s %s\n", report->tool, verdicts[status]);
    size_t left_out = report->piece_count;
    for (int level = FTEX_LEVEL_ERROR; level >= FTEX_LEVEL_NOTE; level--)
        left_out -= write_level(report, (ftex_level)level);
    if (left_out)
        fprintf(report->stream, "\n%s more did not fit.\n", ftex_grouped(left_out).text);
    fputs("\n### Summary\n\n", report->stream);
    char *lines = ftex_printable_lines(summary);
    for (const char *line = lines; *line; line = strchr(line, '\n') + 1)
        fprintf(report->stream, "    %.*s\n", (int)strcspn(line, "\n"), line);
    free(lines);
}

const ftex_writer ftex_markdown_writer = {.render_remark = render, .write = write_all};
