/* The tables of codecs and of their formats. A new codec has its rows here, and a name in codec.h.
 */
#include "inspect/codec/codec.h"

#include "inspect/codec/astc_tables.h"
#include "inspect/codec/bc1_to_5.h"
#include "inspect/codec/bc7.h"
#include "inspect/codec/edit.h"
#include "inspect/codec/etc.h"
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

/* ETC has one hue in each half of a block, and ETC2's other modes are seldom chosen by a quick
 * encoder. etcpak misses a texel of a smooth block by 7 (the 99th percentile), and the mean of a
 * mip by 3.6 (the 95th), most of which is the same in every mip. */
#define ETC_NOISE                                                                                  \
    .flat_error = 3.5, .smooth_error = 7, .roughness = 2, .inheritance = 0.6,                      \
    .mean_rounding = 2.5, .blunder = 32, .fits_one_line = true, .one_hue = true

/* At 4x4, astcenc does better than BC7's encoders. From there to 12x12, `coarse` goes from 0 to 1.
 * On real maps, with its fastest setting too, a texel of a smooth block is then missed by up to 4
 * codes and one of a rough block by 1.2 of its range (99th percentiles), the mean of a mip by 1.3
 * (the 95th), and the worst block by 8.5 more than its range explains. */
#define ASTC_NOISE(coarse)                                                                         \
    .smooth_error = 2 + 3 * (coarse), .roughness = 0.5 + 0.7 * (coarse),                           \
    .inheritance = 0.42 + 0.1 * (coarse), .mean_rounding = 0.5 + 2 * (coarse),                     \
    .blunder = 12 * (coarse), .fits_one_line = true, .separate_alpha = true

/* As below, but for etcpak's steps, which move the mean of a mip by 0.7 (the 95th percentile). */
#define EAC_NOISE .smooth_error = 1, .roughness = 0.15, .inheritance = 0.07, .mean_rounding = 0.75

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

#define BC4_TRAITS                                                                                 \
    .is_invalid = ftex_bc4_is_undefined, .invalid_what = "signed endpoints -127 and -128",         \
    .invalid_effect = "GPUs may decode them differently", .invalid_is_tolerated = true,            \
    .invert = ftex_invert_bc4, .drop_sign = ftex_drop_bc4_sign

static const char *const etc_modes[FTEX_ETC_MODES] = {"individual", "differential", "T", "H",
                                                      "planar"};

#define ETC(which)                                                                                 \
    DECODERS(etc), .mode_count = FTEX_ETC_MODES, .mode_names = etc_modes,                          \
                   .mode_of = ftex_##which##_mode_of

static const char *const astc_modes[FTEX_ASTC_MODES] = {
    "constant",     "1 partition",           "2 partitions",           "3 partitions",
    "4 partitions", "1 partition, 2 planes", "2 partitions, 2 planes", "3 partitions, 2 planes"};

#define ASTC(width, height)                                                                        \
    [FTEX_ASTC_##width##X##height] = {"ASTC " #width "x" #height,                                  \
                                      width,                                                       \
                                      height,                                                      \
                                      {ASTC_NOISE(((width) + (height)-8) / 16.0)},                 \
                                      .any_size = true,                                            \
                                      DECODERS(astc),                                              \
                                      .khronos = {162, 1, .channel_ids = {0}},                     \
                                      .mode_count = FTEX_ASTC_MODES,                               \
                                      .mode_names = astc_modes,                                    \
                                      .mode_of = ftex_astc_mode_of,                                \
                                      .is_invalid = ftex_astc_is_invalid,                          \
                                      .invalid_what = "an illegal ASTC encoding",                  \
                                      .invalid_effect = "they decode to magenta"}

#define FIELDS(...)                                                                                \
    DECODERS(uncompressed), .invert = ftex_invert_uncompressed, .fields = {__VA_ARGS__}
#define EXACT(name, ...) name, 1, 1, {PER_CHANNEL_NOISE}, FIELDS(__VA_ARGS__)

const ftex_codec_info ftex_codecs[FTEX_CODECS] = {
    [FTEX_BC1] = {"BC1",
                  4,
                  4,
                  {RGB565_NOISE, .flat_error = 3.5, .punch_through = true},
                  DECODERS(bc1),
                  .invert = ftex_invert_bc1,
                  .khronos = {128, 1, .channel_ids = {0}}},
    [FTEX_BC2] = {"BC2",
                  4,
                  4,
                  {RGB565_NOISE, .flat_error = 7.5 /* 4 bits of alpha */},
                  DECODERS(bc2),
                  .invert = ftex_invert_bc2,
                  .khronos = {129, 2, .channel_ids = {15, 0}}},
    [FTEX_BC3] = {"BC3",
                  4,
                  4,
                  {RGB565_NOISE, .flat_error = 3.5, .separate_alpha = true},
                  DECODERS(bc3),
                  .invert = ftex_invert_bc3,
                  .khronos = {130, 2, .channel_ids = {15, 0}}},
    [FTEX_BC4] = {"BC4",
                  4,
                  4,
                  {PER_CHANNEL_NOISE},
                  DECODERS(bc4),
                  .khronos = {131, 1, .channel_ids = {0}},
                  BC4_TRAITS},
    [FTEX_BC5] = {"BC5",
                  4,
                  4,
                  {PER_CHANNEL_NOISE},
                  DECODERS(bc4),
                  .khronos = {132, 2, .channel_ids = {0, 1}},
                  BC4_TRAITS,
                  .swap_red_and_green = ftex_swap_halves},
    [FTEX_BC7] = {"BC7",
                  4,
                  4,
                  {FINE_LINE_NOISE},
                  DECODERS(bc7),
                  .invert = ftex_invert_bc7,
                  .khronos = {134, 1, .channel_ids = {0}},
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

    [FTEX_ETC1] =
        {"ETC1",
         4,
         4,
         {ETC_NOISE},
         ETC(etc),
         .is_invalid = ftex_etc1_is_undefined,
         .invalid_what = "a mode of ETC2",
         .invalid_effect = "a GPU that has only ETC1 shows other colours",
         .invalid_is_tolerated = true},
    [FTEX_ETC2_RGB] =
        {"ETC2", 4, 4, {ETC_NOISE}, ETC(etc), .khronos = {161, 1, .channel_ids = {2}}},
    [FTEX_ETC2_RGBA1] = {"ETC2",
                         4,
                         4,
                         {ETC_NOISE, .punch_through = true},
                         ETC(etc_rgba1),
                         .khronos = {161, 2, .channel_ids = {2, 15}, .overlaid = true}},
    [FTEX_ETC2_RGBA] = {"ETC2",
                        4,
                        4,
                        {ETC_NOISE, .separate_alpha = true},
                        ETC(etc_rgba),
                        .khronos = {161, 2, .channel_ids = {15, 2}},
                        .invert = ftex_invert_etc_alpha},
    [FTEX_EAC_R11] = {"EAC",
                      4,
                      4,
                      {EAC_NOISE},
                      DECODERS(eac),
                      .khronos = {161, 1, .channel_ids = {0}},
                      .invert = ftex_invert_eac},
    [FTEX_EAC_RG11] = {"EAC",
                       4,
                       4,
                       {EAC_NOISE},
                       DECODERS(eac),
                       .khronos = {161, 2, .channel_ids = {0, 1}},
                       .invert = ftex_invert_eac,
                       .swap_red_and_green = ftex_swap_halves},
    ASTC(4, 4),
    ASTC(5, 4),
    ASTC(5, 5),
    ASTC(6, 5),
    ASTC(6, 6),
    ASTC(8, 5),
    ASTC(8, 6),
    ASTC(8, 8),
    ASTC(10, 5),
    ASTC(10, 6),
    ASTC(10, 8),
    ASTC(10, 10),
    ASTC(12, 10),
    ASTC(12, 12),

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

/* Every API numbers ASTC's sizes in the order of our codecs. DXGI's numbers were withdrawn. */
#define ASTC_FORMAT(name, codec, srgb)                                                             \
    {                                                                                              \
        name, codec, 16, 4, srgb, false,                                                           \
            .vulkan = 157 + 2 * ((codec)-FTEX_ASTC_4X4) + (srgb),                                  \
            .opengl = ((srgb) ? 0x93D0 : 0x93B0) + (codec)-FTEX_ASTC_4X4                           \
    }
#define ASTC_FORMATS(width, height)                                                                \
    ASTC_FORMAT("astc_" #width "x" #height "_unorm", FTEX_ASTC_##width##X##height, false),         \
        ASTC_FORMAT("astc_" #width "x" #height "_srgb", FTEX_ASTC_##width##X##height, true)

/* Name, codec, bytes in a block, channels, sRGB, signed, and its numbers in .ftex, DXGI, Vulkan and
 * OpenGL. */
const ftex_format ftex_formats[] = {
    {"bc5_unorm", FTEX_BC5, 16, 2, false, false, 3, 83, 141, 0x8DBD},
    {"bc7_unorm", FTEX_BC7, 16, 4, false, false, 2, 98, 145, 0x8E8C},
    {"bc7_srgb", FTEX_BC7, 16, 4, true, false, 1, 99, 146, 0x8E8D},
    {"bc5_snorm", FTEX_BC5, 16, 2, false, true, 0, 84, 142, 0x8DBE},
    {"bc1_unorm", FTEX_BC1, 8, 4, false, false, 0, 71, 133, 0x83F1},
    {"bc1_srgb", FTEX_BC1, 8, 4, true, false, 0, 72, 134, 0x8C4D},
    {"bc1_rgb_unorm", FTEX_BC1, 8, 3, false, false, 0, 0, 131, 0x83F0},
    {"bc1_rgb_srgb", FTEX_BC1, 8, 3, true, false, 0, 0, 132, 0x8C4C},
    {"bc2_unorm", FTEX_BC2, 16, 4, false, false, 0, 74, 135, 0x83F2},
    {"bc2_srgb", FTEX_BC2, 16, 4, true, false, 0, 75, 136, 0x8C4E},
    {"bc3_unorm", FTEX_BC3, 16, 4, false, false, 0, 77, 137, 0x83F3},
    {"bc3_srgb", FTEX_BC3, 16, 4, true, false, 0, 78, 138, 0x8C4F},
    {"bc4_unorm", FTEX_BC4, 8, 1, false, false, 0, 80, 139, 0x8DBB},
    {"bc4_snorm", FTEX_BC4, 8, 1, false, true, 0, 81, 140, 0x8DBC},
    {"rg8_unorm", FTEX_RG8, 2, 2, false, false, 0, 49, 16, 0x822B},
    {"rg8_snorm", FTEX_RG8, 2, 2, false, true, 0, 51, 17, 0x8F95},
    {"rg8_srgb", FTEX_RG8, 2, 2, true, false, 0, 0, 22, 0x8FBE},
    {"rgba8_unorm", FTEX_RGBA8, 4, 4, false, false, 0, 28, 37, 0x8058},
    {"rgba8_srgb", FTEX_RGBA8, 4, 4, true, false, 0, 29, 43, 0x8C43},
    {"rgba8_snorm", FTEX_RGBA8, 4, 4, false, true, 0, 31, 38, 0x8F97},
    {"bgra8_unorm", FTEX_BGRA8, 4, 4, false, false, 0, 87, 44, 0},
    {"bgra8_srgb", FTEX_BGRA8, 4, 4, true, false, 0, 91, 50, 0},
    {"rgbx8_unorm", FTEX_RGBA8, 4, 3, false, false, 0, 0, 0, 0},
    {"bgrx8_unorm", FTEX_BGRA8, 4, 3, false, false, 0, 88, 0, 0},
    {"bgrx8_srgb", FTEX_BGRA8, 4, 3, true, false, 0, 93, 0, 0},
    {"uastc_unorm", FTEX_UASTC, 16, 4, false, false, 0, 0, 0, 0},
    {"uastc_srgb", FTEX_UASTC, 16, 4, true, false, 0, 0, 0, 0},
    {"uastc_rgb_unorm", FTEX_UASTC, 16, 3, false, false, 0, 0, 0, 0},
    {"uastc_rgb_srgb", FTEX_UASTC, 16, 3, true, false, 0, 0, 0, 0},
    {"uastc_rg_unorm", FTEX_UASTC, 16, 2, false, false, 0, 0, 0, 0},
    {"uastc_rg_srgb", FTEX_UASTC, 16, 2, true, false, 0, 0, 0, 0},
    {"etc1s_unorm", FTEX_ETC1S_ALPHA, 16, 4, false, false, 0, 0, 0, 0},
    {"etc1s_srgb", FTEX_ETC1S_ALPHA, 16, 4, true, false, 0, 0, 0, 0},
    {"etc1s_rgb_unorm", FTEX_ETC1S, 8, 3, false, false, 0, 0, 0, 0},
    {"etc1s_rgb_srgb", FTEX_ETC1S, 8, 3, true, false, 0, 0, 0, 0},
    {"etc1_unorm", FTEX_ETC1, 8, 3, false, false, 0, 0, 0, 0x8D64},
    {"etc2_rgb_unorm", FTEX_ETC2_RGB, 8, 3, false, false, 0, 0, 147, 0x9274},
    {"etc2_rgb_srgb", FTEX_ETC2_RGB, 8, 3, true, false, 0, 0, 148, 0x9275},
    {"etc2_rgba1_unorm", FTEX_ETC2_RGBA1, 8, 4, false, false, 0, 0, 149, 0x9276},
    {"etc2_rgba1_srgb", FTEX_ETC2_RGBA1, 8, 4, true, false, 0, 0, 150, 0x9277},
    {"etc2_rgba_unorm", FTEX_ETC2_RGBA, 16, 4, false, false, 0, 0, 151, 0x9278},
    {"etc2_rgba_srgb", FTEX_ETC2_RGBA, 16, 4, true, false, 0, 0, 152, 0x9279},
    {"eac_r11_unorm", FTEX_EAC_R11, 8, 1, false, false, 0, 0, 153, 0x9270},
    {"eac_r11_snorm", FTEX_EAC_R11, 8, 1, false, true, 0, 0, 154, 0x9271},
    {"eac_rg11_unorm", FTEX_EAC_RG11, 16, 2, false, false, 0, 0, 155, 0x9272},
    {"eac_rg11_snorm", FTEX_EAC_RG11, 16, 2, false, true, 0, 0, 156, 0x9273},
    ASTC_FORMATS(4, 4),
    ASTC_FORMATS(5, 4),
    ASTC_FORMATS(5, 5),
    ASTC_FORMATS(6, 5),
    ASTC_FORMATS(6, 6),
    ASTC_FORMATS(8, 5),
    ASTC_FORMATS(8, 6),
    ASTC_FORMATS(8, 8),
    ASTC_FORMATS(10, 5),
    ASTC_FORMATS(10, 6),
    ASTC_FORMATS(10, 8),
    ASTC_FORMATS(10, 10),
    ASTC_FORMATS(12, 10),
    ASTC_FORMATS(12, 12),
    {"r8_unorm", FTEX_R8, 1, 1, false, false, 0, 61, 9, 0x8229},
    {"r8_snorm", FTEX_R8, 1, 1, false, true, 0, 63, 10, 0x8F94},
    {"r8_srgb", FTEX_R8, 1, 1, true, false, 0, 0, 15, 0x8FBD},
    {"rgb8_unorm", FTEX_RGB8, 3, 3, false, false, 0, 0, 23, 0x8051},
    {"rgb8_snorm", FTEX_RGB8, 3, 3, false, true, 0, 0, 24, 0x8F96},
    {"rgb8_srgb", FTEX_RGB8, 3, 3, true, false, 0, 0, 29, 0x8C41},
    {"bgr8_unorm", FTEX_BGR8, 3, 3, false, false, 0, 0, 30, 0},
    {"bgr8_srgb", FTEX_BGR8, 3, 3, true, false, 0, 0, 36, 0},
    {"argb8_unorm", FTEX_ARGB8, 4, 4, false, false, 0, 0, 0, 0},
    {"xrgb8_unorm", FTEX_ARGB8, 4, 3, false, false, 0, 0, 0, 0},
    {"abgr8_unorm", FTEX_ABGR8, 4, 4, false, false, 0, 0, 0, 0},
    {"xbgr8_unorm", FTEX_ABGR8, 4, 3, false, false, 0, 0, 0, 0},
    {"l8_unorm", FTEX_L8, 1, 3, false, false, 0, 0, 0, 0x8040},
    {"a8_unorm", FTEX_A8, 1, 4, false, false, 0, 65, 0, 0x803C},
    {"r16_unorm", FTEX_R16, 2, 1, false, false, 0, 56, 70, 0x822A},
    {"r16_snorm", FTEX_R16, 2, 1, false, true, 0, 58, 71, 0x8F98},
    {"rg16_unorm", FTEX_RG16, 4, 2, false, false, 0, 35, 77, 0x822C},
    {"rg16_snorm", FTEX_RG16, 4, 2, false, true, 0, 37, 78, 0x8F99},
    {"rgb16_unorm", FTEX_RGB16, 6, 3, false, false, 0, 0, 84, 0x8054},
    {"rgba16_unorm", FTEX_RGBA16, 8, 4, false, false, 0, 11, 91, 0x805B},
    {"rgba16_snorm", FTEX_RGBA16, 8, 4, false, true, 0, 13, 92, 0x8F9B},
    {"l16_unorm", FTEX_L16, 2, 3, false, false, 0, 0, 0, 0x8042},
    {"rgb10a2_unorm", FTEX_RGB10A2, 4, 4, false, false, 0, 24, 64, 0x8059},
    {"b5g6r5_unorm", FTEX_B5G6R5, 2, 3, false, false, 0, 85, 4, 0x8D62},
    {"bgr5a1_unorm", FTEX_BGR5A1, 2, 4, false, false, 0, 86, 8, 0},
    {"bgr5x1_unorm", FTEX_BGR5A1, 2, 3, false, false, 0, 0, 0, 0},
    {"bgra4_unorm", FTEX_BGRA4, 2, 4, false, false, 0, 115, 0, 0},
    {"bgrx4_unorm", FTEX_BGRA4, 2, 3, false, false, 0, 0, 0, 0},
    {"l4a4_unorm", FTEX_L4A4, 1, 4, false, false, 0, 0, 0, 0},
    {"b2g3r3_unorm", FTEX_B2G3R3, 1, 3, false, false, 0, 0, 0, 0},
};
const size_t ftex_format_count = FTEX_COUNT(ftex_formats);
