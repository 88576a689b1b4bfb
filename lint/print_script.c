#include "lint/print.h"

static void add_comment(ftex_text *text, const char *indent, const char *words)
{
    ftex_text_printf(text, "#%s", indent);
    ftex_text_add_printable(text, words);
    ftex_text_add(text, "\n");
}

void ftex_print_script(FILE *stream, const ftex_listed_finding *all, size_t count)
{
    fputs("#!/bin/sh\n"
          "# Written by ftex-lint. Run it from the folder where that ran. It stops at the first\n"
          "# command that fails, and what has to be done by hand is a comment.\n",
          stream);
    ftex_table printed = {0};
    for (size_t i = 0; i < count; i++) {
        const ftex_finding *finding = all[i].finding;
        char *command = finding->advice.command;
        if (finding->severity == FTEX_NOTE)
            continue;
        ftex_text text = {0};
        char *heading = ftex_sprintf("%s: %s", all[i].report->path, finding->rule->id);
        char *fix = ftex_fix_with_option(finding);
        ftex_text_add(&text, "\n");
        add_comment(&text, " ", heading);
        add_comment(&text, "   ", fix);
        /* `set -e` would not stop at the first half of an && list. */
        if (command && !ftex_table_put(&printed, command, command))
            ftex_text_printf(&text, "%s || exit\n", command);
        fputs(text.data, stream);
        free(text.data);
        free(heading);
        free(fix);
    }
    ftex_table_free(&printed);
}
