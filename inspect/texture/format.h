/* The texel formats that we decode, and their numbers in each container. */
#ifndef FTEX_INSPECT_FORMAT_H
#define FTEX_INSPECT_FORMAT_H

#include "inspect/codec/codec.h"

typedef struct ftex_format {
    const char *name; /* "bc5_unorm" */
    ftex_codec codec;
    uint8_t block_bytes;
    uint8_t channels; /* the first so many of R, G, B and A hold data */
    bool srgb;
    bool is_signed;
    uint32_t ftex, dxgi, vulkan, opengl; /* 0 where that container has no number for it */
} ftex_format;

extern const ftex_format ftex_formats[];
extern const size_t ftex_format_count;

/* NULL if there is none. */
const ftex_format *ftex_format_named(const char *name);

/* The same blocks under another tag, or NULL if no such format exists. */
const ftex_format *ftex_format_retagged(const ftex_format *format, bool srgb, bool is_signed);

static inline const ftex_codec_info *ftex_codec_of(const ftex_format *format)
{
    return &ftex_codecs[format->codec];
}

static inline const ftex_noise_model *ftex_noise_of(const ftex_format *format)
{
    return &ftex_codec_of(format)->noise;
}

/* In texels: 1 if it is uncompressed. */
static inline uint32_t ftex_block_width(const ftex_format *format)
{
    return ftex_codec_of(format)->block_width;
}

static inline uint32_t ftex_block_height(const ftex_format *format)
{
    return ftex_codec_of(format)->block_height;
}

static inline uint32_t ftex_block_texels(const ftex_format *format)
{
    return ftex_block_width(format) * ftex_block_height(format);
}

static inline bool ftex_is_compressed(const ftex_format *format)
{
    return ftex_block_width(format) > 1;
}

static inline uint32_t ftex_blocks_across(const ftex_format *format, uint32_t width)
{
    return (uint32_t)ftex_divide_up(width, ftex_block_width(format));
}

static inline uint32_t ftex_blocks_down(const ftex_format *format, uint32_t height)
{
    return (uint32_t)ftex_divide_up(height, ftex_block_height(format));
}

/* Bytes in one row of blocks. */
static inline size_t ftex_row_pitch(const ftex_format *format, uint32_t width)
{
    return (size_t)ftex_blocks_across(format, width) * format->block_bytes;
}

static inline uint64_t ftex_surface_bytes(const ftex_format *format, uint32_t width,
                                          uint32_t height)
{
    return (uint64_t)ftex_row_pitch(format, width) * ftex_blocks_down(format, height);
}

static inline uint32_t ftex_mip_side(uint32_t side, uint32_t level)
{
    return level < 32 && side >> level ? side >> level : 1;
}

/* Levels in a chain that ends at 1x1. */
uint32_t ftex_full_mip_count(uint32_t width, uint32_t height);

#endif
