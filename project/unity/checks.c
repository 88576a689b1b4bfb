#include "project/unity/checks.h"

#include "project/engine.h"

#define SET_NORMAL_TYPE "set Texture Type to Normal map in the Inspector"

static ftex_finding *finding_of(const ftex_findings *findings, ftex_rule_number number)
{
    for (size_t i = 0; i < findings->count; i++)
        if (findings->items[i].rule->number == number)
            return &findings->items[i];
    return NULL;
}

static void advise_on_height_map(const ftex_evidence *evidence, ftex_findings *findings)
{
    ftex_finding *finding = finding_of(findings, FTEX_RULE_NOT_A_NORMAL_MAP);
    if (finding)
        ftex_fix_by_hand(finding, FTEX_REMEDY_EDIT_PROJECT,
                         "use a normal map, or for a height map turn on Create from Grayscale "
                         "(convertToNormalMap: 1 in %s)",
                         evidence->context->import.file);
}

/* An image of another type reaches its shader as it is, and Unity's own shaders, such as those of
 * the Tree Creator, take X from alpha there. */
static void doubt_swizzle(ftex_findings *findings)
{
    ftex_finding *finding = finding_of(findings, FTEX_RULE_NORMAL_SWIZZLED);
    if (finding)
        ftex_doubt(finding, FTEX_POSSIBLE);
}

static void check_srgb_normals(const ftex_evidence *evidence, ftex_unity_color_space space,
                               ftex_findings *findings)
{
    const ftex_context *context = evidence->context;
    const ftex_use *slot = ftex_slot_with_role(context, FTEX_ROLE_NORMAL);
    if (finding_of(findings, FTEX_RULE_NOT_A_NORMAL_MAP)) /* no type would make it one */
        return;
    ftex_finding *finding = ftex_add_finding_of(
        findings, ftex_rule_of(FTEX_RULE_SRGB_LINEAR_DATA),
        "this is a normal map, but %s imports it as sRGB colour, so flat surfaces will lean%s",
        context->import.file,
        space == FTEX_UNITY_LINEAR ? "" : " if the project's colour space is Linear");
    finding->cause = ftex_copy("likely its Texture Type was left as it came");
    ftex_fix_by_hand(finding, FTEX_REMEDY_EDIT_PROJECT, SET_NORMAL_TYPE " (textureType: 1 in %s)",
                     context->import.file);
    if (!slot || slot->is_uncertain || space != FTEX_UNITY_LINEAR)
        ftex_doubt(finding, context->use_count ? FTEX_LIKELY : FTEX_POSSIBLE);
}

static void report_srgb_data(const ftex_use *slot, const ftex_unity_meta *meta, const char *path,
                             ftex_findings *findings)
{
    ftex_finding *finding = ftex_add_finding_of(
        findings, ftex_rule_of(FTEX_RULE_SRGB_LINEAR_DATA),
        "%s in %s reads it as data, but %s imports it as sRGB colour, so 0.5 arrives as 0.21",
        slot->slot, slot->file, path);
    finding->leeway = FTEX_SRGB_DATA;
    ftex_fix_by_hand(finding, FTEX_REMEDY_EDIT_PROJECT,
                     "turn off sRGB (Color Texture) in the Inspector (%s in %s)", meta->linear_line,
                     path);
}

static void report_wrong_type(const ftex_use *slot, const char *path, ftex_findings *findings)
{
    ftex_finding *finding = ftex_add_finding_of(
        findings, ftex_rule_of(FTEX_RULE_ROLE_CONFLICT),
        "it is used as %s (%s in %s), but %s imports it as a normal map, which keeps two channels",
        ftex_role_name(slot->role), slot->slot, slot->file, path);
    finding->detail = ftex_copy("type");
    ftex_doubt(finding, FTEX_LIKELY); /* green, which is all that some slots read, is one of them */
    ftex_fix_by_hand(finding, FTEX_REMEDY_EDIT_PROJECT,
                     "set Texture Type to Default in the Inspector (textureType: 0 in %s)", path);
}

void ftex_unity_check_import(const ftex_evidence *evidence, const ftex_unity_meta *meta,
                             ftex_unity_color_space space, ftex_findings *findings)
{
    const ftex_context *context = evidence->context;
    const ftex_use *normal = ftex_slot_with_role(context, FTEX_ROLE_NORMAL);
    const ftex_use *color = ftex_slot_with_role(context, FTEX_ROLE_COLOR);
    const ftex_use *data = ftex_slot_with_role(context, FTEX_ROLE_DATA);
    const bool is_normal_map = evidence->identity.role == FTEX_ROLE_NORMAL;

    ftex_qualify_findings(evidence, findings);
    if (meta->type == FTEX_UNITY_NORMAL_MAP)
        advise_on_height_map(evidence, findings);
    else if (!normal)
        doubt_swizzle(findings);
    if (meta->linear_line && space != FTEX_UNITY_GAMMA && is_normal_map)
        check_srgb_normals(evidence, space, findings);
    else if (meta->linear_line && space == FTEX_UNITY_LINEAR && data && !color)
        report_srgb_data(data, meta, context->import.file, findings);
    if (meta->type == FTEX_UNITY_NORMAL_MAP && !normal && (color || data) &&
        !finding_of(findings, FTEX_RULE_ROLE_CONFLICT))
        report_wrong_type(color ? color : data, context->import.file, findings);
    if (meta->has_no_mips && normal && !normal->is_uncertain)
        ftex_report_no_mips(evidence, "turn on Generate Mipmaps in the Inspector",
                            "enableMipMap: 1", findings);
}

char *ftex_unity_green_cure(const ftex_unity_meta *meta, const char *path)
{
    const ftex_switch flip = meta->flip_green;
    if (!flip.length)
        return ftex_sprintf(
            "%s has no flipGreenChannel, so turn on Flip Green Channel in Unity 2022 or "
            "later, or invert green in the image",
            path);
    if (meta->type != FTEX_UNITY_NORMAL_MAP)
        return ftex_sprintf(SET_NORMAL_TYPE ", and turn on Flip Green Channel (textureType: 1 and "
                                            "flipGreenChannel: 1 in %s)",
                            path);
    return ftex_sprintf("turn %s Flip Green Channel in the Inspector (flipGreenChannel: %d in %s)",
                        flip.is_on ? "off" : "on", !flip.is_on, path);
}
