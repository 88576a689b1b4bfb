/* Statistics of a reading: of its channels, and of the cloud of points that two of them make when
 * taken as X and Y. Values are in codes, and shares from 0 to 1. */
#ifndef FTEX_INSPECT_MEASURE_CLOUD_H
#define FTEX_INSPECT_MEASURE_CLOUD_H

#include "inspect/measure/sample.h"
#include "inspect/measure/tally.h"

/* Of the texels that are some direction. Left out are those in the corners, those of the fill
 * colour, and, if there is a Z, the grey ones. */
typedef struct ftex_cloud {
    size_t count;
    double left_out; /* a share of the reading */
    double mean[2], median[2], spread[2];
    double offset[2]; /* from flat: the lesser of the mean's and the median's; negative is below */
    double correlation;
    double at_median[2];    /* the shares within 2 codes of it */
    double low[2], high[2]; /* the shares within 5 codes of each extreme */
    double outside;         /* the share outside the unit disc */

    /* With a channel for Z. */
    double z_median;
    double upward; /* the share with Z not below the surface */
    double unit;   /* the share whose length is within 15% of 1 */
} ftex_cloud;

/* An X and a Y. */
typedef struct ftex_fill {
    uint8_t x, y;
} ftex_fill;

/* Black is a corner, and so leaves nothing more out. */
#define FTEX_NO_FILL ((ftex_fill){0, 0})

/* What blue may have been made from. */
typedef enum ftex_z_formula {
    FTEX_Z_UNIT,        /* as it should be */
    FTEX_Z_FROM_ZERO,   /* the same Z, stored as 0..1 */
    FTEX_Z_ON_CUBE,     /* the largest component is 1 */
    FTEX_Z_FROM_PACKED, /* rebuilt from X and Y while those were 0..1 */
    FTEX_Z_FORMULAS,
} ftex_z_formula;

/* Of red, green and blue as a vector. */
typedef struct ftex_lengths {
    double tilted; /* the share tilted by 20 degrees, where the formulas part */
    /* Of those, the share that each formula fits, and best. The last differs even where the map is
     * flat, and so is a share of all. */
    double fits[FTEX_Z_FORMULAS];
    double clear;            /* the share with alpha under an eighth */
    double translucent;      /* the share with alpha from an eighth to seven eighths */
    double unit_under_alpha; /* of those, the share that is a unit vector times alpha */
} ftex_lengths;

typedef struct ftex_reading_kernels {
    ftex_cloud (*cloud)(const ftex_reading *reading, const ftex_layout_info *layout,
                        ftex_fill fill);
    ftex_lengths (*lengths)(const ftex_reading *reading);
    /* The share in which a channel lies between two codes, both included. */
    double (*within)(const ftex_reading *reading, unsigned channel, uint8_t least, uint8_t most);
    /* The share in which two channels are equal, but for so many codes. */
    double (*alike)(const ftex_reading *reading, unsigned a, unsigned b, uint8_t slack);
    /* A channel's standard deviation. */
    double (*spread)(const ftex_reading *reading, unsigned channel);
} ftex_reading_kernels;

FTEX_DISPATCH(ftex_reading_kernels, ftex_reading_statistics)

/* What block compression makes of two equal channels. */
enum { FTEX_GREY_SLACK = 8 };

static inline double ftex_share_within(const ftex_reading *reading, unsigned channel, uint8_t least,
                                       uint8_t most)
{
    return ftex_reading_statistics()->within(reading, channel, least, most);
}

static inline double ftex_share_at_extremes(const ftex_reading *reading, unsigned channel)
{
    return 1 - ftex_share_within(reading, channel, FTEX_GREY_SLACK + 1, 254 - FTEX_GREY_SLACK);
}

static inline double ftex_share_grey(const ftex_reading *reading, uint8_t slack)
{
    return fmin(ftex_reading_statistics()->alike(reading, FTEX_RED, FTEX_GREEN, slack),
                ftex_reading_statistics()->alike(reading, FTEX_GREEN, FTEX_BLUE, slack));
}

/* The larger of the two offsets, without its sign. */
static inline double ftex_cloud_lean(const ftex_cloud *cloud)
{
    return fmax(fabs(cloud->offset[FTEX_X]), fabs(cloud->offset[FTEX_Y]));
}

#endif
