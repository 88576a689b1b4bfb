#include "inspect/measure/slopes.h"

#include <string.h>

/* Blank votes, worth a dozen sure cells, so that scant evidence agrees with nothing. */
enum { DOUBT = 300 };

static double agreement_of(ftex_votes votes, double sign)
{
    return sign * (double)votes.lead / ((double)votes.weight + DOUBT);
}

static ftex_match match_of(const ftex_pair_tally *pair, double sign)
{
    double dissent = ((double)pair->cells.weight - fabs((double)pair->cells.lead)) / 2;
    return (ftex_match){.score = sign * (double)pair->patch_roots / FTEX_ROOT_SCALE /
                                 sqrt((double)pair->patch_weight + 1),
                        .agreement = agreement_of(pair->cells, sign),
                        .misfit = (double)pair->misfit + dissent};
}

ftex_slopes ftex_slopes_of(const ftex_survey *survey, uint32_t first, uint32_t count)
{
    ftex_slope_tally sum;
    memset(&sum, 0, sizeof sum);
    for (uint32_t level = first; level < first + count && level < FTEX_MAX_MIPS; level++)
        ftex_add_sums(&sum, &survey->levels[level].vectors.slopes, sizeof sum);

    const ftex_traits *traits = &survey->texture->traits;
    double sign = traits->bottom_up != traits->right_to_left ? -1 : 1;
    ftex_slopes slopes = {.twist = match_of(&sum.pairs[FTEX_TWIST], sign),
                          .bend = match_of(&sum.pairs[FTEX_BEND], sign),
                          .cells = (double)sum.cells};
    for (unsigned i = 0; i < 2; i++) {
        slopes.diagonals[i] = agreement_of(sum.diagonal_twist[i], sign);
        slopes.regions[i] = (double)sum.plain_regions[i != (sign < 0)];
        slopes.across[i] = (double)sum.across[i] / fmax(slopes.cells, 1);
        slopes.down[i] = (double)sum.down[i] / fmax(slopes.cells, 1);
    }
    return slopes;
}
