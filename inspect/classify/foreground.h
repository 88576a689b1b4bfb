/* The part of a sample that is no background. Every reading is scored on this one mask. */
#ifndef FTEX_INSPECT_CLASSIFY_FOREGROUND_H
#define FTEX_INSPECT_CLASSIFY_FOREGROUND_H

#include "inspect/classify/chance.h"
#include "inspect/measure/cloud.h"

/* In codes. Two colours that are further apart are not one colour and its detail. As a tilt it is
 * 11 degrees, which one shipped map in a hundred leans by. */
enum { FTEX_APART = 25 };

typedef struct ftex_foreground {
    ftex_mask mask;
    ftex_channel_summary channels[FTEX_CHANNELS];
    double background; /* the share that is left out, unless it is flat */
    bool is_grey;      /* its colour is, and it is the foreground only for its alpha */
} ftex_foreground;

/* Leaves out black, white and grey, and any plain colour that stands apart from all the rest.
 * `channels` is how many of the sample's can vary. */
void ftex_find_foreground(const ftex_reading *sample, unsigned channels,
                          ftex_foreground *foreground);

/* Less background than this moves a mip's mean by under a code. */
static inline bool ftex_is_atlas(const ftex_foreground *foreground)
{
    const double least_background = 0.02;
    return foreground->background > least_background;
}

/* By more than rounding. */
static inline bool ftex_varies(const ftex_channel_summary *channel)
{
    return channel->spread > 1;
}

/* By the lesser of the mean and the median: steep parts move one, and shingles the other. */
static inline double ftex_offset_from_flat(double mean, double median)
{
    return fmax(fmin(mean, median) - 127.5, 0) + fmin(fmax(mean, median) - 127.5, 0);
}

/* As nearly as any codec keeps it. */
static inline bool ftex_is_flat(double code)
{
    return fabs(code - 127.5) <= FTEX_GREY_SLACK;
}

#endif
