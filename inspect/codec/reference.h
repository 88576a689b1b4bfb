/* The plain decoder that all others must equal, and the fields of BC1 to BC5 blocks. */
#ifndef FTEX_INSPECT_DECODE_REFERENCE_H
#define FTEX_INSPECT_DECODE_REFERENCE_H

#include "inspect/codec/decode.h"

/* One channel of BC3, BC4 or BC5. The first two palette entries are the endpoints. */
typedef struct ftex_bc4_block {
    uint8_t palette[8];
    bool six_values; /* the last two entries are the extremes */
    uint8_t index[16];
} ftex_bc4_block;

/* The colours of BC1, BC2 or BC3. The first two palette entries are the endpoints. */
typedef struct ftex_bc1_block {
    uint8_t palette[4][FTEX_CHANNELS];
    bool three_colors; /* the last entry is transparent black */
    uint8_t index[16];
} ftex_bc1_block;

ftex_bc4_block ftex_bc4_unpack(const uint8_t block[8], bool is_signed);

/* Only BC1 itself allows three colours. */
ftex_bc1_block ftex_bc1_unpack(const uint8_t block[8], bool allow_three_colors);

/* Decodes one block: 16 texels in row order, or 1 for an uncompressed format. */
void ftex_decode_block(const ftex_format *format, const uint8_t *block,
                       uint8_t texels[16][FTEX_CHANNELS]);

/* A signed byte on the unsigned scale. -128 means the same as -127. */
static inline uint8_t ftex_unsigned_of(int8_t value)
{
    return (uint8_t)(value >= 0 ? value + 128 : value > -128 ? value + 127 : 0);
}

#endif
