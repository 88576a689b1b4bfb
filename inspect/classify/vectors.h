/* What a chain holds when it is read as a normal map. */
#ifndef FTEX_INSPECT_CLASSIFY_VECTORS_H
#define FTEX_INSPECT_CLASSIFY_VECTORS_H

#include "inspect/classify/misreading.h"

typedef struct ftex_vectors {
    ftex_vector_kind kind;
    ftex_best_reading best;       /* of the axes that were surveyed */
    ftex_channel_summary axes[2]; /* of the foreground */
    ftex_relief relief;
    bool has_background; /* unused areas, which bleed into the lower mips */
    bool is_all_background;
    ftex_misreading other_sign;

    double too_long; /* the share outside the unit disc, if it is more than good maps have; or 0 */
    ftex_lengths lengths;     /* zeros unless red, green and blue are X, Y and Z */
    ftex_z_formula z_formula; /* the unit one, unless another plainly fits */
    bool holds_other_data;    /* in a channel that is not X, Y or Z */
    bool lacks_z;             /* blue is stored, and mostly below the surface */
} ftex_vectors;

/* The survey is of the same chain, as a normal map. `stored` is the layout in which the content is
 * one, if there is any. */
bool ftex_classify_vectors(const ftex_appearance *appearance, const ftex_survey *survey,
                           ftex_layout stored, ftex_vectors *vectors, ftex_error *error);

#endif
