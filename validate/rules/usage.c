/* Rules about a texture against what its materials ask of it. */
#include "support/base/text.h"
#include "validate/rules/evidence.h"
#include "validate/rules/green.h"

/* Slopes that fit a surface are no colour or mask that happens to look like them. */
static bool is_misplaced_normal_map(const ftex_evidence *evidence)
{
    const ftex_identity *identity = &evidence->identity;
    bool is_set_as_normal_map = false;
    for (size_t i = 0; i < evidence->context->use_count; i++)
        is_set_as_normal_map |= evidence->context->uses[i].role == FTEX_ROLE_NORMAL;
    return identity->role_from == FTEX_FROM_MATERIAL && identity->role != FTEX_ROLE_NORMAL &&
           (identity->plain_layout == FTEX_LAYOUT_RG ||
            identity->plain_layout == FTEX_LAYOUT_RGB) &&
           (evidence->convention || is_set_as_normal_map);
}

static void check_role_conflict(const ftex_evidence *evidence, ftex_findings *findings)
{
    ftex_text uses = {0};
    unsigned count = 0;
    for (ftex_role role = FTEX_ROLE_NORMAL; role <= FTEX_ROLE_DATA; role++) {
        const ftex_use *use = ftex_slot_with_role(evidence->context, role);
        if (use && !use->is_uncertain)
            ftex_text_printf(&uses, "%s%s (%s in %s)", count++ ? " and as " : "",
                             ftex_role_name(role), use->slot, use->file);
    }
    /* A loader decodes a plain image once for each slot, in that slot's colour space. */
    const bool is_image = evidence->texture->traits.is_image;
    if (count > 1 && (!is_image || ftex_slot_with_role(evidence->context, FTEX_ROLE_NORMAL)))
        ftex_add_finding(findings, "it is used as %s, and no one %s suits both", uses.data,
                         is_image ? "picture" : "format")
            ->detail = ftex_copy("several");
    if (count == 1 && is_misplaced_normal_map(evidence))
        ftex_fix_by_hand(
            ftex_add_finding(findings, "it is used as %s, but it holds a normal map", uses.data),
            FTEX_REMEDY_EDIT_PROJECT, "make the slot name the right image");
    free(uses.data);
    ftex_check_green_conflict(evidence, findings);
}

static void check_unsupported(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_texture *texture = evidence->texture;
    char *refusal = evidence->target->refusal && (texture->format || texture->undecodable)
                        ? evidence->target->refusal(texture, evidence->context)
                        : NULL;
    if (refusal)
        ftex_add_finding(findings, "%s", refusal);
    free(refusal);
}

static const ftex_rule rules[] = {
    {.id = "role-conflict",
     .number = FTEX_RULE_ROLE_CONFLICT,
     .severity = FTEX_ERROR,
     .what = "Materials use one texture for different things, or a normal map for something else.",
     .why = "Colour needs sRGB, data needs linear values and a normal map holds vectors, so one "
            "of the uses renders wrongly.",
     .looks = "One of the materials that use this texture shows the wrong picture or brightness.",
     .detection = "The slots that lead to it have different roles. Metallic-roughness and "
                  "occlusion are one role, slots that read only alpha have none, and a .fmat "
                  "outranks a glTF. A plain image may serve as both colour and data. Or a colour "
                  "or data slot leads to unit vectors whose slopes "
                  "fit a surface. Or a normal map that shows its convention is on meshes that want "
                  "opposite greens.",
     .blind = "Materials outside the project.",
     .fix = "Correct the slot, or give each use its own copy of the image.",
     .remedy = FTEX_REMEDY_EDIT_PROJECT,
     .check = {[FTEX_EACH_TEXTURE] = check_role_conflict}},
    {.id = "unsupported-format",
     .number = FTEX_RULE_UNSUPPORTED_FORMAT,
     .severity = FTEX_ERROR,
     .what = "A material names a valid file that its loader cannot take.",
     .why = "The texture is missing in the game, or the model does not load.",
     .looks = "The texture is missing.",
     .detection = "KHR_texture_basisu allows only a plain 2D ETC1S or UASTC file, stored from the "
                  "top left, with no swizzle. A .fmat may lead only to a .ftex or an image.",
     .fix = "Encode it in a format that the material's loader takes, or correct the slot.",
     .remedy = FTEX_REMEDY_EDIT_PROJECT,
     .check = {[FTEX_EACH_TEXTURE] = check_unsupported}},
};

const ftex_rule_group ftex_usage_rules = {"usage", rules, FTEX_COUNT(rules)};
