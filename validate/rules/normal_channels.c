/* Rules about whether a normal map's channels hold X and Y at all. */
#include <math.h>

#include "support/base/text.h"
#include "validate/rules/evidence.h"

/* Real maps centre within 7 codes of flat. Past this, unrelated X and Y are no mere tilt. */
enum { OFF_CENTRE = 16 };

/* In fewer texels, a tilted patch of a real map can pass for anything. */
enum { TEXELS_TO_JUDGE = 48 * 48 };

static const ftex_vector_tally *top_vectors(const ftex_evidence *evidence)
{
    return &evidence->measured->survey.levels[evidence->measured->top_level].vectors;
}

/* Whether statistics may accuse it. Unit vectors with their Z are sound, however they lean. */
static bool is_open_to_doubt(const ftex_evidence *evidence)
{
    return ftex_is_judged_as_normals(evidence) && top_vectors(evidence)->count >= TEXELS_TO_JUDGE &&
           !(evidence->measured->cloud.unit > 0.9 && evidence->measured->cloud.correlation < 0.8);
}

static void check_swizzled(const ftex_evidence *evidence, ftex_findings *findings)
{
    if (!ftex_is_judged_as_normals(evidence))
        return;
    const ftex_layout_info *read = ftex_layout_of(evidence->identity.layout);
    const ftex_layout_info *stored = ftex_layout_of(evidence->identity.plain_layout);
    if (!evidence->target->allows_xy_in_alpha && !evidence->texture->traits.layout)
        read = ftex_layout_of(FTEX_LAYOUT_RG);
    if (!evidence->identity.plain_layout || (read->x == stored->x && read->y == stored->y))
        return;
    const char *cause =
        evidence->identity.plain_layout == FTEX_LAYOUT_XXXY
            ? ftex_slip_words(evidence, FTEX_SLIP_TWO_CHANNELS_AS_RGB,
                              "packed for a two-channel format, and then written in another")
        : evidence->identity.plain_layout == FTEX_LAYOUT_BGR
            ? "red and blue were exchanged, as when BGR is taken for RGB"
            : "swizzled for BC3 (DXT5nm), and then written in another format";
    ftex_finding *finding = ftex_blame_vectors(
        evidence, cause,
        ftex_add_finding(findings,
                         "X is in %s and Y in %s (%s), but the shader reads %s and %s, so "
                         "lighting will be wrong",
                         ftex_channel_name(stored->x), ftex_channel_name(stored->y), stored->name,
                         ftex_channel_name(read->x), ftex_channel_name(read->y)));
    finding->remedy = (ftex_remedy){.kind = FTEX_REMEDY_UNSWIZZLE,
                                    .layout = evidence->identity.plain_layout,
                                    .format = evidence->target->format_for
                                                  ? evidence->target->format_for(FTEX_ROLE_NORMAL)
                                                  : NULL};
}

/* A map driven so hard that it clips lies at the extremes too, but its mips average to flat. */
static bool looks_clipped(const ftex_evidence *evidence)
{
    const ftex_measurements *measured = evidence->measured;
    const ftex_vector_tally *last =
        &measured->survey.levels[evidence->texture->mip_count - 1].vectors;
    return last->count > 0 && last->count <= 16 && 2 * last->outside < last->count &&
           measured->other_sign.format != evidence->texture->format &&
           measured->other_sign.true_seam > 0.25 * measured->other_sign.seam;
}

static void check_signed(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_measurements *measured = evidence->measured;
    if (!ftex_is_judged_as_normals(evidence) || !measured->other_sign.format ||
        looks_clipped(evidence))
        return;
    const ftex_format *format = evidence->texture->format;
    const ftex_vector_tally *vectors = top_vectors(evidence);
    ftex_finding *finding = ftex_blame_vectors(
        evidence, "the encoder and the header disagree on signed or unsigned bytes",
        ftex_add_finding(findings,
                         "the bytes are %s but are tagged %s, so flat reads as an extreme: %.0f%% "
                         "of the vectors "
                         "leave the unit disc, and read the other way they are a sound normal map",
                         format->is_signed ? "unsigned" : "signed", format->name,
                         100.0 * (double)vectors->outside / (double)vectors->count));
    if (measured->other_sign.format != format && !evidence->target->format_for)
        finding->remedy =
            (ftex_remedy){.kind = FTEX_REMEDY_RETAG, .format = measured->other_sign.format};
}

/* A constant is right for an axis along which the surface is straight: then it is near flat, or
 * the other axis changes one way only. */
static void check_constant(const ftex_evidence *evidence, unsigned axis, ftex_findings *findings)
{
    const ftex_cloud *cloud = &evidence->measured->cloud;
    if (!ftex_is_judged_as_normals(evidence) || cloud->count == 0)
        return;
    const ftex_vector_tally *vectors = top_vectors(evidence);
    unsigned least = vectors->least[axis], most = vectors->most[axis];
    double stuck = fmax(cloud->low[axis], cloud->high[axis]);
    const ftex_slopes *slopes = &evidence->measured->slopes;
    /* An encoder that normalises leaves a stuck axis near 45 degrees, and no longer quite still. */
    bool still = most - least <= 2 ||
                 (fabs(fabs(cloud->offset[axis]) - 90) < 12 && fabs(slopes->agreement) < 0.3 &&
                  cloud->spread[axis] < 0.3 * cloud->spread[1 - axis]);
    bool foreign = still && fabs(cloud->offset[axis]) > OFF_CENTRE && slopes->two_way[1 - axis] &&
                   fabs(cloud->offset[1 - axis]) <= FTEX_CENTRED;
    if ((stuck < 0.97 && !foreign) || fmax(cloud->low[1 - axis], cloud->high[1 - axis]) > 0.5)
        return;
    bool from_alpha = axis == FTEX_Y && !ftex_matches_source(evidence) && cloud->low[axis] < 0.5 &&
                      evidence->target->slips[FTEX_SLIP_Y_FROM_ALPHA] &&
                      evidence->texture->format->codec != FTEX_BC7;
    char name = axis == FTEX_X ? 'X' : 'Y';
    ftex_blame_vectors(
        evidence,
        from_alpha
            ? evidence->target->slips[FTEX_SLIP_Y_FROM_ALPHA]
            : "a swizzle filled the channel with a constant, or from one that the image lacks",
        least == most
            ? ftex_add_finding(findings, "%c is %u in all %s texels, so lighting will be wrong",
                               name, least, ftex_grouped(vectors->count).text)
            : ftex_add_finding(
                  findings, "%c is about %.0f in %.0f%% of the texels, so lighting will be wrong",
                  name, cloud->median[axis], foreign ? 100 : floor(100 * stuck)));
}

static void check_y_constant(const ftex_evidence *evidence, ftex_findings *findings)
{
    check_constant(evidence, FTEX_Y, findings);
}

static void check_x_constant(const ftex_evidence *evidence, ftex_findings *findings)
{
    check_constant(evidence, FTEX_X, findings);
}

/* Light and shade move red and green together, in no relation to any surface. */
static bool is_one_picture_twice(const ftex_evidence *evidence, bool off_centre)
{
    const ftex_slopes *slopes = &evidence->measured->slopes;
    const ftex_cloud *cloud = &evidence->measured->cloud;
    /* Around flat, a mesh bake's diagonal seams do the same, so there it takes far more. */
    if (!off_centre)
        return cloud->correlation > 0.96 && slopes->unrelated && slopes->two_way[FTEX_X] &&
               slopes->two_way[FTEX_Y];
    return cloud->correlation > 0.75 && fabs(slopes->agreement) < 0.3 &&
           (fmin(cloud->spread[FTEX_X], cloud->spread[FTEX_Y]) > 12 ||
            (slopes->two_way[FTEX_X] && slopes->two_way[FTEX_Y]));
}

/* Off flat, and no surface. With X sound, it is rather Y that is foreign. */
static bool is_adrift(const ftex_evidence *evidence)
{
    const ftex_slopes *slopes = &evidence->measured->slopes;
    const ftex_cloud *cloud = &evidence->measured->cloud;
    double offset = fmin(fabs(cloud->offset[FTEX_X]), fabs(cloud->offset[FTEX_Y]));
    bool patchy =
        fabs(slopes->agreement) < 0.2 && fmax(cloud->spread[FTEX_X], cloud->spread[FTEX_Y]) > 12;
    bool detailed = slopes->unrelated && (slopes->two_way[FTEX_X] || slopes->two_way[FTEX_Y]);
    return (detailed && (offset > OFF_CENTRE || fabs(cloud->offset[FTEX_X]) > FTEX_LEANING)) ||
           (patchy && offset > FTEX_LEANING);
}

static void check_gamma(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_cloud *cloud = &evidence->measured->cloud;
    int centre = ftex_cloud_gamma_centre(cloud);
    /* A placeholder is tiny, but it has one value, and that should be flat. */
    bool is_uniform = cloud->spread[FTEX_X] + cloud->spread[FTEX_Y] < 1 && cloud->background == 0;
    if (!centre || !ftex_is_judged_as_normals(evidence) ||
        (top_vectors(evidence)->count < TEXELS_TO_JUDGE && !is_uniform) ||
        is_one_picture_twice(evidence, true))
        return;
    ftex_blame_vectors(
        evidence,
        centre < 128 ? "the image was converted from sRGB to linear as if it were colour; export "
                       "it as raw (non-colour) data"
                     : "the image was converted from linear to sRGB as if it were colour; export "
                       "it as raw (non-colour) data",
        ftex_add_finding(findings,
                         "flat lies at %.0f,%.0f, not at 128,128: a gamma curve is baked in, so "
                         "every surface leans",
                         cloud->median[FTEX_X], cloud->median[FTEX_Y]));
}

/* Flat islands on a background: their blurred rims move X and Y together. */
static bool is_flat_atlas(const ftex_evidence *evidence)
{
    const ftex_cloud *cloud = &evidence->measured->cloud;
    return evidence->measured->survey.has_background && fabs(cloud->median[FTEX_X] - 127.5) < 5 &&
           fabs(cloud->median[FTEX_Y] - 127.5) < 5 &&
           (fmin(cloud->at_median[FTEX_X], cloud->at_median[FTEX_Y]) > 0.25 ||
            cloud->z_median > 215);
}

static void find_picture(const ftex_evidence *evidence, ftex_findings *findings)
{
    static const char cause[] = "a colour or data image was encoded as a normal map; use the right "
                                "image, or the right role";
    const ftex_measurements *measured = evidence->measured;
    const ftex_cloud *cloud = &measured->cloud;
    if (evidence->identity.role == FTEX_ROLE_NORMAL && !measured->survey.layout &&
        evidence->identity.role_from > FTEX_FROM_FORMAT)
        ftex_blame_vectors(evidence, cause,
                           ftex_add_finding(findings,
                                            "%s has one channel, and a normal map needs two",
                                            evidence->texture->format->name));
    if (!ftex_is_judged_as_normals(evidence))
        return;
    const ftex_vector_tally *vectors = top_vectors(evidence);
    double offset = fmin(fabs(cloud->offset[FTEX_X]), fabs(cloud->offset[FTEX_Y]));
    if (vectors->corners == vectors->count ||
        (cloud->outside > 0.6 && offset > OFF_CENTRE && cloud->background < 0.9))
        ftex_blame_vectors(
            evidence, cause,
            ftex_add_finding(findings,
                             "%.0f%% of the texels are no direction at all: X and Y average "
                             "%.0f,%.0f, outside the unit disc",
                             100.0 * (double)vectors->outside / (double)vectors->count,
                             ftex_vector_mean(vectors, FTEX_X), ftex_vector_mean(vectors, FTEX_Y)));
    else if (!is_open_to_doubt(evidence) || is_flat_atlas(evidence))
        return;
    else if (is_one_picture_twice(evidence, fabs(cloud->offset[FTEX_X]) > FTEX_CENTRED ||
                                                (ftex_cloud_lean(cloud) > OFF_CENTRE &&
                                                 cloud->correlation > 0.85)) ||
             (cloud->correlation > 0.9 && measured->slopes.unrelated &&
              fmin(cloud->spread[FTEX_X], cloud->spread[FTEX_Y]) > 45))
        ftex_blame_vectors(
            evidence, cause,
            ftex_add_finding(findings,
                             "X and Y rise and fall together (correlation %.2f) around %.0f,%.0f, "
                             "as a picture's red and green do, and describe no surface",
                             cloud->correlation, cloud->median[FTEX_X], cloud->median[FTEX_Y]));
    else if (is_adrift(evidence))
        ftex_blame_vectors(
            evidence, cause,
            ftex_add_finding(findings,
                             "X and Y centre on %.0f,%.0f, not on 128,128, and describe no surface",
                             cloud->median[FTEX_X], cloud->median[FTEX_Y]));
}

static void check_not_a_normal_map(const ftex_evidence *evidence, ftex_findings *findings)
{
    size_t before = findings->count;
    find_picture(evidence, findings);
    /* Encoding it again as a normal map would ruin a picture that is only in the wrong slot. */
    if (findings->count > before && evidence->identity.role_from == FTEX_FROM_MATERIAL &&
        (!evidence->source || evidence->source->verdict != FTEX_SOURCE_DIFFERS))
        ftex_fix_by_hand(&findings->items[before], FTEX_REMEDY_EDIT_PROJECT,
                         "make the normal slot in %s name the normal map",
                         evidence->context->role_file);
}

static void check_y_foreign(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_cloud *cloud = &evidence->measured->cloud;
    const ftex_slopes *slopes = &evidence->measured->slopes;
    const ftex_source_match *source = evidence->source;
    if (source && source->verdict == FTEX_SOURCE_DIFFERS &&
        source->cause == FTEX_CAUSE_Y_FROM_ALPHA) {
        ftex_blame_vectors(
            evidence, ftex_slip_words(evidence, FTEX_SLIP_Y_FROM_ALPHA, "Y was taken from alpha"),
            ftex_add_finding(findings,
                             "Y is the alpha of %s, not its green, so lighting will be wrong",
                             evidence->context->origin.path));
        return;
    }
    if (!is_open_to_doubt(evidence) || fabs(cloud->offset[FTEX_X]) > FTEX_CENTRED)
        return;
    /* A cut-out's alpha is nearly all at the extremes, where no Y stays while X is sound. */
    bool cut_out = cloud->high[FTEX_Y] > 0.2 && cloud->high[FTEX_Y] + cloud->low[FTEX_Y] > 0.6 &&
                   cloud->high[FTEX_X] + cloud->low[FTEX_X] < 0.05 &&
                   fabs(slopes->agreement) < 0.3 &&
                   (cloud->high[FTEX_Y] > 0.6 || slopes->y_changes_across);
    /* A whole map that is a little off flat is so on both axes. */
    bool large = top_vectors(evidence)->count >= 128 * 128;
    double reach = large ? fmin(10 + fabs(cloud->offset[FTEX_X]), OFF_CENTRE) : OFF_CENTRE;
    /* A map of a few broad facets lies off flat by chance, and X shows by how much. */
    reach += slopes->broad_x_spread / 2;
    bool off_centre = fabs(cloud->offset[FTEX_Y]) > reach && slopes->two_way[FTEX_Y];
    /* Far off flat, scant or chance agreement does not excuse it. */
    bool far_off = off_centre && fabs(cloud->offset[FTEX_Y]) > FTEX_LEANING &&
                   fabs(slopes->agreement) < 0.1 && fabs(slopes->swapped_agreement) < 0.15;
    if (!cut_out && !far_off && !(slopes->unrelated && (off_centre || slopes->y_is_a_picture)))
        return;
    ftex_blame_vectors(
        evidence,
        ftex_matches_source(evidence)
            ? "the image itself has something else in green"
            : ftex_slip_words(evidence, FTEX_SLIP_Y_FROM_ALPHA,
                              "Y was taken from the wrong channel of the image"),
        ftex_add_finding(
            findings,
            "Y is another picture, so lighting will be wrong: it centres on %.0f with a spread of "
            "%.0f, and has nothing to do with X (agreement %.2f, where a surface has 0.15 to 1)",
            cloud->median[FTEX_Y], cloud->spread[FTEX_Y], fabs(slopes->agreement)));
}

#define ENCODE_AS_NORMALS "Encode it again as a normal map, with X from red and Y from green."

static const ftex_rule rules[] = {
    {.id = "normal-swizzled",
     .severity = FTEX_ERROR,
     .what = "X and Y are not in the channels that the shader reads.",
     .why = "It reads red and green, and gets X twice, or a constant, or Z.",
     .detection = "The content is plainly a normal map as XXXY, DXT5nm, RXGB or BGR, and neither "
                  "the header nor a KTXswizzle says so. In BC3, X or Y in alpha is legitimate.",
     .blind = "A map that nothing names as a normal map and whose slopes show no surface: flat, or "
              "level ribs.",
     .fix = ENCODE_AS_NORMALS,
     .remedy = FTEX_REMEDY_ENCODE,
     .check = {[FTEX_EACH_CHAIN] = check_swizzled}},
    {.id = "normal-signed",
     .severity = FTEX_ERROR,
     .what = "Signed bytes are tagged unsigned, or the reverse.",
     .why = "Flat reads as an extreme, and gentle slopes as the opposite one.",
     .detection = "A tenth or more of the vectors leave the unit disc, and read the other way they "
                  "centre on flat and stay inside it.",
     .blind = "A wholly flat signed map, which is all zeros: that is not-a-normal-map.",
     .fix =
         "Encode it as UNORM, the only kind that a .ftex holds. In DDS and KTX2, change the tag.",
     .remedy = FTEX_REMEDY_ENCODE,
     .check = {[FTEX_EACH_CHAIN] = check_signed}},
    {.id = "normal-y-constant",
     .severity = FTEX_ERROR,
     .what = "A normal map's Y is stuck at one value.",
     .why = "Every surface leans the same way, so lighting is wrong everywhere.",
     .detection = "Y is within 5 codes of 0 or 255 in 97% of the texels; or it is any other "
                  "constant off flat while X changes in both directions, which no surface allows. "
                  "Flat maps and ribs are correct.",
     .blind = "Y stuck near 128, which is what ribs and flat maps have.",
     .fix = ENCODE_AS_NORMALS,
     .remedy = FTEX_REMEDY_ENCODE,
     .check = {[FTEX_EACH_CHAIN] = check_y_constant}},
    {.id = "normal-x-constant",
     .severity = FTEX_ERROR,
     .what = "A normal map's X is stuck at one value.",
     .why = "Every surface leans the same way, so lighting is wrong everywhere.",
     .detection = "As normal-y-constant, with the axes exchanged.",
     .blind = "X stuck near 128, which is what ribs and flat maps have.",
     .fix = "Remove the swizzle from the encoder's options.",
     .remedy = FTEX_REMEDY_ENCODE,
     .check = {[FTEX_EACH_CHAIN] = check_x_constant}},
    {.id = "normal-gamma",
     .severity = FTEX_ERROR,
     .what = "A gamma curve is baked into a normal map.",
     .why = "Flat moves from 128 to 55 or 188 on both axes, so every surface leans diagonally.",
     .detection = "The medians of X and Y both lie near one of those values, or where normalising "
                  "moves them (71 and 178), and X "
                  "and Y do not move together as a picture's channels do.",
     .blind = "Maps under 48x48 texels, unless they are of one value.",
     .fix = "Export the image as raw (non-colour) data, and encode it again.",
     .remedy = FTEX_REMEDY_ENCODE,
     .check = {[FTEX_EACH_CHAIN] = check_gamma}},
    {.id = "not-a-normal-map",
     .severity = FTEX_ERROR,
     .what = "A colour or data image is used as a normal map.",
     .why = "Its brightness is read as a slope.",
     .detection = "Most texels lie outside the unit disc; or X and Y describe no surface, and "
                  "either move together or both centre more than 16 codes off flat.",
     .blind = "Pictures under 48x48 texels, pictures of one flat colour inside the disc, and "
              "mid-grey pictures whose red and green differ.",
     .fix = "Use the right image, or give the texture its real role.",
     .remedy = FTEX_REMEDY_ENCODE,
     .check = {[FTEX_EACH_CHAIN] = check_not_a_normal_map}},
    {.id = "normal-y-foreign",
     .severity = FTEX_ERROR,
     .what = "A normal map's Y holds another picture, usually the source's alpha.",
     .why = "Surfaces lean up or down by their opacity or height.",
     .detection =
         "With the source image at hand, Y is compared with its alpha. Without: X is sound, X and "
         "Y describe no surface, and Y centres 10 to 16 codes or more off flat, or keeps broad "
         "shapes "
         "in the small mips, or lies at the extremes as a cut-out does.",
     .blind =
         "Without the image, an alpha that is fine noise around 128, and maps under 48x48 texels.",
     .fix = ENCODE_AS_NORMALS,
     .remedy = FTEX_REMEDY_ENCODE,
     .check = {[FTEX_EACH_CHAIN] = check_y_foreign}},
};

const ftex_rule_group ftex_normal_channel_rules = {"normal channels", rules, FTEX_COUNT(rules)};
