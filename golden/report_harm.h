/* How much a pair's change would show in a game, by which the report orders its list. */
#ifndef FTEX_GOLDEN_REPORT_HARM_H
#define FTEX_GOLDEN_REPORT_HARM_H

#include "golden/pair.h"

/* A mip's comparison as a sampler makes it: if the colour-space tags differ, one side goes through
 * the sRGB curve. The comparison borrows `curve`, so this must not be copied. */
typedef struct ftex_sampled_mip {
    ftex_comparison comparison;
    ftex_difference difference;
    uint8_t curve[256];
} ftex_sampled_mip;

bool ftex_color_space_changed(const ftex_pair *pair);

bool ftex_sample_mip(const ftex_pair *pair, const ftex_mip_result *mip, ftex_sampled_mip *sampled,
                     ftex_error *error);

typedef struct ftex_harm {
    double rank;                /* 0 for none; larger is worse */
    const ftex_mip_result *mip; /* that does the most, or NULL */
    double error;               /* its mean angle, or its RMS error in codes */
    bool in_degrees;
} ftex_harm;

bool ftex_measure_harm(const ftex_pair *pair, ftex_harm *harm, ftex_error *error);

#endif
