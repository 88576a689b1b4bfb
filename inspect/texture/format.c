#include "inspect/texture/format.h"

#include <string.h>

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

const ftex_format *ftex_format_named(const char *name)
{
    for (size_t i = 0; i < ftex_format_count; i++)
        if (strcmp(ftex_formats[i].name, name) == 0)
            return &ftex_formats[i];
    return NULL;
}

const ftex_format *ftex_format_retagged(const ftex_format *format, bool srgb, bool is_signed)
{
    for (size_t i = 0; i < ftex_format_count; i++) {
        const ftex_format *other = &ftex_formats[i];
        if (other->codec == format->codec && other->channels == format->channels &&
            other->srgb == srgb && other->is_signed == is_signed)
            return other;
    }
    return NULL;
}

uint32_t ftex_full_mip_count(uint32_t width, uint32_t height)
{
    uint32_t count = 1;
    for (uint32_t side = FTEX_MAX(width, height); side > 1; side >>= 1)
        count++;
    return count;
}
