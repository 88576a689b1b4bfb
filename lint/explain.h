/* The rule table, printed for people. */
#ifndef FTEX_LINT_EXPLAIN_H
#define FTEX_LINT_EXPLAIN_H

#include "validate/rules/rule.h"

/* The rule with that id, or NULL and an owned complaint that suggests the nearest. */
const ftex_rule *ftex_find_rule(const char *id, char **complaint);

void ftex_explain_rule(const ftex_rule *rule);
void ftex_list_rules(void);

/* Prints docs/rules.md. */
void ftex_print_rules_page(void);

#endif
