/* BC1 to BC5, and their blocks taken apart into fields. */
#ifndef FTEX_INSPECT_CODEC_BC1_TO_5_H
#define FTEX_INSPECT_CODEC_BC1_TO_5_H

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

/* BC5 is two blocks of BC4, and has the same functions. */
bool ftex_bc4_is_undefined(const ftex_format *format, const uint8_t *block);
ftex_block_decoder ftex_decode_bc1, ftex_decode_bc2, ftex_decode_bc3, ftex_decode_bc4;
FTEX_DECLARE_VECTOR_DECODER(ftex_bc1_decoder)
FTEX_DECLARE_VECTOR_DECODER(ftex_bc2_decoder)
FTEX_DECLARE_VECTOR_DECODER(ftex_bc3_decoder)
FTEX_DECLARE_VECTOR_DECODER(ftex_bc4_decoder)

#endif
