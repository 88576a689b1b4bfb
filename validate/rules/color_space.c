/* Rules about whether the format suits the role: its sRGB tag, and its channels. */
#include "inspect/texture/reader.h"
#include "support/base/text.h"
#include "validate/rules/evidence.h"

static const char *evidence_of(ftex_role_source source)
{
    static const char *const evidence[] = {
        [FTEX_FROM_CONTENT] = "its content",   [FTEX_FROM_NAME] = "its name",
        [FTEX_FROM_FORMAT] = "its header",     [FTEX_FROM_SETTINGS] = "its settings",
        [FTEX_FROM_MATERIAL] = "its material", [FTEX_FROM_CONFIG] = "the config",
        [FTEX_FROM_OPTION] = "--role"};
    return evidence[source];
}

/* Two witnesses against one: its name calls it what its tag does. */
static bool is_slot_in_doubt(const ftex_evidence *evidence)
{
    const ftex_format *format = evidence->texture->format;
    const ftex_name_hint hint = ftex_hint_of_name(evidence->demands->name);
    return evidence->identity.role_from == FTEX_FROM_MATERIAL && !evidence->identity.plain_layout &&
           format->channels > 2 && hint.role == (format->srgb ? FTEX_ROLE_COLOR : FTEX_ROLE_DATA);
}

/* The blocks are sound, so another tag is the whole remedy, where there is one. */
static void ask_for_other_tag(const ftex_evidence *evidence, ftex_leeway leeway, const char *cause,
                              ftex_finding *finding)
{
    const ftex_format *format = evidence->texture->format;
    const ftex_format *retagged = ftex_format_retagged(format, !format->srgb, false);
    finding->leeway = leeway;
    if (is_slot_in_doubt(evidence)) {
        finding->cause = ftex_copy("its name agrees with its tag, so likely the slot is wrong");
        ftex_fix_by_hand(finding, FTEX_REMEDY_EDIT_PROJECT,
                         "make the slot in %s name the right image; if it does, rename the image "
                         "for what it is",
                         evidence->demands->role_file ? evidence->demands->role_file
                                                      : "its material");
        return;
    }
    finding->cause = ftex_copy(cause);
    if (retagged && format->channels > 2)
        finding->remedy = (ftex_remedy){.kind = FTEX_REMEDY_RETAG, .format = retagged};
    else
        finding->remedy.format =
            ftex_format_for(evidence->target, format->srgb ? FTEX_ROLE_NORMAL : FTEX_ROLE_COLOR);
}

static bool wants_linear(ftex_role role)
{
    return role == FTEX_ROLE_NORMAL || role == FTEX_ROLE_DATA;
}

static void check_srgb_linear_data(const ftex_evidence *evidence, ftex_findings *findings)
{
    ftex_role role = evidence->identity.role;
    if (!evidence->texture->format->srgb || !wants_linear(role) || evidence->chain > 0)
        return;
    /* Whatever calls it a normal map, retagging would ruin a picture. */
    bool normal = role == FTEX_ROLE_NORMAL;
    if (normal && ftex_needs_its_tag(evidence->analysis->vectors.kind))
        return;
    ask_for_other_tag(
        evidence, FTEX_SRGB_DATA, "likely given the colour textures' format",
        ftex_add_finding(
            findings,
            "this is %s (by %s) but is tagged %s, so the GPU will read 0.5 as 0.21 and %s",
            normal ? "a normal map" : "linear data", evidence_of(evidence->identity.role_from),
            evidence->texture->format->name,
            normal ? "flat surfaces will lean" : "surfaces will be too glossy and dark"));
}

/* No texel can show that a name misleads. */
static void check_undecodable_tag(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_texture *texture = evidence->texture;
    const ftex_identity *identity = &evidence->identity;
    if (!texture->undecodable || !ftex_is_tagged_srgb(texture) || !wants_linear(identity->role))
        return;
    ftex_finding *finding = ftex_add_finding(
        findings, "this is %s (by %s) but its %s is tagged sRGB, so the GPU will read 0.5 as 0.21",
        identity->role == FTEX_ROLE_NORMAL ? "a normal map" : "linear data",
        evidence_of(identity->role_from), texture->undecodable);
    finding->leeway = FTEX_SRGB_DATA;
    if (identity->role_from == FTEX_FROM_NAME)
        ftex_doubt(finding, FTEX_LIKELY);
    ftex_fix_by_hand(finding, FTEX_REMEDY_ENCODE,
                     "encode it again in the linear form of its format");
}

static void check_linear_color(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_format *format = evidence->texture->format;
    ftex_identity identity = evidence->identity;
    if (identity.role != FTEX_ROLE_COLOR || format->srgb || evidence->chain > 0)
        return;
    /* Many loaders view a UNORM texture as sRGB, so for them a name proves nothing. */
    bool by_name = identity.role_from == FTEX_FROM_NAME;
    if (by_name &&
        (identity.plain_layout || evidence->target->severity[FTEX_LINEAR_COLOR] < FTEX_ERROR))
        return;
    if (format->channels == 2)
        ask_for_other_tag(
            evidence, FTEX_LINEAR_COLOR, "likely given the normal maps' format",
            ftex_add_finding(
                findings,
                "this is colour (by %s) but is stored as %s, which has no blue and no sRGB curve",
                evidence_of(identity.role_from), format->name));
    else if (evidence->texture->traits.states_color_space &&
             ftex_format_retagged(format, true, false))
        ask_for_other_tag(
            evidence, FTEX_LINEAR_COLOR, "likely given the data textures' format",
            ftex_add_finding(findings,
                             "this is colour (by %s) but is tagged %s, so it will look washed out",
                             evidence_of(identity.role_from), format->name));
}

/* The source image, if it matches, has nothing in those channels either. */
static void check_missing_channel(const ftex_evidence *evidence, ftex_findings *findings)
{
    unsigned needed = evidence->identity.last_channel;
    if (ftex_live_channels(evidence->texture) > needed || ftex_matches_source(evidence))
        return;
    const char *channel = ftex_channel_name(needed), *format = evidence->texture->format->name;
    bool by_name = evidence->identity.role_from == FTEX_FROM_NAME;
    ftex_finding *finding =
        by_name
            ? ftex_add_finding(findings,
                               "its name says that three masks are packed in it, but %s does "
                               "not store %s, so the shader will get 0",
                               format, channel)
            : ftex_add_finding(findings,
                               "a slot in %s reads %s, which %s does not store, so it will get 0",
                               evidence->demands->role_file, channel, format);
    finding->cause = ftex_copy(
        by_name ? "likely given the normal maps' format"
                : "given a format with too few channels, or the slot names the wrong image");
    if (by_name)
        finding->leeway = FTEX_NAMED_CHANNELS;
    finding->remedy.format = ftex_format_for(evidence->target, FTEX_ROLE_DATA);
}

static void check_missing_alpha(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_use *use = ftex_slot_with_role(evidence->context, FTEX_ROLE_UNKNOWN);
    const ftex_texture *texture = evidence->texture;
    if (!use || !texture->format || texture->traits.is_image ||
        ftex_live_channels(texture) > FTEX_ALPHA ||
        (ftex_matches_source(evidence) && !evidence->source->has_alpha))
        return;
    ftex_finding *finding = ftex_add_finding(
        findings, "%s in %s reads only alpha, which %s does not store, so it will get 1", use->slot,
        use->file, texture->format->name);
    finding->detail = ftex_copy("alpha");
    ftex_fix_by_hand(finding, FTEX_REMEDY_ENCODE,
                     "encode it again with alpha, from an image that has the values there");
}

static const ftex_rule rules[] = {
    {.id = "srgb-linear-data",
     .number = FTEX_RULE_SRGB_LINEAR_DATA,
     .severity = FTEX_ERROR,
     .what = "A normal map or data texture is tagged sRGB.",
     .why = "The GPU applies the sRGB curve, so 0.5 arrives as 0.21.",
     .looks = "Flat surfaces are lit as if they sloped, or everything is too glossy.",
     .detection = "The tag is compared with the texture's role.",
     .blind = "Data that no material, setting or name marks as data.",
     .fix = "Tag it as linear (UNORM).",
     .remedy = FTEX_REMEDY_ENCODE,
     .check =
         {[FTEX_EACH_TEXTURE] = check_undecodable_tag, [FTEX_EACH_CHAIN] = check_srgb_linear_data}},
    {.id = "linear-color",
     .number = FTEX_RULE_LINEAR_COLOR,
     .severity = FTEX_ERROR,
     .what = "A colour texture is not tagged sRGB, or is BC5.",
     .why = "Colour needs the sRGB curve, and BC5 has no blue.",
     .looks = "Colours are pale and washed out, or have lost their blue.",
     .detection =
         "The tag is compared with the role that a setting, a material or a .ftex's name gives.",
     .blind = "Colour that nothing marks as colour, and old DDS headers, which have no tag.",
     .fix = "Store it in an sRGB format with three channels.",
     .remedy = FTEX_REMEDY_ENCODE,
     .check = {[FTEX_EACH_CHAIN] = check_linear_color}},
    {.id = "missing-channel",
     .number = FTEX_RULE_MISSING_CHANNEL,
     .severity = FTEX_ERROR,
     .what = "A material reads a channel that the format lacks.",
     .why = "The shader reads 0 from that channel.",
     .looks = "Metal looks like plastic, or a mask has no effect.",
     .detection = "The material's slot, or a name such as ORM, says which channels are read. It "
                  "passes if the channel is 0 in the source image too.",
     .fix = "Use a format that has that channel.",
     .remedy = FTEX_REMEDY_ENCODE,
     .check =
         {[FTEX_EACH_TEXTURE] = check_missing_alpha, [FTEX_EACH_CHAIN] = check_missing_channel}},
};

const ftex_rule_group ftex_color_space_rules = {"colour space", rules, FTEX_COUNT(rules)};
