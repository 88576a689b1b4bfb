/* Rules about whether the format suits the role: its sRGB tag, and its channels. */
#include "inspect/texture/reader.h"
#include "support/base/text.h"
#include "validate/rules/subject.h"

static const char *evidence_of(ftex_role_source source)
{
    static const char *const evidence[] = {
        [FTEX_FROM_CONTENT] = "its content",   [FTEX_FROM_NAME] = "its name",
        [FTEX_FROM_FORMAT] = "its header",     [FTEX_FROM_SIDECAR] = "its sidecar",
        [FTEX_FROM_MATERIAL] = "its material", [FTEX_FROM_CONFIG] = "the config",
        [FTEX_FROM_OPTION] = "--role"};
    return evidence[source];
}

/* The blocks are sound, so another tag is the whole fix; but the pipeline would write the old one
 * again, and a normal map is better off as BC5. */
static void add_fix(const ftex_rule_subject *subject, const char *cause, ftex_finding *finding)
{
    const ftex_format *format = subject->texture->format;
    const ftex_format *retagged = ftex_format_retagged(format, !format->srgb, false);
    finding->cause = ftex_copy(cause);
    finding->fix = retagged && !subject->texture->traits.made_by_pipeline
                       ? ftex_retag_command(subject, retagged)
                       : ftex_remake_command(subject, subject->identity.role);
}

static void check_srgb_linear_data(const ftex_rule_subject *subject, ftex_findings *findings)
{
    ftex_role role = subject->identity.role;
    if (!subject->texture->format->srgb || (role != FTEX_ROLE_NORMAL && role != FTEX_ROLE_DATA) ||
        subject->chain > 0)
        return;
    bool normal = role == FTEX_ROLE_NORMAL;
    add_fix(subject, "given the colour textures' format",
            ftex_add_finding(
                findings, "srgb-linear-data",
                "this is %s (by %s) but is tagged %s, so the GPU will read 0.5 as 0.21 and %s",
                normal ? "a normal map" : "linear data", evidence_of(subject->identity.role_from),
                subject->texture->format->name,
                normal ? "flat surfaces will lean" : "surfaces will be too glossy and dark"));
}

static void check_linear_color(const ftex_rule_subject *subject, ftex_findings *findings)
{
    const ftex_format *format = subject->texture->format;
    ftex_identity identity = subject->identity;
    if (identity.role != FTEX_ROLE_COLOR || format->srgb || subject->chain > 0)
        return;
    /* Outside the engine, a UNORM texture is often viewed as sRGB by whoever loads it. */
    bool by_name = identity.role_from == FTEX_FROM_NAME;
    if (by_name && (identity.plain_layout || !subject->texture->traits.made_by_pipeline))
        return;
    if (format->channels == 2)
        add_fix(
            subject, "given the normal maps' format",
            ftex_add_finding(
                findings, "linear-color",
                "this is colour (by %s) but is stored as %s, which has no blue and no sRGB curve",
                evidence_of(identity.role_from), format->name));
    else if (subject->texture->traits.states_color_space &&
             ftex_format_retagged(format, true, false))
        add_fix(
            subject, "given the data textures' format",
            ftex_add_finding(findings, "linear-color",
                             "this is colour (by %s) but is tagged %s, so it will look washed out",
                             evidence_of(identity.role_from), format->name));
}

/* The source image, if it matches, has nothing in those channels either. */
static void check_missing_channel(const ftex_rule_subject *subject, ftex_findings *findings)
{
    unsigned needed = subject->identity.last_channel;
    if (ftex_live_channels(subject->texture) > needed || ftex_matches_source(subject))
        return;
    ftex_finding *finding = ftex_add_finding(
        findings, "missing-channel",
        "a slot in %s reads %s, which %s does not store, so it will get 0", subject->role_file,
        ftex_channel_name(needed), subject->texture->format->name);
    finding->cause =
        ftex_copy("given a format with too few channels, or the slot names the wrong image");
    finding->fix = ftex_remake_command(subject, FTEX_ROLE_DATA);
}

static const ftex_rule rules[] = {
    {.id = "srgb-linear-data",
     .severity = FTEX_ERROR,
     .what = "A normal map or data texture is tagged sRGB.",
     .why = "The GPU applies the sRGB curve when it samples, so 0.5 arrives as 0.21.",
     .detection =
         "The role comes from a setting, a material, a sidecar, the name, or content that is "
         "plainly a normal map. A name counts only if the content does not contradict it.",
     .blind = "A data texture that nothing names as one: its content looks like any picture.",
     .fix = "Use bc5_unorm for a normal map and bc7_unorm for data.",
     .check = check_srgb_linear_data},
    {.id = "linear-color",
     .severity = FTEX_ERROR,
     .what = "A colour texture is not tagged sRGB, or is BC5.",
     .why = "Without the curve it looks washed out; BC5 also drops blue.",
     .detection = "The role comes from a setting or a material, or for a .ftex from the name. A "
                  "legacy DDS states no colour space and is left alone.",
     .blind = "A colour texture that nothing names as one.",
     .fix = "Use bc7_srgb.",
     .check = check_linear_color},
    {.id = "missing-channel",
     .severity = FTEX_ERROR,
     .what = "A material reads a channel that the format lacks.",
     .why = "The shader gets 0: metallic-roughness as BC5 has no metal.",
     .detection = "Each slot of a material reads known channels. It is no fault if the source "
                  "image is at hand and that channel is 0 there too.",
     .blind = "Textures that no material names.",
     .fix = "Use bc7_unorm.",
     .check = check_missing_channel,
     .is_root_cause = true},
};

const ftex_rule_group ftex_color_space_rules = {"colour space", rules, FTEX_COUNT(rules)};
