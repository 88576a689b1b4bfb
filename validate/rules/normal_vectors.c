/* Rules about a normal map whose channels are sound: its directions, lengths and format. */
#include <math.h>

#include "support/base/text.h"
#include "validate/rules/evidence.h"

static void check_xy_swapped(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_slopes *slopes = &evidence->measured->slopes;
    if (!ftex_is_judged_as_normals(evidence) || !slopes->swapped)
        return;
    ftex_finding *finding = ftex_blame_vectors(
        evidence,
        "the channels were exchanged, or the image was turned without turning its vectors",
        ftex_add_finding(findings,
                         "X and Y fit a surface only when exchanged (agreement %.2f against %.2f), "
                         "so light will come from the wrong side",
                         fabs(slopes->swapped_agreement), fabs(slopes->agreement)));
    finding->remedy.inverts_green =
        evidence->wanted && (slopes->swapped_agreement > 0) != (evidence->wanted == FTEX_OPENGL);
}

static void check_green_flipped(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_slopes *slopes = &evidence->measured->slopes;
    if (!ftex_is_judged_as_normals(evidence) || !evidence->wanted || !slopes->convention ||
        slopes->convention == evidence->wanted)
        return;
    bool down = slopes->convention == FTEX_DIRECTX;
    ftex_blame_vectors(
        evidence, down ? "the image was made for DirectX" : "the image was made for OpenGL",
        ftex_add_finding(findings,
                         "Y points %s but %s is wanted, so bumps will light as dents from above: "
                         "%.0f%% of the slopes' evidence says so",
                         down ? "down (DirectX)" : "up (OpenGL)",
                         down ? "up (OpenGL)" : "down (DirectX)",
                         50 + 50 * fabs(slopes->agreement)));
}

static void check_length(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_measurements *measured = evidence->measured;
    const ftex_cloud *cloud = &measured->cloud;
    if (!ftex_is_judged_as_normals(evidence))
        return;
    const ftex_vector_tally *vectors = &measured->survey.levels[measured->top_level].vectors;
    double corners = (double)vectors->corners, used = fmax((double)vectors->count - corners, 1);
    /* Good maps have under 0.5% outside; the rim of a background adds to that. */
    double outside = ((double)vectors->outside - corners) / used;
    bool has_background = corners > 2 * outside * used;
    const char *cause = NULL;
    ftex_finding *finding = NULL;
    bool leaves_disc = outside > (has_background ? 0.25 : 0.05) && outside * used >= 32;
    if (leaves_disc) {
        cause = "the strength was raised, or the vectors were stretched to a cube, without "
                "normalising them";
        finding = ftex_add_finding(findings,
                                   "%.0f%% of the vectors lie outside the unit disc, where Z is "
                                   "clamped to 0 and lighting goes black",
                                   100 * outside);
    } else if (cloud->tilted > 0.03 && cloud->z_from_0 > 0.7 && cloud->z_at_most > 0.02) {
        cause = "Z was stored as 0..1, not as -1..1 like X and Y";
        finding = ftex_add_finding(findings,
                                   "blue is Z * 255 in %.0f%% of the steep texels, so a shader "
                                   "that reads Z will see them steeper",
                                   100 * cloud->z_from_0);
    } else if (cloud->z_at_most > 0.8 && cloud->too_long > 0.05) {
        cause = "the vectors were not normalised: Z was left at 1, as on the face of a cube";
        finding = ftex_add_finding(findings,
                                   "blue stays at 255 and %.0f%% of the vectors are over 10%% too "
                                   "long, so rebuilding Z makes them steeper",
                                   100 * cloud->too_long);
    }
    if (!finding)
        return;
    ftex_blame_vectors(evidence, cause, finding);
    /* Good assets ship with a wrong blue, since a shader that rebuilds Z never reads it. */
    if (!leaves_disc)
        ftex_cap_severity(finding, FTEX_NOTE);
}

static void check_prefer_bc5(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_format *format = evidence->texture->format;
    if (ftex_is_judged_as_normals(evidence) && evidence->chain == 0 && ftex_is_compressed(format) &&
        format->codec != FTEX_BC5 && !format->srgb)
        ftex_add_finding(findings, "this normal map is %s; BC5 would keep X and Y more exactly%s",
                         format->name, format->block_bytes == 16 ? " in the same space" : "");
}

static const ftex_rule rules[] = {
    {.id = "normal-xy-swapped",
     .severity = FTEX_ERROR,
     .what = "X and Y are exchanged.",
     .why = "Light from the side looks as if it came from above.",
     .detection = "On a surface, X changes down a column just as Y changes along a row. Here that "
                  "holds only with the two exchanged: the signs agree more, and the sizes differ "
                  "about half as much or less.",
     .blind = "Ribs, near-flat maps, and mesh bakes with little surface detail.",
     .fix = "Exchange red and green in the image, and encode it again.",
     .remedy = FTEX_REMEDY_SWAP_XY,
     .check = {[FTEX_EACH_CHAIN] = check_xy_swapped}},
    {.id = "normal-green-flipped",
     .severity = FTEX_ERROR,
     .what = "Y points the other way than wanted.",
     .why = "Bumps light as dents from above or below, and correctly from the side.",
     .detection =
         "On a surface, X changes down a column just as Y changes along a row, and the sign "
         "between the two gives the convention. Features along both diagonals must agree, or the "
         "evidence must be ample. A .ftex should be OpenGL; --convention says otherwise.",
     .blind = "Ribs, near-flat and small maps, and mesh bakes with little surface detail: their "
              "convention is undecided. A flipped X looks the same as a flipped Y.",
     .fix = "Invert green in the image, and encode it again.",
     .remedy = FTEX_REMEDY_INVERT_GREEN,
     .check = {[FTEX_EACH_CHAIN] = check_green_flipped}},
    {.id = "normal-length",
     .severity = FTEX_WARNING,
     .what = "The vectors are far from unit length.",
     .why = "Outside the unit disc Z is clamped to 0, and those texels light as cliffs.",
     .detection =
         "Over 5% of the texels have x*x + y*y > 1.1, background aside. It is only a note if X and "
         "Y are sound but blue holds Z as 0..1, or stays at 255 while over 5% of the vectors are a "
         "tenth too long: a shader that rebuilds Z never reads blue. Other data in blue is no "
         "fault.",
     .blind = "Vectors that are too short, and in BC5 any stretch that stays inside the disc.",
     .fix = "Normalise the vectors in the image, and encode it again.",
     .remedy = FTEX_REMEDY_ENCODE,
     .check = {[FTEX_EACH_CHAIN] = check_length}},
    {.id = "prefer-bc5",
     .severity = FTEX_NOTE,
     .what = "A normal map is stored as BC1, BC3 or BC7.",
     .why = "It renders correctly, but BC5 gives X and Y a palette each.",
     .detection = "From the role and the format.",
     .fix = "Encode it as BC5, unless blue or alpha holds other data.",
     .check = {[FTEX_EACH_CHAIN] = check_prefer_bc5}},
};

const ftex_rule_group ftex_normal_vector_rules = {"normal vectors", rules, FTEX_COUNT(rules)};
