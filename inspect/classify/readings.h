/* How well do these texels make a normal map? A reading is a layout and a mistake to undo. Each is
 * scored on the same foreground, and the best one names what the texture holds. */
#ifndef FTEX_INSPECT_CLASSIFY_READINGS_H
#define FTEX_INSPECT_CLASSIFY_READINGS_H

#include "inspect/classify/appearance.h"
#include "inspect/classify/relief.h"

/* Evidence comes in these steps. They are natural logarithms of odds: from 1.6 to 1, up to 3,000.
 */
#define FTEX_SLIGHT 0.5
#define FTEX_WEAK 2.0
#define FTEX_FAIR 3.0
#define FTEX_STRONG 5.0
#define FTEX_DECISIVE 8.0

typedef enum ftex_vector_kind {
    FTEX_VECTORS_SOUND,
    FTEX_VECTORS_LEANING,
    FTEX_VECTORS_GAMMA,
    FTEX_VECTORS_TIMES_ALPHA,
    FTEX_VECTORS_OBJECT_SPACE,
    FTEX_VECTORS_X_CONSTANT,
    FTEX_VECTORS_Y_CONSTANT,
    FTEX_VECTORS_Y_FOREIGN,
    FTEX_VECTORS_X_TWICE,   /* X and Y are one picture */
    FTEX_VECTORS_PICTURE,   /* no reading makes a normal map of it */
    FTEX_VECTORS_ELSEWHERE, /* X and Y are in other channels than those that are read */
    FTEX_VECTORS_WRONG_SIGN,
    FTEX_VECTORS_SRGB_ENCODED, /* the curve is there, and so is the tag that has the GPU undo it */
    FTEX_VECTOR_KINDS,
} ftex_vector_kind;

/* Whether X and Y are still slopes in tangent space, if perhaps bent. */
static inline bool ftex_are_slopes(ftex_vector_kind kind)
{
    static const bool are_slopes[FTEX_VECTOR_KINDS] = {[FTEX_VECTORS_SOUND] = true,
                                                       [FTEX_VECTORS_LEANING] = true,
                                                       [FTEX_VECTORS_GAMMA] = true,
                                                       [FTEX_VECTORS_TIMES_ALPHA] = true};
    return are_slopes[kind];
}

/* Whether taking an sRGB tag off would ruin it. */
static inline bool ftex_needs_its_tag(ftex_vector_kind kind)
{
    static const bool needs_it[FTEX_VECTOR_KINDS] = {[FTEX_VECTORS_PICTURE] = true,
                                                     [FTEX_VECTORS_X_TWICE] = true,
                                                     [FTEX_VECTORS_SRGB_ENCODED] = true};
    return needs_it[kind];
}

/* What is said of a texture, apart from its content. It decides how well a reading has to do. */
typedef enum ftex_expectation {
    FTEX_USED_AS_NORMALS,
    FTEX_CALLED_NORMALS, /* by a name or a flag */
    FTEX_CALLED_NOTHING,
    FTEX_CALLED_COLOR,
} ftex_expectation;

static inline bool ftex_expects_normals(ftex_expectation expected)
{
    return expected == FTEX_USED_AS_NORMALS || expected == FTEX_CALLED_NORMALS;
}

typedef struct ftex_best_reading {
    ftex_vector_kind kind; /* PICTURE if none does well enough */
    ftex_layout layout;
    bool is_curved[2]; /* X, or Y, has a gamma curve */
    /* The natural logarithm of how much likelier the texels are so than as a picture. */
    double score;
    bool is_certain;  /* it wins by a margin over the texels as they are */
    double chance[2]; /* in codes: how far off flat X and Y may lie, in so few texels */
    ftex_cloud cloud; /* as they are */
} ftex_best_reading;

/* Among all layouts. Surveys the chain in those for which the sample leaves a doubt. */
bool ftex_find_best_reading(const ftex_appearance *appearance, ftex_expectation expected,
                            ftex_best_reading *best, ftex_error *error);

/* Among the layouts that have these axes, of which `relief` tells; it may be zeroed. */
ftex_best_reading ftex_read_axes(const ftex_appearance *appearance, const ftex_layout_info *axes,
                                 const ftex_relief *relief);

/* How many of the first so many channels are of no use to a layout, and yet neither blank nor a
 * copy of an axis. */
unsigned ftex_count_other_data(const ftex_appearance *appearance, ftex_layout layout,
                               unsigned channels);

#endif
