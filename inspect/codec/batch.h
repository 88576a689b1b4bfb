/* Between the vector decoder's files. Each lane of a vector decodes one block, and leaves each
 * channel's 16 texels together in a batch; decode.simd.c then lays them out in rows. */
#ifndef FTEX_INSPECT_DECODE_BATCH_H
#define FTEX_INSPECT_DECODE_BATCH_H

#include <string.h>

#include "inspect/codec/decode.h"
#include "support/base/simd.h"

enum { BATCH_BLOCKS = 256 };

/* A batch decoder is given 1 to BATCH_BLOCKS consecutive blocks, and reads nothing beyond them.
 * Blocks past that count hold anything; channels that the format lacks are left alone. */
typedef struct ftex_batch {
    /* The slack lets a row that starts anywhere be read in whole groups of vectors. */
    _Alignas(64) uint8_t channel[FTEX_CHANNELS][(BATCH_BLOCKS + 20) * 16];
} ftex_batch;

#define WORDS(...) vec_load_each_lane(((const uint16_t[8]){__VA_ARGS__}))

/* A constant with the same eight 16-bit words in every lane; word i is word(i, ...). */
#define WORD_AT(n, word, ...) (uint16_t) word(n, __VA_ARGS__)
#define EACH_WORD(...)                                                                             \
    vec_load_each_lane(((const uint16_t[8]){WORD_AT(0, __VA_ARGS__), WORD_AT(1, __VA_ARGS__),      \
                                            WORD_AT(2, __VA_ARGS__), WORD_AT(3, __VA_ARGS__),      \
                                            WORD_AT(4, __VA_ARGS__), WORD_AT(5, __VA_ARGS__),      \
                                            WORD_AT(6, __VA_ARGS__), WORD_AT(7, __VA_ARGS__)}))

/* Lookup indices for the two bytes that hold a field starting at `bit`. */
FTEX_INLINE unsigned bytes_at(unsigned bit)
{
    return bit / 8 * 0x0101 + 0x0100;
}

/* The factor that moves such a field to the top of its word. */
FTEX_INLINE unsigned raise_by(unsigned bit, unsigned width)
{
    return 1U << (16 - bit % 8 - width);
}

FTEX_INLINE unsigned index_bytes(unsigned i, unsigned first, unsigned width)
{
    return bytes_at(first + i * width);
}

FTEX_INLINE unsigned index_raise(unsigned i, unsigned first, unsigned width)
{
    return raise_by(first + i * width, width);
}

/* Spreads 16 fields of 2 to 4 bits, the first at bit `first` of each lane, to one byte each. */
FTEX_INLINE vec spread_indices(vec bits, unsigned first, unsigned width)
{
    /* Even fields go to the low byte of a word and odd ones to the high byte. A pair spans at
     * most 8 bits, so one lookup and one multiplication serve both. */
    vec pairs = vec_mul16(vec_lookup(bits, EACH_WORD(index_bytes, first, 2 * width)),
                          EACH_WORD(index_raise, first, 2 * width));
    vec both = vec_shift_right16(pairs, 16 - 2 * width);
    return vec_and(vec_or(both, vec_shift_left16(both, 8 - width)), vec_set8((1U << width) - 1));
}

FTEX_INLINE vec load_blocks(const uint8_t *blocks, size_t block_bytes)
{
    const uint8_t *lanes[VEC_LANES];
    for (unsigned lane = 0; lane < VEC_LANES; lane++)
        lanes[lane] = blocks + lane * block_bytes;
    return block_bytes == 16 ? vec_load(blocks) : vec_gather(lanes);
}

/* Decodes the block at the start of each lane. */
typedef void lane_decoder(vec block, vec texels[FTEX_CHANNELS]);

FTEX_INLINE void decode_vector(lane_decoder *decode, vec block, unsigned channels,
                               ftex_batch *batch, size_t index)
{
    vec texels[FTEX_CHANNELS];
    decode(block, texels);
    for (unsigned c = 0; c < channels; c++)
        vec_store(batch->channel[c] + 16 * index, texels[c]);
}

/* A batch decoder for blocks of 8 or 16 bytes that all take the same steps. */
FTEX_INLINE void decode_in_order(lane_decoder *decode, size_t size, unsigned channels,
                                 const uint8_t *blocks, size_t count, ftex_batch *batch)
{
    size_t reach = (VEC_LANES - 1) * size + 16, i = 0;
    for (; i * size + reach <= count * size; i += VEC_LANES)
        decode_vector(decode, load_blocks(blocks + i * size, size), channels, batch, i);
    if (i < count) {
        uint8_t tail[VEC_BYTES] = {0};
        memcpy(tail, blocks + i * size, (count - i) * size);
        decode_vector(decode, load_blocks(tail, size), channels, batch, i);
    }
}

#endif
