#include "inspect/classify/relief.h"

#include "inspect/classify/chance.h"

/* Compression blurs mip 0's derivatives, and filtering those of the mips after these. */
enum { DETAIL_LEVELS = 3 };

/* In standard deviations. Crops of correct mesh bakes reach 4.5 against their true sign, and whole
 * maps start at 9. */
static const double hinting_score = 3.5, decisive_score = 5;

/* In a million cells the least bias is significant, but real maps agree by 0.1 and more. The second
 * is more than a photograph gives, or a fine pattern that aliases in the lower mips (0.21). */
static const double least_agreement = 0.04, fair_agreement = 0.25;

/* Whether a match speaks for this sign. */
static bool reaches(ftex_match match, double sign, double score, double agreement)
{
    return sign * match.score > score && sign * match.agreement > agreement;
}

static bool reaches_either_way(ftex_match match, double score)
{
    return reaches(match, copysign(1, match.score), score, least_agreement);
}

/* Whatever moves X and Y together, be it a picture's shading, an atlas's rims or a codec's one line
 * through a block, speaks for one sign along one diagonal and for the other along the other. Only a
 * surface is left in their mean. One straight seam can fake that, so unless both diagonals agree it
 * takes more patches than a seam across the map would touch. */
static bool diagonals_agree(const ftex_slopes *slopes, double sign, uint32_t side)
{
    const double first = sign * slopes->diagonals[0], second = sign * slopes->diagonals[1];
    const double seam_score = sqrt(side / (double)DETAIL_LEVELS);
    return fmin(first, second) > least_agreement ||
           (sign * slopes->twist.score > fmax(decisive_score + hinting_score, seam_score) &&
            (first + second) / 2 > 2 * least_agreement);
}

/* The bends of a swapped map fit better than its twists. In correct maps, a codec's noise tips them
 * to 0.86 of the misfit, but without making them agree more. */
static bool fits_better_swapped(const ftex_slopes *slopes)
{
    const double plainly_better = 0.78;
    const bool agrees_more =
        fabs(slopes->bend.agreement) > fabs(slopes->twist.agreement) + least_agreement;
    return reaches_either_way(slopes->bend,
                              fmax(decisive_score + 1, fabs(slopes->twist.score) / 2)) &&
           slopes->bend.misfit <
               (agrees_more ? FTEX_NEARLY_ALL : plainly_better) * slopes->twist.misfit;
}

/* What the top mips say one by one. A fine pattern can alias into the opposite sign, or into a
 * swap, in one mip; a real mistake is in them all. */
typedef struct dissent {
    bool against_sign, against_swap;
} dissent;

static dissent dissent_of(const ftex_survey *survey, double sign)
{
    dissent found = {0};
    for (uint32_t level = 0; level < DETAIL_LEVELS; level++) {
        const ftex_slopes slopes = ftex_slopes_of(survey, level, 1);
        found.against_sign |= reaches(slopes.twist, -sign, decisive_score, least_agreement);
        found.against_swap |=
            reaches_either_way(slopes.twist, fmax(decisive_score, fabs(slopes.bend.score))) &&
            slopes.twist.misfit < slopes.bend.misfit;
    }
    /* It is the lower mips that alias, if the pattern is plain in the first. */
    found.against_sign &=
        !reaches(ftex_slopes_of(survey, 0, 1).twist, sign, decisive_score, fair_agreement);
    return found;
}

/* The sign of the first run of mips that has a decisive one, or 0. A codec or a JPEG can leave
 * nothing but its own noise in mip 0. */
static double decisive_sign(const ftex_survey *survey)
{
    for (uint32_t first = 0; first < DETAIL_LEVELS; first++) {
        const ftex_slopes slopes = ftex_slopes_of(survey, first, DETAIL_LEVELS);
        const double sign = copysign(1, slopes.twist.score);
        const uint32_t side = FTEX_MAX(survey->texture->width, survey->texture->height) >> first;
        if (reaches(slopes.twist, sign, decisive_score, first ? fair_agreement : least_agreement) &&
            diagonals_agree(&slopes, sign, side))
            return sign;
    }
    return 0;
}

/* The first mip whose slopes are those of large shapes, and that still has a region's texels. */
static uint32_t level_of_shapes(const ftex_texture *texture)
{
    const double regions_across =
        FTEX_MIN(texture->width, texture->height) / (double)FTEX_REGION_SIDE;
    return (uint32_t)fmin(fmax(log2(regions_across), 1), DETAIL_LEVELS);
}

static ftex_relief_kind kind_of(const ftex_survey *survey, ftex_relief *relief)
{
    /* In correct maps, the other convention has up to a quarter of the plain regions, or a
     * sixteenth of all. */
    const double of_plain = 0.25, of_all = 0.08;
    const ftex_slopes *slopes = &relief->slopes;
    const double sign = relief->sign;
    const dissent levels = dissent_of(survey, sign);
    if (fits_better_swapped(slopes) && !levels.against_swap)
        return FTEX_RELIEF_SWAPPED;

    const uint32_t low = level_of_shapes(survey->texture), above = FTEX_MIN(low, 2);
    const ftex_slopes parts = ftex_slopes_of(survey, low - above, above);
    const double regions = parts.regions[0] + parts.regions[1];
    const double all_regions = 4 * parts.cells / (FTEX_REGION_SIDE * FTEX_REGION_SIDE);
    relief->opengl_share = parts.regions[0] / fmax(regions, 1);
    if (reaches(ftex_slopes_of(survey, low, 2).twist, -sign, hinting_score, fair_agreement))
        return FTEX_RELIEF_MIXED_SCALES;
    if (fmin(parts.regions[0], parts.regions[1]) >=
        fmax(fmax(of_plain * regions, of_all * all_regions), 4))
        return FTEX_RELIEF_MIXED_PARTS;
    if (sign != 0 && !levels.against_sign)
        return FTEX_RELIEF_SURFACE;
    if (sign != 0 || fabs(slopes->twist.agreement) > fair_agreement)
        return FTEX_RELIEF_HINTED;
    return relief->has_detail && !reaches_either_way(slopes->twist, hinting_score)
               ? FTEX_RELIEF_UNRELATED
               : FTEX_RELIEF_UNDECIDED;
}

/* In half codes: the mean change that rounding, or chance in so few cells, can make. */
static double idle_change(const ftex_slopes *slopes)
{
    return 1 + 128 * ftex_chance(slopes->cells);
}

/* A quarter as much one way as the other, at least. */
static bool changes_both_ways(const ftex_slopes *slopes, unsigned axis)
{
    const double across = slopes->across[axis], down = slopes->down[axis];
    return 4 * fmin(across, down) > fmax(fmax(across, down), idle_change(slopes) / 2);
}

static double excess_of_y(const ftex_survey *survey)
{
    double change = -INFINITY;
    for (uint32_t level = 0; level < FTEX_SLOPE_LEVELS; level++) {
        const ftex_slopes slopes = ftex_slopes_of(survey, level, 1);
        const double idle = idle_change(&slopes);
        change = fmax(change, log2((slopes.across[FTEX_Y] + idle) / (slopes.down[FTEX_X] + idle)));
    }
    const uint32_t level = ftex_last_level_with(survey, FTEX_PATCH_SIDE);
    if (level == 0)
        return change / 2;
    const ftex_vector_tally *smallest = &survey->levels[level].vectors;
    const ftex_slopes small = ftex_slopes_of(survey, level - 1, 1);
    const double spread = log2((sqrt(ftex_vector_variance(smallest, FTEX_Y)) + 2) /
                               (sqrt(ftex_vector_variance(smallest, FTEX_X)) + 2));
    const double shapes = log2((fmin(small.across[FTEX_Y], small.down[FTEX_Y]) + 1) /
                               (fmax(small.across[FTEX_X], small.down[FTEX_X]) + 1));
    return (change + spread + shapes) / 3;
}

ftex_relief ftex_classify_relief(const ftex_survey *survey)
{
    const ftex_texture *texture = survey->texture;
    ftex_relief relief = {.slopes = ftex_slopes_of(survey, 0, DETAIL_LEVELS)};
    /* X and Y share one pattern of detail in such a codec, and a narrower strip is all edge. */
    if ((ftex_noise_of(texture->format)->one_hue && !(survey->channels >> FTEX_ALPHA)) ||
        FTEX_MIN(texture->width, texture->height) < 2 * FTEX_PATCH_SIDE)
        return relief;
    const bool y_has_detail = changes_both_ways(&relief.slopes, FTEX_Y);
    relief.has_detail = y_has_detail || changes_both_ways(&relief.slopes, FTEX_X);
    relief.excess_of_y = y_has_detail * excess_of_y(survey);
    relief.sign = decisive_sign(survey);
    relief.kind = kind_of(survey, &relief);
    if (relief.kind == FTEX_RELIEF_SURFACE)
        relief.convention = relief.sign > 0 ? FTEX_OPENGL : FTEX_DIRECTX;
    return relief;
}

/* A part of a chain that costs little to survey: its small mips, or else a band of its only one.
 * A small chain is its own part. `band` is storage for that band. */
static ftex_texture part_of(const ftex_texture *texture, uint32_t chain, ftex_surface *band)
{
    enum { SMALL_SIDE = 256 };
    const double halvings = log2(FTEX_MIN(texture->width, texture->height) / (double)SMALL_SIDE);
    const uint32_t skipped = (uint32_t)fmin(fmax(halvings, 0), texture->mip_count - 1);
    ftex_texture part = *texture;
    part.surfaces += (size_t)chain * texture->mip_count + skipped;
    part.mip_count -= skipped;
    if (halvings >= skipped + 2) {
        *band = *part.surfaces;
        band->height =
            (uint32_t)ftex_round_up(band->height / 8, ftex_block_height(texture->format));
        band->start += ftex_surface_bytes(texture->format, band->width, 3 * band->height);
        part.surfaces = band;
        part.mip_count = 1;
    }
    part.width = part.surfaces->width;
    part.height = part.surfaces->height;
    return part;
}

bool ftex_find_relief(const ftex_texture *texture, uint32_t chain, const ftex_layout_info *axes,
                      bool is_expected, ftex_relief *relief, ftex_error *error)
{
    ftex_surface band;
    ftex_survey survey;
    const ftex_texture part = part_of(texture, chain, &band);
    if (!ftex_survey_chain(&part, 0, axes, &survey, error))
        return false;
    *relief = ftex_classify_relief(&survey);
    const bool is_picture = !is_expected && relief->kind == FTEX_RELIEF_UNRELATED;
    if (relief->convention || is_picture || part.height == texture->height)
        return true;
    if (!ftex_survey_chain(texture, chain, axes, &survey, error))
        return false;
    *relief = ftex_classify_relief(&survey);
    return true;
}
