/* What a chain holds when it is read as a normal map. */
#ifndef FTEX_INSPECT_CLASSIFY_VECTORS_H
#define FTEX_INSPECT_CLASSIFY_VECTORS_H

#include "inspect/classify/misreading.h"
#include "inspect/classify/relief.h"

/* From the most specific evidence to the most general; the first that fits is the kind. */
typedef enum ftex_vector_kind {
    FTEX_VECTORS_SOUND,
    FTEX_VECTORS_ELSEWHERE, /* X and Y are in other channels than those that are read */
    FTEX_VECTORS_WRONG_SIGN,
    FTEX_VECTORS_OBJECT_SPACE,
    FTEX_VECTORS_TIMES_ALPHA,
    FTEX_VECTORS_Y_CONSTANT,
    FTEX_VECTORS_X_CONSTANT,
    FTEX_VECTORS_GAMMA,
    FTEX_VECTORS_NO_DIRECTIONS, /* most lie outside the unit disc */
    FTEX_VECTORS_GREY,          /* a height map, or a picture without colour */
    FTEX_VECTORS_SHADING,       /* X and Y are a picture's red and green */
    FTEX_VECTORS_ADRIFT,        /* both are off flat, and no surface */
    FTEX_VECTORS_Y_FOREIGN,
    FTEX_VECTORS_LEANING,
} ftex_vector_kind;

/* Whether X and Y are still slopes in tangent space, if perhaps bent. */
static inline bool ftex_are_slopes(ftex_vector_kind kind)
{
    return kind == FTEX_VECTORS_SOUND || kind == FTEX_VECTORS_LEANING ||
           kind == FTEX_VECTORS_GAMMA || kind == FTEX_VECTORS_TIMES_ALPHA;
}

static inline bool ftex_is_picture(ftex_vector_kind kind)
{
    return kind >= FTEX_VECTORS_NO_DIRECTIONS && kind <= FTEX_VECTORS_ADRIFT;
}

typedef struct ftex_vectors {
    ftex_vector_kind kind;
    ftex_cloud cloud;
    ftex_relief relief;
    bool has_background; /* unused areas, which bleed into the lower mips */
    ftex_misreading other_sign;

    double too_long; /* the share outside the unit disc, if it is more than good maps have; or 0 */
    ftex_lengths lengths;     /* zeros unless red, green and blue are X, Y and Z */
    ftex_z_formula z_formula; /* the unit one, unless another plainly fits */
    bool lacks_z;             /* blue is stored, and mostly below the surface */
} ftex_vectors;

/* The survey is of the same chain, as a normal map. `stored` is the layout in which the content is
 * one, if there is any. */
bool ftex_classify_vectors(const ftex_appearance *appearance, const ftex_survey *survey,
                           ftex_layout stored, ftex_vectors *vectors, ftex_error *error);

#endif
