#include "inspect/codec/bc7.h"

#include <string.h>

#include "inspect/codec/bits.h"

const uint8_t ftex_bc7_weights[5][16] = {
    [2] = {0, 21, 43, 64},
    [3] = {0, 9, 18, 27, 37, 46, 55, 64},
    [4] = {0, 4, 9, 13, 17, 21, 26, 30, 34, 38, 43, 47, 51, 55, 60, 64},
};

const char ftex_bc7_partitions[2][64][17] = {
    {"0011001100110011", "0001000100010001", "0111011101110111", "0001001100110111",
     "0000000100010011", "0011011101111111", "0001001101111111", "0000000100110111",
     "0000000000010011", "0011011111111111", "0000000101111111", "0000000000010111",
     "0001011111111111", "0000000011111111", "0000111111111111", "0000000000001111",
     "0000100011101111", "0111000100000000", "0000000010001110", "0111001100010000",
     "0011000100000000", "0000100011001110", "0000000010001100", "0111001100110001",
     "0011000100010000", "0000100010001100", "0110011001100110", "0011011001101100",
     "0001011111101000", "0000111111110000", "0111000110001110", "0011100110011100",
     "0101010101010101", "0000111100001111", "0101101001011010", "0011001111001100",
     "0011110000111100", "0101010110101010", "0110100101101001", "0101101010100101",
     "0111001111001110", "0001001111001000", "0011001001001100", "0011101111011100",
     "0110100110010110", "0011110011000011", "0110011010011001", "0000011001100000",
     "0100111001000000", "0010011100100000", "0000001001110010", "0000010011100100",
     "0110110010010011", "0011011011001001", "0110001110011100", "0011100111000110",
     "0110110011001001", "0110001100111001", "0111111010000001", "0001100011100111",
     "0000111100110011", "0011001111110000", "0010001011101110", "0100010001110111"},
    {"0011001102212222", "0001001122112221", "0000200122112211", "0222002200110111",
     "0000000011221122", "0011001100220022", "0022002211111111", "0011001122112211",
     "0000000011112222", "0000111111112222", "0000111122222222", "0012001200120012",
     "0112011201120112", "0122012201220122", "0011011211221222", "0011200122002220",
     "0001001101121122", "0111001120012200", "0000112211221122", "0022002200221111",
     "0111011102220222", "0001000122212221", "0000001101220122", "0000110022102210",
     "0122012200110000", "0012001211222222", "0110122112210110", "0000011012211221",
     "0022110211020022", "0110011020022222", "0011012201220011", "0000200022112221",
     "0000000211221222", "0222002200120011", "0011001200220222", "0120012001200120",
     "0000111122220000", "0120120120120120", "0120201212010120", "0011220011220011",
     "0011112222000011", "0101010122222222", "0000000021212121", "0022112200221122",
     "0022001100220011", "0220122102201221", "0101222222220101", "0000212121212121",
     "0101010101012222", "0222011102220111", "0002111200021112", "0000211221122112",
     "0222011101110222", "0002111211120002", "0110011001102222", "0000000021122112",
     "0110011022222222", "0022001100110022", "0022112211220022", "0000000000002112",
     "0002000100020001", "0222122202221222", "0101222222222222", "0111201122012220"},
};

unsigned ftex_bc7_anchor(unsigned subsets, unsigned partition, unsigned subset)
{
    /* A hex digit per partition: subset 1 of two, then subsets 1 and 2 of three. */
    static const char anchors[3][65] = {
        "fffffffffffffffff282288f28228822ff6828ff28222ff66268ff22fffff22f",
        "33ff83ff88666533338f336a588685ff8f356a8ff3f5ffff3f55585a5a8dfc33",
        "f883ff38fffffff8f8f3f8f83f6affa8f3faa89a6f8f3668f3ffffffffff3ff8",
    };
    if (subset == 0)
        return 0;
    char digit = anchors[subsets + subset - 3][partition];
    return (unsigned)(digit >= 'a' ? digit - 'a' + 10 : digit - '0');
}

static void take_endpoints(ftex_block_bits *bits, const ftex_bc7_mode *mode, ftex_bc7_block *fields)
{
    const unsigned widths[FTEX_CHANNELS] = {mode->color, mode->color, mode->color, mode->alpha};
    for (unsigned c = 0; c < FTEX_CHANNELS; c++)
        for (unsigned end = 0; end < 2U * mode->subsets; end++)
            fields->endpoints[end / 2][end % 2][c] = (uint8_t)ftex_take_bits(bits, widths[c]);

    unsigned p = 0, p_width = mode->endpoint_p + mode->subset_p;
    for (unsigned end = 0; end < 2U * mode->subsets; end++) {
        if (mode->endpoint_p || end % 2 == 0)
            p = ftex_take_bits(bits, p_width);
        for (unsigned c = 0; c < FTEX_CHANNELS; c++) {
            uint8_t *value = &fields->endpoints[end / 2][end % 2][c];
            *value =
                widths[c] ? ftex_widen((unsigned)*value << p_width | p, widths[c] + p_width) : 255;
        }
    }
}

static void take_indices(ftex_block_bits *bits, const ftex_bc7_block *fields, unsigned width,
                         uint8_t indices[16])
{
    unsigned subsets = ftex_bc7_modes[fields->mode].subsets;
    for (unsigned i = 0; i < 16; i++) {
        bool is_anchor = i == ftex_bc7_anchor(subsets, fields->partition, fields->subset[i]);
        indices[i] = (uint8_t)ftex_take_bits(bits, width - is_anchor);
    }
}

ftex_bc7_block ftex_bc7_unpack(const uint8_t block[16])
{
    ftex_bc7_block fields = {.mode = ftex_bc7_mode_of(block)};
    if (fields.mode >= FTEX_BC7_RESERVED)
        return fields;
    const ftex_bc7_mode *mode = &ftex_bc7_modes[fields.mode];
    ftex_block_bits bits = {block, fields.mode + 1};
    fields.partition = ftex_take_bits(&bits, mode->partition);
    fields.rotation = ftex_take_bits(&bits, mode->rotation);
    fields.selector = ftex_take_bits(&bits, mode->selector);
    for (unsigned i = 0; i < 16 && mode->subsets > 1; i++)
        fields.subset[i] = ftex_bc7_partitions[mode->subsets - 2][fields.partition][i] - '0';
    take_endpoints(&bits, mode, &fields);

    uint8_t *first = fields.selector ? fields.alpha_index : fields.color_index;
    uint8_t *second = fields.selector ? fields.color_index : fields.alpha_index;
    unsigned second_width = mode->second_index ? mode->second_index : mode->index;
    take_indices(&bits, &fields, mode->index, first);
    if (mode->second_index)
        take_indices(&bits, &fields, second_width, second);
    else
        memcpy(second, first, 16);
    fields.color_index_bits = fields.selector ? second_width : mode->index;
    fields.alpha_index_bits = fields.selector ? mode->index : second_width;
    return fields;
}

bool ftex_bc7_is_reserved(const ftex_format *format, const uint8_t *block)
{
    (void)format;
    return ftex_bc7_mode_of(block) == FTEX_BC7_RESERVED;
}

void ftex_decode_bc7(const ftex_format *format, const uint8_t *block,
                     uint8_t texels[][FTEX_CHANNELS])
{
    (void)format;
    ftex_bc7_block fields = ftex_bc7_unpack(block);
    for (unsigned i = 0; i < 16; i++) {
        for (unsigned c = 0; c < FTEX_CHANNELS; c++) {
            unsigned weight =
                c == FTEX_ALPHA ? ftex_bc7_weights[fields.alpha_index_bits][fields.alpha_index[i]]
                                : ftex_bc7_weights[fields.color_index_bits][fields.color_index[i]];
            texels[i][c] = ftex_mix(fields.endpoints[fields.subset[i]][0][c],
                                    fields.endpoints[fields.subset[i]][1][c], weight, 64);
        }
        if (fields.rotation) {
            uint8_t alpha = texels[i][FTEX_ALPHA];
            texels[i][FTEX_ALPHA] = texels[i][fields.rotation - 1];
            texels[i][fields.rotation - 1] = alpha;
        }
    }
}
