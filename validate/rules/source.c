/* The rule that compares a texture with the image that it was made from. */
#include "support/base/text.h"
#include "validate/rules/subject.h"

static const char *cause_of(ftex_cause cause)
{
    switch (cause) {
    case FTEX_CAUSE_NONE:
    case FTEX_CAUSE_LOCAL_EDIT:
        return "the image was changed after the texture was made";
    case FTEX_CAUSE_UPSIDE_DOWN:
        return "encoded with a vertical flip, such as basisu's -y_flip";
    default:
        return "the image was changed after the texture was made, or an encoder option changed it";
    }
}

static void check_source_mismatch(const ftex_rule_subject *subject, ftex_findings *findings)
{
    const ftex_source_match *source = subject->source;
    if (source && source->verdict == FTEX_SOURCE_DIFFERS)
        ftex_blame_texels(subject, 0, cause_of(source->cause),
                          ftex_add_finding(findings, "source-mismatch",
                                           "this is not what %s shows: %s", subject->image,
                                           source->why.message))
            ->region = source->region;
    else if (source && source->verdict == FTEX_SOURCE_UNREADABLE)
        ftex_add_finding(findings, "not-checked", "this was not compared with %s: %s",
                         subject->image, source->why.message)
            ->fix = ftex_copy("put the real image there, as PNG or JPEG, or pass --no-sources");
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
     .check = check_source_mismatch,
     .is_root_cause = true},
};

const ftex_rule_group ftex_source_rules = {"source", rules, FTEX_COUNT(rules)};
