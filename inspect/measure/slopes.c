#include "inspect/measure/slopes.h"

#include <math.h>

/* Compression blurs mip 0's derivatives, and filtering those of the mips after these. */
enum { LEVELS_POOLED = 3 };

typedef struct pooled_vote {
    double lead, total;
} pooled_vote;

typedef struct pooled {
    pooled_vote twist, bend, diagonal[2];
    double twist_gap, bend_gap, cells, across[2], down[2];
} pooled;

static void add_vote(pooled_vote *sum, ftex_vote vote, double weight)
{
    sum->lead += weight * (2 * (double)vote.opposite - (double)vote.total);
    sum->total += weight * (double)vote.total;
}

/* `doubt` is a weight of blank votes, which keeps scant evidence from deciding anything. */
static double agreement(pooled_vote vote, double doubt)
{
    return vote.lead / (vote.total + doubt);
}

static pooled pool(const ftex_survey *survey, uint32_t first, uint32_t count)
{
    pooled sum = {0};
    for (uint32_t level = first; level < first + count && level < FTEX_MAX_MIPS; level++) {
        const ftex_slope_tally *tally = &survey->levels[level].vectors.slopes;
        double weight = 1U << (level - first); /* fewer cells, but each is surer */
        add_vote(&sum.twist, tally->twist, weight);
        add_vote(&sum.bend, tally->bend, weight);
        sum.twist_gap += weight * (double)tally->twist_gap;
        sum.bend_gap += weight * (double)tally->bend_gap;
        sum.cells += weight * (double)tally->cells;
        for (unsigned i = 0; i < 2; i++) {
            add_vote(&sum.diagonal[i], tally->diagonal_twist[i], weight);
            sum.across[i] += weight * (double)tally->across[i];
            sum.down[i] += weight * (double)tally->down[i];
        }
    }
    return sum;
}

/* Returns +1, -1 or 0. One straight seam can fake either sign, but along one diagonal only; so
 * it takes both diagonals, or else far more evidence than a seam holds. */
static int decide_sign(const pooled *sum)
{
    double rising = agreement(sum->diagonal[0], 1500), falling = agreement(sum->diagonal[1], 1500);
    double overall = agreement(sum->twist, 10000);
    if (fmin(rising, falling) > 0.08 || overall > 0.3)
        return 1;
    return fmax(rising, falling) < -0.08 || overall < -0.3 ? -1 : 0;
}

/* Slopes average away in the small mips, and there Y can change along a row only as much as X
 * changes down a column. An alpha channel's broad shapes do neither. */
static bool y_keeps_shapes(const ftex_survey *survey)
{
    uint32_t level = 0;
    while (level + 1 < FTEX_MAX_MIPS && survey->levels[level + 1].vectors.slopes.cells >= 64)
        level++;
    pooled sum = pool(survey, level, 2);
    double y = fmin(sum.across[FTEX_Y], sum.down[FTEX_Y]);
    bool lasting = level >= 3 && survey->mips[0].sound &&
                   ftex_vector_variance(&survey->levels[level].vectors, FTEX_Y) >
                       0.45 * ftex_vector_variance(&survey->levels[0].vectors, FTEX_Y);
    return lasting && y > 4 * sum.cells && y > 4 * fmax(sum.across[FTEX_X], sum.down[FTEX_X]);
}

static double broad_x_spread(const ftex_survey *survey)
{
    enum { FEW = 16 };
    for (uint32_t level = survey->texture->mip_count; level-- > 0;) {
        const ftex_vector_tally *vectors = &survey->levels[level].vectors;
        if (vectors->count >= FEW)
            return vectors->count < 4 * FEW ? sqrt(ftex_vector_variance(vectors, FTEX_X)) : 0;
    }
    return 0;
}

ftex_slopes ftex_judge_slopes(const ftex_survey *survey)
{
    const ftex_traits *traits = &survey->texture->traits;
    pooled sum = pool(survey, 0, LEVELS_POOLED);
    int handedness = traits->bottom_up != traits->right_to_left ? -1 : 1;
    ftex_slopes slopes = {.agreement = handedness * agreement(sum.twist, 2000),
                          .swapped_agreement = handedness * agreement(sum.bend, 2000)};

    /* A dome's bends agree as well, but then its twists are equal too. */
    slopes.swapped = fabs(slopes.swapped_agreement) > fmax(0.2, fabs(slopes.agreement)) &&
                     sum.bend_gap < 0.55 * sum.twist_gap && sum.bend.total > 4000;
    /* A strip a few texels wide is all edge. */
    bool is_strip = FTEX_MIN(survey->texture->width, survey->texture->height) < 16;
    slopes.swapped &= !is_strip;
    int sign = slopes.swapped || is_strip ? 0 : decide_sign(&sum);
    /* A fine pattern can alias into the opposite sign in one mip; a real flip is in them all. */
    for (uint32_t level = 0; level < LEVELS_POOLED; level++)
        sign = sign * agreement(pool(survey, level, 1).twist, 500) < -0.1 ? 0 : sign;
    sign *= handedness;
    slopes.convention = sign > 0 ? FTEX_OPENGL : sign < 0 ? FTEX_DIRECTX : FTEX_CONVENTION_NONE;

    slopes.unrelated =
        fabs(agreement(sum.twist, 300)) < 0.09 && fabs(agreement(sum.bend, 300)) < 0.15;
    for (unsigned axis = 0; axis < 2; axis++) {
        double lesser = fmin(sum.across[axis], sum.down[axis]);
        slopes.two_way[axis] = sum.cells >= 256 && lesser > 0.25 * sum.cells &&
                               lesser > 0.25 * fmax(sum.across[axis], sum.down[axis]);
    }
    slopes.y_changes_across = sum.across[FTEX_Y] > 0.25 * sum.down[FTEX_Y];
    slopes.y_is_a_picture = y_keeps_shapes(survey);
    slopes.broad_x_spread = broad_x_spread(survey);
    return slopes;
}
