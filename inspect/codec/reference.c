#include "inspect/codec/reference.h"

#include <string.h>

#include "inspect/codec/bc7.h"

/* The value `step` of `steps` along the way from a to b, rounded to nearest. */
static uint8_t mix(unsigned a, unsigned b, unsigned step, unsigned steps)
{
    return (uint8_t)((a * (steps - step) + b * step + steps / 2) / steps);
}

ftex_bc4_block ftex_bc4_unpack(const uint8_t block[8], bool is_signed)
{
    int a = is_signed ? (int8_t)block[0] : block[0], b = is_signed ? (int8_t)block[1] : block[1];
    ftex_bc4_block fields = {.six_values = a <= b};
    if (is_signed) {
        a = FTEX_MAX(a, -127) + 127;
        b = FTEX_MAX(b, -127) + 127;
    }
    unsigned steps = fields.six_values ? 5 : 7;
    fields.palette[7] = 255;
    for (unsigned code = 0; code <= steps; code++) {
        uint8_t value = mix(a, b, code == 0 ? 0 : code == 1 ? steps : code - 1, steps);
        fields.palette[code] = is_signed ? ftex_unsigned_of((int8_t)(value - 127)) : value;
    }
    for (unsigned i = 0; i < 16; i++)
        fields.index[i] = ftex_load_le64(block) >> (16 + 3 * i) & 7;
    return fields;
}

static uint8_t widen(unsigned value, unsigned bits)
{
    unsigned top = value << (8 - bits) & 255;
    return (uint8_t)(top | top >> bits);
}

ftex_bc1_block ftex_bc1_unpack(const uint8_t block[8], bool allow_three_colors)
{
    static const unsigned shifts[3] = {11, 5, 0}, widths[3] = {5, 6, 5};
    unsigned first = ftex_load_le16(block), second = ftex_load_le16(block + 2);
    ftex_bc1_block fields = {.three_colors = allow_three_colors && first <= second};
    unsigned steps = fields.three_colors ? 2 : 3;
    for (unsigned code = 0; code <= steps; code++) {
        for (unsigned c = 0; c < 3; c++)
            fields.palette[code][c] =
                mix(widen(first >> shifts[c], widths[c]), widen(second >> shifts[c], widths[c]),
                    code == 0   ? 0
                    : code == 1 ? steps
                                : code - 1,
                    steps);
        fields.palette[code][FTEX_ALPHA] = 255;
    }
    for (unsigned i = 0; i < 16; i++)
        fields.index[i] = ftex_load_le32(block + 4) >> 2 * i & 3;
    return fields;
}

static void decode_bc4(const uint8_t *block, bool is_signed, unsigned channel,
                       uint8_t texels[16][FTEX_CHANNELS])
{
    ftex_bc4_block fields = ftex_bc4_unpack(block, is_signed);
    for (unsigned i = 0; i < 16; i++)
        texels[i][channel] = fields.palette[fields.index[i]];
}

static void decode_bc1(const uint8_t *block, bool allow_three_colors,
                       uint8_t texels[16][FTEX_CHANNELS])
{
    ftex_bc1_block fields = ftex_bc1_unpack(block, allow_three_colors);
    for (unsigned i = 0; i < 16; i++)
        memcpy(texels[i], fields.palette[fields.index[i]], FTEX_CHANNELS);
}

static void decode_bc7(const uint8_t *block, uint8_t texels[16][FTEX_CHANNELS])
{
    ftex_bc7_block fields = ftex_bc7_unpack(block);
    for (unsigned i = 0; i < 16; i++) {
        for (unsigned c = 0; c < FTEX_CHANNELS; c++) {
            unsigned weight =
                c == FTEX_ALPHA ? ftex_bc7_weights[fields.alpha_index_bits][fields.alpha_index[i]]
                                : ftex_bc7_weights[fields.color_index_bits][fields.color_index[i]];
            texels[i][c] = mix(fields.endpoints[fields.subset[i]][0][c],
                               fields.endpoints[fields.subset[i]][1][c], weight, 64);
        }
        if (fields.rotation) {
            uint8_t alpha = texels[i][FTEX_ALPHA];
            texels[i][FTEX_ALPHA] = texels[i][fields.rotation - 1];
            texels[i][fields.rotation - 1] = alpha;
        }
    }
}

void ftex_decode_block(const ftex_format *format, const uint8_t *block,
                       uint8_t texels[16][FTEX_CHANNELS])
{
    switch (format->codec) {
    case FTEX_BC1:
        decode_bc1(block, true, texels);
        break;
    case FTEX_BC2:
        decode_bc1(block + 8, false, texels);
        for (unsigned i = 0; i < 16; i++)
            texels[i][FTEX_ALPHA] = widen(block[i / 2] >> i % 2 * 4, 4);
        break;
    case FTEX_BC3:
        decode_bc1(block + 8, false, texels);
        decode_bc4(block, false, FTEX_ALPHA, texels);
        break;
    case FTEX_BC4:
    case FTEX_BC5:
        for (unsigned c = 0; c < format->channels; c++)
            decode_bc4(block + 8 * c, format->is_signed, c, texels);
        break;
    case FTEX_BC7:
        decode_bc7(block, texels);
        break;
    default:
        for (unsigned c = 0; c < format->channels; c++) {
            uint8_t byte = block[format->codec == FTEX_BGRA8 && c < FTEX_ALPHA ? 2 - c : c];
            texels[0][c] = format->is_signed ? ftex_unsigned_of((int8_t)byte) : byte;
        }
    }
    for (unsigned c = format->channels; c < FTEX_CHANNELS; c++)
        for (unsigned i = 0; i < 16; i++)
            texels[i][c] = ftex_absent_value(format, c);
}

/* Texel x of a row goes `step` * x bytes into that row of each channel. */
static void decode(const ftex_blocks *blocks, const ftex_planes *out, size_t step,
                   ftex_mode_census *census)
{
    const ftex_format *format = blocks->format;
    uint32_t side = ftex_block_width(format);
    for (uint32_t top = 0; top < blocks->height; top += side)
        for (uint32_t left = 0; left < blocks->width; left += side) {
            const uint8_t *block = ftex_blocks_crop(blocks, (ftex_rect){left, top, 1, 1}).data;
            uint8_t texels[16][FTEX_CHANNELS];
            ftex_decode_block(format, block, texels);
            if (census && format->codec == FTEX_BC7)
                census->blocks[ftex_bc7_mode_of(block)]++;
            for (uint32_t y = 0; y < side && top + y < blocks->height; y++)
                for (uint32_t x = 0; x < side && left + x < blocks->width; x++)
                    for (unsigned c = 0; c < FTEX_CHANNELS; c++)
                        ftex_planes_row(out, c, top + y)[(left + x) * step] = texels[4 * y + x][c];
        }
}

static void decode_planes(const ftex_blocks *blocks, const ftex_planes *planes,
                          ftex_mode_census *census)
{
    decode(blocks, planes, 1, census);
}

static void decode_rgba(const ftex_blocks *blocks, uint8_t *rgba, size_t stride)
{
    ftex_planes interleaved = {.channel = {rgba, rgba + 1, rgba + 2, rgba + 3}, .stride = stride};
    decode(blocks, &interleaved, FTEX_CHANNELS, NULL);
}

const ftex_decoder ftex_decoder_build_scalar = {decode_planes, decode_rgba};
