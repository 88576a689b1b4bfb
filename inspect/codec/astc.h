/* ASTC's LDR profile, and a block taken apart into its fields. A block has a grid of weights, which
 * is stretched over its texels, and 1 to 4 partitions, each with a line between two colours. */
#ifndef FTEX_INSPECT_CODEC_ASTC_H
#define FTEX_INSPECT_CODEC_ASTC_H

#include "inspect/codec/decode.h"

enum {
    FTEX_ASTC_BYTES = 16,
    FTEX_ASTC_GRID_CODES = 2048, /* what the specification calls block modes */
    FTEX_ASTC_MOST_WEIGHTS = 64,
    FTEX_ASTC_MOST_VALUES = 18, /* that all of a block's colours are made from */
    FTEX_ASTC_MOST_PARTITIONS = 4,
};

static inline bool ftex_is_astc(const ftex_format *format)
{
    return format->codec >= FTEX_ASTC_4X4 && format->codec <= FTEX_ASTC_12X12;
}

/* A number is stored as low bits and, unless the radix is 1, a digit above them. */
typedef struct ftex_astc_range {
    uint8_t radix, bits;
} ftex_astc_range;

/* From the smallest. Weights use the first so many, and colours all but the first four. */
enum { FTEX_ASTC_RANGES = 21, FTEX_ASTC_WEIGHT_RANGES = 12, FTEX_ASTC_LEAST_COLOR_RANGE = 4 };
extern const ftex_astc_range ftex_astc_ranges[FTEX_ASTC_RANGES];

/* A group of numbers packs its digits into a byte. Each number is followed by a piece of that. */
typedef struct ftex_astc_packing {
    uint8_t numbers, piece_starts[6];
} ftex_astc_packing;

const ftex_astc_packing *ftex_astc_packing_of(unsigned radix);
void ftex_astc_unpack_digits(unsigned radix, unsigned packed, uint8_t digits[5]);

/* The bits that `count` numbers take, which is also where the next one starts. */
unsigned ftex_astc_sequence_bits(ftex_astc_range range, unsigned count);

/* The largest range in which `count` colour values fit into `bits`. */
unsigned ftex_astc_color_range(unsigned count, int bits);

/* A stored number as a code from 0 to 255, and as a weight from 0 to 64. */
uint8_t ftex_astc_color_value(ftex_astc_range range, unsigned number);
uint8_t ftex_astc_weight(ftex_astc_range range, unsigned number);

typedef struct ftex_astc_grid {
    uint8_t width, height, planes;
    uint8_t range; /* of its weights */
    uint8_t count; /* in all planes; 0 if the code is illegal, or that of a constant block */
    uint8_t bits;
} ftex_astc_grid;

/* From the low 11 bits of a block. */
ftex_astc_grid ftex_astc_grid_of(const ftex_format *format, unsigned code);

/* Where a texel lies among the weights: the one to its top left, and the shares out of 16 of that,
 * the next, and the two below them. */
typedef struct ftex_astc_taps {
    uint8_t first, shares[4];
} ftex_astc_taps;

ftex_astc_taps ftex_astc_taps_of(const ftex_format *format, ftex_astc_grid grid, unsigned x,
                                 unsigned y);

/* A texel belongs to the first partition whose ramp, modulo 64, is highest there. */
typedef struct ftex_astc_ramp {
    uint8_t per_x, per_y, start;
} ftex_astc_ramp;

void ftex_astc_ramps_of(unsigned texels, unsigned partitions, unsigned pattern,
                        ftex_astc_ramp ramps[FTEX_ASTC_MOST_PARTITIONS]);

/* Each partition has one of 16 ways to make its two colours from 2, 4, 6 or 8 values. */
static inline unsigned ftex_astc_values_in(unsigned color_mode)
{
    return color_mode / 4 * 2 + 2;
}

static inline bool ftex_astc_is_hdr_mode(unsigned color_mode)
{
    return 0xC88C >> color_mode & 1;
}

static inline bool ftex_astc_is_constant(const uint8_t *block)
{
    return (ftex_load_le16(block) & 0x1FF) == 0x1FC;
}

/* What a block that is not constant says besides its grid. */
typedef struct ftex_astc_header {
    unsigned partitions, pattern;
    unsigned color_modes;    /* 4 bits for each partition */
    unsigned second_channel; /* which has the second plane, if there are two */
    unsigned value_count, values_start;
    int value_bits; /* the room for them */
    bool is_hdr;
} ftex_astc_header;

static inline unsigned ftex_astc_values_start(unsigned partitions)
{
    return 17 + 12U * (partitions > 1);
}

/* Up to 8 bits that start below bit 112. */
static inline unsigned ftex_astc_field(const uint8_t *block, unsigned start, unsigned bits)
{
    return ftex_load_le16(block + start / 8) >> start % 8 & ((1U << bits) - 1);
}

/* The grid is a legal one. */
FTEX_INLINE ftex_astc_header ftex_astc_header_of(const uint8_t *block, ftex_astc_grid grid)
{
    const uint32_t head = ftex_load_le32(block);
    const unsigned partitions = (head >> 11 & 3) + 1, least_class = head >> 23 & 3;
    ftex_astc_header header = {.partitions = partitions,
                               .pattern = head >> 13 & 1023,
                               .values_start = ftex_astc_values_start(partitions)};
    unsigned end = 128U - grid.bits;
    if ((partitions - 1) * least_class ==
        0) { /* all have one mode; as a product, it is one branch */
        const unsigned mode = head >> (header.values_start - 4) & 15;
        header.color_modes = mode * 0x1111;
        header.value_count = partitions * ftex_astc_values_in(mode);
        header.is_hdr = ftex_astc_is_hdr_mode(mode);
    } else {
        /* A bit of class for each, then two more bits for each; most lie under the weights. */
        const unsigned more = 3 * partitions - 4;
        end -= more;
        const unsigned bits = (head >> 25 & 15) | ftex_astc_field(block, end, more) << 4;
        for (unsigned i = 0; i < partitions; i++) {
            const unsigned mode =
                4 * (least_class - 1 + (bits >> i & 1)) + (bits >> (partitions + 2 * i) & 3);
            header.color_modes |= mode << 4 * i;
            header.value_count += ftex_astc_values_in(mode);
            header.is_hdr |= ftex_astc_is_hdr_mode(mode);
        }
    }
    end -= 2 * (grid.planes - 1U);
    header.second_channel = ftex_astc_field(block, end, 2);
    header.value_bits = (int)end - (int)header.values_start;
    return header;
}

static inline bool ftex_astc_header_is_legal(const ftex_astc_header *header, ftex_astc_grid grid)
{
    /* The smallest range takes 13 bits for 5 values. */
    return header->partitions + grid.planes < 6 && header->value_count <= FTEX_ASTC_MOST_VALUES &&
           5 * header->value_bits >= 13 * (int)header->value_count;
}

typedef enum ftex_astc_profile {
    FTEX_ASTC_LDR,
    FTEX_ASTC_HDR,
    FTEX_ASTC_ILLEGAL,
} ftex_astc_profile;

static inline ftex_astc_profile ftex_astc_profile_of_constant(const uint8_t *block)
{
    /* After two reserved bits, the box that has its colour: all ones, or else not empty. */
    const uint64_t head = ftex_load_le64(block), side = 0x1FFF;
    const bool has_area =
        (head >> 12 & side) < (head >> 25 & side) && (head >> 38 & side) < head >> 51;
    if ((head >> 10 & 3) != 3 || !(has_area || ~head >> 12 == 0))
        return FTEX_ASTC_ILLEGAL;
    return head >> 9 & 1 ? FTEX_ASTC_HDR : FTEX_ASTC_LDR;
}

static inline ftex_astc_profile ftex_astc_profile_of(const uint8_t *block, ftex_astc_grid grid)
{
    if (grid.count == 0)
        return ftex_astc_is_constant(block) ? ftex_astc_profile_of_constant(block)
                                            : FTEX_ASTC_ILLEGAL;
    const ftex_astc_header header = ftex_astc_header_of(block, grid);
    return !ftex_astc_header_is_legal(&header, grid) ? FTEX_ASTC_ILLEGAL
           : header.is_hdr                           ? FTEX_ASTC_HDR
                                                     : FTEX_ASTC_LDR;
}

/* What an illegal block decodes to, and an HDR partition too. */
static const uint8_t ftex_astc_error_color[FTEX_CHANNELS] = {255, 0, 255, 255};

typedef struct ftex_astc_block {
    ftex_astc_profile profile;
    /* A constant or illegal block has no weights, and one partition whose ends are its colour. */
    ftex_astc_grid grid;
    ftex_astc_header header;
    unsigned color_range;
    uint8_t endpoints[FTEX_ASTC_MOST_PARTITIONS][2][FTEX_CHANNELS];
    uint8_t partition[FTEX_MOST_BLOCK_TEXELS];
    uint8_t weight[2][FTEX_MOST_BLOCK_TEXELS]; /* by plane: the second endpoint's, out of 64 */
} ftex_astc_block;

ftex_astc_block ftex_astc_unpack(const ftex_format *format, const uint8_t block[FTEX_ASTC_BYTES]);

/* Of a legal block: 0 if it is constant, else its partitions, and 4 more if it has two planes. */
enum { FTEX_ASTC_MODES = 8 };
unsigned ftex_astc_mode_of(const uint8_t *block);

ftex_block_decoder ftex_decode_astc;
FTEX_DECLARE_VECTOR_DECODER(ftex_astc_decoder)

#endif
