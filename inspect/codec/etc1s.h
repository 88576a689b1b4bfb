/* ETC1S blocks, as BasisLZ's streams are unpacked to them. No file holds this form: 5-bit red,
 * green and blue and a 3-bit intensity in a byte each, then 2 bits for each texel. With alpha, a
 * second block follows, whose green it is. */
#ifndef FTEX_INSPECT_CODEC_ETC1S_H
#define FTEX_INSPECT_CODEC_ETC1S_H

#include "inspect/codec/etc.h"

enum { FTEX_ETC1S_INTENSITY_AT = 3, FTEX_ETC1S_SELECTORS_AT = 4, FTEX_ETC1S_BYTES = 8 };

typedef struct ftex_etc1s_block {
    uint8_t base[3]; /* widened to 8 bits */
    unsigned intensity;
    uint8_t palette[4][FTEX_CHANNELS]; /* darkest first */
    uint8_t index[16];
} ftex_etc1s_block;

ftex_etc1s_block ftex_etc1s_unpack(const uint8_t block[FTEX_ETC1S_BYTES]);

ftex_block_decoder ftex_decode_etc1s;
FTEX_DECLARE_VECTOR_DECODER(ftex_etc1s_decoder)

#endif
