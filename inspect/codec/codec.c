#include "inspect/codec/codec.h"

/* Endpoints of 5 bits miss a flat colour by up to 3.5 codes. A hasty encoder fits the wrong
 * diagonal to some blocks, and one line through a block can drop X or Y altogether. */
#define RGB565_NOISE                                                                               \
    .smooth_error = 5, .roughness = 0.5, .inheritance = 0.42, .mean_rounding = 0.5, .blunder = 24, \
    .fits_one_line = true

/* Each channel has 8-bit endpoints of its own, or is stored as it is. */
#define PER_CHANNEL_NOISE                                                                          \
    .smooth_error = 1, .roughness = 0.15, .inheritance = 0.07, .mean_rounding = 0.25

const ftex_codec_info ftex_codecs[FTEX_CODECS] = {
    [FTEX_BC1] = {"BC1", 4, 4, {RGB565_NOISE, .flat_error = 3.5, .punch_through = true}},
    [FTEX_BC2] = {"BC2", 4, 4, {RGB565_NOISE, .flat_error = 7.5 /* 4 bits of alpha */}},
    [FTEX_BC3] = {"BC3", 4, 4, {RGB565_NOISE, .flat_error = 3.5, .separate_alpha = true}},
    [FTEX_BC4] = {"BC4", 4, 4, {PER_CHANNEL_NOISE}},
    [FTEX_BC5] = {"BC5", 4, 4, {PER_CHANNEL_NOISE}},
    [FTEX_BC7] = {"BC7",
                  4,
                  4,
                  {.smooth_error = 2,
                   .roughness = 0.5,
                   .inheritance = 0.42,
                   .mean_rounding = 0.25,
                   .fits_one_line = true}},
    [FTEX_RG8] = {"RG8", 1, 1, {PER_CHANNEL_NOISE}},
    [FTEX_RGBA8] = {"RGBA8", 1, 1, {PER_CHANNEL_NOISE}},
    [FTEX_BGRA8] = {"BGRA8", 1, 1, {PER_CHANNEL_NOISE}},
};
