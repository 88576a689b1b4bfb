#include "inspect/codec/etc.h"

#include <string.h>

#include "inspect/codec/bits.h"

const uint8_t ftex_etc_steps[8][2] = {{2, 8},   {5, 17},  {9, 29},   {13, 42},
                                      {18, 60}, {24, 80}, {33, 106}, {47, 183}};

const uint8_t ftex_etc_distances[16] = {3, 6, 11, 16, 23, 32, 41, 64};

const uint8_t ftex_eac_steps[4][16] = {
    {2, 2, 1, 1, 2, 2, 3, 2, 1, 1, 1, 1, 2, 0, 3, 2},
    {5, 6, 4, 3, 5, 6, 6, 4, 5, 4, 3, 4, 3, 1, 5, 4},
    {8, 9, 7, 5, 7, 8, 7, 7, 7, 7, 7, 6, 6, 2, 7, 6},
    {14, 12, 12, 12, 11, 10, 10, 10, 9, 9, 9, 9, 9, 9, 8, 8},
};

enum { FLIP_BIT = 32, DIFFERENTIAL_BIT = 33, HOLE = 2 };

/* Bits `high` down to `low` of a block, as the specification numbers them. */
static unsigned field(const uint8_t *block, unsigned high, unsigned low)
{
    return __builtin_bswap64(ftex_load_le64(block)) >> low & ((1U << (high - low + 1)) - 1);
}

static unsigned bit(const uint8_t *block, unsigned at)
{
    return field(block, at, at);
}

static unsigned by_column(unsigned texel)
{
    return texel % 4 * 4 + texel / 4;
}

/* Five bits plus a signed three, which may overflow. */
static int second_of_differential(uint8_t byte)
{
    return (byte >> 3) + ((byte & 7) ^ 4) - 4;
}

static ftex_etc_mode mode_of(const uint8_t *block, bool punch_through)
{
    if (!punch_through && !bit(block, DIFFERENTIAL_BIT))
        return FTEX_ETC_INDIVIDUAL;
    for (unsigned c = 0; c < 3; c++)
        if (second_of_differential(block[c]) < 0 || second_of_differential(block[c]) > 31)
            return FTEX_ETC_T + c;
    return FTEX_ETC_DIFFERENTIAL;
}

unsigned ftex_etc_mode_of(const uint8_t *block)
{
    return mode_of(block, false);
}

unsigned ftex_etc_rgba1_mode_of(const uint8_t *block)
{
    return mode_of(block, true);
}

unsigned ftex_etc_rgba_mode_of(const uint8_t *block)
{
    return mode_of(block + FTEX_ETC_BYTES, false);
}

static void set_entry(uint8_t entry[FTEX_CHANNELS], const uint8_t color[3], int step)
{
    for (unsigned c = 0; c < 3; c++)
        entry[c] = (uint8_t)ftex_clamp(color[c] + step, 0, 255);
    entry[FTEX_ALPHA] = 255;
}

static void unpack_halves(const uint8_t *block, bool has_holes, ftex_etc_block *fields)
{
    const bool individual = fields->mode == FTEX_ETC_INDIVIDUAL;
    for (unsigned c = 0; c < 3; c++) {
        fields->colors[0][c] =
            individual ? ftex_widen(block[c] >> 4, 4) : ftex_widen(block[c] >> 3, 5);
        fields->colors[1][c] =
            individual ? ftex_widen(block[c], 4) : ftex_widen(second_of_differential(block[c]), 5);
    }
    for (unsigned half = 0; half < 2; half++) {
        const uint8_t *step = ftex_etc_steps[field(block, 39 - 3 * half, 37 - 3 * half)];
        const int steps[4] = {has_holes ? 0 : step[0], step[1], -step[0], -step[1]};
        for (unsigned i = 0; i < 4; i++)
            set_entry(fields->palette[half][i], fields->colors[half], steps[i]);
    }
    for (unsigned i = 0; i < 16; i++)
        fields->half[i] = (bit(block, FLIP_BIT) ? i / 4 : i % 4) / 2;
}

/* From three digits of 4 bits. */
static void set_color(uint8_t color[3], unsigned digits)
{
    for (unsigned c = 0; c < 3; c++)
        color[c] = ftex_widen(digits >> (8 - 4 * c), 4);
}

static void unpack_t(const uint8_t *block, ftex_etc_block *fields)
{
    set_color(fields->colors[0], field(block, 60, 59) << 10 | field(block, 57, 48));
    set_color(fields->colors[1], field(block, 47, 36));
    const int distance = ftex_etc_distances[field(block, 35, 34) << 1 | bit(block, 32)];
    const int steps[4] = {0, distance, 0, -distance};
    for (unsigned i = 0; i < 4; i++)
        set_entry(fields->palette[0][i], fields->colors[i > 0], steps[i]);
}

static void unpack_h(const uint8_t *block, ftex_etc_block *fields)
{
    const unsigned first =
        field(block, 62, 56) << 5 | field(block, 52, 51) << 3 | field(block, 49, 47);
    const unsigned second = field(block, 46, 35);
    set_color(fields->colors[0], first);
    set_color(fields->colors[1], second);
    const int distance =
        ftex_etc_distances[bit(block, 34) << 2 | bit(block, 32) << 1 | (first >= second)];
    for (unsigned i = 0; i < 4; i++)
        set_entry(fields->palette[0][i], fields->colors[i / 2], i % 2 ? -distance : distance);
}

static void unpack_plane(const uint8_t *block, ftex_etc_block *fields)
{
    const unsigned corners[3][3] = {
        {field(block, 62, 57), bit(block, 56) << 6 | field(block, 54, 49),
         bit(block, 48) << 5 | field(block, 44, 43) << 3 | field(block, 41, 39)},
        {field(block, 38, 34) << 1 | bit(block, 32), field(block, 31, 25), field(block, 24, 19)},
        {field(block, 18, 13), field(block, 12, 6), field(block, 5, 0)}};
    for (unsigned corner = 0; corner < 3; corner++)
        for (unsigned c = 0; c < 3; c++)
            fields->colors[corner][c] = ftex_widen(corners[corner][c], c == FTEX_GREEN ? 7 : 6);
}

ftex_etc_block ftex_etc_unpack(const uint8_t block[FTEX_ETC_BYTES], bool punch_through)
{
    ftex_etc_block fields = {.mode = mode_of(block, punch_through)};
    if (fields.mode == FTEX_ETC_PLANAR) {
        unpack_plane(block, &fields);
        return fields;
    }
    const bool has_holes = punch_through && !bit(block, DIFFERENTIAL_BIT);
    if (fields.mode == FTEX_ETC_T)
        unpack_t(block, &fields);
    else if (fields.mode == FTEX_ETC_H)
        unpack_h(block, &fields);
    else
        unpack_halves(block, has_holes, &fields);
    for (unsigned half = 0; half < 2 && has_holes; half++)
        memset(fields.palette[half][HOLE], 0, FTEX_CHANNELS);
    for (unsigned i = 0; i < 16; i++)
        fields.index[i] = bit(block, 16 + by_column(i)) << 1 | bit(block, by_column(i));
    return fields;
}

static uint8_t eac_code(const ftex_eac_block *fields, int step, ftex_eac_kind kind)
{
    const int multiplier = (int)fields->multiplier;
    if (kind == FTEX_EAC_ALPHA)
        return (uint8_t)ftex_clamp(fields->base + step * multiplier, 0, 255);
    const int eleven_bits = 8 * fields->base + step * (multiplier ? 8 * multiplier : 1);
    return kind == FTEX_EAC_SIGNED ? ftex_mix(0, 255, ftex_clamp(eleven_bits + 1023, 0, 2046), 2046)
                                   : ftex_mix(0, 255, ftex_clamp(eleven_bits + 4, 0, 2047), 2047);
}

ftex_eac_block ftex_eac_unpack(const uint8_t block[FTEX_ETC_BYTES], ftex_eac_kind kind)
{
    ftex_eac_block fields = {.base = kind == FTEX_EAC_SIGNED ? FTEX_MAX((int8_t)block[0], -127)
                                                             : block[0],
                             .multiplier = block[1] >> 4,
                             .table = block[1] & 15};
    for (unsigned i = 0; i < 8; i++) {
        const int up = ftex_eac_steps[i % 4][fields.table];
        fields.palette[i] = eac_code(&fields, i < 4 ? -up - 1 : up, kind);
    }
    for (unsigned i = 0; i < 16; i++)
        fields.index[i] = field(block, 47 - 3 * by_column(i), 45 - 3 * by_column(i));
    return fields;
}

static void decode_channel(const uint8_t *block, ftex_eac_kind kind, unsigned channel,
                           uint8_t texels[][FTEX_CHANNELS])
{
    const ftex_eac_block fields = ftex_eac_unpack(block, kind);
    for (unsigned i = 0; i < 16; i++)
        texels[i][channel] = fields.palette[fields.index[i]];
}

static uint8_t on_plane(const ftex_etc_block *fields, unsigned channel, int x, int y)
{
    const int quarters = (4 - x - y) * fields->colors[0][channel] + x * fields->colors[1][channel] +
                         y * fields->colors[2][channel];
    return (uint8_t)ftex_clamp((quarters + 2) / 4, 0, 255);
}

void ftex_decode_etc(const ftex_format *format, const uint8_t *block,
                     uint8_t texels[][FTEX_CHANNELS])
{
    const ftex_etc_block fields = ftex_etc_unpack(block + format->block_bytes - FTEX_ETC_BYTES,
                                                  format->codec == FTEX_ETC2_RGBA1);
    for (int i = 0; i < 16; i++)
        for (unsigned c = 0; c < FTEX_CHANNELS; c++)
            texels[i][c] = fields.mode != FTEX_ETC_PLANAR
                               ? fields.palette[fields.half[i]][fields.index[i]][c]
                           : c == FTEX_ALPHA ? 255
                                             : on_plane(&fields, c, i % 4, i / 4);
    if (format->codec == FTEX_ETC2_RGBA)
        decode_channel(block, FTEX_EAC_ALPHA, FTEX_ALPHA, texels);
}

void ftex_decode_eac(const ftex_format *format, const uint8_t *block,
                     uint8_t texels[][FTEX_CHANNELS])
{
    for (unsigned c = 0; c < format->channels; c++)
        decode_channel(block + FTEX_ETC_BYTES * c,
                       format->is_signed ? FTEX_EAC_SIGNED : FTEX_EAC_UNSIGNED, c, texels);
}
