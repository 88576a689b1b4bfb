/* The BC7 format's tables, and a block taken apart into its fields. */
#ifndef FTEX_INSPECT_DECODE_BC7_H
#define FTEX_INSPECT_DECODE_BC7_H

#include "inspect/codec/decode.h"

enum { FTEX_BC7_MODES = 8, FTEX_BC7_RESERVED = FTEX_BC7_MODES };

/* After `subsets`, the width in bits of each field, in the order they are stored. */
typedef struct ftex_bc7_mode {
    uint8_t subsets, partition, rotation, selector, color, alpha;
    uint8_t endpoint_p, subset_p, index, second_index;
} ftex_bc7_mode;

/* In the header so that the vector decoder is specialised for each mode when it is compiled. */
static const ftex_bc7_mode ftex_bc7_modes[FTEX_BC7_MODES] = {
    {3, 4, 0, 0, 4, 0, 1, 0, 3, 0}, {2, 6, 0, 0, 6, 0, 0, 1, 3, 0}, {3, 6, 0, 0, 5, 0, 0, 0, 2, 0},
    {2, 6, 0, 0, 7, 0, 1, 0, 2, 0}, {1, 0, 2, 1, 5, 6, 0, 0, 2, 3}, {1, 0, 2, 0, 7, 8, 0, 0, 2, 2},
    {1, 0, 0, 0, 7, 7, 1, 0, 4, 0}, {2, 6, 0, 0, 5, 5, 1, 0, 2, 0},
};

/* Interpolation weights out of 64, by index width. */
extern const uint8_t ftex_bc7_weights[5][16];

/* By subset count less 2, then partition: each texel's subset as a digit. */
extern const char ftex_bc7_partitions[2][64][17];

/* The texel whose index has no top bit. */
unsigned ftex_bc7_anchor(unsigned subsets, unsigned partition, unsigned subset);

static inline unsigned ftex_bc7_mode_of(const uint8_t *block)
{
    return (unsigned)__builtin_ctz(block[0] | 1U << FTEX_BC7_RESERVED);
}

typedef struct ftex_bc7_block {
    unsigned mode; /* for FTEX_BC7_RESERVED, all else is 0 */
    unsigned partition, rotation, selector;
    uint8_t endpoints[3][2][FTEX_CHANNELS]; /* by subset, widened to 8 bits, before rotation */
    uint8_t subset[16];
    uint8_t color_index[16], alpha_index[16];
    unsigned color_index_bits, alpha_index_bits;
} ftex_bc7_block;

ftex_bc7_block ftex_bc7_unpack(const uint8_t block[16]);

bool ftex_bc7_is_reserved(const ftex_format *format, const uint8_t *block);
ftex_block_decoder ftex_decode_bc7;
FTEX_DECLARE_VECTOR_DECODER(ftex_bc7_decoder)

#endif
