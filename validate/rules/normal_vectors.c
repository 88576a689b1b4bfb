/* Rules about a normal map whose channels are sound: its directions, lengths and format. */
#include "inspect/texture/normal.h"
#include "support/base/text.h"
#include "validate/rules/evidence.h"
#include "validate/rules/green.h"

static void check_object_space(const ftex_evidence *evidence, ftex_findings *findings)
{
    if (ftex_kind_of_vectors(evidence) != FTEX_VECTORS_OBJECT_SPACE)
        return;
    ftex_finding *finding = ftex_blame_vectors(
        evidence, "likely it was baked in object or world space",
        ftex_add_finding(findings, "its unit vectors do not gather around flat, so a shader that "
                                   "expects tangent space will light it wrongly"));
    bool in_slot = evidence->identity.role_from == FTEX_FROM_MATERIAL;
    finding->leeway = in_slot ? FTEX_NO_LEEWAY : FTEX_OBJECT_SPACE;
    ftex_fix_by_hand(finding, FTEX_REMEDY_CHANGE_MASTER,
                     "bake it again in tangent space, unless its shader wants object space");
}

static void check_lean(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_channel_summary *axes = evidence->analysis->vectors.axes;
    if (ftex_kind_of_vectors(evidence) != FTEX_VECTORS_LEANING)
        return;
    double sine = hypot(ftex_offset_from_flat(axes[FTEX_X].mean, axes[FTEX_X].median),
                        ftex_offset_from_flat(axes[FTEX_Y].mean, axes[FTEX_Y].median)) /
                  127.5;
    double degrees = FTEX_DEGREES_PER_RADIAN * asin(fmin(sine, 1));
    ftex_finding *finding = ftex_blame_vectors(
        evidence, NULL,
        ftex_add_finding(findings,
                         "flat lies at %.0f,%.0f, not at 128,128, so the whole surface leans by "
                         "%.0f degrees",
                         axes[FTEX_X].median, axes[FTEX_Y].median, degrees));
    finding->amount = degrees;
    if (evidence->identity.role_from == FTEX_FROM_CONTENT) /* it may hold other directions */
        ftex_doubt(finding, FTEX_POSSIBLE);
    if (!evidence->source || ftex_matches_source(evidence))
        ftex_fix_by_hand(finding, FTEX_REMEDY_CHANGE_MASTER,
                         "unless the surface is meant to slope, make the image again with flat at "
                         "128,128");
}

/* Slopes say nothing of channels that are not X and Y in tangent space. */
static bool has_directions(const ftex_evidence *evidence)
{
    return ftex_is_judged_as_normals(evidence) && ftex_are_slopes(evidence->analysis->vectors.kind);
}

/* No light shows which way a slope of under 3 degrees runs, and little shows of a few steeper ones.
 * An axis that only rounding moves proves little.
 */
static void excuse_if_faint(const ftex_evidence *evidence, ftex_finding *finding)
{
    enum { FAINT_RANGE = 12, FAINT_VARIANCE = 5 };
    const ftex_analysis *analysis = evidence->analysis;
    const ftex_vector_tally *top = &analysis->survey.levels[analysis->top_level].vectors;
    if (FTEX_MAX(top->most[FTEX_X] - top->least[FTEX_X], top->most[FTEX_Y] - top->least[FTEX_Y]) <=
        FAINT_RANGE)
        ftex_doubt(finding, FTEX_POSSIBLE);
    const double x = ftex_vector_variance(top, FTEX_X), y = ftex_vector_variance(top, FTEX_Y);
    if (x + y < FAINT_VARIANCE || fmin(x, y) < 1)
        ftex_doubt(finding, FTEX_LIKELY);
}

/* Turning a picture by a quarter exchanges its axes, and inverts one. Which one, only the eye can
 * tell: bumps and dents are both surfaces. */
static ftex_finding *report_turned(const ftex_evidence *evidence, ftex_findings *findings)
{
    return ftex_blame_vectors(
        evidence,
        "likely the image was turned without turning its vectors; exchanged channels in a map of "
        "the other convention measure the same",
        ftex_add_finding(findings, "X and Y fit a surface only when exchanged and one is inverted, "
                                   "so light will come from the wrong side"));
}

/* As ATI's 3Dc files do, for loaders that know. And under a legacy header, two bytes are often
 * grey and alpha: an uncompressed DXT5nm. */
static bool may_hold_y_first(const ftex_texture *texture)
{
    return texture->traits.may_hold_y_first ||
           (texture->format->codec == FTEX_RG8 && !texture->traits.states_color_space);
}

static void check_xy_swapped(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_relief *relief = &evidence->analysis->vectors.relief;
    if (!has_directions(evidence) || relief->kind != FTEX_RELIEF_SWAPPED)
        return;
    const bool is_turned =
        evidence->wanted && (relief->slopes.bend.score > 0) != (evidence->wanted == FTEX_OPENGL);
    ftex_finding *finding =
        is_turned ? report_turned(evidence, findings)
                  : ftex_blame_vectors(
                        evidence,
                        evidence->wanted ? "likely the channels were exchanged"
                                         : "likely the channels were exchanged, or the image was "
                                           "turned without turning its vectors",
                        ftex_add_finding(findings, "X and Y fit a surface only when exchanged, so "
                                                   "light will come from the wrong side"));
    finding->remedy.inverts_green = is_turned;
    /* 98 swapped maps in 100 fit better than this. In the rest, it may be one turned island. */
    if (relief->slopes.bend.misfit > FTEX_WELL_OVER_MOST * relief->slopes.twist.misfit)
        ftex_doubt(finding, FTEX_LIKELY);
    excuse_if_faint(evidence, finding);
    if (may_hold_y_first(evidence->texture))
        ftex_doubt(finding, FTEX_POSSIBLE);
    /* Where a shader reads alpha, only a header can say which axis it takes that for. */
    if (ftex_has_axis_in_alpha(evidence->identity.layout) && !evidence->texture->traits.layout)
        ftex_doubt(finding, FTEX_POSSIBLE);
}

static void check_green_flipped(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_relief *relief = &evidence->analysis->vectors.relief;
    if (!has_directions(evidence) || !evidence->wanted || !relief->convention ||
        relief->convention == evidence->wanted)
        return;
    ftex_finding *finding = ftex_report_wrong_green(evidence, relief->convention, findings);
    const double usual_agreement = 0.1; /* 98 maps in 100 have more; the rest are often mixtures */
    if (fabs(relief->slopes.twist.agreement) < usual_agreement)
        ftex_doubt(finding, FTEX_LIKELY);
    excuse_if_faint(evidence, finding);
}

static ftex_finding *describe_mixture(const ftex_relief *relief, ftex_findings *findings)
{
    const bool is_detail_up = relief->sign > 0;
    if (relief->kind == FTEX_RELIEF_MIXED_SCALES)
        return ftex_add_finding(findings,
                                "green points %s in its large shapes and %s in its fine detail, so "
                                "one of the two will light as dents",
                                is_detail_up ? "down (DirectX)" : "up (OpenGL)",
                                is_detail_up ? "up (OpenGL)" : "down (DirectX)");
    return ftex_add_finding(
        findings,
        "green points up (OpenGL) in %.0f%% of its relief and down (DirectX) in "
        "the rest, so some parts will light as dents",
        100 * relief->opengl_share);
}

static void check_partly_flipped(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_relief *relief = &evidence->analysis->vectors.relief;
    const bool by_scale = relief->kind == FTEX_RELIEF_MIXED_SCALES;
    if (!has_directions(evidence) || !(by_scale || relief->kind == FTEX_RELIEF_MIXED_PARTS))
        return;
    ftex_finding *finding = ftex_blame_vectors(
        evidence,
        by_scale ? "likely detail in one convention was laid over a bake in the other"
                 : "likely parts were taken from maps of both conventions, or mirrored without "
                   "their vectors",
        describe_mixture(relief, findings));
    finding->detail = ftex_copy(by_scale ? "scale" : "place");
    excuse_if_faint(evidence, finding);
    ftex_fix_by_hand(finding, FTEX_REMEDY_CHANGE_MASTER,
                     "put the image together again from %s of one convention",
                     by_scale ? "layers" : "parts");
}

/* A shader that normalises all three components gets sound directions from long vectors. */
static void report_too_long(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_vectors *vectors = &evidence->analysis->vectors;
    ftex_finding *finding = ftex_blame_vectors(
        evidence,
        "likely the strength was raised, or the vectors were stretched to a cube, without "
        "normalising them",
        ftex_add_finding(findings,
                         "%.0f%% of the vectors lie outside the unit disc, where a shader that "
                         "rebuilds Z gets 0 and lighting goes black",
                         100 * vectors->too_long));
    finding->amount = 100 * vectors->too_long;
    if (evidence->analysis->survey.layout->z >= 0 && !vectors->lacks_z)
        finding->leeway = FTEX_LONG_VECTORS;
}

static void report_wrong_z(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_vectors *vectors = &evidence->analysis->vectors;
    double percent = 100 * vectors->lengths.fits[vectors->z_formula];
    ftex_finding *finding;
    const char *cause;
    if (vectors->z_formula == FTEX_Z_FROM_PACKED) {
        cause = "Z was rebuilt from X and Y before they were unpacked from 0..1";
        finding = ftex_add_finding(
            findings, "blue is about 180 where the map is flat, so a shader that reads "
                      "Z will see slopes over twice as steep, and lopsided");
    } else if (vectors->z_formula == FTEX_Z_FROM_ZERO) {
        cause = "Z was stored as 0..1, not as -1..1 like X and Y";
        finding = ftex_add_finding(findings,
                                   "blue is Z * 255 in %.0f%% of the tilted texels, so a shader "
                                   "that reads Z will see them a little steeper",
                                   percent);
    } else {
        cause = "the vectors were not normalised: Z was left at 1, as on the face of a cube";
        finding = ftex_add_finding(findings,
                                   "blue stays at 255 in %.0f%% of the tilted texels, so shaders "
                                   "that read Z and those that rebuild it will differ a little",
                                   percent);
    }
    ftex_blame_vectors(evidence, cause, finding);
    finding->detail = ftex_copy("z");
    finding->leeway = FTEX_WRONG_Z;
    if (vectors->z_formula != FTEX_Z_FROM_PACKED) /* good assets ship so */
        ftex_doubt(finding, FTEX_POSSIBLE);
}

static void report_missing_z(const ftex_evidence *evidence, ftex_findings *findings)
{
    ftex_finding *finding = ftex_blame_vectors(
        evidence, "likely made for a shader that rebuilds Z from X and Y",
        ftex_add_finding(
            findings,
            "blue holds no Z, but it is read as Z, so %.0f%% of the vectors will point "
            "into the surface",
            100 * (1 - evidence->analysis->vectors.best.cloud.upward)));
    finding->detail = ftex_copy("no-z");
    finding->leeway = FTEX_MISSING_Z;
}

static void check_length(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_vectors *vectors = &evidence->analysis->vectors;
    if (!has_directions(evidence))
        return;
    if (vectors->lacks_z && evidence->target->severity[FTEX_MISSING_Z])
        report_missing_z(evidence, findings);
    else if (vectors->z_formula == FTEX_Z_FROM_PACKED || (vectors->z_formula && !vectors->too_long))
        report_wrong_z(evidence, findings);
    else if (vectors->too_long > 0)
        report_too_long(evidence, findings);
}

static void check_prefer_bc5(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_format *format = evidence->texture->format;
    const bool is_desktop_color = format->codec == FTEX_BC1 || format->codec == FTEX_BC2 ||
                                  format->codec == FTEX_BC3 || format->codec == FTEX_BC7;
    if (has_directions(evidence) && evidence->chain == 0 && is_desktop_color && !format->srgb &&
        !evidence->analysis->vectors.holds_other_data)
        ftex_add_finding(findings, "this normal map is %s; BC5 would keep X and Y more exactly%s",
                         format->name, format->block_bytes == 16 ? " in the same space" : "");
}

static const ftex_rule rules[] = {
    {.id = "normal-object-space",
     .number = FTEX_RULE_NORMAL_OBJECT_SPACE,
     .severity = FTEX_ERROR,
     .what = "A normal map is in object space, not tangent space.",
     .why = "The shader rotates vectors that are already rotated.",
     .looks = "Whole sides of the model are dark or lit from the wrong direction.",
     .detection = "The texels are unit vectors, but many point below or along the surface. Outside "
                  "a material's normal slot or a .ftex it is a note, since some engines want it.",
     .blind = "Formats without Z, models that mostly face +Z, and maps that nothing marks as "
              "normal maps.",
     .fix = "Bake it again in tangent space.",
     .remedy = FTEX_REMEDY_CHANGE_MASTER,
     .check = {[FTEX_EACH_CHAIN] = check_object_space}},
    {.id = "normal-lean",
     .number = FTEX_RULE_NORMAL_LEAN,
     .severity = FTEX_WARNING,
     .what = "A normal map's flat areas are far from 128,128.",
     .why = "It is lit as if it sloped, and UV seams show.",
     .looks = "The surface is lighter or darker than its neighbours.",
     .detection = "The mean and the median normal both lean by over 11 degrees. It is a note if "
                  "nothing marks the texture as a normal map.",
     .blind = "Tiny maps that have any detail.",
     .fix = "Make the image again with flat at 128,128.",
     .remedy = FTEX_REMEDY_ENCODE,
     .check = {[FTEX_EACH_CHAIN] = check_lean}},
    {.id = "normal-xy-swapped",
     .number = FTEX_RULE_NORMAL_XY_SWAPPED,
     .severity = FTEX_ERROR,
     .what = "X and Y are exchanged.",
     .why = "Each slope faces the wrong way.",
     .looks = "Bumps are lit from above when the light is at the side.",
     .detection =
         "The slopes fit together into a surface only when X and Y are exchanged. It is a warning "
         "if the evidence is weak, and a note if the file may use that order on purpose.",
     .blind = "Ribs, domes, flat maps, and maps under 16 texels across.",
     .fix = "Exchange red and green in the image, and encode it again.",
     .remedy = FTEX_REMEDY_SWAP_XY,
     .check = {[FTEX_EACH_CHAIN] = check_xy_swapped}},
    {.id = "normal-green-flipped",
     .number = FTEX_RULE_NORMAL_GREEN_FLIPPED,
     .severity = FTEX_ERROR,
     .what = "A normal map's green points the wrong way.",
     .why = "OpenGL shaders want green to point up, and DirectX shaders want it down.",
     .looks = "Bumps look like dents when the light is above them.",
     .detection = "The slopes fit together into a surface in only one of the two conventions. That "
                  "one is compared with what the engine, the mesh or --convention wants.",
     .blind = "Ribs, flat maps and small maps, which fit both. A flipped red looks the same as a "
              "flipped green.",
     .fix = "Invert green in the image, and encode it again.",
     .remedy = FTEX_REMEDY_INVERT_GREEN,
     .check = {[FTEX_EACH_CHAIN] = check_green_flipped}},
    {.id = "normal-partly-flipped",
     .number = FTEX_RULE_NORMAL_PARTLY_FLIPPED,
     .severity = FTEX_WARNING,
     .what = "One normal map has green in both conventions.",
     .why = "Inverting green cannot help, since it breaks the parts that are right.",
     .looks = "Some parts, or the fine grain, look dented where the rest looks raised.",
     .detection = "Regions of the map disagree, or its large shapes disagree with its fine detail.",
     .blind =
         "Parts under a twelfth of the image, ribs, and shapes that are fainter than the detail.",
     .fix = "Rebuild the image from parts and layers of one convention.",
     .remedy = FTEX_REMEDY_CHANGE_MASTER,
     .check = {[FTEX_EACH_CHAIN] = check_partly_flipped}},
    {.id = "normal-length",
     .number = FTEX_RULE_NORMAL_LENGTH,
     .severity = FTEX_WARNING,
     .what = "The vectors are far from unit length, or blue is not their Z.",
     .why = "A wrong Z changes every slope.",
     .looks = "Bumps are too harsh, with black specks on their steep sides.",
     .detection = "Over 5% of the vectors are too long, or blue does not fit X and Y. It is a note "
                  "where the target's shader may not be affected.",
     .blind = "Vectors that are too short, and BC5 slopes that are stretched but still possible.",
     .fix = "Normalise the vectors in the image, and encode it again.",
     .remedy = FTEX_REMEDY_ENCODE,
     .check = {[FTEX_EACH_CHAIN] = check_length}},
    {.id = "prefer-bc5",
     .number = FTEX_RULE_PREFER_BC5,
     .severity = FTEX_NOTE,
     .what = "A normal map is stored as BC1, BC3 or BC7.",
     .why = "BC5 stores X and Y more precisely.",
     .looks = "Smooth highlights may show faint blocks.",
     .detection = "From the format, unless another channel holds data.",
     .fix = "Encode it as BC5.",
     .check = {[FTEX_EACH_CHAIN] = check_prefer_bc5}},
};

const ftex_rule_group ftex_normal_vector_rules = {"normal vectors", rules, FTEX_COUNT(rules)};
