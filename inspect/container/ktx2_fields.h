/* Where the fields of a KTX2 file lie. The names are short, so only .c files include this. */
#ifndef FTEX_INSPECT_CONTAINER_KTX2_FIELDS_H
#define FTEX_INSPECT_CONTAINER_KTX2_FIELDS_H

#include "support/base/base.h"

enum { FORMAT_AT = 12, TYPE_SIZE_AT = 16 };
enum { WIDTH_AT = 20, HEIGHT_AT = 24, DEPTH_AT = 28, LAYERS_AT = 32, FACES_AT = 36, MIPS_AT = 40 };
enum { SCHEME_AT = 44, DESCRIPTOR_AT = 48, KEYS_AT = 56, GLOBAL_AT = 64, HEADER_SIZE = 80 };

/* Within an entry of the level index. */
enum { ENTRY_SIZE_AT = 8, ENTRY_INFLATED_AT = 16, ENTRY_SIZE = 24 };

/* Within the descriptor, and within one of its samples. */
enum { TYPE_AT = 4, VERSION_AT = 8, BLOCK_SIZE_AT = 10, MODEL_AT = 12, PRIMARIES_AT = 13 };
enum { TRANSFER_AT = 14, FLAGS_AT = 15, SIDES_AT = 16, PLANES_AT = 20, SAMPLES_AT = 28 };
enum { BITS_AT = 2, CHANNEL_AT = 3, LOWER_AT = 8, UPPER_AT = 12, SAMPLE_SIZE = 16 };
enum { LARGEST_DESCRIPTOR = SAMPLES_AT + 4 * SAMPLE_SIZE }; /* that we write */

static inline size_t entry_at(uint32_t level)
{
    return HEADER_SIZE + (size_t)level * ENTRY_SIZE;
}

/* The least common multiple of the block's size and 4. */
static inline uint32_t level_alignment(uint32_t block_bytes)
{
    return block_bytes * (block_bytes % 4 == 0 ? 1 : block_bytes % 2 == 0 ? 2 : 4);
}

#endif
