/* Rules about a texture's place in its project. */
#include "validate/rules/rule.h"

static const ftex_rule rules[] = {
    {.id = "vram-budget",
     .severity = FTEX_ERROR,
     .what = "The textures need more VRAM than --vram-budget allows.",
     .why = "Past the GPU's memory, the game stutters or fails to load.",
     .detection = "The bytes of every mip of every texture are added up.",
     .fix = "Shrink the largest textures, which the summary lists."},
};

const ftex_rule_group ftex_project_rules = {"project", rules, FTEX_COUNT(rules)};
