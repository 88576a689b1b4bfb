/* The pass over every texel of a mip chain. It decodes a tile, then the same place in the next
 * four mips, and tallies each while it is in cache. Tiles are the same for any thread count. */
#ifndef FTEX_INSPECT_MEASURE_SURVEY_H
#define FTEX_INSPECT_MEASURE_SURVEY_H

#include "inspect/measure/tally.h"
#include "inspect/texture/texture.h"

enum { FTEX_SPOTS_KEPT = 4 };

/* Blocks whose decoding the format leaves open, and a box around them. */
typedef struct ftex_invalid_blocks {
    uint64_t count;
    ftex_rect box;
} ftex_invalid_blocks;

typedef struct ftex_level_survey {
    /* Against the parent. The counts are 0 for mip 0, and unless both are sound. */
    ftex_fit_tally fit[FTEX_CHANNELS];
    ftex_edge_tally edges[FTEX_EDGES][FTEX_CHANNELS];
    ftex_spot spots[FTEX_SPOTS_KEPT]; /* the worst first, one a tile at most */
    ftex_vector_tally vectors;        /* for normal maps only */
    ftex_invalid_blocks invalid;
} ftex_level_survey;

typedef struct ftex_survey {
    const ftex_texture *texture;
    const ftex_surface *mips;
    const ftex_layout_info *layout; /* NULL unless it is a normal map */
    unsigned channels;              /* a bit for each that is compared with its parent */
    ftex_level_survey levels[FTEX_MAX_MIPS];
} ftex_survey;

bool ftex_survey_chain(const ftex_texture *texture, uint32_t chain, const ftex_layout_info *layout,
                       ftex_survey *survey, ftex_error *error);

/* The outermost row or column of a mip, or of part of one. */
ftex_rect ftex_edge_rect(ftex_edge edge, uint32_t width, uint32_t height);

/* Whether mip 0 has no alpha to speak of. False if its alpha was not compared with a mip 1. */
bool ftex_survey_is_opaque(const ftex_survey *survey);

/* The last of the unbroken run of sound mips from mip 0 whose sides are at least this long. */
uint32_t ftex_last_level_with(const ftex_survey *survey, uint32_t side);

/* In codes, over all texels of a mip. */
double ftex_vector_mean(const ftex_vector_tally *tally, unsigned axis);
double ftex_vector_variance(const ftex_vector_tally *tally, unsigned axis);

#endif
