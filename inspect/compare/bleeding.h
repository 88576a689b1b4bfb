/* A codec with one hue to a block floods a block of several with one of them. It still keeps the
 * light and shade, and invents no colour. Slow: for what the usual limits leave. */
#ifndef FTEX_INSPECT_COMPARE_BLEEDING_H
#define FTEX_INSPECT_COMPARE_BLEEDING_H

#include "inspect/compare/comparison.h"

/* Whether that is all that parts two pictures. `margin` is as for ftex_gauge_noise. */
bool ftex_find_bleeding(const ftex_comparison *comparison, double margin, bool *explains_all,
                        ftex_error *error);

#endif
