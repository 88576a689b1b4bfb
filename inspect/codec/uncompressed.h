/* Texels whose channels are bit fields, which the codec table places. */
#ifndef FTEX_INSPECT_CODEC_UNCOMPRESSED_H
#define FTEX_INSPECT_CODEC_UNCOMPRESSED_H

#include "inspect/codec/decode.h"

/* Each channel is rounded to the nearest of 256 codes. */
ftex_block_decoder ftex_decode_uncompressed;
FTEX_DECLARE_VECTOR_DECODER(ftex_uncompressed_decoder)

#endif
