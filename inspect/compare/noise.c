#include "inspect/compare/noise.h"

#include <math.h>

/* The limits, in codes. On real normal maps, re-encodes leave a mean error of at most 0.2 over a
 * sixth of the contrast and an excess of 1.5; the faintest fault, a foreign mip of a nearly flat
 * map, leaves 0.8. The fewer the blocks, the less their errors average out. */

#define SHIFT_BASE 1.5               /* an encoder that truncates moves the mean by one */
#define SHIFT_PER_CONTRAST (1 / 32.) /* and one that pulls its ends in, by a little more */
#define SHIFT_PER_MARGIN (1 / 4.)    /* blunders seldom all lean one way */
#define ONE_BLOCK_SHIFT_PER_CONTRAST (1 / 8.)

#define ERROR_BASE 0.5
#define COLOR_ERROR_BASE 1.25       /* the worst of three or four channels is noisier than of two */
#define ERROR_PER_CONTRAST (1 / 6.) /* the worst miss of a palette of four */
#define ERROR_PER_MARGIN (1 / 16.)  /* few blocks are blunders */
#define MOST_ERROR_FROM_SHIFT 1.0   /* a shift within its own limit is not held against it twice */
#define ONE_BLOCK_ERROR 2.0
#define ONE_BLOCK_ERROR_PER_CONTRAST (1 / 2.)
/* One line through a block cannot follow both X and Y, and a plain encoder may give one up. */
#define ONE_LINE_ERROR_PER_CONTRAST (1 / 8.)
enum { TWO_ROUNDINGS = 2 };

/* A coarse encoder shows in every block, and earns its worst one so many times the mean, to a cap.
 */
#define EXCESS_PER_MEAN_EXCESS 6.0
#define MOST_EARNED_EXCESS 8.0

/* Filters disagree along an outline, on up to one in so many of the texels on its smaller side. */
enum { RESAMPLED_HOLE_PARTS = 8 };
/* An outline that moves keeps its area, but soft alpha hides some of its holes or fills. */
enum { MOST_OUTLINE_IMBALANCE = 4 };

static double coarseness_of_both(const ftex_comparison *comparison)
{
    return ftex_sum_of_errors(comparison->side[0].noise.flat_error,
                              comparison->side[1].noise.flat_error);
}

static bool fits_one_line(const ftex_side *side)
{
    bool uses_alpha = side->channel[0] == FTEX_ALPHA || side->channel[1] == FTEX_ALPHA;
    return side->noise.fits_one_line && !(uses_alpha && side->noise.separate_alpha);
}

static unsigned largest_error(const ftex_comparison *comparison, const ftex_difference *difference)
{
    unsigned largest = 0;
    for (unsigned c = 0; c < comparison->judged; c++)
        largest = FTEX_MAX(largest, difference->max_error[c]);
    return largest;
}

bool ftex_has_holes(const ftex_comparison *comparison, const ftex_difference *difference)
{
    const ftex_cutout_tally *cutout = &difference->cutout;
    uint64_t smaller_side =
        FTEX_MIN(cutout->transparent - cutout->holes, difference->texels - cutout->transparent);
    return cutout->holes > FTEX_MOST_STRAY_HOLES +
                               (comparison->resampled ? smaller_side / RESAMPLED_HOLE_PARTS : 0);
}

bool ftex_outline_has_moved(const ftex_comparison *comparison, const ftex_difference *difference)
{
    const uint64_t holes = difference->cutout.holes, fills = difference->cutout.fills;
    return ftex_has_holes(comparison, difference) &&
           FTEX_MAX(holes, fills) <= MOST_OUTLINE_IMBALANCE * FTEX_MIN(holes, fills);
}

bool ftex_has_alpha_of_its_own(const ftex_comparison *comparison, const ftex_difference *difference)
{
    return !comparison->normals && comparison->channels == FTEX_CHANNELS &&
           comparison->judged == FTEX_ALPHA && difference->max_error[FTEX_ALPHA] > FTEX_STRAY_ALPHA;
}

static double excess_limit(const ftex_comparison *comparison, double margin, double earned)
{
    return ceil(FTEX_LEAST_EXCESS + coarseness_of_both(comparison) + margin + earned);
}

ftex_noise ftex_gauge_noise(const ftex_comparison *comparison, const ftex_difference *difference,
                            double margin)
{
    const ftex_block_tally *tally = &difference->blocks;
    const double blocks = FTEX_MAX(tally->changed, 1), sixteenths = 16 * blocks;
    const double contrast = tally->doubled_contrast / (2 * blocks);
    const double coarse = coarseness_of_both(comparison);
    ftex_noise noise = {.error.value = tally->error / sixteenths,
                        .excess.value = tally->max_excess / 16.0,
                        .outline_has_moved = ftex_outline_has_moved(comparison, difference)};
    for (unsigned c = 0; c < comparison->judged; c++)
        noise.shift.value = fmax(noise.shift.value, fabs(tally->shift[c] / sixteenths));

    noise.shift.limit =
        SHIFT_BASE + coarse + SHIFT_PER_MARGIN * margin +
        (SHIFT_PER_CONTRAST + ONE_BLOCK_SHIFT_PER_CONTRAST / sqrt(blocks)) * contrast;

    noise.error.limit = (comparison->judged > 2 ? COLOR_ERROR_BASE : ERROR_BASE) + coarse +
                        ERROR_PER_MARGIN * margin + ERROR_PER_CONTRAST * contrast +
                        fmin(noise.shift.value, MOST_ERROR_FROM_SHIFT) +
                        (ONE_BLOCK_ERROR + ONE_BLOCK_ERROR_PER_CONTRAST * contrast) / blocks;
    if (margin > 0 && comparison->normals &&
        (fits_one_line(&comparison->side[0]) || fits_one_line(&comparison->side[1])))
        noise.error.limit += ONE_LINE_ERROR_PER_CONTRAST * contrast;
    if (largest_error(comparison, difference) <= TWO_ROUNDINGS)
        noise.error.limit = fmax(noise.error.limit, TWO_ROUNDINGS);

    double mean_excess =
        tally->excess / sixteenths * blocks / ftex_count_blocks(comparison, difference->texels);
    double earned = fmin(floor(EXCESS_PER_MEAN_EXCESS * mean_excess), MOST_EARNED_EXCESS);
    noise.excess.limit = excess_limit(comparison, margin, earned);
    return noise;
}

bool ftex_is_rounding(const ftex_comparison *comparison, const ftex_difference *difference)
{
    const double coarse = coarseness_of_both(comparison);
    const double samples = (double)difference->texels * comparison->judged;
    return largest_error(comparison, difference) <= FTEX_LEAST_EXCESS + coarse ||
           ftex_judged_error(comparison, difference) <= coarse * coarse * samples;
}

bool ftex_has_hopeless_block(const ftex_comparison *comparison, const ftex_difference *part,
                             double margin)
{
    return part->blocks.max_excess / 16.0 > excess_limit(comparison, margin, MOST_EARNED_EXCESS);
}

static size_t first_bin_past(const ftex_noise *noise)
{
    return (size_t)fmin(noise->excess.limit + 1, FTEX_EXCESS_BINS - 1);
}

ftex_rect ftex_box_past_noise(const ftex_excess_table *table, const ftex_noise *noise)
{
    ftex_rect box = {0};
    for (size_t i = first_bin_past(noise); i < FTEX_EXCESS_BINS; i++)
        ftex_rect_include(&box, table->boxes[i]);
    return box;
}

uint64_t ftex_count_past_noise(const ftex_excess_table *table, const ftex_noise *noise)
{
    uint64_t count = 0;
    for (size_t i = first_bin_past(noise); i < FTEX_EXCESS_BINS; i++)
        count += table->counts[i];
    return count;
}
