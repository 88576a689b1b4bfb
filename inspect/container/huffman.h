/* BasisLZ's bit streams and Huffman tables. */
#ifndef FTEX_INSPECT_CONTAINER_HUFFMAN_H
#define FTEX_INSPECT_CONTAINER_HUFFMAN_H

#include "support/base/base.h"

/* Reads from the lowest bit of each byte up. Past the end it reads zeros, so that a caller need
 * only ask ftex_bits_left now and then. */
typedef struct ftex_bit_stream {
    const uint8_t *bytes;
    size_t size, next;
    uint64_t bits;
    unsigned count;
} ftex_bit_stream;

static inline ftex_bit_stream ftex_bit_stream_of(const uint8_t *bytes, size_t size)
{
    return (ftex_bit_stream){.bytes = bytes, .size = size};
}

/* Negative if more were taken than there are. */
static inline int64_t ftex_bits_left(const ftex_bit_stream *stream)
{
    return 8 * ((int64_t)stream->size - (int64_t)stream->next) + stream->count;
}

/* Makes 56 bits ready, enough for three symbols. The functions that take bits do not refill. */
static inline void ftex_refill(ftex_bit_stream *stream)
{
    uint64_t word = 0;
    if (__builtin_expect(stream->next + 8 <= stream->size, true))
        word = ftex_load_le64(stream->bytes + stream->next);
    else
        for (size_t i = stream->next; i < stream->size; i++)
            word |= (uint64_t)stream->bytes[i] << 8 * (i - stream->next);
    stream->bits |= word << stream->count;
    stream->next += (63 - stream->count) / 8;
    stream->count |= 56;
}

static inline void ftex_skip_bits(ftex_bit_stream *stream, unsigned count)
{
    stream->bits >>= count;
    stream->count -= count;
}

/* Up to 32 bits. */
static inline uint32_t ftex_take_raw(ftex_bit_stream *stream, unsigned count)
{
    uint32_t value = (uint32_t)(stream->bits & ((UINT64_C(1) << count) - 1));
    ftex_skip_bits(stream, count);
    return value;
}

/* What bits that are no code decode to: more than any alphabet holds, and all ones, so that it
 * survives an OR with other symbols. */
enum { FTEX_NO_SYMBOL = 0xFFFF };

typedef struct ftex_huffman_code {
    uint16_t length, symbol;
} ftex_huffman_code;

/* One entry for each value of the longest code's bits. */
typedef struct ftex_huffman {
    const ftex_huffman_code *codes;
    uint32_t mask;
} ftex_huffman;

typedef ftex_huffman_code ftex_huffman_room[1 << 16];

/* Builds the table in `room`. Returns what is wrong with it, or NULL. */
const char *ftex_read_huffman(ftex_bit_stream *stream, ftex_huffman_room room, ftex_huffman *table);

static inline ftex_huffman_code ftex_peek_code(const ftex_bit_stream *stream, ftex_huffman table)
{
    return table.codes[stream->bits & table.mask];
}

static inline uint32_t ftex_take_symbol(ftex_bit_stream *stream, ftex_huffman table)
{
    ftex_huffman_code code = ftex_peek_code(stream, table);
    ftex_skip_bits(stream, code.length);
    return code.symbol;
}

#endif
