/* For codecs with modes. Each lane of a vector decodes one block, in any order, and leaves each
 * channel's 16 texels together in a batch, which is then laid out in rows. */
#ifndef FTEX_INSPECT_CODEC_BATCH_H
#define FTEX_INSPECT_CODEC_BATCH_H

#include "inspect/codec/kernel.h"

enum { BATCH_BLOCKS = 256 };

/* Blocks past the count that was decoded hold anything. */
typedef struct ftex_batch {
    /* The slack lets a row that starts anywhere be read in whole groups of vectors. */
    _Alignas(64) uint8_t channel[FTEX_CHANNELS][(BATCH_BLOCKS + 20) * 16];
} ftex_batch;

/* Decodes 1 to BATCH_BLOCKS consecutive 4x4 blocks, and reads nothing beyond them. Leaves alone the
 * channels that the format lacks. Returns how many are invalid. */
typedef size_t ftex_batch_decoder(const ftex_format *format, const uint8_t *blocks, size_t count,
                                  ftex_batch *batch);

/* Does what DEFINE_DECODER asks for. */
size_t FTEX_PER_ISA(ftex_decode_in_batches)(ftex_batch_decoder *decode, const ftex_blocks *blocks,
                                            const ftex_planes *out, bool interleaved);

#endif
