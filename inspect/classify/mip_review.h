/* Between the files behind mip_fault.h: the second look at one mip. */
#ifndef FTEX_INSPECT_CLASSIFY_MIP_REVIEW_H
#define FTEX_INSPECT_CLASSIFY_MIP_REVIEW_H

#include "inspect/classify/chance.h"
#include "inspect/classify/mip_fault.h"
#include "inspect/measure/filter_hull.h"

enum { FTEX_WINDOWS_ALONG = 4 }; /* each side of a mip, at most */

typedef struct ftex_channel_list {
    unsigned count, items[FTEX_CHANNELS];
} ftex_channel_list;

typedef struct ftex_mip_review {
    const ftex_survey *survey;
    uint32_t level;
    ftex_channel_list colors; /* that are judged: X and Y, or all but alpha */
    bool has_background;
    bool spares_clear; /* the colour of what stays transparent under every filter is not judged */
    const ftex_noise_model *noise;
    double edge_pull; /* how far a filter that clamps may have moved the border */
    double aliasing;  /* how much of mip 0's detail may show that the parent lacks */
    ftex_hull hull;   /* of the last window looked at */
    ftex_error *error;
} ftex_mip_review;

/* Each sets `fault`, or leaves it alone if the survey shows that a box filter fits. They fail only
 * if the file cannot be read. */
bool ftex_review_whole(ftex_mip_review *review, ftex_mip_fault *fault);
bool ftex_review_edge(ftex_mip_review *review, ftex_edge edge, ftex_mip_fault *fault);
bool ftex_review_spot(ftex_mip_review *review, ftex_spot spot, ftex_mip_fault *fault);

/* Adds a fault for each separate place where the mip is wrong, if those account for what is wrong
 * with it, and are no mere line along an edge. */
bool ftex_find_wrong_places(ftex_mip_review *review, ftex_mip_fault fault, ftex_mip_faults *faults);

/* Renames a fault of the whole mip, if a known mistake explains it. */
bool ftex_explain_mip(const ftex_mip_review *review, ftex_mip_fault *fault);

/* In codes: a mean under the first is black, whatever the codec; one over the second plainly is
 * not. */
enum { FTEX_BLACK_CODE = 3, FTEX_LIT_CODE = 24 };

/* In codes: 6% of the range. A smaller change hardly shows, and so small an alpha hides any colour.
 */
enum { FTEX_FAINT_CODES = 15 };

static inline double ftex_review_texels(const ftex_mip_review *review)
{
    const ftex_surface *mip = &review->survey->mips[review->level];
    return (double)mip->width * mip->height;
}

/* Signed: how far the texel lies beyond every correct filter. */
static inline double ftex_hull_excess(const ftex_hull_texel *texel, unsigned channel)
{
    float actual = texel->actual[channel];
    return actual - FTEX_MIN(FTEX_MAX(actual, texel->low[channel]), texel->high[channel]);
}

static inline bool ftex_review_judges(const ftex_mip_review *review, const ftex_hull_texel *texel)
{
    /* BC1 has no colour where it is transparent. */
    bool is_clear =
        FTEX_MAX(texel->actual[FTEX_ALPHA], texel->high[FTEX_ALPHA]) <= FTEX_FAINT_CODES;
    return !texel->near_corner && !(review->spares_clear && is_clear) &&
           (!review->noise->punch_through ||
            FTEX_MIN(texel->actual[FTEX_ALPHA], texel->low[FTEX_ALPHA]) > 255 - FTEX_BLACK_CODE);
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

static inline bool ftex_review_window(ftex_mip_review *review, uint32_t x, uint32_t y,
                                      uint32_t width, uint32_t height)
{
    const ftex_surface *mip = &review->survey->mips[review->level];
    review->hull.window =
        (ftex_rect){x, y, FTEX_MIN(width, mip->width - x), FTEX_MIN(height, mip->height - y)};
    return ftex_filter_hull()->measure(review->survey, review->level, review->has_background,
                                       &review->hull, review->error);
}

#endif
