/* Whether X and Y are the slopes of a surface, and which way round. */
#ifndef FTEX_INSPECT_CLASSIFY_RELIEF_H
#define FTEX_INSPECT_CLASSIFY_RELIEF_H

#include "inspect/measure/slopes.h"

typedef enum ftex_relief_kind {
    FTEX_RELIEF_UNDECIDED,    /* too flat, small or straight to tell */
    FTEX_RELIEF_UNRELATED,    /* they have detail, and show no sign of a surface either way round */
    FTEX_RELIEF_HINTED,       /* they agree as no picture's channels do, but over too few cells */
    FTEX_RELIEF_SURFACE,      /* as they stand, in one convention */
    FTEX_RELIEF_SWAPPED,      /* when exchanged */
    FTEX_RELIEF_MIXED_PARTS,  /* in one convention here, and in the other there */
    FTEX_RELIEF_MIXED_SCALES, /* in one in their large shapes, and in the other in their detail */
    FTEX_RELIEF_KINDS,
} ftex_relief_kind;

typedef struct ftex_relief {
    ftex_relief_kind kind;
    ftex_convention convention; /* none unless it is a plain surface */
    ftex_slopes slopes;         /* of the top mips */
    bool has_detail;            /* X or Y changes both across and down, as ribs do not */
    double sign;                /* 1 if the detail is decisively OpenGL, -1 if DirectX, or else 0 */
    /* On a surface, Y changes along a row by as much as X does down a column, and both average away
     * in the small mips. This is by how many doublings Y outdoes X in those. */
    double excess_of_y;
    double opengl_share; /* of the regions that plainly have a convention */
} ftex_relief;

/* For the survey of a normal map. */
ftex_relief ftex_classify_relief(const ftex_survey *survey);

/* Surveys as much of a chain as it takes. A part stands for the whole if it shows a surface, or
 * shows none where none is expected. */
bool ftex_find_relief(const ftex_texture *texture, uint32_t chain, const ftex_layout_info *axes,
                      bool is_expected, ftex_relief *relief, ftex_error *error);

#endif
