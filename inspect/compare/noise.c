#include "inspect/compare/noise.h"

#include <math.h>

static double coarseness(const ftex_side *side)
{
    return ftex_noise_of(side->texture->format)->flat_error;
}

static double coarseness_of_both(const ftex_comparison *comparison)
{
    double golden = coarseness(&comparison->side[0]), new = coarseness(&comparison->side[1]);
    return fmax(golden, new) + fmin(golden, new) / 2;
}

static bool fits_one_line(const ftex_side *side)
{
    const ftex_noise_model *noise = ftex_noise_of(side->texture->format);
    bool uses_alpha = side->channel[0] == FTEX_ALPHA || side->channel[1] == FTEX_ALPHA;
    return noise->fits_one_line && !(uses_alpha && noise->separate_alpha);
}

static unsigned largest_error(const ftex_comparison *comparison, const ftex_difference *difference)
{
    unsigned largest = 0;
    for (unsigned c = 0; c < comparison->judged; c++)
        largest = FTEX_MAX(largest, difference->max_error[c]);
    return largest;
}

/* On real normal maps, re-encodes leave a mean error of at most 0.2 codes over a sixth of the
 * contrast and an excess of 1.5; the faintest fault, a foreign mip of a nearly flat map, leaves
 * 0.8. With more channels the worst of them is noisier. */
ftex_noise ftex_gauge_noise(const ftex_comparison *comparison, const ftex_difference *difference,
                            double margin)
{
    const ftex_block_tally *tally = &difference->blocks;
    const double blocks = FTEX_MAX(tally->changed, 1), sixteenths = 16 * blocks;
    const double contrast = tally->doubled_contrast / (2 * blocks);
    const double coarse = coarseness_of_both(comparison);
    ftex_noise noise = {.error.value = tally->error / sixteenths,
                        .excess.value = tally->max_excess / 16.0};
    for (unsigned c = 0; c < comparison->judged; c++)
        noise.shift.value = fmax(noise.shift.value, fabs(tally->shift[c] / sixteenths));

    /* The fewer the blocks, the less their errors average out. */
    noise.shift.limit = 1.5 + coarse + margin / 4 + contrast / 32 + contrast / 8 / sqrt(blocks);
    noise.error.limit = (comparison->judged > 2 ? 1.25 : 0.5) + coarse + margin / 16 +
                        contrast / 6 + fmin(noise.shift.value, 1) + (2 + contrast / 2) / blocks;
    /* One line through a block cannot follow both X and Y, and a plain encoder may give one up. */
    if (margin > 0 && comparison->normals &&
        (fits_one_line(&comparison->side[0]) || fits_one_line(&comparison->side[1])))
        noise.error.limit += contrast / 8;
    if (largest_error(comparison, difference) <= 2) /* two roundings */
        noise.error.limit = fmax(noise.error.limit, 2);
    /* A coarse encoder shows in every block, and earns its worst one more room. */
    double habit = tally->excess / sixteenths * blocks / ftex_divide_up(difference->texels, 16);
    noise.excess.limit = ceil(FTEX_LEAST_EXCESS + coarse + margin + fmin(floor(6 * habit), 8));
    if (comparison->resampled) /* filters ring differently beside an edge, most of all near black */
        noise.excess.limit += 12;
    return noise;
}

bool ftex_is_rounding(const ftex_comparison *comparison, const ftex_difference *difference)
{
    return largest_error(comparison, difference) <=
           FTEX_LEAST_EXCESS + coarseness_of_both(comparison);
}

ftex_rect ftex_box_past_noise(const ftex_excess_table *table, const ftex_noise *noise)
{
    ftex_rect box = {0};
    for (size_t i = (size_t)fmin(noise->excess.limit + 1, FTEX_EXCESS_BINS - 1);
         i < FTEX_EXCESS_BINS; i++)
        ftex_rect_include(&box, table->boxes[i]);
    return box;
}
