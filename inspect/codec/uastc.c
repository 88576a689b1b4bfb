#include "inspect/codec/uastc.h"

#include <string.h>

#include "inspect/codec/astc.h"
#include "inspect/codec/bits.h"

const char ftex_uastc_subsets[FTEX_UASTC_PATTERN_SETS][30][17] = {
    {"0000000000000000"},
    {"0011001100110011", "0001000100010001", "1000100010001000", "0001001100110111",
     "1111111011101100", "0011011101111111", "1110110010000000", "1111111011001000",
     "0000000000010011", "1100100000000000", "0000000101111111", "1111111111101000",
     "1110100000000000", "1111111100000000", "0000111111111111", "1111111111110000",
     "1000111011111111", "1111111101110001", "0111001100010000", "0011000100000000",
     "0000100011001110", "1111111101110011", "1000110011001110", "0011000100010000",
     "1111011101110011", "0110011001100110", "1111000000001111", "1010101010101010",
     "1111000011110000", "1001001101101100"},
    {"0000111100000000", "0010001000100010", "1100110010000000", "0000000100110011",
     "1111111100001111", "0100010001000100", "0001001111111111", "0111001100110011",
     "1100000000111100", "0111011100000000", "0000000011101110", "1100000000001100",
     "0111001100000000", "0000000111111111", "1111111111110110", "1100110011001000",
     "1111111110001000", "0011011011001000", "1111011100000000"},
    {"0000000011221122", "1111111100002222", "1111000000002222", "1111222200000000",
     "1120112011201120", "0112011201120112", "0211021102110211", "2000200021112111",
     "2012201220122012", "1111000022221111", "0022001100110022"},
};

const uint8_t ftex_uastc_weights[6][32] = {
    [1] = {0, 64},
    [2] = {0, 21, 43, 64},
    [3] = {0, 9, 18, 27, 37, 46, 55, 64},
    [4] = {0, 4, 8, 12, 17, 21, 25, 29, 35, 39, 43, 47, 52, 56, 60, 64},
    [5] = {0,  2,  4,  6,  8,  10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30,
           34, 36, 38, 40, 42, 44, 46, 48, 50, 52, 54, 56, 58, 60, 62, 64},
};

unsigned ftex_uastc_named_mode(uint8_t first_byte)
{
    unsigned m = 0;
    while (m < FTEX_UASTC_MODES &&
           first_byte % (1U << ftex_uastc_modes[m].code_bits) != ftex_uastc_modes[m].code)
        m++;
    return m;
}

static unsigned field_at(const uint8_t *block, unsigned start, unsigned bits)
{
    return ftex_take_bits(&(ftex_block_bits){block, start}, bits);
}

static unsigned choice_of(const uint8_t *block, const ftex_uastc_mode *mode)
{
    return field_at(block, ftex_uastc_choice_start(mode), ftex_uastc_choice_bits(mode));
}

unsigned ftex_uastc_mode_of(const uint8_t *block)
{
    unsigned m = ftex_uastc_named_mode(block[0]);
    if (m == FTEX_UASTC_INVALID || ftex_uastc_modes[m].patterns == FTEX_UASTC_WHOLE)
        return m;
    const ftex_uastc_mode *mode = &ftex_uastc_modes[m];
    return choice_of(block, mode) < ftex_uastc_pattern_sets[mode->patterns].count
               ? m
               : FTEX_UASTC_INVALID;
}

bool ftex_uastc_is_invalid(const ftex_format *format, const uint8_t *block)
{
    (void)format;
    return ftex_uastc_mode_of(block) == FTEX_UASTC_INVALID;
}

static uint8_t endpoint_value(const uint8_t *block, const ftex_uastc_mode *mode, unsigned value)
{
    unsigned low = field_at(block, ftex_uastc_value_start(mode, value), mode->endpoint_bits);
    if (mode->radix == 1)
        return ftex_widen(low, mode->endpoint_bits);
    ftex_uastc_digit place = ftex_uastc_digit_of(mode, value);
    unsigned digit = field_at(block, place.start, place.bits) / place.divisor % mode->radix;
    return ftex_astc_color_value((ftex_astc_range){mode->radix, mode->endpoint_bits},
                                 digit << mode->endpoint_bits | low);
}

static void unpack_lines(const uint8_t *block, const ftex_uastc_mode *mode,
                         ftex_uastc_block *fields)
{
    fields->subsets = ftex_uastc_subset_count(mode);
    fields->planes = mode->planes;
    fields->index_bits = mode->weight_bits;
    if (mode->planes == 2)
        fields->second_channel = mode->components == 2 ? FTEX_ALPHA : choice_of(block, mode);
    else
        fields->pattern = choice_of(block, mode);

    for (unsigned end = 0; end < 2 * fields->subsets; end++)
        for (unsigned c = 0; c < FTEX_CHANNELS; c++)
            fields->endpoints[end / 2][end % 2][c] =
                c == FTEX_ALPHA && mode->components == 3
                    ? 255
                    : endpoint_value(block, mode, ftex_uastc_value_of(mode, end / 2, end % 2, c));

    const char *subsets = ftex_uastc_subsets[mode->patterns][fields->pattern];
    ftex_block_bits bits = {block, ftex_uastc_value_start(mode, ftex_uastc_value_count(mode))};
    for (unsigned i = 0; i < 16; i++) {
        bool is_anchor = strchr(subsets, subsets[i]) == subsets + i;
        fields->subset[i] = subsets[i] - '0';
        for (unsigned plane = 0; plane < mode->planes; plane++)
            fields->index[plane][i] = (uint8_t)ftex_take_bits(&bits, mode->weight_bits - is_anchor);
    }
}

ftex_uastc_block ftex_uastc_unpack(const uint8_t block[16])
{
    ftex_uastc_block fields = {.mode = ftex_uastc_mode_of(block), .subsets = 1, .planes = 1};
    if (fields.mode != FTEX_UASTC_SOLID && fields.mode != FTEX_UASTC_INVALID) {
        unpack_lines(block, &ftex_uastc_modes[fields.mode], &fields);
        return fields;
    }
    for (unsigned c = 0; c < FTEX_CHANNELS; c++)
        fields.endpoints[0][0][c] = fields.endpoints[0][1][c] =
            fields.mode == FTEX_UASTC_SOLID
                ? endpoint_value(block, &ftex_uastc_modes[FTEX_UASTC_SOLID], c)
                : ftex_uastc_error_color[c];
    return fields;
}

void ftex_decode_uastc(const ftex_format *format, const uint8_t *block,
                       uint8_t texels[][FTEX_CHANNELS])
{
    (void)format;
    ftex_uastc_block fields = ftex_uastc_unpack(block);
    for (unsigned i = 0; i < 16; i++)
        for (unsigned c = 0; c < FTEX_CHANNELS; c++) {
            unsigned plane = fields.planes == 2 && c == fields.second_channel;
            unsigned weight = ftex_uastc_weights[fields.index_bits][fields.index[plane][i]];
            texels[i][c] = ftex_astc_mix(fields.endpoints[fields.subset[i]][0][c],
                                         fields.endpoints[fields.subset[i]][1][c], weight);
        }
}
