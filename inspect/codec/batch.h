/* Between the vector decoder's files. Each lane of a vector decodes one block, and leaves each
 * channel's 16 texels together in a batch; decode.simd.c then lays them out in rows. */
#ifndef FTEX_INSPECT_DECODE_BATCH_H
#define FTEX_INSPECT_DECODE_BATCH_H

#include "inspect/codec/decode.h"
#include "support/base/simd.h"

enum { BATCH_BLOCKS = 256 };

/* Blocks past the count that was decoded hold anything. */
typedef struct ftex_batch {
    /* The slack lets a row that starts anywhere be read in whole groups of vectors. */
    _Alignas(64) uint8_t channel[FTEX_CHANNELS][(BATCH_BLOCKS + 20) * 16];
} ftex_batch;

/* Each decodes 1 to BATCH_BLOCKS consecutive blocks, and reads nothing beyond them. */
void FTEX_PER_ISA(ftex_decode_bc7_batch)(const uint8_t *blocks, size_t count, ftex_batch *batch,
                                         ftex_mode_census *census);
void FTEX_PER_ISA(ftex_decode_bc1_to_5_batch)(const ftex_format *format, const uint8_t *blocks,
                                              size_t count, ftex_batch *batch);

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

#endif
