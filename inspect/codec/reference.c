#include "inspect/codec/reference.h"

void ftex_decode_block(const ftex_format *format, const uint8_t *block,
                       uint8_t texels[][FTEX_CHANNELS])
{
    ftex_codec_of(format)->decode(format, block, texels);
    for (unsigned c = format->channels; c < FTEX_CHANNELS; c++)
        for (unsigned i = 0; i < ftex_block_texels(format); i++)
            texels[i][c] = ftex_absent_value(format, c);
}

/* Texel x of a row goes `step` * x bytes into that row of each channel. */
static size_t decode(const ftex_blocks *blocks, const ftex_planes *out, size_t step)
{
    const ftex_format *format = blocks->format;
    uint32_t width = ftex_block_width(format), height = ftex_block_height(format);
    size_t invalid = 0;
    for (uint32_t top = 0; top < blocks->height; top += height)
        for (uint32_t left = 0; left < blocks->width; left += width) {
            const uint8_t *block = ftex_block_at(blocks, left, top);
            uint8_t texels[FTEX_MOST_BLOCK_TEXELS][FTEX_CHANNELS];
            ftex_decode_block(format, block, texels);
            invalid += ftex_block_is_invalid(format, block);
            for (uint32_t y = 0; y < height && top + y < blocks->height; y++)
                for (uint32_t x = 0; x < width && left + x < blocks->width; x++)
                    for (unsigned c = 0; c < FTEX_CHANNELS; c++)
                        ftex_planes_row(out, c, top + y)[(left + x) * step] =
                            texels[width * y + x][c];
        }
    return invalid;
}

static size_t decode_planes(const ftex_blocks *blocks, const ftex_planes *planes)
{
    return decode(blocks, planes, 1);
}

static void decode_rgba(const ftex_blocks *blocks, uint8_t *rgba, size_t stride)
{
    ftex_planes interleaved = {.channel = {rgba, rgba + 1, rgba + 2, rgba + 3}, .stride = stride};
    decode(blocks, &interleaved, FTEX_CHANNELS);
}

const ftex_decoder ftex_reference_decoder = {decode_planes, decode_rgba};
