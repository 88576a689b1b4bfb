/* The texel formats that we decode, and their numbers in each container. */
#ifndef FTEX_INSPECT_FORMAT_H
#define FTEX_INSPECT_FORMAT_H

#include "support/base.h"

typedef enum ftex_codec {
    FTEX_BC1,
    FTEX_BC2,
    FTEX_BC3,
    FTEX_BC4,
    FTEX_BC5,
    FTEX_BC7,
    FTEX_RG8,
    FTEX_RGBA8,
    FTEX_BGRA8,
} ftex_codec;

typedef struct ftex_format {
    const char *name; /* "bc5_unorm" */
    ftex_codec codec;
    uint8_t block_side; /* 4, or 1 if uncompressed */
    uint8_t block_bytes;
    uint8_t channels; /* the first so many of R, G, B and A hold data */
    bool srgb;
    bool is_signed;
    uint32_t ftex, dxgi, vulkan; /* 0 where that container has no number for it */
} ftex_format;

extern const ftex_format ftex_formats[];
extern const size_t ftex_format_count;

/* NULL if there is none. */
const ftex_format *ftex_format_named(const char *name);

/* The same blocks under another tag, or NULL if no such format exists. */
const ftex_format *ftex_format_retagged(const ftex_format *format, bool srgb, bool is_signed);

/* Blocks along a side of so many texels. */
static inline uint32_t ftex_blocks_along(const ftex_format *format, uint32_t texels)
{
    return (uint32_t)ftex_divide_up(texels, format->block_side);
}

/* Bytes in one row of blocks. */
static inline size_t ftex_row_pitch(const ftex_format *format, uint32_t width)
{
    return (size_t)ftex_blocks_along(format, width) * format->block_bytes;
}

static inline uint64_t ftex_surface_bytes(const ftex_format *format, uint32_t width,
                                          uint32_t height)
{
    return (uint64_t)ftex_row_pitch(format, width) * ftex_blocks_along(format, height);
}

static inline uint32_t ftex_mip_side(uint32_t side, uint32_t level)
{
    return level < 32 && side >> level ? side >> level : 1;
}

/* Levels in a chain that ends at 1x1. */
uint32_t ftex_full_mip_count(uint32_t width, uint32_t height);

#endif
