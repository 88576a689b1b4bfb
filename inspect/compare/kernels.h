/* The vector loops of a comparison. Planes are in the order of the compared channels. */
#ifndef FTEX_INSPECT_COMPARE_KERNELS_H
#define FTEX_INSPECT_COMPARE_KERNELS_H

#include "inspect/compare/difference.h"

enum { FTEX_HIDDEN_UP_TO = 15 }; /* alpha so low that a premultiplying tool ruins the colour */
enum { FTEX_ROW_PADDING = 64 };  /* entries that a kernel may write past the end of its output */

typedef struct ftex_texel_kernel_table {
    /* Flips, inverts and curves the planes as the side asks. */
    void (*alter)(const ftex_side *side, const ftex_planes *planes, unsigned channels);

    /* Counts a cut-out's texels, and then makes the alpha planes agree wherever either value is
     * right, or everywhere if alpha is not judged. */
    void (*cutout)(const ftex_comparison *comparison, const ftex_planes planes[FTEX_SIDES],
                   ftex_rect place, ftex_cutout_tally *tally);

    /* Gives the new side the golden's colour wherever either is transparent. */
    void (*drop_hidden)(const ftex_planes planes[FTEX_SIDES]);

    /* Adds the changed texels and each channel's errors. `place` is where the planes lie. */
    void (*texels)(const ftex_comparison *comparison, const ftex_planes planes[FTEX_SIDES],
                   ftex_rect place, ftex_difference *difference);

    /* Writes the errors of row y, as ftex_difference's `worst` counts them. Returns the largest. */
    unsigned (*errors)(const ftex_comparison *comparison, const ftex_planes planes[FTEX_SIDES],
                       uint32_t y, uint16_t *errors);

    /* Counts, by value, those over `floor` in a row that `errors` wrote. Returns the sum of all. */
    uint64_t (*count_angles)(const uint16_t *angles, size_t count, unsigned floor,
                             uint32_t *counts);
} ftex_texel_kernel_table;

FTEX_DISPATCH(ftex_texel_kernel_table, ftex_texel_kernels)

typedef struct ftex_block_kernel_table {
    /* Adds blocks to the tally. `place` starts on a block's corner. */
    void (*blocks)(const ftex_comparison *comparison, const ftex_planes planes[FTEX_SIDES],
                   ftex_rect place, ftex_block_tally *tally, ftex_excess_table *excess);
} ftex_block_kernel_table;

FTEX_DISPATCH(ftex_block_kernel_table, ftex_block_kernels)

#endif
