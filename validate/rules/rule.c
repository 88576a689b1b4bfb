#include "validate/rules/rule.h"

#include <string.h>

extern const ftex_rule_group ftex_container_rules, ftex_block_rules, ftex_color_space_rules,
    ftex_normal_channel_rules, ftex_source_rules, ftex_normal_vector_rules, ftex_mip_rules,
    ftex_usage_rules, ftex_sidecar_rules, ftex_material_rules, ftex_link_rules, ftex_run_rules;

const ftex_rule_group *const ftex_rule_groups[] = {
    &ftex_container_rules,   &ftex_block_rules,
    &ftex_color_space_rules, &ftex_normal_channel_rules,
    &ftex_source_rules,      &ftex_normal_vector_rules,
    &ftex_mip_rules,         &ftex_usage_rules,
    &ftex_sidecar_rules,     &ftex_material_rules,
    &ftex_link_rules,        &ftex_run_rules};
const size_t ftex_rule_group_count = FTEX_COUNT(ftex_rule_groups);

const ftex_rule *ftex_rule_named(const char *id)
{
    for (size_t group = 0; group < ftex_rule_group_count; group++)
        for (size_t i = 0; i < ftex_rule_groups[group]->count; i++)
            if (strcmp(ftex_rule_groups[group]->rules[i].id, id) == 0)
                return &ftex_rule_groups[group]->rules[i];
    return NULL;
}
