/* What the summary says about the texels of a mip, as a sampler sees them. */
#ifndef FTEX_DUMP_STATISTICS_H
#define FTEX_DUMP_STATISTICS_H

#include "dump/tally.h"
#include "inspect/classify/identity.h"
#include "inspect/codec/decode.h"

typedef struct ftex_statistics {
    uint64_t texels;
    ftex_code_tally channel[FTEX_CHANNELS]; /* the live ones */
    uint32_t histogram[FTEX_CHANNELS][256]; /* if asked for */
    ftex_tilt_tally vectors;                /* for a normal map */
    uint64_t modes[FTEX_MOST_MODES + 1];    /* blocks, by what ftex_block_mode gives */
} ftex_statistics;

/* Reads every texel of a surface whose rows can all be read. */
bool ftex_gather_statistics(const ftex_texture *texture, const ftex_surface *surface,
                            const ftex_identity *identity, bool histograms,
                            ftex_statistics *statistics, ftex_error *error);

double ftex_channel_mean(const ftex_statistics *statistics, unsigned channel);
double ftex_channel_spread(const ftex_statistics *statistics,
                           unsigned channel);             /* standard deviation */
double ftex_mean_tilt(const ftex_statistics *statistics); /* degrees from +Z */
double ftex_share_outside(const ftex_statistics *statistics);

#endif
