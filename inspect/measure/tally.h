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

/* What follows is 0 for a tally of nothing. */
static inline double ftex_fit_count(const ftex_fit_tally *fit)
{
    return fmax((double)fit->count, 1);
}

static inline double ftex_fit_mean(const ftex_fit_tally *fit, bool of_parent)
{
    return (of_parent ? (double)fit->parent_sum / 4 : (double)fit->sum) / ftex_fit_count(fit);
}

static inline double ftex_fit_variance(const ftex_fit_tally *fit)
{
    return ftex_variance((double)fit->sum, (double)fit->squares, ftex_fit_count(fit));
}

/* The mean squared distance from the box filter, in codes. */
static inline double ftex_fit_squared_error(const ftex_fit_tally *fit)
{
    return (double)fit->error_squares / 16 / ftex_fit_count(fit);
}

typedef enum ftex_edge { FTEX_RIGHT, FTEX_BOTTOM, FTEX_LEFT, FTEX_TOP, FTEX_EDGES } ftex_edge;

/* The same for its outermost row or column. */
typedef struct ftex_edge_tally {
    uint64_t count, parent_sum, sum;
    uint64_t errors; /* the sum of their sizes, in quarters of a code */
} ftex_edge_tally;

/* The 2x2 texels of a mip that differ most from that filter. */
typedef struct ftex_spot {
    uint32_t error; /* their mean, in codes; 0 for none */
    uint32_t x, y;
} ftex_spot;

enum { FTEX_X, FTEX_Y };

/* Evidence that two derivatives are opposite (positive) or equal (negative). With a and b the
 * derivatives in one 2x2 cell, in half codes, its misfits to those two cases are log(4 + (a + b)²)
 * and log(4 + (a - b)²), in sixths, and its evidence is their difference, up to a cap. This
 * likelihood ratio has heavy tails: it hears faint detail, and no seam outvotes a surface. */
typedef struct ftex_votes {
    int64_t lead;    /* the sum of the cells' evidence */
    uint64_t weight; /* and of its magnitude */
} ftex_votes;

enum { FTEX_PATCH_SIDE = 8, FTEX_REGION_SIDE = 32, FTEX_ROOT_SCALE = 16 };

typedef struct ftex_pair_tally {
    ftex_votes cells;
    uint64_t misfit; /* the sum of each cell's lesser misfit */
    /* Neighbours are not independent, so evidence is summed over patches too. */
    int64_t patch_roots;   /* the sum of their signed square roots, times FTEX_ROOT_SCALE */
    uint64_t patch_weight; /* the sum of their magnitudes */
} ftex_pair_tally;

/* On a real surface, X down and Y across are one and the same twist; X across and Y down are two
 * separate bends. */
enum { FTEX_TWIST, FTEX_BEND };

typedef struct ftex_slope_tally {
    uint64_t cells;
    uint64_t across[2], down[2]; /* sums of the derivatives' magnitudes */
    ftex_pair_tally pairs[2];
    ftex_votes diagonal_twist[2]; /* only where X changes along one diagonal, or the other */
    uint64_t plain_regions[2];    /* whose twists are plainly opposite, and plainly equal */
} ftex_slope_tally;

/* Whether a region's votes along one diagonal lead by two fifths, after blank votes worth four sure
 * cells. Of 418 real maps, three quarters have several regions that do so along both. */
static inline bool ftex_lead_is_plain(int64_t lead, int64_t weight)
{
    return 5 * lead > 2 * (weight + 100);
}

/* Slopes are tallied in this many mips. Lower ones have too few cells to add anything. */
enum { FTEX_SLOPE_LEVELS = 5 };

typedef struct ftex_vector_tally {
    uint64_t count;
    uint64_t sum[2], squares[2]; /* of codes, and of components in 255ths */
    uint64_t outside;            /* of the unit disc, corners included */
    uint64_t corners;
    ftex_slope_tally slopes;
    uint8_t least[2], most[2]; /* start as 255 and 0 */
} ftex_vector_tally;

/* Tallies hold nothing but 64-bit sums, up to `size`. */
static inline void ftex_add_sums(void *total, const void *part, size_t size)
{
    for (size_t i = 0; i < size / sizeof(uint64_t); i++)
        ((uint64_t *)total)[i] += ((const uint64_t *)part)[i];
}

/* Both X and Y within this of an extreme: black, white or a primary, which is no direction at
 * all but an atlas's unused background. The margin takes in JPEG and block noise. */
enum { FTEX_CORNER_MARGIN = 12 };

typedef struct ftex_tally_kernels {
    /* Adds `child` to the tally and returns its worst spot. The parent has twice its columns, and
     * twice its rows or only one. `edges` has a tally for each of the child's edges, or NULL. */
    ftex_spot (*fit)(const ftex_planes *parent, const ftex_planes *child, unsigned channel,
                     ftex_fit_tally *tally, ftex_edge_tally *const edges[FTEX_EDGES]);
    /* The slopes of a whole tile are taken from its upper half: a mip so large has cells to spare.
     */
    void (*vectors)(const ftex_planes *tile, unsigned x_channel, unsigned y_channel,
                    ftex_vector_tally *tally);
    /* For a mip that is missing: shrinks X and Y with a box filter, in place, and tallies their
     * slopes. The tile has two rows and columns at least. */
    void (*slopes_of_half)(ftex_planes *tile, unsigned x_channel, unsigned y_channel,
                           ftex_slope_tally *tally);
    bool (*is_opaque)(const ftex_planes *planes); /* all of alpha is 255 */
    uint64_t (*count_at_least)(const ftex_planes *planes, unsigned channel, uint8_t code);
    /* In each eight codes of a plane's row, the step from the fourth to the fifth. */
    uint64_t (*sum_seams)(const uint8_t *row, size_t width);
} ftex_tally_kernels;

FTEX_DISPATCH(ftex_tally_kernels, ftex_tally)

#endif
