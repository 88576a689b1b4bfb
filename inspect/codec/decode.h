/* Blocks to texels. Every instruction set gives the reference decoder's bytes.
 * Signed values decode to the unsigned scale: -1 is 0, 0 is 128 and +1 is 255. */
#ifndef FTEX_INSPECT_DECODE_DECODE_H
#define FTEX_INSPECT_DECODE_DECODE_H

#include "inspect/texture/format.h"
#include "inspect/texture/planes.h"
#include "support/base/cpu.h"

/* A rectangle of texels, as the blocks that cover it. Any bytes are safe to decode. */
typedef struct ftex_blocks {
    const ftex_format *format;
    const uint8_t *data;
    size_t pitch;           /* bytes from one row of blocks to the next */
    uint32_t width, height; /* in texels */
    uint32_t left, top;     /* where it starts within the first block */
} ftex_blocks;

/* A whole picture, whose rows of blocks follow one another. */
static inline ftex_blocks ftex_whole_blocks(const ftex_format *format, const uint8_t *data,
                                            uint32_t width, uint32_t height)
{
    return (ftex_blocks){format, data, ftex_row_pitch(format, width), width, height, 0, 0};
}

/* Any part of them. */
static inline ftex_blocks ftex_blocks_crop(const ftex_blocks *blocks, ftex_rect rect)
{
    const ftex_format *format = blocks->format;
    const uint32_t width = ftex_block_width(format), height = ftex_block_height(format);
    const uint32_t x = blocks->left + rect.x, y = blocks->top + rect.y;
    const size_t at = y / height * blocks->pitch + (size_t)(x / width) * format->block_bytes;
    return (ftex_blocks){format,      blocks->data + at, blocks->pitch, rect.width,
                         rect.height, x % width,         y % height};
}

/* The rectangle, grown to start on its first block's corner. */
static inline ftex_blocks ftex_from_corner(const ftex_blocks *blocks)
{
    return (ftex_blocks){blocks->format, blocks->data, blocks->pitch,
                         .width = blocks->left + blocks->width,
                         .height = blocks->top + blocks->height};
}

/* The block that holds a texel. */
static inline const uint8_t *ftex_block_at(const ftex_blocks *blocks, uint32_t x, uint32_t y)
{
    return ftex_blocks_crop(blocks, (ftex_rect){x, y, 1, 1}).data;
}

/* How many blocks cover the rectangle, wholly or in part. */
static inline uint32_t ftex_block_columns_of(const ftex_blocks *blocks)
{
    return ftex_blocks_across(blocks->format, blocks->left + blocks->width);
}

static inline uint32_t ftex_block_rows_of(const ftex_blocks *blocks)
{
    return ftex_blocks_down(blocks->format, blocks->top + blocks->height);
}

/* Both take a rectangle that starts on a block's corner. */
typedef struct ftex_decoder {
    size_t (*planes)(const ftex_blocks *blocks, const ftex_planes *planes);
    void (*rgba)(const ftex_blocks *blocks, uint8_t *rgba, size_t stride);
} ftex_decoder;

/* Goes block by block through a codec's `decode`. */
extern const ftex_decoder ftex_reference_decoder;

static inline const ftex_decoder *ftex_decoder_of(const ftex_format *format)
{
    const ftex_decoder *vector = ftex_codec_of(format)->vector[ftex_isa()];
    return vector ? vector : &ftex_reference_decoder;
}

/* Fills the planes of the format's channels, and may spoil the others. They are as
 * ftex_planes_reserve gave them. Returns how many of the blocks are invalid. */
static inline size_t ftex_decode_planes(const ftex_blocks *blocks, const ftex_planes *planes)
{
    const ftex_blocks whole = ftex_from_corner(blocks);
    ftex_planes with_margin = *planes;
    for (unsigned c = 0; c < FTEX_CHANNELS; c++)
        with_margin.channel[c] -= blocks->top * planes->stride + blocks->left;
    return ftex_decoder_of(blocks->format)->planes(&whole, &with_margin);
}

/* Writes exactly width x height texels of four bytes, in rows `stride` bytes apart. The rectangle
 * starts on a block's corner. */
static inline void ftex_decode_rgba(const ftex_blocks *blocks, uint8_t *rgba, size_t stride)
{
    ftex_decoder_of(blocks->format)->rgba(blocks, rgba, stride);
}

static inline bool ftex_block_is_invalid(const ftex_format *format, const uint8_t *block)
{
    return ftex_codec_of(format)->is_invalid && ftex_codec_of(format)->is_invalid(format, block);
}

/* For a codec with modes: the block's, or `mode_count` if it is invalid. */
static inline unsigned ftex_block_mode(const ftex_format *format, const uint8_t *block)
{
    const ftex_codec_info *codec = ftex_codec_of(format);
    return ftex_block_is_invalid(format, block) ? codec->mode_count : codec->mode_of(block);
}

/* What a channel that the format lacks reads as: zero, or opaque. */
static inline uint8_t ftex_absent_value(const ftex_format *format, unsigned channel)
{
    return channel == FTEX_ALPHA ? 255 : format->is_signed ? 128 : 0;
}

#endif
