#include "inspect/texture/format.h"

#include <string.h>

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
