#include "inspect/codec/codec.h"

#include "inspect/codec/bc1_to_5.h"
#include "inspect/codec/bc7.h"
#include "inspect/codec/etc1s.h"
#include "inspect/codec/uastc.h"
#include "inspect/codec/uncompressed.h"

/* Endpoints of 5 bits miss a flat colour by up to 3.5 codes. A hasty encoder fits the wrong
 * diagonal to some blocks, and one line through a block can drop X or Y altogether. */
#define RGB565_NOISE                                                                               \
    .smooth_error = 5, .roughness = 0.5, .inheritance = 0.42, .mean_rounding = 0.5, .blunder = 24, \
    .fits_one_line = true

/* Endpoints of 7 or 8 bits, on one line through each part of a block. On real normal maps, BC7's
 * and UASTC's errors are the same to within a fifth, however rough the block. */
#define FINE_LINE_NOISE                                                                            \
    .smooth_error = 2, .roughness = 0.5, .inheritance = 0.42, .mean_rounding = 0.25,               \
    .fits_one_line = true

/* Measured on real 256x256 maps, ETC1S misses a flat block by up to 4.7 codes, a texel of a smooth
 * one by 8 (the 99th percentile, and 31 at worst) and the mean of a large mip by 1. A block has one
 * hue, so where two meet, the error is all of the parent's range and twice what is left of it. */
#define ETC1S_NOISE                                                                                \
    .flat_error = 5, .smooth_error = 8, .roughness = 2, .inheritance = 0.6, .mean_rounding = 1.5,  \
    .blunder = 32, .fits_one_line = true, .one_hue = true, .separate_alpha = true

/* Each channel has 8-bit endpoints of its own, or is stored as it is. */
#define PER_CHANNEL_NOISE                                                                          \
    .smooth_error = 1, .roughness = 0.15, .inheritance = 0.07, .mean_rounding = 0.25

/* Values lie `step` codes apart, and a writer that drops low bits misses by nearly all of that. */
#define COARSE_NOISE(step)                                                                         \
    .flat_error = (step)-1, .smooth_error = (step), .roughness = 0.15, .inheritance = 0.07,        \
    .mean_rounding = (step) / 8.0

#define DECODERS(name)                                                                             \
    .decode = ftex_decode_##name,                                                                  \
    .vector = {NULL, FTEX_EACH_VECTOR_ISA(FTEX_LIST_BUILD, , ftex_##name##_decoder)}

#define BC4_INVALID                                                                                \
    .is_invalid = ftex_bc4_is_undefined, .invalid_what = "signed endpoints -127 and -128",         \
    .invalid_effect = "GPUs may decode them differently"

#define FIELDS(...) DECODERS(uncompressed), .fields = {__VA_ARGS__}
#define EXACT(name, ...) name, 1, 1, {PER_CHANNEL_NOISE}, FIELDS(__VA_ARGS__)

const ftex_codec_info ftex_codecs[FTEX_CODECS] = {
    [FTEX_BC1] =
        {"BC1", 4, 4, {RGB565_NOISE, .flat_error = 3.5, .punch_through = true}, DECODERS(bc1)},
    [FTEX_BC2] =
        {"BC2", 4, 4, {RGB565_NOISE, .flat_error = 7.5 /* 4 bits of alpha */}, DECODERS(bc2)},
    [FTEX_BC3] =
        {"BC3", 4, 4, {RGB565_NOISE, .flat_error = 3.5, .separate_alpha = true}, DECODERS(bc3)},
    [FTEX_BC4] = {"BC4", 4, 4, {PER_CHANNEL_NOISE}, DECODERS(bc4), BC4_INVALID},
    [FTEX_BC5] = {"BC5", 4, 4, {PER_CHANNEL_NOISE}, DECODERS(bc4), BC4_INVALID},
    [FTEX_BC7] = {"BC7",
                  4,
                  4,
                  {FINE_LINE_NOISE},
                  DECODERS(bc7),
                  .mode_count = FTEX_BC7_MODES,
                  .mode_of = ftex_bc7_mode_of,
                  .is_invalid = ftex_bc7_is_reserved,
                  .invalid_what = "the reserved BC7 mode",
                  .invalid_effect = "they decode to transparent black"},
    [FTEX_UASTC] = {"UASTC",
                    4,
                    4,
                    {FINE_LINE_NOISE, .separate_alpha = true},
                    DECODERS(uastc),
                    .mode_count = FTEX_UASTC_MODES,
                    .mode_of = ftex_uastc_mode_of,
                    .is_invalid = ftex_uastc_is_invalid,
                    .invalid_what = "a reserved UASTC mode or pattern",
                    .invalid_effect = "a transcoder refuses the mip, or shows them in magenta"},
    [FTEX_ETC1S] = {"ETC1S", 4, 4, {ETC1S_NOISE}, DECODERS(etc1s)},
    [FTEX_ETC1S_ALPHA] = {"ETC1S", 4, 4, {ETC1S_NOISE}, DECODERS(etc1s)},

    [FTEX_R8] = {EXACT("R8", {0, 8})},
    [FTEX_RG8] = {EXACT("RG8", {0, 8}, {8, 8})},
    [FTEX_RGB8] = {EXACT("RGB8", {0, 8}, {8, 8}, {16, 8})},
    [FTEX_BGR8] = {EXACT("BGR8", {16, 8}, {8, 8}, {0, 8})},
    [FTEX_RGBA8] = {EXACT("RGBA8", {0, 8}, {8, 8}, {16, 8}, {24, 8})},
    [FTEX_BGRA8] = {EXACT("BGRA8", {16, 8}, {8, 8}, {0, 8}, {24, 8})},
    [FTEX_ARGB8] = {EXACT("ARGB8", {8, 8}, {16, 8}, {24, 8}, {0, 8})},
    [FTEX_ABGR8] = {EXACT("ABGR8", {24, 8}, {16, 8}, {8, 8}, {0, 8})},
    [FTEX_L8] = {EXACT("L8", {0, 8}, {0, 8}, {0, 8})},
    [FTEX_A8] = {EXACT("A8", {0, 0}, {0, 0}, {0, 0}, {0, 8})},
    [FTEX_R16] = {EXACT("R16", {0, 16})},
    [FTEX_RG16] = {EXACT("RG16", {0, 16}, {16, 16})},
    [FTEX_RGB16] = {EXACT("RGB16", {0, 16}, {16, 16}, {32, 16})},
    [FTEX_RGBA16] = {EXACT("RGBA16", {0, 16}, {16, 16}, {32, 16}, {48, 16})},
    [FTEX_L16] = {EXACT("L16", {0, 16}, {0, 16}, {0, 16})},
    [FTEX_RGB10A2] = {EXACT("RGB10A2", {0, 10}, {10, 10}, {20, 10}, {30, 2})},
    [FTEX_B5G6R5] = {"B5G6R5", 1, 1, {COARSE_NOISE(8)}, FIELDS({11, 5}, {5, 6}, {0, 5})},
    [FTEX_BGR5A1] =
        {"BGR5A1",
         1,
         1,
         {COARSE_NOISE(8), .punch_through = true},
         FIELDS({10, 5}, {5, 5}, {0, 5}, {15, 1})},
    [FTEX_BGRA4] = {"BGRA4", 1, 1, {COARSE_NOISE(17)}, FIELDS({8, 4}, {4, 4}, {0, 4}, {12, 4})},
    [FTEX_L4A4] = {"L4A4", 1, 1, {COARSE_NOISE(17)}, FIELDS({0, 4}, {0, 4}, {0, 4}, {4, 4})},
    [FTEX_B2G3R3] = {"B2G3R3", 1, 1, {COARSE_NOISE(85)}, FIELDS({5, 3}, {2, 3}, {0, 2})},
};
