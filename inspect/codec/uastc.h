/* UASTC LDR 4x4, from the Khronos Data Format Specification: its tables, and a block taken apart
 * into its fields. sRGB blocks interpolate as linear ones do, as in Basis Universal's transcoder.
 */
#ifndef FTEX_INSPECT_CODEC_UASTC_H
#define FTEX_INSPECT_CODEC_UASTC_H

#include "inspect/codec/decode.h"

enum { FTEX_UASTC_MODES = 19, FTEX_UASTC_SOLID = 8, FTEX_UASTC_INVALID = FTEX_UASTC_MODES };

typedef enum ftex_uastc_patterns {
    FTEX_UASTC_WHOLE,
    FTEX_UASTC_HALVES,
    FTEX_UASTC_MODE_7_HALVES,
    FTEX_UASTC_THIRDS,
    FTEX_UASTC_PATTERN_SETS,
} ftex_uastc_patterns;

typedef struct ftex_uastc_mode {
    uint8_t code, code_bits; /* what a block starts with */
    uint8_t hint_bits;       /* for transcoders to other formats */
    uint8_t patterns;        /* an ftex_uastc_patterns */
    uint8_t planes;          /* of weights: with 2, one channel has its own */
    uint8_t components;      /* grey and alpha, RGB, or RGBA */
    uint8_t radix;           /* of each endpoint's top digit: 3, 5, or 1 if it has none */
    uint8_t endpoint_bits, weight_bits;
} ftex_uastc_mode;

/* In the header so that the vector decoder is specialised for each mode when it is compiled. */
static const ftex_uastc_mode ftex_uastc_modes[FTEX_UASTC_MODES] = {
    [0] = {0x01, 4, 15, FTEX_UASTC_WHOLE, 1, 3, 3, 6, 4},
    [1] = {0x35, 6, 15, FTEX_UASTC_WHOLE, 1, 3, 1, 8, 2},
    [2] = {0x1D, 5, 15, FTEX_UASTC_HALVES, 1, 3, 1, 4, 3},
    [3] = {0x03, 5, 15, FTEX_UASTC_THIRDS, 1, 3, 3, 2, 2},
    [4] = {0x13, 5, 15, FTEX_UASTC_HALVES, 1, 3, 5, 3, 2},
    [5] = {0x0B, 5, 15, FTEX_UASTC_WHOLE, 1, 3, 1, 8, 3},
    [6] = {0x1B, 5, 15, FTEX_UASTC_WHOLE, 2, 3, 5, 5, 2},
    [7] = {0x07, 5, 15, FTEX_UASTC_MODE_7_HALVES, 1, 3, 5, 3, 2},
    [8] = {0x17, 5, 0, FTEX_UASTC_WHOLE, 1, 4, 1, 8, 0},
    [9] = {0x0F, 5, 23, FTEX_UASTC_HALVES, 1, 4, 1, 4, 2},
    [10] = {0x02, 3, 17, FTEX_UASTC_WHOLE, 1, 4, 3, 4, 4},
    [11] = {0x00, 2, 17, FTEX_UASTC_WHOLE, 2, 4, 3, 4, 2},
    [12] = {0x06, 3, 17, FTEX_UASTC_WHOLE, 1, 4, 3, 6, 3},
    [13] = {0x1F, 5, 23, FTEX_UASTC_WHOLE, 2, 4, 1, 8, 1},
    [14] = {0x0D, 5, 23, FTEX_UASTC_WHOLE, 1, 4, 1, 8, 2},
    [15] = {0x05, 7, 23, FTEX_UASTC_WHOLE, 1, 2, 1, 8, 4},
    [16] = {0x15, 6, 23, FTEX_UASTC_HALVES, 1, 2, 1, 8, 2},
    [17] = {0x25, 6, 23, FTEX_UASTC_WHOLE, 2, 2, 1, 8, 2},
    [18] = {0x09, 4, 15, FTEX_UASTC_WHOLE, 1, 3, 1, 5, 5},
};

static const struct ftex_uastc_pattern_set {
    uint8_t subsets, bits, count;
} ftex_uastc_pattern_sets[FTEX_UASTC_PATTERN_SETS] = {
    {1, 0, 1}, {2, 5, 30}, {2, 5, 19}, {3, 4, 11}};

/* By set, then pattern: each texel's subset as a digit. A subset's first texel is its anchor,
 * whose weight has no top bit. */
extern const char ftex_uastc_subsets[FTEX_UASTC_PATTERN_SETS][30][17];

/* Interpolation weights out of 64, by index width. */
extern const uint8_t ftex_uastc_weights[6][32];

/* What an invalid block decodes to. */
static const uint8_t ftex_uastc_error_color[FTEX_CHANNELS] = {255, 0, 255, 255};

/* Where a mode's fields lie, in the order in which they are stored. */

FTEX_INLINE unsigned ftex_uastc_subset_count(const ftex_uastc_mode *mode)
{
    return ftex_uastc_pattern_sets[mode->patterns].subsets;
}

/* The pattern, or the channel that has the second plane. */
FTEX_INLINE unsigned ftex_uastc_choice_start(const ftex_uastc_mode *mode)
{
    return mode->code_bits + mode->hint_bits;
}

/* With grey and alpha, the second plane is always alpha's. */
FTEX_INLINE unsigned ftex_uastc_choice_bits(const ftex_uastc_mode *mode)
{
    return mode->planes == 2 && mode->components > 2 ? 2
                                                     : ftex_uastc_pattern_sets[mode->patterns].bits;
}

FTEX_INLINE unsigned ftex_uastc_value_count(const ftex_uastc_mode *mode)
{
    return 2 * ftex_uastc_subset_count(mode) * mode->components;
}

/* Which of those values is one end of a subset's line in a channel. */
FTEX_INLINE unsigned ftex_uastc_value_of(const ftex_uastc_mode *mode, unsigned subset, unsigned end,
                                         unsigned channel)
{
    unsigned component = mode->components == 2 ? channel / FTEX_ALPHA : channel;
    return 2 * (subset * mode->components + component) + end;
}

/* The values' top digits are bundled: five trits in 8 bits, or three quints in 7. */
typedef struct ftex_uastc_digit {
    unsigned start, bits; /* of its bundle */
    unsigned divisor;     /* its place value there */
} ftex_uastc_digit;

FTEX_INLINE unsigned ftex_uastc_digits_end(const ftex_uastc_mode *mode, unsigned count)
{
    unsigned bits = mode->radix == 3   ? (8 * count + 4) / 5
                    : mode->radix == 5 ? (7 * count + 2) / 3
                                       : 0;
    return ftex_uastc_choice_start(mode) + ftex_uastc_choice_bits(mode) + bits;
}

FTEX_INLINE ftex_uastc_digit ftex_uastc_digit_of(const ftex_uastc_mode *mode, unsigned value)
{
    static const uint16_t powers[2][5] = {{1, 3, 9, 27, 81}, {1, 5, 25, 125, 625}};
    unsigned bundled = mode->radix == 3 ? 5 : 3, first = value - value % bundled;
    unsigned start = ftex_uastc_digits_end(mode, first);
    unsigned end =
        ftex_uastc_digits_end(mode, FTEX_MIN(first + bundled, ftex_uastc_value_count(mode)));
    return (ftex_uastc_digit){start, end - start, powers[mode->radix != 3][value - first]};
}

/* Of a value's low bits. The weights start where one more value would. */
FTEX_INLINE unsigned ftex_uastc_value_start(const ftex_uastc_mode *mode, unsigned value)
{
    return ftex_uastc_digits_end(mode, ftex_uastc_value_count(mode)) + value * mode->endpoint_bits;
}

/* The mode that a block's first byte names, or FTEX_UASTC_INVALID. */
unsigned ftex_uastc_named_mode(uint8_t first_byte);

/* The same, and FTEX_UASTC_INVALID for a pattern that does not exist too. */
unsigned ftex_uastc_mode_of(const uint8_t *block);

typedef struct ftex_uastc_block {
    unsigned mode;
    unsigned subsets, pattern;
    unsigned planes, second_channel; /* which has the second plane, if there are two */
    uint8_t endpoints[3][2]
                     [FTEX_CHANNELS]; /* by subset; a solid or invalid block's are its colour */
    uint8_t subset[16];
    uint8_t index[2][16]; /* by plane */
    unsigned index_bits;  /* 0 in a solid or invalid block */
} ftex_uastc_block;

ftex_uastc_block ftex_uastc_unpack(const uint8_t block[16]);

bool ftex_uastc_is_invalid(const ftex_format *format, const uint8_t *block);
ftex_block_decoder ftex_decode_uastc;
FTEX_DECLARE_VECTOR_DECODER(ftex_uastc_decoder)

#endif
