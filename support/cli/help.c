#include "support/cli/help.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { HELP_COLUMN = 28 };

void ftex_print_help(const ftex_command *command)
{
    printf("Usage: %s [OPTION]... %s\n%s\n\nOptions:\n", command->name, command->operands,
           command->summary);
    for (size_t i = 0; i < command->option_count; i++) {
        const ftex_option *option = &command->options[i];
        int column = printf("  --%s", option->name);
        if (option->value)
            column += printf(" %s", option->value);
        if (column > HELP_COLUMN - 2) {
            putchar('\n');
            column = 0;
        }
        printf("%*s%s\n", HELP_COLUMN - column, "", option->help);
    }
    printf("\n%s", command->epilogue);
}

/* Prints `length` bytes on one line, so that roff takes none of them for a request. */
static void print_roff_part(const char *before, const char *text, size_t length, const char *after)
{
    printf("%s\\&", before);
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '\\' || text[i] == '-')
            putchar('\\');
        putchar(text[i] == '\n' ? ' ' : text[i]);
    }
    fputs(after, stdout);
}

static void print_roff(const char *before, const char *text, const char *after)
{
    print_roff_part(before, text, strlen(text), after);
}

static void print_capitals(const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        putchar(toupper((uint8_t)text[i]));
}

/* The length of "Exit status" in "Exit status: 0 passed", or 0 for a line with no heading. */
static size_t heading_length(const char *line)
{
    size_t length = 1 + strspn(line + 1, "abcdefghijklmnopqrstuvwxyz ");
    return isupper((uint8_t)line[0]) && line[length] == ':' ? length : 0;
}

static void print_sections(const char *epilogue)
{
    for (const char *line = epilogue; *line; line += *line == '\n') {
        const char *end = line + strcspn(line, "\n");
        size_t heading = heading_length(line);
        if (heading) {
            fputs(".SH ", stdout);
            print_capitals(line, heading);
            putchar('\n');
            line += heading + 1 + (line[heading + 1] == ' ');
        }
        if (strncmp(line, "  ", 2) == 0)
            print_roff_part(".nf\n", line + 2, (size_t)(end - line - 2), "\n.fi\n");
        else if (line < end)
            print_roff_part("", line, (size_t)(end - line), "\n");
        line = end;
    }
}

static size_t first_sentence_length(const char *text)
{
    size_t length = 0;
    while (text[length] && !(text[length] == '.' && strchr(" \n", text[length + 1])))
        length++;
    return length;
}

void ftex_print_manual_page(const ftex_command *command)
{
    fputs(".TH ", stdout);
    print_capitals(command->name, strlen(command->name));
    puts(" 1 \"\" \"ftex-tools " FTEX_VERSION "\"\n.ad l\n.nh");
    print_roff(".SH NAME\n", command->name, " \\- ");
    print_roff_part("", command->summary, first_sentence_length(command->summary), "\n");
    print_roff(".SH SYNOPSIS\n.B ", command->name, "\n");
    print_roff("[OPTION]... ", command->operands, "\n");
    print_roff(".SH DESCRIPTION\n", command->summary, "\n.SH OPTIONS\n");
    for (size_t i = 0; i < command->option_count; i++) {
        const ftex_option *option = &command->options[i];
        print_roff(".TP\n\\fB\\-\\-", option->name, "\\fR");
        print_roff(" \\fI", option->value ? option->value : "", "\\fR\n");
        print_roff("", option->help, "\n");
    }
    print_sections(command->epilogue);
    puts(".SH SEE ALSO\nThe manual, in share/doc/ftex\\-tools of the installation.");
}
