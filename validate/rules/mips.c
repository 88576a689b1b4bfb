/* Rules about the mip chain. */

#include "support/base/text.h"
#include "validate/rules/mip_drift.h"

static void check_mismatch(const ftex_evidence *evidence, ftex_findings *findings)
{
    static const struct {
        const char *what, *cause;
    } kinds[] = {
        [FTEX_MIP_BLACK] = {"is black", "the level was never written"},
        [FTEX_MIP_INVERTED] =
            {"has a channel inverted",
             "the mip filter flipped the sign at each level, or flipped only some levels"},
        [FTEX_MIP_SHIFTED] =
            {"is shifted as a whole",
             "the mip filter changed the values' scale, as normalising packed vectors does"},
        [FTEX_MIP_UNDER_LOW_ALPHA] = {"is ruined where alpha is low",
                                      "the resizer premultiplied by alpha"},
        [FTEX_MIP_UNRELATED] = {"shows something else",
                                "one of the two levels is stale, misplaced or from another image"},
        [FTEX_MIP_ALPHA] = {"has another alpha",
                            "alpha was lost or replaced while the mips were made"},
        [FTEX_MIP_EDGE] =
            {"is wrong along one edge",
             "the encoder padded partial blocks with black, or the filter read past the image"},
        [FTEX_MIP_SPOT] = {"is wrong in one place",
                           "a block in one of the two levels was damaged or painted over"},
    };
    const ftex_mip_fault *fault = &evidence->measured->mip_fault;
    if (!fault->kind)
        return;
    const ftex_surface *mip = &evidence->measured->survey.mips[fault->level];
    char *where = fault->region.width
                      ? ftex_sprintf(" (%ux%u at %u,%u)", fault->region.width, fault->region.height,
                                     fault->region.x, fault->region.y)
                      : ftex_copy("");
    ftex_finding *finding = ftex_blame_texels(
        evidence, fault->level, kinds[fault->kind].cause,
        ftex_add_finding(findings,
                         "mip %u (%ux%u) %s%s, so the surface will change with distance: it is "
                         "%.1f codes from any filtering of mip %u, where %.1f is allowed",
                         fault->level, mip->width, mip->height, kinds[fault->kind].what, where,
                         fault->error, fault->level - 1, fault->limit));
    finding->region = fault->region;
    finding->amount = fault->error;
    finding->detail = fault->kind == FTEX_MIP_BLACK ? ftex_copy("black") : NULL;
    free(where);
}

static const ftex_rule rules[] = {
    {.id = "mip-mismatch",
     .severity = FTEX_ERROR,
     .what = "A mip is not a smaller copy of the one above.",
     .why = "The surface changes with distance, or its edges go dark.",
     .detection = "Every texel of every mip is compared with a box filter of its parent. Where "
                  "that misses, in the whole, along an edge or in one block, the texels are "
                  "compared with the range that box, tent and Lanczos filters give, wrapping or "
                  "clamping, in linear or sRGB space, weighted by alpha or not, renormalised or "
                  "not. What lies outside must exceed the codec's own error.",
     .blind = "A wrong mip that is as flat as the right one; one block that is wrong by under 40 "
              "codes, or in BC7 and BC1 one that is noise; and alpha in mips under 16x16, unless "
              "the texture is opaque.",
     .fix = "Make all mips again from the image.",
     .remedy = FTEX_REMEDY_REBUILD_MIPS,
     .check = {[FTEX_EACH_CHAIN] = check_mismatch}},
    {.id = "mip-drift",
     .severity = FTEX_WARNING,
     .what = "The mean moves from mip to mip.",
     .why = "Distant surfaces lean or darken.",
     .detection = "In a normal map, X rises at every level by just what filtering as sRGB predicts "
                  "from the variance, or an axis moves by more than renormalising explains. In any "
                  "texture, every level loses about half a code. In an opaque picture, a channel "
                  "moves by 10 codes more than filtering as codes or as light explains. Mips under "
                  "8x8 and atlases with a "
                  "background are not judged.",
     .blind = "sRGB filtering of a smooth map, which moves it by under 0.75 codes and does no "
              "harm; a step in brightness where alpha varies, unless it is a mip-mismatch.",
     .fix = "Make the mips again: as linear data for a normal map, and rounding to nearest.",
     .remedy = FTEX_REMEDY_REBUILD_MIPS,
     .check = {[FTEX_EACH_CHAIN] = ftex_check_mip_drift}},
};

const ftex_rule_group ftex_mip_rules = {"mips", rules, FTEX_COUNT(rules)};
