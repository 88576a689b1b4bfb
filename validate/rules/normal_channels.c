/* Rules about whether a normal map's channels hold X and Y at all. */
#include "support/base/text.h"
#include "validate/rules/evidence.h"

static const ftex_vector_tally *top_vectors(const ftex_evidence *evidence)
{
    return &evidence->analysis->survey.levels[evidence->analysis->top_level].vectors;
}

static double percent_outside(const ftex_evidence *evidence)
{
    return 100.0 * (double)top_vectors(evidence)->outside / (double)top_vectors(evidence)->count;
}

/* A finding about the best reading of the top mip, as sure as that is. */
static ftex_finding *blame_reading(const ftex_evidence *evidence, const char *cause,
                                   ftex_finding *finding)
{
    ftex_doubt(finding, evidence->analysis->vectors.best.is_certain ? FTEX_CERTAIN : FTEX_LIKELY);
    return ftex_blame_vectors(evidence, cause, finding);
}

static const char *swizzle_cause(const ftex_evidence *evidence, ftex_layout stored)
{
    if (stored == FTEX_LAYOUT_XXXY)
        return ftex_cause_of_mistake(
            evidence, FTEX_WROTE_TWO_CHANNELS_AS_RGB,
            "likely packed for a two-channel format, and then written in another");
    if (stored == FTEX_LAYOUT_BGR)
        return "red and blue were exchanged, likely by taking BGR for RGB";
    return ftex_has_axis_in_alpha(stored) ? "likely swizzled for a shader that reads DXT5nm"
                                          : "the header says that it is swizzled, and it is not";
}

static void check_swizzled(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_texture *texture = evidence->texture;
    ftex_layout layout = evidence->identity.plain_layout;
    bool may_choose = evidence->target->allows_xy_in_alpha;
    const ftex_layout_info *stored = ftex_layout_of(layout);
    const ftex_layout_info *read = ftex_layout_of(
        may_choose || texture->traits.layout ? evidence->identity.layout : FTEX_LAYOUT_RG);
    if (!ftex_is_judged_as_normals(evidence) || !layout || ftex_have_same_axes(read, stored))
        return;
    ftex_finding *finding = ftex_blame_vectors(
        evidence, swizzle_cause(evidence, layout),
        ftex_add_finding(findings,
                         "X is in %s and Y in %s (%s), but the shader reads %s and %s, so "
                         "lighting will be wrong",
                         ftex_channel_name(stored->x), ftex_channel_name(stored->y), stored->name,
                         ftex_channel_name(read->x), ftex_channel_name(read->y)));
    finding->remedy = (ftex_remedy){.kind = FTEX_REMEDY_UNSWIZZLE,
                                    .layout = layout,
                                    .format = evidence->target->format_for
                                                  ? evidence->target->format_for(FTEX_ROLE_NORMAL)
                                                  : NULL};
    /* Few loaders read a header's flag, and some shaders read alpha whatever the format. */
    if (may_choose && layout != FTEX_LAYOUT_BGR)
        ftex_doubt(finding, FTEX_LIKELY);
}

static void check_signed(const ftex_evidence *evidence, ftex_findings *findings)
{
    if (ftex_kind_of_vectors(evidence) != FTEX_VECTORS_WRONG_SIGN)
        return;
    const ftex_format *format = evidence->texture->format;
    const ftex_format *other = evidence->analysis->vectors.other_sign.format;
    ftex_finding *finding = ftex_blame_vectors(
        evidence, "the encoder and the header disagree on signed or unsigned bytes",
        ftex_add_finding(findings,
                         "the bytes are %s but are tagged %s, so flat reads as an extreme: %.0f%% "
                         "of the vectors leave the unit disc, and read the other way they are a "
                         "sound normal map",
                         format->is_signed ? "unsigned" : "signed", format->name,
                         percent_outside(evidence)));
    if (other != format)
        finding->remedy = (ftex_remedy){.kind = FTEX_REMEDY_RETAG, .format = other};
}

static const char *constant_cause(const ftex_evidence *evidence, unsigned axis)
{
    const ftex_layout_info *layout = evidence->analysis->survey.layout;
    const bool is_high = evidence->analysis->vectors.axes[axis].median > 128;
    if (ftex_matches_source(evidence))
        return "the image itself has a constant there";
    if (axis == FTEX_Y && is_high && layout->z < 0)
        return ftex_cause_of_mistake(evidence, FTEX_TOOK_Y_FROM_ALPHA,
                                     "likely Y was taken from the alpha of an opaque image");
    return axis == FTEX_X && is_high && layout->z >= 0
               ? "likely X was moved to alpha (DXT5nm), and alpha was then lost"
               : NULL;
}

static void report_constant(const ftex_evidence *evidence, unsigned axis, ftex_findings *findings)
{
    const ftex_vector_tally *top = top_vectors(evidence);
    char name = axis == FTEX_X ? 'X' : 'Y';
    blame_reading(
        evidence, constant_cause(evidence, axis),
        top->least[axis] == top->most[axis]
            ? ftex_add_finding(findings, "%c is %u in all %s texels, so lighting will be wrong",
                               name, top->least[axis], ftex_grouped(top->count).text)
            : ftex_add_finding(findings,
                               "%c is about %.0f in nearly all texels, so lighting will be wrong",
                               name, evidence->analysis->vectors.axes[axis].median));
}

static void check_y_constant(const ftex_evidence *evidence, ftex_findings *findings)
{
    if (ftex_kind_of_vectors(evidence) == FTEX_VECTORS_Y_CONSTANT)
        report_constant(evidence, FTEX_Y, findings);
}

static void check_x_constant(const ftex_evidence *evidence, ftex_findings *findings)
{
    if (ftex_kind_of_vectors(evidence) == FTEX_VECTORS_X_CONSTANT)
        report_constant(evidence, FTEX_X, findings);
}

static void check_gamma(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_vectors *vectors = &evidence->analysis->vectors;
    if (ftex_kind_of_vectors(evidence) != FTEX_VECTORS_GAMMA)
        return;
    const bool *is_curved = vectors->best.is_curved;
    const bool is_darker = vectors->axes[is_curved[FTEX_X] ? FTEX_X : FTEX_Y].median < 128;
    const char *where = !is_curved[FTEX_Y] ? "to X" : !is_curved[FTEX_X] ? "to Y" : "";
    blame_reading(
        evidence,
        is_darker ? "likely it was converted from sRGB to linear, as if it were colour"
                  : "likely it was converted from linear to sRGB, as if it were colour",
        ftex_add_finding(findings,
                         "flat lies at %.0f,%.0f, not at 128,128: a gamma curve is baked in%s, so "
                         "every surface leans",
                         vectors->axes[FTEX_X].median, vectors->axes[FTEX_Y].median, where));
}

static void check_premultiplied(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_lengths *lengths = &evidence->analysis->vectors.lengths;
    if (ftex_kind_of_vectors(evidence) != FTEX_VECTORS_TIMES_ALPHA)
        return;
    ftex_blame_vectors(
        evidence, "likely exported with premultiplied alpha, though alpha holds a mask of its own",
        ftex_add_finding(findings,
                         "the vectors were multiplied by alpha, so surfaces will lean where that "
                         "is low: divided by it, %.0f%% of the translucent texels have unit length",
                         100 * lengths->unit_under_alpha));
}

/* NULL if it is a normal map after all. */
static ftex_finding *describe_picture(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_channel_summary *axes = evidence->analysis->vectors.axes;
    const ftex_vector_kind kind = ftex_kind_of_vectors(evidence);
    if (evidence->identity.role == FTEX_ROLE_NORMAL && evidence->analysis->survey.texture &&
        !evidence->analysis->survey.layout)
        return ftex_add_finding(findings, "%s has one channel, and a normal map needs two",
                                evidence->texture->format->name);
    if (kind == FTEX_VECTORS_X_TWICE)
        return ftex_add_finding(findings, "X and Y hold the same picture, so every bump will lean "
                                          "along one diagonal");
    if (kind != FTEX_VECTORS_PICTURE)
        return NULL;
    if (2 * top_vectors(evidence)->outside > top_vectors(evidence)->count)
        return ftex_add_finding(findings,
                                "%.0f%% of the texels are no direction at all: X and Y average "
                                "%.0f,%.0f, outside the unit disc",
                                percent_outside(evidence),
                                ftex_vector_mean(top_vectors(evidence), FTEX_X),
                                ftex_vector_mean(top_vectors(evidence), FTEX_Y));
    if (evidence->analysis->vectors.is_all_background)
        return ftex_add_finding(findings, "it is grey, as a height map is, and no direction");
    return ftex_add_finding(findings,
                            "X and Y centre on %.0f,%.0f, not on 128,128, and describe no surface",
                            axes[FTEX_X].median, axes[FTEX_Y].median);
}

static void check_not_a_normal_map(const ftex_evidence *evidence, ftex_findings *findings)
{
    if (evidence->identity.role_from == FTEX_FROM_CONTENT)
        return; /* nobody said that it is one */
    ftex_finding *finding = describe_picture(evidence, findings);
    if (!finding)
        return;
    const bool is_twice = ftex_kind_of_vectors(evidence) == FTEX_VECTORS_X_TWICE;
    blame_reading(evidence,
                  is_twice ? "likely one axis was copied over the other, or a height map was "
                             "encoded as if it were a normal map"
                           : "likely a colour or data image was taken for a normal map",
                  finding);
    if (is_twice && !evidence->source)
        ftex_fix_by_hand(finding, FTEX_REMEDY_ENCODE,
                         "encode it again from a normal map that has X in red and Y in green");
    /* Encoding it again as a normal map would ruin a picture that is only in the wrong slot. */
    if (evidence->identity.role_from == FTEX_FROM_MATERIAL &&
        (!evidence->source || evidence->source->verdict != FTEX_SOURCE_DIFFERS))
        ftex_fix_by_hand(finding, FTEX_REMEDY_EDIT_PROJECT,
                         "make the normal slot in %s name the normal map",
                         evidence->demands->role_file);
    /* Two channels of data, or something blue, may go by any name. */
    if (evidence->identity.role_from == FTEX_FROM_NAME &&
        !(is_twice && evidence->identity.plain_layout))
        ftex_doubt(finding, FTEX_LIKELY);
}

static void check_misleading_name(const ftex_evidence *evidence, ftex_findings *findings)
{
    if (!evidence->identity.has_misleading_name)
        return;
    ftex_finding *finding = ftex_add_finding(
        findings,
        "its %s suggests a normal map, but nothing in it does, so it was checked as a picture",
        evidence->texture->traits.role ? "header" : "name");
    finding->detail = ftex_copy("name");
    ftex_doubt(finding, FTEX_POSSIBLE);
    ftex_fix_by_hand(finding, FTEX_REMEDY_EDIT_PROJECT,
                     "if it should be a normal map, use the right image; if not, rename it or "
                     "give its role in the config");
}

static void check_y_foreign(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_vectors *vectors = &evidence->analysis->vectors;
    const ftex_source_match *source = evidence->source;
    if (source && source->verdict == FTEX_SOURCE_DIFFERS &&
        source->cause == FTEX_CAUSE_Y_FROM_ALPHA) {
        ftex_blame_vectors(
            evidence,
            ftex_cause_of_mistake(evidence, FTEX_TOOK_Y_FROM_ALPHA, "Y was taken from alpha"),
            ftex_add_finding(findings,
                             "Y is the alpha of %s, not its green, so lighting will be wrong",
                             evidence->context->source.path));
        return;
    }
    if (ftex_kind_of_vectors(evidence) != FTEX_VECTORS_Y_FOREIGN)
        return;
    blame_reading(
        evidence,
        ftex_matches_source(evidence)
            ? "the image itself has something else in green"
            : ftex_cause_of_mistake(evidence, FTEX_TOOK_Y_FROM_ALPHA,
                                    "likely Y was taken from the wrong channel of the image"),
        ftex_add_finding(findings,
                         "Y is another picture, so lighting will be wrong: it centres on %.0f with "
                         "a spread of %.0f, and makes no surface with X",
                         vectors->axes[FTEX_Y].median, vectors->axes[FTEX_Y].spread));
}

#define ENCODE_AS_NORMALS "Encode it again, with X from red and Y from green."
#define LEANS "The whole surface is lit as if it sloped."

static const ftex_rule rules[] = {
    {.id = "normal-swizzled",
     .number = FTEX_RULE_NORMAL_SWIZZLED,
     .severity = FTEX_ERROR,
     .what = "X and Y are not in the channels that the shader reads.",
     .why = "The shader reads red and green, and gets X twice, a constant or Z.",
     .looks = "Bumps are lit from the wrong side, or along one diagonal only.",
     .detection =
         "The texels make a better normal map in another layout, such as DXT5nm, that the header "
         "does not declare. The generic target accepts the usual layouts with X or Y in alpha.",
     .blind = "A flat or ribbed map that nothing marks as a normal map.",
     .fix = ENCODE_AS_NORMALS,
     .remedy = FTEX_REMEDY_ENCODE,
     .check = {[FTEX_EACH_CHAIN] = check_swizzled}},
    {.id = "normal-signed",
     .number = FTEX_RULE_NORMAL_SIGNED,
     .severity = FTEX_ERROR,
     .what = "Signed bytes are tagged unsigned, or the reverse.",
     .why = "Gentle slopes are read as the steepest ones.",
     .looks = "The surface is speckled with harsh light and dark patches.",
     .detection = "Many vectors are too long, and reading the bytes the other way gives a smooth "
                  "normal map.",
     .blind = "A wholly flat signed map, which is reported as not-a-normal-map.",
     .fix = "Change the tag. A .ftex cannot be signed, so encode that as UNORM.",
     .remedy = FTEX_REMEDY_ENCODE,
     .check = {[FTEX_EACH_CHAIN] = check_signed}},
    {.id = "normal-premultiplied",
     .number = FTEX_RULE_NORMAL_PREMULTIPLIED,
     .severity = FTEX_ERROR,
     .what = "A normal map's vectors were multiplied by its alpha.",
     .why = "Darkening a texel tilts its vector.",
     .looks = "The surface is dented wherever its gloss or height mask is dark.",
     .detection = "The partly transparent texels become unit vectors when divided by alpha.",
     .blind = "Formats without Z and alpha, and the thin soft edge of a cut-out.",
     .fix = "Export the image with straight alpha, and encode it again.",
     .remedy = FTEX_REMEDY_ENCODE,
     .check = {[FTEX_EACH_CHAIN] = check_premultiplied}},
    {.id = "normal-y-constant",
     .number = FTEX_RULE_NORMAL_Y_CONSTANT,
     .severity = FTEX_ERROR,
     .what = "A normal map's Y is stuck at one value.",
     .why = "Every normal leans the same way.",
     .looks = LEANS,
     .detection = "X is centred near flat, while Y stays at one value far from it.",
     .blind = "Y stuck near 128, as it is in correct ribs and flat maps.",
     .fix = ENCODE_AS_NORMALS,
     .remedy = FTEX_REMEDY_ENCODE,
     .check = {[FTEX_EACH_CHAIN] = check_y_constant}},
    {.id = "normal-x-constant",
     .number = FTEX_RULE_NORMAL_X_CONSTANT,
     .severity = FTEX_ERROR,
     .what = "A normal map's X is stuck at one value.",
     .why = "Every normal leans the same way.",
     .looks = LEANS,
     .detection = "As normal-y-constant, with the axes exchanged.",
     .blind = "X stuck near 128.",
     .fix = ENCODE_AS_NORMALS,
     .remedy = FTEX_REMEDY_ENCODE,
     .check = {[FTEX_EACH_CHAIN] = check_x_constant}},
    {.id = "normal-gamma",
     .number = FTEX_RULE_NORMAL_GAMMA,
     .severity = FTEX_ERROR,
     .what = "A gamma curve is baked into a normal map.",
     .why = "Flat moves from 128 to 55 or 188.",
     .looks = LEANS,
     .detection = "Undoing the sRGB curve, or its inverse, gives a far better normal map.",
     .blind = "Tiny maps that have any detail.",
     .fix = "Export the image as raw (non-colour) data, and encode it with no colour conversion.",
     .remedy = FTEX_REMEDY_ENCODE,
     .check = {[FTEX_EACH_CHAIN] = check_gamma}},
    {.id = "not-a-normal-map",
     .number = FTEX_RULE_NOT_A_NORMAL_MAP,
     .severity = FTEX_ERROR,
     .what = "A colour or data image is used or named as a normal map.",
     .why = "Its brightness is read as a slope.",
     .looks = "The surface is lit in blotches that follow a picture.",
     .detection = "No channel layout or known mistake makes a normal map of it. If only its name "
                  "or header calls it one, this is a note or a warning.",
     .blind = "Tiny pictures, and some that are mid-grey or near the colour of a flat map.",
     .fix = "Use the right image, or give the texture its real role.",
     .remedy = FTEX_REMEDY_ENCODE,
     .check =
         {[FTEX_EACH_TEXTURE] = check_misleading_name, [FTEX_EACH_CHAIN] = check_not_a_normal_map}},
    {.id = "normal-y-foreign",
     .number = FTEX_RULE_NORMAL_Y_FOREIGN,
     .severity = FTEX_ERROR,
     .what = "A normal map's Y holds another picture, usually the source's alpha.",
     .why = "Surfaces lean up or down by their opacity or height.",
     .looks = "Light from above makes blotches that ignore the bumps.",
     .detection = "Y is compared with the source image's alpha. With no source, X must be sound "
                  "while Y does not fit it.",
     .blind = "With no source: tiny maps, an alpha of fine noise, and vectors that were normalised "
              "afterwards.",
     .fix = ENCODE_AS_NORMALS,
     .remedy = FTEX_REMEDY_ENCODE,
     .check = {[FTEX_EACH_CHAIN] = check_y_foreign}},
};

const ftex_rule_group ftex_normal_channel_rules = {"normal channels", rules, FTEX_COUNT(rules)};
