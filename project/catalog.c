#include "project/catalog.h"

#include <string.h>

extern const ftex_rule_group ftex_sidecar_rules, ftex_material_rules, ftex_link_rules,
    ftex_run_rules;

static const ftex_rule_group *const project_rules[] = {&ftex_sidecar_rules, &ftex_material_rules,
                                                       &ftex_link_rules, &ftex_run_rules};

const ftex_rule_group *ftex_rule_group_at(size_t index)
{
    for (const ftex_rule_group *const *group = ftex_texture_rules; *group; group++)
        if (index-- == 0)
            return *group;
    return index < FTEX_COUNT(project_rules) ? project_rules[index] : NULL;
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
