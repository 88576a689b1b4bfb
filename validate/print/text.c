#include <string.h>

#include "validate/print/print.h"

#define BOLD "\033[1m"
#define PLAIN "\033[0m"

static void add_detail(ftex_text *text, const char *label, const char *value)
{
    if (!value)
        return;
    ftex_text_printf(text, "  %-7s", label);
    ftex_text_add_printable(text, value);
    ftex_text_add(text, "\n");
}

/* Puts each command on a line of its own, in a form that can be pasted into a shell. */
static void add_fix(ftex_text *text, const char *fix)
{
    if (!fix)
        return;
    char *printable = ftex_printable(fix);
    ftex_text_add(text, "  fix:   ");
    bool quoted = false;
    for (const char *at = printable; *at; at++) {
        quoted ^= *at == '\'' && (quoted || at == printable || at[-1] != '\\');
        ftex_text_add_bytes(text, at, 1);
        if (!quoted && at - printable >= 2 && strncmp(at - 2, " && ", 4) == 0)
            ftex_text_add(text, "\n        ");
    }
    ftex_text_add(text, "\n");
    free(printable);
}

static void add_entry(ftex_text *text, const ftex_entry *entry, bool color, bool quiet)
{
    static const char *const colors[] = {
        [FTEX_NOTE] = "\033[36m", [FTEX_WARNING] = "\033[33m", [FTEX_ERROR] = "\033[31m"};
    for (size_t i = 0; i < entry->findings.count; i++) {
        const ftex_finding *finding = &entry->findings.items[i];
        if (quiet && finding->severity == FTEX_NOTE)
            continue;
        ftex_text_add(text, color ? BOLD : "");
        ftex_text_add_leading_path(text, entry->path);
        if (entry->line)
            ftex_text_printf(text, ":%u", (unsigned)entry->line);
        ftex_text_printf(text, ": %s%s[%s]%s: ", color ? colors[finding->severity] : "",
                         ftex_severity_name(finding->severity), finding->rule->id,
                         color ? PLAIN : "");
        ftex_text_add_printable(text, finding->message);
        ftex_text_add(text, "\n");
        add_detail(text, "cause:", finding->cause);
        add_fix(text, ftex_finding_fix(finding));
        add_detail(text, "see:", ftex_entry_preview(entry, i));
        ftex_text_add(text, "\n");
    }
}

void ftex_print_entry(FILE *stream, const ftex_entry *entry, bool color, bool quiet)
{
    ftex_text text = {0};
    add_entry(&text, entry, color, quiet);
    if (text.data)
        fputs(text.data, stream);
    free(text.data);
}
