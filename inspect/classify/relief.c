#include "inspect/classify/relief.h"

/* In standard deviations. Crops of correct mesh bakes reach 4.5 against their true sign, and whole
 * maps start at 9. Domes have matching bends too, so a swap takes more. */
static const double hinting_score = 3, decisive_score = 5, decisive_swap_score = 6, ample_score = 8;

/* In a million cells the least bias is significant. Real maps agree by 0.1 and more. */
static const double least_agreement = 0.04;

/* The bends of a swapped map fit this much better than its twists; a picture's fit alike. Fine
 * noise agrees as well one way as the other, and a codec can tip its fit by a tenth. */
static const double swapped_misfit = 0.95, swapped_misfit_alone = 0.7;

/* A narrower strip is all edge. */
enum { LEAST_SIDE = 2 * FTEX_PATCH_SIDE };

static bool reaches(ftex_match match, double score)
{
    return fabs(match.score) > score &&
           match.agreement * copysign(1, match.score) > least_agreement;
}

/* Whatever moves X and Y together, be it a picture's shading, an atlas's rims or a codec's one line
 * through a block, speaks for one sign along one diagonal and for the other along the other. Only a
 * surface is left in their mean. One straight seam can fake that, so unless both diagonals agree it
 * takes an ample score, and more patches than a seam across the map would touch. */
static bool diagonals_agree(const ftex_slopes *slopes, double sign, const ftex_texture *texture)
{
    double first = sign * slopes->diagonals[0], second = sign * slopes->diagonals[1];
    const double seam_texels_per_patch = 3; /* it crosses them slantwise, in three mips */
    double seam_score = sqrt(FTEX_MAX(texture->width, texture->height) / seam_texels_per_patch);
    bool is_ample = fabs(slopes->twist.score) > fmax(ample_score, seam_score);
    return fmin(first, second) > least_agreement ||
           (is_ample && (first + second) / 2 > 2 * least_agreement);
}

/* A fine pattern can alias into the opposite sign in one mip; a real flip is in them all. */
static bool levels_agree(const ftex_survey *survey, double sign)
{
    for (uint32_t level = 0; level < FTEX_SLOPE_LEVELS; level++) {
        ftex_match twist = ftex_slopes_of(survey, level, 1).twist;
        if (sign * twist.score < 0 && reaches(twist, decisive_score))
            return false;
    }
    return true;
}

/* Nor does a swap leave one mip a surface as it stands. */
static bool has_unswapped_level(const ftex_survey *survey)
{
    for (uint32_t level = 0; level < FTEX_SLOPE_LEVELS; level++) {
        ftex_slopes slopes = ftex_slopes_of(survey, level, 1);
        if (reaches(slopes.twist, decisive_score) && slopes.twist.misfit < slopes.bend.misfit &&
            fabs(slopes.twist.score) > fabs(slopes.bend.score))
            return true;
    }
    return false;
}

/* Over enough cells to tell, it changes by an eighth of a code, and a quarter as much one way as
 * the other. */
static bool changes_both_ways(const ftex_slopes *slopes, unsigned axis)
{
    enum { ENOUGH_CELLS = 256 };
    double across = slopes->across[axis], down = slopes->down[axis];
    return slopes->cells >= ENOUGH_CELLS && 4 * fmin(across, down) > fmax(fmax(across, down), 1);
}

ftex_relief ftex_classify_relief(const ftex_survey *survey)
{
    const ftex_slopes slopes = ftex_slopes_of(survey, 0, FTEX_SLOPE_LEVELS);
    ftex_relief relief = {
        .slopes = slopes,
        .unrelated =
            !reaches(slopes.twist, hinting_score) && !reaches(slopes.bend, decisive_swap_score),
        .shares_edges = fabs(slopes.diagonals[0] - slopes.diagonals[1]) > 1,
        .two_way = {changes_both_ways(&slopes, FTEX_X), changes_both_ways(&slopes, FTEX_Y)}};
    /* X and Y share one pattern of detail in such a codec, so they prove nothing either way. */
    const ftex_layout_info *layout = survey->layout;
    if (ftex_noise_of(survey->texture->format)->one_hue && layout->x != FTEX_ALPHA &&
        layout->y != FTEX_ALPHA)
        return (ftex_relief){.slopes = slopes};
    if (FTEX_MIN(survey->texture->width, survey->texture->height) < LEAST_SIDE)
        return relief;

    bool agrees_more = fabs(slopes.bend.agreement) > fabs(slopes.twist.agreement) + least_agreement;
    relief.swapped = reaches(slopes.bend, fmax(decisive_swap_score, fabs(slopes.twist.score))) &&
                     slopes.bend.misfit < (agrees_more ? swapped_misfit : swapped_misfit_alone) *
                                              slopes.twist.misfit &&
                     !has_unswapped_level(survey);
    double sign = copysign(1, slopes.twist.score);
    if (!relief.swapped && reaches(slopes.twist, decisive_score) &&
        diagonals_agree(&slopes, sign, survey->texture) && levels_agree(survey, sign))
        relief.convention = sign > 0 ? FTEX_OPENGL : FTEX_DIRECTX;
    return relief;
}
