/* A second look at the difference between an image and its texture, by what the texture's codec
 * cannot help and what no encoder would do. */
#ifndef FTEX_INSPECT_COMPARE_CODEC_LIMITS_H
#define FTEX_INSPECT_COMPARE_CODEC_LIMITS_H

#include "inspect/compare/cause.h"

/* May change whether the explanation, from ftex_find_cause with this margin, is noise. The image is
 * the golden side. */
bool ftex_allow_for_codec(const ftex_comparison *comparison, const ftex_difference *difference,
                          double margin, ftex_explanation *explanation, ftex_error *error);

#endif
