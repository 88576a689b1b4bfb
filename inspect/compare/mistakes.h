/* Finding what turned one surface into another, by trying the usual mistakes on the first. */
#ifndef FTEX_INSPECT_COMPARE_MISTAKES_H
#define FTEX_INSPECT_COMPARE_MISTAKES_H

#include "inspect/compare/cause.h"

/* Sets the cause and words of an explanation whose `noise` is set, if one mistake leaves nothing
 * but noise. `margin` is ftex_gauge_noise's. */
bool ftex_try_mistakes(const ftex_comparison *comparison, const ftex_difference *difference,
                       double margin, ftex_explanation *explanation, ftex_error *error);

#endif
