#include "lint/explain.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "project/catalog.h"
#include "support/base/text.h"

enum { WIDTH = 80, PAGE_WIDTH = 100, LABEL_WIDTH = 14, PARTS = 5 };

typedef struct part {
    const char *label, *text; /* the text may be NULL */
} part;

static part part_of(const ftex_rule *rule, size_t index)
{
    const part parts[PARTS] = {{"Looks", rule->looks},
                               {"Why", rule->why},
                               {"Detection", rule->detection},
                               {"Cannot see", rule->blind},
                               {"Fix", rule->fix}};
    return parts[index];
}

const ftex_rule *ftex_find_rule(const char *id, char **complaint)
{
    const ftex_rule *rule = ftex_rule_named(id);
    if (rule)
        return rule;
    ftex_text ids = {0};
    for (size_t i = 0; (rule = ftex_rule_at(i)); i++)
        ftex_text_printf(&ids, "%s|", rule->id);
    *complaint = ftex_unknown_word("rule", id, ids.data);
    free(ids.data);
    return NULL;
}

/* Goes on from `column`, and ends the last line. */
static void print_wrapped(const char *text, int column, int indent, int width)
{
    for (bool first = true; *text; first = false) {
        int length = (int)strcspn(text, " ");
        if (!first && column + 1 + length > width)
            column = printf("\n%*s", indent, "") - 1;
        else if (!first)
            column += printf(" ");
        column += printf("%.*s", length, text);
        text += length + (text[length] == ' ');
    }
    putchar('\n');
}

void ftex_explain_rule(const ftex_rule *rule)
{
    printf("%s (%s)\n", rule->id, ftex_severity_name(rule->severity));
    print_wrapped(rule->what, 0, 0, WIDTH);
    putchar('\n');
    for (size_t i = 0; i < PARTS; i++) {
        part shown = part_of(rule, i);
        if (shown.text)
            print_wrapped(shown.text, printf("  %-*s", LABEL_WIDTH - 2, shown.label), LABEL_WIDTH,
                          WIDTH);
    }
}

void ftex_list_rules(void)
{
    for (size_t g = 0; ftex_rule_group_at(g); g++) {
        const ftex_rule_group *group = ftex_rule_group_at(g);
        printf("%s%s\n", g ? "\n" : "", group->name);
        for (const ftex_rule *rule = group->rules; rule < group->rules + group->count; rule++)
            printf("  %-22s %-8s %s\n", rule->id, ftex_severity_name(rule->severity), rule->what);
    }
}

static void print_section(const ftex_rule *rule)
{
    printf("\n### %s\n\n", rule->id);
    print_wrapped(rule->what, 0, 0, PAGE_WIDTH);
    putchar('\n');
    for (size_t i = 0; i < PARTS; i++) {
        part shown = part_of(rule, i);
        if (shown.text)
            print_wrapped(shown.text, printf("- **%s:** ", shown.label), 2, PAGE_WIDTH);
    }
}

void ftex_print_rules_page(void)
{
    puts("<!-- Made by `make rules-page`. Edit the rules, not this page. -->\n"
         "# Rules\n\n"
         "Errors fail the gate, warnings fail it under `--fail-on warning`, and notes never do.\n"
         "`ftex-lint --explain RULE` prints one of these entries, and\n"
         "[configuration](configuration.md) changes a rule's severity. Terms such as texel and\n"
         "mip are [explained here](ftex-lint.md#words-in-the-findings).\n\n"
         "| Rule | Severity | Finding |\n|---|---|---|");
    for (size_t g = 0; ftex_rule_group_at(g); g++)
        for (size_t i = 0; i < ftex_rule_group_at(g)->count; i++) {
            const ftex_rule *rule = &ftex_rule_group_at(g)->rules[i];
            printf("| [%s](#%s) | %s | %s |\n", rule->id, rule->id,
                   ftex_severity_name(rule->severity), rule->what);
        }
    for (size_t g = 0; ftex_rule_group_at(g); g++) {
        printf("\n## The %s rules\n", ftex_rule_group_at(g)->name);
        for (size_t i = 0; i < ftex_rule_group_at(g)->count; i++)
            print_section(&ftex_rule_group_at(g)->rules[i]);
    }
}
