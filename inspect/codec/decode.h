/* Blocks to texels. Every instruction set gives the reference decoder's bytes.
 * Signed values decode to the unsigned scale: -1 is 0, 0 is 128 and +1 is 255. */
#ifndef FTEX_INSPECT_DECODE_DECODE_H
#define FTEX_INSPECT_DECODE_DECODE_H

#include "inspect/texture/format.h"
#include "inspect/texture/planes.h"
#include "support/base/cpu.h"

/* A rectangle of blocks. Any bytes are safe to decode. */
typedef struct ftex_blocks {
    const ftex_format *format;
    const uint8_t *data;
    size_t pitch;           /* bytes from one row of blocks to the next */
    uint32_t width, height; /* in texels */
} ftex_blocks;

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

/* Fills the planes of the format's channels, and may spoil the others. Returns how many of the
 * blocks are invalid. */
static inline size_t ftex_decode_planes(const ftex_blocks *blocks, const ftex_planes *planes)
{
    return ftex_decoder_of(blocks->format)->planes(blocks, planes);
}

/* Writes exactly width x height texels of four bytes, in rows `stride` bytes apart. */
static inline void ftex_decode_rgba(const ftex_blocks *blocks, uint8_t *rgba, size_t stride)
{
    ftex_decoder_of(blocks->format)->rgba(blocks, rgba, stride);
}

static inline bool ftex_block_is_invalid(const ftex_format *format, const uint8_t *block)
{
    return ftex_codec_of(format)->is_invalid && ftex_codec_of(format)->is_invalid(format, block);
}

/* What a channel that the format lacks reads as: zero, or opaque. */
static inline uint8_t ftex_absent_value(const ftex_format *format, unsigned channel)
{
    return channel == FTEX_ALPHA ? 255 : format->is_signed ? 128 : 0;
}

/* The part of `blocks` under a rectangle whose x and y are on block boundaries. */
static inline ftex_blocks ftex_blocks_crop(const ftex_blocks *blocks, ftex_rect rect)
{
    const ftex_format *format = blocks->format;
    const uint8_t *row = blocks->data + rect.y / ftex_block_height(format) * blocks->pitch;
    return (ftex_blocks){format, row + ftex_row_pitch(format, rect.x), blocks->pitch, rect.width,
                         rect.height};
}

#endif
