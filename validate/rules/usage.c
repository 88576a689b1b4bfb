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
     .what = "Materials use one texture in ways that conflict.",
     .why = "Colour, data and normals are stored differently, so one use renders wrongly.",
     .looks = "One of the materials shows the wrong picture or brightness.",
     .detection =
         "Its slots have different roles, a colour or data slot holds a normal map, or its meshes "
         "want opposite greens. A plain image may serve as both colour and data.",
     .blind = "Materials outside the project.",
     .fix = "Correct the slot, or give each use its own copy of the image.",
     .remedy = FTEX_REMEDY_EDIT_PROJECT,
     .check = {[FTEX_EACH_TEXTURE] = check_role_conflict}},
    {.id = "unsupported-format",
     .number = FTEX_RULE_UNSUPPORTED_FORMAT,
     .severity = FTEX_ERROR,
     .what = "A material names a valid file that its loader cannot take.",
     .why = "The loader refuses the texture, or the whole model.",
     .looks = "The texture is missing.",
     .detection = "KHR_texture_basisu allows only 2D ETC1S or UASTC, stored from the top left with "
                  "no swizzle. A .fmat allows only a .ftex or an image.",
     .fix = "Use a format that the loader takes, or correct the slot.",
     .remedy = FTEX_REMEDY_EDIT_PROJECT,
     .check = {[FTEX_EACH_TEXTURE] = check_unsupported}},
};

const ftex_rule_group ftex_usage_rules = {"usage", rules, FTEX_COUNT(rules)};
