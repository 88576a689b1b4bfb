#include <string.h>

#include "lint/print.h"

#define BOLD "\033[1m"
#define GREEN "\033[32m"
#define PLAIN "\033[0m"

enum { SMALLEST_GROUP = 3, MOST_NOTES_LISTED = 5 };

static const char *option_for(const ftex_finding *finding)
{
    return ftex_is_mendable(finding, false)  ? " (--fix can mend it)"
           : ftex_is_mendable(finding, true) ? " (--fix --unsafe-fixes can mend it)"
                                             : "";
}

char *ftex_fix_with_option(const ftex_finding *finding)
{
    char *advice = ftex_whole_advice(&finding->advice);
    char *both = ftex_sprintf("%s%s", advice, option_for(finding));
    free(advice);
    return both;
}

static void add_detail(ftex_text *text, const char *label, const char *value)
{
    if (!value)
        return;
    ftex_text_printf(text, "  %-7s", label);
    ftex_text_add_printable(text, value);
    ftex_text_add(text, "\n");
}

/* Puts each command on a line of its own, in a form that can be pasted into a shell. */
static void add_command(ftex_text *text, const char *command)
{
    if (!command)
        return;
    ftex_text_add(text, "  run:   ");
    bool quoted = false;
    for (const char *at = command; *at; at++) {
        quoted ^= *at == '\'' && (quoted || at == command || at[-1] != '\\');
        ftex_text_add_bytes(text, at, 1);
        if (!quoted && at - command >= 2 && strncmp(at - 2, " && ", 4) == 0)
            ftex_text_add(text, "\n        ");
    }
    ftex_text_add(text, "\n");
}

static void add_headline(ftex_text *text, ftex_listed_finding listed, bool color)
{
    static const char *const colors[] = {
        [FTEX_NOTE] = "\033[36m", [FTEX_WARNING] = "\033[33m", [FTEX_ERROR] = "\033[31m"};
    const ftex_finding *finding = listed.finding;
    ftex_text_add(text, color ? BOLD : "");
    ftex_text_add_leading_path(text, listed.report->path);
    if (finding->line)
        ftex_text_printf(text, ":%u", (unsigned)finding->line);
    ftex_text_printf(text, ": %s%s[%s]%s: ", color ? colors[finding->severity] : "",
                     ftex_severity_name(finding->severity), finding->rule->id, color ? PLAIN : "");
    ftex_text_add_printable(text, finding->message);
    ftex_text_add(text, "\n");
}

static void add_preview(ftex_text *text, ftex_listed_finding listed)
{
    size_t index = (size_t)(listed.finding - listed.report->verdict.findings.items);
    add_detail(text, "see:", ftex_preview_path(listed.report, index));
}

static void add_lasting_cure(ftex_text *text, const ftex_advice *advice)
{
    if (!advice->lasting_cure)
        return;
    ftex_text_add(text, "         For a cure that lasts, ");
    ftex_text_add_printable(text, advice->lasting_cure);
    ftex_text_add(text, "\n");
}

static void add_fix(ftex_text *text, const ftex_finding *finding)
{
    const ftex_advice *advice = &finding->advice;
    char *fix = ftex_sprintf("%s%s", advice->fix, option_for(finding));
    add_detail(text, "fix:", fix);
    add_command(text, advice->command);
    add_detail(text, "", advice->obstacle);
    add_lasting_cure(text, advice);
    free(fix);
}

static void add_single(ftex_text *text, ftex_listed_finding listed, bool color)
{
    add_headline(text, listed, color);
    add_detail(text, "cause:", listed.finding->cause);
    add_fix(text, listed.finding);
    add_preview(text, listed);
    ftex_text_add(text, "\n");
}

static void print_outcomes(FILE *stream, const ftex_file_report *report, bool color)
{
    for (size_t i = 0; i < report->fix.repairs.count; i++) {
        const ftex_outcome *outcome = &report->fix.repairs.outcomes[i];
        const ftex_finding *finding = &outcome->finding;
        if (outcome->obstacle)
            continue;
        ftex_text text = {0};
        ftex_text_add(&text, color ? BOLD : "");
        ftex_text_add_leading_path(&text, report->path);
        ftex_text_printf(&text, ": %s%s[%s]%s: ", color ? GREEN : "",
                         report->fix.is_dry_run ? "would fix" : "fixed", finding->rule->id,
                         color ? PLAIN : "");
        ftex_text_add_printable(&text,
                                report->fix.is_dry_run ? finding->advice.fix : finding->message);
        ftex_text_add(&text, "\n");
        add_detail(&text, "did:", report->fix.is_dry_run ? NULL : finding->advice.fix);
        if (outcome->loss.largest)
            ftex_text_printf(&text,
                             "  loss:  green is %.2f codes from its exact inverse on average, and "
                             "%u at most\n",
                             ftex_mean_loss(&outcome->loss), outcome->loss.largest);
        add_lasting_cure(&text, &finding->advice);
        fprintf(stream, "%s\n", text.data);
        free(text.data);
    }
}

void ftex_print_fixed(FILE *stream, const ftex_file_report *reports, bool color)
{
    for (; reports; reports = reports->next)
        print_outcomes(stream, reports, color);
}

/* Findings of one rule, severity and cause, that are mended in the same place or not at all. */
typedef struct group {
    char *key;
    ftex_listed_finding *members;
    size_t count;
} group;

/* Where the remedies name each one's own files, the first stands for the rest. */
static void add_shared_fix(ftex_text *text, const group *alike)
{
    const ftex_finding *first = alike->members[0].finding;
    bool is_shared = true, has_commands = first->severity > FTEX_NOTE;
    char *advice = ftex_fix_with_option(first);
    for (size_t i = 0; i < alike->count; i++) {
        const ftex_finding *other = alike->members[i].finding;
        char *its_own = ftex_fix_with_option(other);
        is_shared &= !other->advice.command && strcmp(its_own, advice) == 0;
        has_commands &= other->advice.command != NULL;
        free(its_own);
    }
    free(advice);
    add_fix(text, first);
    if (!is_shared)
        ftex_text_printf(text,
                         "         That is for the first; --format %s gives each of the %s.\n",
                         has_commands ? "sh" : "json", ftex_grouped(alike->count).text);
}

static void add_group(ftex_text *text, const group *alike, bool color)
{
    const ftex_finding *first = alike->members[0].finding;
    size_t listed = first->severity == FTEX_NOTE && alike->count > MOST_NOTES_LISTED + 1
                        ? MOST_NOTES_LISTED
                        : alike->count;
    for (size_t i = 0; i < listed; i++) {
        add_headline(text, alike->members[i], color);
        add_preview(text, alike->members[i]);
    }
    if (listed < alike->count)
        ftex_text_printf(text, "  and %s more, which --format json lists\n",
                         ftex_grouped(alike->count - listed).text);
    add_detail(text, "cause:", first->cause);
    add_shared_fix(text, alike);
    ftex_text_add(text, "\n");
}

static group *group_of(ftex_table *groups, const ftex_finding *finding)
{
    char *key = ftex_sprintf("%s %d %s %d %s\n%s", finding->rule->id, (int)finding->severity,
                             option_for(finding), finding->remedy.kind == FTEX_REMEDY_CHANGE_MASTER,
                             finding->cause ? finding->cause : "",
                             finding->advice.obstacle ? finding->advice.obstacle : "");
    group *found = ftex_table_get(groups, key);
    if (found) {
        free(key);
        return found;
    }
    found = ftex_alloc(sizeof *found);
    *found = (group){.key = key};
    ftex_table_put(groups, key, found);
    return found;
}

void ftex_print_text(FILE *stream, const ftex_listed_finding *all, size_t count, bool color,
                     bool quiet)
{
    ftex_table groups = {0};
    group **homes = ftex_alloc_zeroed(count, sizeof(group *));
    for (size_t i = 0; i < count; i++) {
        homes[i] = group_of(&groups, all[i].finding);
        FTEX_PUSH(homes[i]->members, homes[i]->count, all[i]);
    }
    ftex_table_free(&groups);
    for (size_t i = 0; i < count; i++) {
        group *home = homes[i];
        ftex_text text = {0};
        bool is_shown = !quiet || all[i].finding->severity > FTEX_NOTE;
        if (is_shown && home->count < SMALLEST_GROUP)
            add_single(&text, all[i], color);
        else if (is_shown && home->members[0].finding == all[i].finding)
            add_group(&text, home, color);
        if (text.data)
            fputs(text.data, stream);
        free(text.data);
        if (home->members[home->count - 1].finding == all[i].finding) {
            free(home->key);
            free(home->members);
            free(home);
        }
    }
    free(homes);
}
