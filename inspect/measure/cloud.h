/* Statistics of a decoded sample: of its channels, and of the cloud of points that two of them make
 * when taken as X and Y. Values are in codes, and shares from 0 to 1. */
#ifndef FTEX_INSPECT_MEASURE_CLOUD_H
#define FTEX_INSPECT_MEASURE_CLOUD_H

#include "inspect/measure/sample.h"
#include "inspect/measure/tally.h"

/* Some of a sample's texels. */
typedef struct ftex_mask {
    size_t length, count;                    /* of the sample, and of those that are in the mask */
    uint8_t chosen[FTEX_SAMPLE_TEXELS + 64]; /* 255 or 0 for each, and 0 up to a whole vector */
} ftex_mask;

/* Of one channel, under a mask. */
typedef struct ftex_channel_summary {
    double mean, median, spread;
    double extreme; /* the share within 5 codes of 0 or 255 */
    double fill;    /* its code in a plain colour that the caller has left out; or 0 */
} ftex_channel_summary;

/* Of vectors, under a mask. */
typedef struct ftex_cloud {
    double covariance; /* of X and Y */
    double flat;       /* the share within 2 codes of flat on both axes */
    double outside;    /* the share outside the unit disc */

    /* With a channel for Z. */
    double upward; /* the share with Z not below the surface */
    double unit;   /* the share whose length is within 15% of 1 */
} ftex_cloud;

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
    /* Leaves out what is no direction: red and green both at an extreme, and grey if `has_blue`.
     * With `spares_translucent`, only where alpha is at an extreme too. */
    void (*mask_directions)(const ftex_reading *reading, bool has_blue, bool spares_translucent,
                            ftex_mask *mask);
    /* Leaves out what is within a few codes of a colour, in its first so many channels. */
    void (*mask_color)(const ftex_reading *reading, const uint8_t color[FTEX_CHANNELS],
                       unsigned channels, ftex_mask *mask);
    /* Zeros under an empty mask, and so is the next. `zs` may be NULL. */
    ftex_channel_summary (*summarise)(const ftex_mask *mask, const uint8_t *codes);
    ftex_cloud (*cloud)(const ftex_mask *mask, const uint8_t *xs, const uint8_t *ys,
                        const uint8_t *zs);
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

#endif
