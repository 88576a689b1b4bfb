/* All rules, the judge's and the project readers', for whoever lists or sets them. */
#ifndef FTEX_PROJECT_CATALOG_H
#define FTEX_PROJECT_CATALOG_H

#include "validate/rules/rule.h"

/* Each is NULL if there is none. */
const ftex_rule_group *ftex_rule_group_at(size_t index);
const ftex_rule *ftex_rule_at(size_t index);
const ftex_rule *ftex_rule_named(const char *id);

#endif
