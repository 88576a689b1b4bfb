#include "project/catalog.h"

#include <string.h>

#include "project/reader.h"
#include "project/rules.h"

extern const ftex_rule_group ftex_run_rules;

const ftex_rule_group *ftex_rule_group_at(size_t index)
{
    for (const ftex_rule_group *const *group = ftex_texture_rules; *group; group++)
        if (index-- == 0)
            return *group;
    if (index-- == 0)
        return &ftex_link_rules;
    for (size_t i = 0; i < ftex_reader_count; i++)
        if (ftex_readers[i]->rules && index-- == 0)
            return ftex_readers[i]->rules;
    return index == 0 ? &ftex_run_rules : NULL;
}

const ftex_rule *ftex_rule_at(size_t index)
{
    const ftex_rule_group *group;
    for (size_t i = 0; (group = ftex_rule_group_at(i)) && index >= group->count; i++)
        index -= group->count;
    return group ? &group->rules[index] : NULL;
}

const ftex_rule *ftex_rule_named(const char *id)
{
    const ftex_rule *rule;
    for (size_t i = 0; (rule = ftex_rule_at(i)) && strcmp(rule->id, id) != 0;)
        i++;
    return rule;
}
