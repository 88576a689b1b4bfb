/* The rule that compares a texture with the image that it was made from. */
#include "support/base/text.h"
#include "validate/rules/evidence.h"

static const char *cause_of(const ftex_evidence *evidence, ftex_cause cause)
{
    switch (cause) {
    case FTEX_CAUSE_NONE:
    case FTEX_CAUSE_LOCAL_EDIT:
        return "likely the image was changed after the texture was made";
    case FTEX_CAUSE_UPSIDE_DOWN:
        return ftex_slip_words(evidence, FTEX_SLIP_ROWS_FLIPPED,
                               "likely encoded with a vertical flip");
    default:
        return "likely the image was changed after the texture was made, or an encoder option "
               "changed it";
    }
}

static void check_mismatch(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_source_match *source = evidence->source;
    if (!source || source->verdict != FTEX_SOURCE_DIFFERS)
        return;
    ftex_finding *finding =
        ftex_blame_texels(evidence, 0, cause_of(evidence, source->cause),
                          ftex_add_finding(findings, "this is not what %s shows: %s",
                                           evidence->context->origin.path, source->why.message));
    finding->region = source->region;
}

static void check_not_compared(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_origin *origin = &evidence->context->origin;
    const ftex_source_match *source = evidence->source;
    const char *why =
        source && source->verdict >= FTEX_SOURCE_OTHER_ART ? source->why.message : origin->trouble;
    if (!why || !evidence->texture->format || !evidence->texture->mip_count ||
        !evidence->texture->surfaces->sound)
        return;
    ftex_finding *finding = ftex_add_finding(findings, "this was not compared with %s: %s",
                                             origin->path ? origin->path : "its image", why);
    if (!origin->source.is_known)
        ftex_cap_severity(finding, FTEX_NOTE);
}

static const ftex_rule rules[] = {
    {.id = "source-mismatch",
     .severity = FTEX_ERROR,
     .what = "The texture is not what its source image shows.",
     .why = "The game shows an old or altered picture, and the next rebuild will change it.",
     .detection = "Where a PNG or JPEG lies beside the texture, the two are compared, allowing for "
                  "compression noise and for resizing. Flips, swaps and gamma are tried, to name "
                  "the cause. --no-sources skips this.",
     .blind = "Edits smaller than compression noise; docs/sources.md gives the sizes.",
     .fix = "Encode the image again.",
     .remedy = FTEX_REMEDY_ENCODE,
     .check = {[FTEX_EACH_TEXTURE] = check_mismatch}},
    {.id = "source-not-compared",
     .severity = FTEX_WARNING,
     .what = "A texture's source image exists, but could not be compared with it.",
     .why = "A stale texture would go unseen.",
     .detection = "The image is damaged, a Git LFS pointer or of a kind that is not read, or "
                  "several share the texture's name. For an image that is not known to be the "
                  "source, it is a note.",
     .fix = "Put the one real image there, as PNG, JPEG, TGA or BMP.",
     .remedy = FTEX_REMEDY_RESTORE,
     .check = {[FTEX_EACH_TEXTURE] = check_not_compared}},
};

const ftex_rule_group ftex_source_rules = {"source", rules, FTEX_COUNT(rules)};
