#include "validate/rules/rule.h"

extern const ftex_rule_group ftex_container_rules, ftex_block_rules, ftex_color_space_rules,
    ftex_normal_channel_rules, ftex_source_rules, ftex_normal_vector_rules, ftex_mip_rules,
    ftex_usage_rules;

const ftex_rule_group *const ftex_texture_rules[] = {&ftex_container_rules,
                                                     &ftex_block_rules,
                                                     &ftex_color_space_rules,
                                                     &ftex_normal_channel_rules,
                                                     &ftex_source_rules,
                                                     &ftex_normal_vector_rules,
                                                     &ftex_mip_rules,
                                                     &ftex_usage_rules,
                                                     NULL};

const ftex_rule *ftex_rule_of(ftex_rule_number number)
{
    for (const ftex_rule_group *const *group = ftex_texture_rules; *group; group++)
        for (size_t i = 0; i < (*group)->count; i++)
            if ((*group)->rules[i].number == number)
                return &(*group)->rules[i];
    return NULL;
}
