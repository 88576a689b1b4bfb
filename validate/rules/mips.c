/* Rules about the mip chain. */
#include "support/base/text.h"
#include "validate/rules/evidence.h"
#include "validate/symptoms.h"

static const struct {
    const char *detail, *what, *cause;
} mip_faults[] = {
    [FTEX_MIP_BLACK] = {"black", "is black", "likely the level was never written"},
    [FTEX_MIP_INVERTED] = {"inverted", "has a channel inverted",
                           "likely the mip filter flips a sign at each level, or only some levels "
                           "were flipped"},
    [FTEX_MIP_RED_FOR_BLUE] = {"red-for-blue", "has red and blue exchanged",
                               "likely the mip filter reads RGB and writes BGR"},
    [FTEX_MIP_UPSIDE_DOWN] = {"upside-down", "is upside down against the one above",
                              "likely the rows were reversed in only some of the levels"},
    [FTEX_MIP_FACES_INTERLEAVED] = {"faces-interleaved", "holds part of another face",
                                    "the cube is stored mip by mip, but its container wants it "
                                    "face by face"},
    [FTEX_MIP_SHIFTED] = {"shifted", "is shifted as a whole", NULL},
    [FTEX_MIP_UNDER_LOW_ALPHA] = {"under-low-alpha", "has another colour where alpha is low",
                                  "likely the resizer premultiplied by alpha"},
    [FTEX_MIP_HIDDEN] = {"hidden", "has another colour where it is transparent",
                         "likely the resizer weighted by alpha, which is right for opacity"},
    [FTEX_MIP_BLURRED] = {"blurred", "is far more blurred than its size calls for", NULL},
    [FTEX_MIP_ALIASED] = {"aliased", "has far more contrast than filtering leaves",
                          "likely it was point-sampled, or made from another image"},
    [FTEX_MIP_UNRELATED] = {"unrelated", "shows something else",
                            "likely one of the two levels is stale, painted by hand or from "
                            "another image"},
    [FTEX_MIP_ALPHA] = {"alpha", "has another alpha",
                        "likely alpha was lost or replaced while the mips were made"},
    [FTEX_MIP_EDGE] = {"edge", "is wrong along one edge",
                       "likely the encoder padded partial blocks with black, or the filter read "
                       "past the image"},
    [FTEX_MIP_SPOT] = {"spot", "is wrong",
                       "likely a block in one of the two levels was damaged or painted over"},
};

/* Of two leeways, the target's milder one counts. */
static void grant(const ftex_evidence *evidence, ftex_leeway leeway, ftex_finding *finding)
{
    const ftex_severity *severities = evidence->target->severity;
    if (leeway && (!finding->leeway || severities[leeway] < severities[finding->leeway]))
        finding->leeway = leeway;
}

/* Whether few would notice it, in a picture or at all. */
static bool is_slight(const ftex_evidence *evidence, const ftex_mip_fault *fault, bool of_normals)
{
    /* Such a mip is a thumbnail on screen, and such an error is 6% of the range. */
    enum { SMALL_TEXELS = 64 * 64, TINY_TEXELS = 16 * 16, FAINT_CODES = 15, FEW_BLOCKS = 8 * 8 };
    const ftex_surface *mip = &evidence->analysis->survey.mips[fault->level];
    const bool is_small = mip->width * mip->height <= SMALL_TEXELS;
    if (!fault->is_damage && fault->error < FAINT_CODES)
        return true;
    if (of_normals)
        return false;
    if ((fault->kind != FTEX_MIP_BLACK || !fault->is_damage) &&
        mip->width * mip->height <= TINY_TEXELS)
        return true;
    if (fault->kind == FTEX_MIP_SPOT && fault->region.width * fault->region.height <= FEW_BLOCKS)
        return true;
    return fault->kind == FTEX_MIP_ALIASED ||
           (is_small && (fault->region.width || fault->is_transparent));
}

static void weigh_mismatch(const ftex_evidence *evidence, const ftex_mip_fault *fault,
                           ftex_finding *finding)
{
    const bool of_normals = evidence->analysis->survey.layout;
    if (fault->kind == FTEX_MIP_HIDDEN)
        ftex_doubt(finding, FTEX_POSSIBLE);
    else if (fault->kind == FTEX_MIP_UNDER_LOW_ALPHA && !fault->is_damage)
        ftex_doubt(finding, FTEX_LIKELY);
    else if (!fault->is_damage)
        grant(evidence, fault->kind == FTEX_MIP_BLURRED ? FTEX_BLURRED_MIPS : FTEX_ODD_MIPS,
              finding);
    if (!of_normals)
        grant(evidence, FTEX_PICTURE_MIPS, finding);
    if (is_slight(evidence, fault, of_normals))
        grant(evidence, FTEX_SMALL_MIP_SPOTS, finding);
}

/* Owned. */
static char *describe_place(const ftex_mip_fault *fault)
{
    ftex_text text = {0};
    ftex_text_add(&text, mip_faults[fault->kind].what);
    if (fault->kind == FTEX_MIP_SPOT && fault->places > 1)
        ftex_text_printf(&text, " in one of %u places", fault->places);
    else if (fault->kind == FTEX_MIP_SPOT)
        ftex_text_add(&text, " in one place");
    if (fault->region.width)
        ftex_text_printf(&text, " (%ux%u at %u,%u)", fault->region.width, fault->region.height,
                         fault->region.x, fault->region.y);
    return text.data;
}

static ftex_finding *report_mismatch(const ftex_evidence *evidence, const ftex_mip_fault *fault,
                                     ftex_findings *findings)
{
    const ftex_surface *mip = &evidence->analysis->survey.mips[fault->level];
    char *what = describe_place(fault);
    const bool is_fringe = fault->kind == FTEX_MIP_UNDER_LOW_ALPHA && !fault->is_damage;
    const char *effect = is_fringe ? "edges may gain a fringe"
                         : fault->kind == FTEX_MIP_HIDDEN
                             ? "if alpha is no opacity, the surface will change"
                             : "the surface will change";
    ftex_finding *finding = ftex_blame_texels(
        evidence, fault->level, mip_faults[fault->kind].cause,
        ftex_add_finding(findings,
                         "mip %u (%ux%u) %s, so %s with distance: it is %.0f codes from any "
                         "filtering of mip %u",
                         fault->level, mip->width, mip->height, what, effect, fault->error,
                         fault->level - 1));
    free(what);
    finding->region = fault->region;
    finding->amount = fault->error;
    finding->detail = ftex_copy(mip_faults[fault->kind].detail);
    weigh_mismatch(evidence, fault, finding);
    if (fault->kind == FTEX_MIP_UPSIDE_DOWN) /* mip 0 may be the one */
        finding->remedy.kind = FTEX_REMEDY_ENCODE;
    if (fault->kind == FTEX_MIP_FACES_INTERLEAVED)
        ftex_fix_by_hand(finding, FTEX_REMEDY_ENCODE,
                         "write it again with all the mips of one face before the next face");
    return finding;
}

/* What follows from an earlier fault matters only once a baseline waives that, and is no graver. */
static void check_mismatch(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_mip_faults *faults = &evidence->analysis->mip_faults;
    const size_t start = findings->count;
    uint32_t crowded = 0; /* a bit for each mip with more places than are listed */
    for (size_t i = 0; i < faults->count; i++) {
        crowded |= (uint32_t)(faults->items[i].places > FTEX_MOST_PLACES) << faults->items[i].level;
        if (faults->items[i].places && crowded >> (faults->items[i].level - 1) & 1)
            continue; /* it may be the echo of one of those */
        ftex_finding *later = report_mismatch(evidence, &faults->items[i], findings);
        for (const ftex_finding *earlier = &findings->items[start]; earlier < later; earlier++)
            if (ftex_explains(earlier, later)) {
                ftex_doubt(later, earlier->confidence);
                grant(evidence, earlier->leeway, later);
            }
    }
}

static ftex_finding *describe_drift(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_drift *drift = &evidence->analysis->drift;
    const ftex_layout_info *layout = evidence->analysis->survey.layout;
    const char *name = !layout                       ? ftex_channel_name(drift->channel)
                       : drift->channel == layout->x ? "X"
                                                     : "Y";
    const char *effect = layout ? "lean" : drift->codes > 0 ? "brighten" : "darken";
    if (drift->kind == FTEX_DRIFT_SRGB)
        return ftex_add_finding(findings,
                                "%s rises by %.1f codes from mip 0 to mip %u, so distant surfaces "
                                "will lean; filtering as sRGB predicts %.1f",
                                name, drift->codes, drift->level, drift->expected);
    if (drift->kind == FTEX_DRIFT_TRUNCATION)
        return ftex_add_finding(findings,
                                "every level is darker than the one above, by %.1f codes in all at "
                                "mip %u, so distant surfaces will %s",
                                -drift->codes, drift->level, effect);
    return ftex_add_finding(findings,
                            "%s moves by %+.1f codes from mip 0 to mip %u, where %.1f is allowed, "
                            "so distant surfaces will %s",
                            name, drift->codes, drift->level, drift->expected, effect);
}

static void check_drift(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_drift *drift = &evidence->analysis->drift;
    const ftex_mip_faults *faults = &evidence->analysis->mip_faults;
    /* A wrong mip may be a mere note, and would then not stand for what follows from it. */
    const bool follows_fault =
        drift->kind == FTEX_DRIFT_OTHER && faults->count &&
        (!faults->items[0].is_damage || !evidence->analysis->survey.layout) &&
        faults->items[0].level <= drift->level;
    if (!drift->kind || follows_fault)
        return;
    const char *cause =
        drift->kind == FTEX_DRIFT_SRGB
            ? ftex_cause_of_mistake(
                  evidence, FTEX_FILTERED_AS_SRGB,
                  "likely not encoded as a normal map, so the mips were filtered as "
                  "sRGB")
        : drift->kind == FTEX_DRIFT_TRUNCATION ? "likely the mip filter rounds down, not to nearest"
                                               : NULL;
    ftex_finding *finding =
        ftex_blame_texels(evidence, drift->level, cause, describe_drift(evidence, findings));
    finding->amount = fabs(drift->codes);
    if (finding->amount < FTEX_VISIBLE_DRIFT)
        finding->leeway = FTEX_SLIGHT_DRIFT;
}

static void check_coverage(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_fading *fading = &evidence->analysis->fading;
    if (!fading->level)
        return;
    ftex_finding *finding = ftex_blame_texels(
        evidence, fading->level, "likely the mips average alpha without keeping its coverage",
        ftex_add_finding(findings,
                         "the alpha test at %g keeps %.1f%% of mip 0 but %.1f%% of mip %u, so the "
                         "cut-out will fade away with distance",
                         evidence->demands->alpha_cutoff, 100 * fading->top, 100 * fading->low,
                         fading->level));
    finding->amount = 100 * (1 - fading->low / fading->top);
    ftex_fix_by_hand(finding, FTEX_REMEDY_REBUILD_MIPS,
                     "make the mips again with an encoder that keeps alpha coverage at %g, or "
                     "lower the material's alphaCutoff",
                     evidence->demands->alpha_cutoff);
}

static const ftex_rule rules[] = {
    {.id = "mip-mismatch",
     .number = FTEX_RULE_MIP_MISMATCH,
     .severity = FTEX_ERROR,
     .what = "A mip is not a smaller copy of the one above.",
     .why = "The GPU draws distant surfaces from the smaller mips.",
     .looks = "The surface changes its picture, colour or brightness as the camera moves away.",
     .detection =
         "Each mip is compared with what the usual filters make of the one above. A black, "
         "inverted, upside-down or unrelated mip is an error. What a crude filter or an artist "
         "could have made is a warning or a note, except for the forge target.",
     .blind = "A wrong mip of a flat map, one faint or noisy block, and alpha in mips under 16x16. "
              "In cube maps, whose mips may be blurred on purpose, only gross faults count.",
     .fix = "Make all mips again from the image.",
     .remedy = FTEX_REMEDY_REBUILD_MIPS,
     .check = {[FTEX_EACH_CHAIN] = check_mismatch}},
    {.id = "mip-drift",
     .number = FTEX_RULE_MIP_DRIFT,
     .severity = FTEX_WARNING,
     .what = "The average value moves from mip to mip.",
     .why = "The mips were filtered in the wrong colour space, or rounded down.",
     .looks = "The surface grows lighter or darker as the camera moves away.",
     .detection = "The average moves further than compression and filtering explain. Under 3 steps "
                  "of 255 it is a note, except for the forge target.",
     .blind =
         "Mips under 8x8, cube maps, atlases with a background, and brightness where alpha varies.",
     .fix = "Make the mips again, rounding to nearest. Filter a normal map as linear data.",
     .remedy = FTEX_REMEDY_REBUILD_MIPS,
     .check = {[FTEX_EACH_CHAIN] = check_drift}},
    {.id = "alpha-coverage",
     .number = FTEX_RULE_ALPHA_COVERAGE,
     .severity = FTEX_WARNING,
     .what = "A cut-out fades away in the mips.",
     .why = "Averaging takes the alpha of thin shapes under the cutoff.",
     .looks = "Leaves, fences and hair thin out as the camera moves away.",
     .detection = "In a glTF material with alphaMode MASK, a mip of 16x16 or more keeps under half "
                  "of the shape.",
     .blind = "Other materials, and mips that a loader makes itself.",
     .fix = "Make the mips with an encoder that keeps alpha coverage.",
     .remedy = FTEX_REMEDY_REBUILD_MIPS,
     .check = {[FTEX_EACH_CHAIN] = check_coverage}},
};

const ftex_rule_group ftex_mip_rules = {"mips", rules, FTEX_COUNT(rules)};
