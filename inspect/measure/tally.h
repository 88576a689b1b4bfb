/* The sums taken over every texel, one tile at a time. They are integers, so tiles may be added
 * in any order and every instruction set gives the same totals. */
#ifndef FTEX_INSPECT_MEASURE_TALLY_H
#define FTEX_INSPECT_MEASURE_TALLY_H

#include <math.h>

#include "inspect/texture/planes.h"
#include "support/base/cpu.h"

/* The kernels' narrow counters rely on these limits. */
enum { FTEX_TILE_WIDTH = 1024, FTEX_TILE_HEIGHT = 64 };

/* One channel of a mip against the 2x2 box filter of its parent. */
typedef struct ftex_fit_tally {
    uint64_t count;
    uint64_t parent_sum; /* of four texels each */
    uint64_t sum, squares;
    uint64_t error_squares; /* in quarters of a code */
} ftex_fit_tally;

static inline double ftex_variance(double sum, double squares, double count)
{
    return fmax(squares / count - (sum / count) * (sum / count), 0);
}

static inline double ftex_fit_mean(const ftex_fit_tally *fit, bool of_parent)
{
    return (of_parent ? (double)fit->parent_sum / 4 : (double)fit->sum) / (double)fit->count;
}

static inline double ftex_fit_variance(const ftex_fit_tally *fit)
{
    return ftex_variance((double)fit->sum, (double)fit->squares, (double)fit->count);
}

/* The 2x2 texels of a mip that differ most from that filter. */
typedef struct ftex_spot {
    uint32_t error; /* their mean, in codes; 0 for none */
    uint32_t x, y;
} ftex_spot;

/* Evidence that two derivatives have opposite signs, as a weight out of a total. Each cell weighs
 * as much as its smaller derivative, up to a cap, so that no seam outvotes a surface. */
typedef struct ftex_vote {
    uint64_t opposite, total;
} ftex_vote;

enum { FTEX_X, FTEX_Y };

/* The derivatives are taken across 2x2 cells, in half codes. On a real surface, X down and
 * Y across are one and the same twist; X across and Y down are two separate bends. */
typedef struct ftex_slope_tally {
    uint64_t cells;
    uint64_t across[2], down[2];  /* sums of magnitudes */
    uint64_t twist_gap, bend_gap; /* sums of the difference within each pair's magnitudes */
    ftex_vote twist, bend;
    ftex_vote diagonal_twist[2]; /* only where X changes along one diagonal, or the other */
} ftex_slope_tally;

typedef struct ftex_vector_tally {
    uint64_t count;
    uint64_t sum[2], squares[2]; /* of codes, and of components in 255ths */
    uint64_t outside;            /* of the unit disc, corners included */
    uint64_t corners;
    ftex_slope_tally slopes;
    uint8_t least[2], most[2]; /* start as 255 and 0 */
} ftex_vector_tally;

/* Both X and Y within this of an extreme: black, white or a primary, which is no direction at
 * all but an atlas's unused background. The margin takes in JPEG and block noise. */
enum { FTEX_CORNER_MARGIN = 12 };

typedef struct ftex_tally_kernels {
    /* Adds `child` to the tally and returns its worst spot. The parent has twice its columns, and
     * twice its rows or only one. */
    ftex_spot (*fit)(const ftex_planes *parent, const ftex_planes *child, unsigned channel,
                     ftex_fit_tally *tally);
    void (*vectors)(const ftex_planes *tile, unsigned x_channel, unsigned y_channel,
                    ftex_vector_tally *tally);
} ftex_tally_kernels;

FTEX_DISPATCH(ftex_tally_kernels, ftex_tally)

#endif
