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
