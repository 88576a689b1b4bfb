/* Measuring how two surfaces differ. The result is the same for any number of threads and any
 * instruction set. Places are in the upright picture. */
#ifndef FTEX_INSPECT_COMPARE_DIFFERENCE_H
#define FTEX_INSPECT_COMPARE_DIFFERENCE_H

#include "inspect/compare/comparison.h"

enum { FTEX_STEPS_PER_DEGREE = 100 };

/* A stream is measured in bands as high as tiles of this side, and keeps the one that holds the
 * worst texel. */
enum { FTEX_BAND_ROWS = 32 };

/* Sums over the blocks that changed, in the judged channels. A block's contrast is the widest
 * range of codes in one of its channels, and its excess is the error which that does not explain.
 * Errors are in sixteenths of a code. */
typedef struct ftex_block_tally {
    uint64_t changed, error, doubled_contrast, excess;
    int64_t shift[FTEX_CHANNELS]; /* new minus golden */
    uint32_t max_excess;
} ftex_block_tally;

/* Where the blocks of each excess over the least lie, by whole codes, rounded up. */
enum { FTEX_LEAST_EXCESS = 4, FTEX_EXCESS_BINS = 40, FTEX_RUN_BLOCKS = 8 };

typedef struct ftex_excess_table {
    ftex_rect boxes[FTEX_EXCESS_BINS];
    uint32_t counts[FTEX_EXCESS_BINS]; /* of blocks in runs along a row, by each run's worst */
} ftex_excess_table;

/* Counts of texels in a cut-out. Where the golden's alpha is neither 0 nor 255, either is right. */
typedef struct ftex_cutout_tally {
    uint64_t transparent; /* on the new side */
    uint64_t holes;       /* of those, the ones that should be opaque */
    uint64_t fills;       /* opaque ones that should be transparent */
    ftex_rect holes_box;
} ftex_cutout_tally;

typedef struct ftex_difference {
    uint64_t texels, changed_texels;
    ftex_rect changed_box;
    uint64_t squared_error[FTEX_CHANNELS];
    uint8_t max_error[FTEX_CHANNELS];
    /* The largest angle, in steps, if angles are measured; else the largest error of a channel. */
    uint32_t worst, worst_x, worst_y;
    double mean_degrees, p99_degrees, max_degrees;
    ftex_block_tally blocks;
    ftex_cutout_tally cutout;
} ftex_difference;

/* Runs of equal blocks are not decoded. `excess` may be NULL. Fails if a file cannot be read,
 * or for lack of memory. */
bool ftex_measure_difference(const ftex_comparison *comparison, ftex_difference *difference,
                             ftex_excess_table *excess, ftex_error *error);

/* The same within a rectangle of the stored order, which starts on a block's corner. */
bool ftex_measure_part(const ftex_comparison *comparison, ftex_rect part,
                       ftex_difference *difference, ftex_excess_table *excess, ftex_error *error);

/* Adds the `blocks` and `cutout` of a part to those of a total. */
void ftex_add_tallies(ftex_difference *total, const ftex_difference *part);

/* The squared error of the judged channels. */
uint64_t ftex_judged_error(const ftex_comparison *comparison, const ftex_difference *difference);

/* Over `count` channels from `first`; infinite if they are equal. */
double ftex_psnr(const ftex_difference *difference, unsigned first, unsigned count);

#endif
