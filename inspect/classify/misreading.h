/* Whether the same bytes make plainly more sense in another format. */
#ifndef FTEX_INSPECT_CLASSIFY_MISREADING_H
#define FTEX_INSPECT_CLASSIFY_MISREADING_H

#include "inspect/classify/readings.h"

typedef struct ftex_misreading {
    const ftex_format *format; /* NULL if there is none; the texture's own for wrapped bytes */
    double seam, true_seam;    /* as tagged, and as that format */
    bool is_normal_map;
} ftex_misreading;

/* BC5 for BC7, and the reverse. `is_normal_map` says whether it is one as it is tagged. */
bool ftex_find_other_codec(const ftex_appearance *appearance, bool is_normal_map,
                           ftex_misreading *found, ftex_error *error);

/* Signed bytes for unsigned, and the reverse, in X and Y. */
bool ftex_find_other_sign(const ftex_appearance *appearance, const ftex_layout_info *axes,
                          ftex_misreading *found, ftex_error *error);

#endif
