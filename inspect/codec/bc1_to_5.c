#include "inspect/codec/bc1_to_5.h"

#include <string.h>

#include "inspect/codec/bits.h"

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
        uint8_t value = ftex_mix(a, b, code == 0 ? 0 : code == 1 ? steps : code - 1, steps);
        fields.palette[code] = is_signed ? ftex_unsigned_of((int8_t)(value - 127)) : value;
    }
    for (unsigned i = 0; i < 16; i++)
        fields.index[i] = ftex_load_le64(block) >> (16 + 3 * i) & 7;
    return fields;
}

ftex_bc1_block ftex_bc1_unpack(const uint8_t block[8], bool allow_three_colors)
{
    static const unsigned shifts[3] = {11, 5, 0}, widths[3] = {5, 6, 5};
    unsigned first = ftex_load_le16(block), second = ftex_load_le16(block + 2);
    ftex_bc1_block fields = {.three_colors = allow_three_colors && first <= second};
    unsigned steps = fields.three_colors ? 2 : 3;
    for (unsigned code = 0; code <= steps; code++) {
        for (unsigned c = 0; c < 3; c++)
            fields.palette[code][c] = ftex_mix(ftex_widen(first >> shifts[c], widths[c]),
                                               ftex_widen(second >> shifts[c], widths[c]),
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

static void decode_channel(const uint8_t *block, bool is_signed, unsigned channel,
                           uint8_t texels[][FTEX_CHANNELS])
{
    ftex_bc4_block fields = ftex_bc4_unpack(block, is_signed);
    for (unsigned i = 0; i < 16; i++)
        texels[i][channel] = fields.palette[fields.index[i]];
}

static void decode_colors(const uint8_t *block, bool allow_three_colors,
                          uint8_t texels[][FTEX_CHANNELS])
{
    ftex_bc1_block fields = ftex_bc1_unpack(block, allow_three_colors);
    for (unsigned i = 0; i < 16; i++)
        memcpy(texels[i], fields.palette[fields.index[i]], FTEX_CHANNELS);
}

void ftex_decode_bc1(const ftex_format *format, const uint8_t *block,
                     uint8_t texels[][FTEX_CHANNELS])
{
    (void)format;
    decode_colors(block, true, texels);
}

void ftex_decode_bc2(const ftex_format *format, const uint8_t *block,
                     uint8_t texels[][FTEX_CHANNELS])
{
    (void)format;
    decode_colors(block + 8, false, texels);
    for (unsigned i = 0; i < 16; i++)
        texels[i][FTEX_ALPHA] = ftex_widen(block[i / 2] >> i % 2 * 4, 4);
}

void ftex_decode_bc3(const ftex_format *format, const uint8_t *block,
                     uint8_t texels[][FTEX_CHANNELS])
{
    (void)format;
    decode_colors(block + 8, false, texels);
    decode_channel(block, false, FTEX_ALPHA, texels);
}

void ftex_decode_bc4(const ftex_format *format, const uint8_t *block,
                     uint8_t texels[][FTEX_CHANNELS])
{
    for (unsigned c = 0; c < format->channels; c++)
        decode_channel(block + 8 * c, format->is_signed, c, texels);
}

bool ftex_bc4_is_undefined(const ftex_format *format, const uint8_t *block)
{
    const uint16_t undefined_endpoints = 0x8081;
    return format->is_signed &&
           (ftex_load_le16(block) == undefined_endpoints ||
            ftex_load_le16(block + format->block_bytes - 8) == undefined_endpoints);
}
