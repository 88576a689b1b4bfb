/* The tables of codecs and of their formats. A new codec has its rows here, and a name in codec.h.
 */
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
    [FTEX_BC1] = {"BC1",
                  4,
                  4,
                  {RGB565_NOISE, .flat_error = 3.5, .punch_through = true},
                  DECODERS(bc1),
                  .khronos = {128, 1, {0}}},
    [FTEX_BC2] = {"BC2",
                  4,
                  4,
                  {RGB565_NOISE, .flat_error = 7.5 /* 4 bits of alpha */},
                  DECODERS(bc2),
                  .khronos = {129, 2, {15, 0}}},
    [FTEX_BC3] = {"BC3",
                  4,
                  4,
                  {RGB565_NOISE, .flat_error = 3.5, .separate_alpha = true},
                  DECODERS(bc3),
                  .khronos = {130, 2, {15, 0}}},
    [FTEX_BC4] =
        {"BC4", 4, 4, {PER_CHANNEL_NOISE}, DECODERS(bc4), .khronos = {131, 1, {0}}, BC4_INVALID},
    [FTEX_BC5] =
        {"BC5", 4, 4, {PER_CHANNEL_NOISE}, DECODERS(bc4), .khronos = {132, 2, {0, 1}}, BC4_INVALID},
    [FTEX_BC7] = {"BC7",
                  4,
                  4,
                  {FINE_LINE_NOISE},
                  DECODERS(bc7),
                  .khronos = {134, 1, {0}},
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

/* Name, codec, bytes in a block, channels, sRGB, signed, and the .ftex, DXGI and Vulkan numbers. */
const ftex_format ftex_formats[] = {
    {"bc5_unorm", FTEX_BC5, 16, 2, false, false, 3, 83, 141},
    {"bc7_unorm", FTEX_BC7, 16, 4, false, false, 2, 98, 145},
    {"bc7_srgb", FTEX_BC7, 16, 4, true, false, 1, 99, 146},
    {"bc5_snorm", FTEX_BC5, 16, 2, false, true, 0, 84, 142},
    {"bc1_unorm", FTEX_BC1, 8, 4, false, false, 0, 71, 133},
    {"bc1_srgb", FTEX_BC1, 8, 4, true, false, 0, 72, 134},
    {"bc1_rgb_unorm", FTEX_BC1, 8, 3, false, false, 0, 0, 131},
    {"bc1_rgb_srgb", FTEX_BC1, 8, 3, true, false, 0, 0, 132},
    {"bc2_unorm", FTEX_BC2, 16, 4, false, false, 0, 74, 135},
    {"bc2_srgb", FTEX_BC2, 16, 4, true, false, 0, 75, 136},
    {"bc3_unorm", FTEX_BC3, 16, 4, false, false, 0, 77, 137},
    {"bc3_srgb", FTEX_BC3, 16, 4, true, false, 0, 78, 138},
    {"bc4_unorm", FTEX_BC4, 8, 1, false, false, 0, 80, 139},
    {"bc4_snorm", FTEX_BC4, 8, 1, false, true, 0, 81, 140},
    {"rg8_unorm", FTEX_RG8, 2, 2, false, false, 0, 49, 16},
    {"rg8_snorm", FTEX_RG8, 2, 2, false, true, 0, 51, 17},
    {"rg8_srgb", FTEX_RG8, 2, 2, true, false, 0, 0, 22},
    {"rgba8_unorm", FTEX_RGBA8, 4, 4, false, false, 0, 28, 37},
    {"rgba8_srgb", FTEX_RGBA8, 4, 4, true, false, 0, 29, 43},
    {"rgba8_snorm", FTEX_RGBA8, 4, 4, false, true, 0, 31, 38},
    {"bgra8_unorm", FTEX_BGRA8, 4, 4, false, false, 0, 87, 44},
    {"bgra8_srgb", FTEX_BGRA8, 4, 4, true, false, 0, 91, 50},
    {"rgbx8_unorm", FTEX_RGBA8, 4, 3, false, false, 0, 0, 0},
    {"bgrx8_unorm", FTEX_BGRA8, 4, 3, false, false, 0, 88, 0},
    {"bgrx8_srgb", FTEX_BGRA8, 4, 3, true, false, 0, 93, 0},
    {"uastc_unorm", FTEX_UASTC, 16, 4, false, false, 0, 0, 0},
    {"uastc_srgb", FTEX_UASTC, 16, 4, true, false, 0, 0, 0},
    {"uastc_rgb_unorm", FTEX_UASTC, 16, 3, false, false, 0, 0, 0},
    {"uastc_rgb_srgb", FTEX_UASTC, 16, 3, true, false, 0, 0, 0},
    {"uastc_rg_unorm", FTEX_UASTC, 16, 2, false, false, 0, 0, 0},
    {"uastc_rg_srgb", FTEX_UASTC, 16, 2, true, false, 0, 0, 0},
    {"etc1s_unorm", FTEX_ETC1S_ALPHA, 16, 4, false, false, 0, 0, 0},
    {"etc1s_srgb", FTEX_ETC1S_ALPHA, 16, 4, true, false, 0, 0, 0},
    {"etc1s_rgb_unorm", FTEX_ETC1S, 8, 3, false, false, 0, 0, 0},
    {"etc1s_rgb_srgb", FTEX_ETC1S, 8, 3, true, false, 0, 0, 0},
    {"r8_unorm", FTEX_R8, 1, 1, false, false, 0, 61, 9},
    {"r8_snorm", FTEX_R8, 1, 1, false, true, 0, 63, 10},
    {"r8_srgb", FTEX_R8, 1, 1, true, false, 0, 0, 15},
    {"rgb8_unorm", FTEX_RGB8, 3, 3, false, false, 0, 0, 23},
    {"rgb8_snorm", FTEX_RGB8, 3, 3, false, true, 0, 0, 24},
    {"rgb8_srgb", FTEX_RGB8, 3, 3, true, false, 0, 0, 29},
    {"bgr8_unorm", FTEX_BGR8, 3, 3, false, false, 0, 0, 30},
    {"bgr8_srgb", FTEX_BGR8, 3, 3, true, false, 0, 0, 36},
    {"argb8_unorm", FTEX_ARGB8, 4, 4, false, false, 0, 0, 0},
    {"xrgb8_unorm", FTEX_ARGB8, 4, 3, false, false, 0, 0, 0},
    {"abgr8_unorm", FTEX_ABGR8, 4, 4, false, false, 0, 0, 0},
    {"xbgr8_unorm", FTEX_ABGR8, 4, 3, false, false, 0, 0, 0},
    {"l8_unorm", FTEX_L8, 1, 3, false, false, 0, 0, 0},
    {"a8_unorm", FTEX_A8, 1, 4, false, false, 0, 65, 0},
    {"r16_unorm", FTEX_R16, 2, 1, false, false, 0, 56, 70},
    {"r16_snorm", FTEX_R16, 2, 1, false, true, 0, 58, 71},
    {"rg16_unorm", FTEX_RG16, 4, 2, false, false, 0, 35, 77},
    {"rg16_snorm", FTEX_RG16, 4, 2, false, true, 0, 37, 78},
    {"rgb16_unorm", FTEX_RGB16, 6, 3, false, false, 0, 0, 84},
    {"rgba16_unorm", FTEX_RGBA16, 8, 4, false, false, 0, 11, 91},
    {"rgba16_snorm", FTEX_RGBA16, 8, 4, false, true, 0, 13, 92},
    {"l16_unorm", FTEX_L16, 2, 3, false, false, 0, 0, 0},
    {"rgb10a2_unorm", FTEX_RGB10A2, 4, 4, false, false, 0, 24, 64},
    {"b5g6r5_unorm", FTEX_B5G6R5, 2, 3, false, false, 0, 85, 4},
    {"bgr5a1_unorm", FTEX_BGR5A1, 2, 4, false, false, 0, 86, 8},
    {"bgr5x1_unorm", FTEX_BGR5A1, 2, 3, false, false, 0, 0, 0},
    {"bgra4_unorm", FTEX_BGRA4, 2, 4, false, false, 0, 115, 0},
    {"bgrx4_unorm", FTEX_BGRA4, 2, 3, false, false, 0, 0, 0},
    {"l4a4_unorm", FTEX_L4A4, 1, 4, false, false, 0, 0, 0},
    {"b2g3r3_unorm", FTEX_B2G3R3, 1, 3, false, false, 0, 0, 0},
};
const size_t ftex_format_count = FTEX_COUNT(ftex_formats);
