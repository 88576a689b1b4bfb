/* Between the mip audit's files: the second look at one mip. */
#ifndef FTEX_INSPECT_MEASURE_MIP_REVIEW_H
#define FTEX_INSPECT_MEASURE_MIP_REVIEW_H

#include "inspect/measure/filter_hull.h"
#include "inspect/measure/mip_audit.h"

enum { FTEX_WINDOWS_ALONG = 4 }; /* each side of a mip, at most */

typedef struct ftex_mip_review {
    const ftex_survey *survey;
    uint32_t level;
    unsigned colors;    /* a bit for each channel that is judged, alpha aside unless it is X or Y */
    double noise;       /* the error that the codec leaves in a smooth picture */
    double roughness;   /* and what it adds for each code of a block's range */
    double inheritance; /* the same for the parent's error, once filtered */
    double edge_pull;   /* how far a filter that clamps may have moved the border */
    double aliasing;    /* how much of mip 0's detail may show that the parent lacks */
    ftex_hull hull;     /* of the last window looked at */
    ftex_error *error;
} ftex_mip_review;

/* Each sets `fault`, or leaves it alone if the survey shows that a box filter fits. They fail only
 * if the file cannot be read. */
bool ftex_review_whole(ftex_mip_review *check, ftex_mip_fault *fault);
bool ftex_review_edge(ftex_mip_review *check, ftex_edge edge, ftex_mip_fault *fault);
bool ftex_review_spot(ftex_mip_review *check, ftex_spot spot, ftex_mip_fault *fault);

static inline double ftex_review_texels(const ftex_mip_review *check)
{
    const ftex_surface *mip = &check->survey->mips[check->level];
    return (double)mip->width * mip->height;
}

/* Signed: how far the texel lies beyond every correct filter. */
static inline double ftex_hull_excess(const ftex_hull_texel *texel, unsigned channel)
{
    float actual = texel->actual[channel];
    return actual - FTEX_MIN(FTEX_MAX(actual, texel->low[channel]), texel->high[channel]);
}

static inline bool ftex_review_judges(const ftex_mip_review *check, const ftex_hull_texel *texel)
{
    /* BC1 has no colour where it is transparent. */
    return !texel->near_background &&
           (!ftex_noise_of(check->survey->texture->format)->punch_through ||
            FTEX_MIN(texel->actual[FTEX_ALPHA], texel->low[FTEX_ALPHA]) > 250);
}

/* The start of window `index` of `count` along a side, on a block boundary. */
static inline uint32_t ftex_window_start(uint32_t side, uint32_t index, uint32_t count)
{
    return side <= count * FTEX_WINDOW_SIDE
               ? index * FTEX_WINDOW_SIDE
               : ((2 * index + 1) * side / (2 * count) - FTEX_WINDOW_SIDE / 2) / 4 * 4;
}

static inline uint32_t ftex_windows_along(uint32_t side)
{
    return (uint32_t)FTEX_MIN(ftex_divide_up(side, FTEX_WINDOW_SIDE), FTEX_WINDOWS_ALONG);
}

static inline bool ftex_review_window(ftex_mip_review *check, uint32_t x, uint32_t y,
                                      uint32_t width, uint32_t height)
{
    const ftex_surface *mip = &check->survey->mips[check->level];
    ftex_rect window = {x, y, FTEX_MIN(width, mip->width - x), FTEX_MIN(height, mip->height - y)};
    return ftex_filter_hull(check->survey, check->level, window, &check->hull, check->error);
}

#endif
