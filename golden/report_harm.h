/* How much a pair's change would show in a game, by which the report orders its list. */
#ifndef FTEX_GOLDEN_REPORT_HARM_H
#define FTEX_GOLDEN_REPORT_HARM_H

#include "golden/report_edits.h"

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
    double rank;                /* in degrees, or what counts as much; 0 for none */
    const ftex_mip_result *mip; /* whose changed texels do the most, or NULL */
    double error;               /* its mean angle, or its RMS error in codes */
    bool in_degrees;
    char loss[64];         /* the size, mips, layers or faces that went, in words; or empty */
    uint32_t chain, level; /* the golden's mip that shows the harm best */
} ftex_harm;

bool ftex_measure_harm(const ftex_pair *pair, const ftex_pair_edits *edits, ftex_harm *harm,
                       ftex_error *error);

#endif
