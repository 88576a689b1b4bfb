/* Which channels hold X and Y. The sample suggests layouts; where that leaves a doubt, the one
 * whose slopes make a surface is right. */
#ifndef FTEX_INSPECT_CLASSIFY_LAYOUT_H
#define FTEX_INSPECT_CLASSIFY_LAYOUT_H

#include "inspect/classify/appearance.h"

/* Gives the layout in which the content is a normal map, or else FTEX_LAYOUT_UNKNOWN. It takes less
 * evidence if something else says that it is one. Surveys the chain only if the sample cannot
 * tell. */
bool ftex_find_layout(const ftex_appearance *appearance, bool is_expected, ftex_layout *layout,
                      ftex_error *error);

#endif
