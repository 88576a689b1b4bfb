/* How the colours of each block are spread, which sets the least error that a codec must leave
 * if it fits one line through them. Slow: for a difference that the usual limits do not explain. */
#ifndef FTEX_INSPECT_COMPARE_SPREAD_H
#define FTEX_INSPECT_COMPARE_SPREAD_H

#include "inspect/compare/comparison.h"

/* Sums of squared distances, over the golden side's judged colour channels. */
typedef struct ftex_spread {
    double from_line; /* that passes nearest to a block's colours */
    double from_grey; /* the line through the mean along which only brightness changes */
} ftex_spread;

bool ftex_measure_spread(const ftex_comparison *comparison, ftex_spread *spread, ftex_error *error);

/* Whether one flat colour would be nearer to the golden side than a squared error of `least`, over
 * the judged channels. It reads only until it knows that none would. */
bool ftex_find_if_flat_is_nearer(const ftex_comparison *comparison, double least, bool *is_nearer,
                                 ftex_error *error);

#endif
