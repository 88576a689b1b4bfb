/* The plain decoder that all others must equal. */
#ifndef FTEX_INSPECT_DECODE_REFERENCE_H
#define FTEX_INSPECT_DECODE_REFERENCE_H

#include "inspect/codec/bc1_to_5.h"

/* Decodes one block: its texels in row order, FTEX_MOST_BLOCK_TEXELS at most. */
void ftex_decode_block(const ftex_format *format, const uint8_t *block,
                       uint8_t texels[][FTEX_CHANNELS]);

#endif
