#include "inspect/container/huffman.h"

#include <string.h>

enum { LONGEST = 16, SYMBOL_COUNT_BITS = 14, LENGTH_SYMBOLS = 21, FIRST_RUN = 17 };

/* Codes are stored top bit first, so a table's index is a code backwards. */
static uint32_t next_backwards(uint32_t code, unsigned length)
{
    uint32_t zeros = ~code & ((1U << length) - 1);
    uint32_t top_zero = 0x80000000U >> __builtin_clz(zeros | 1);
    return (code & (top_zero - 1)) | top_zero;
}

/* Canonical codes, as in Deflate. Only a lone symbol may leave some unused. */
static const char *build(const uint8_t *lengths, uint32_t count, ftex_huffman_room codes,
                         ftex_huffman *table)
{
    uint32_t of_length[LONGEST + 1] = {0}, starts[LONGEST + 1] = {0}, used = 0, space = 0;
    unsigned longest = 1;
    for (uint32_t symbol = 0; symbol < count; symbol++)
        of_length[lengths[symbol]]++;
    for (unsigned length = 1; length <= LONGEST; length++) {
        starts[length] = used;
        used += of_length[length];
        space += of_length[length] << (LONGEST - length);
        longest = of_length[length] ? length : longest;
    }
    if (used > 1 && space != 1U << LONGEST)
        return "a Huffman table's lengths make no complete code";

    uint16_t sorted[1 << SYMBOL_COUNT_BITS];
    starts[0] = used;
    for (uint32_t symbol = 0; symbol < count; symbol++)
        sorted[starts[lengths[symbol]]++] = (uint16_t)symbol;

    /* The table doubles with each length, which repeats the shorter codes where they belong. */
    codes[0] = (ftex_huffman_code){1, FTEX_NO_SYMBOL};
    for (uint32_t length = 1, code = 0, i = 0; length <= longest; length++) {
        memcpy(codes + (1U << (length - 1)), codes, sizeof *codes << (length - 1));
        for (; i < starts[length]; i++, code = next_backwards(code, length))
            codes[code] = (ftex_huffman_code){(uint16_t)length, sorted[i]};
    }
    *table = (ftex_huffman){codes, (1U << longest) - 1};
    return NULL;
}

/* The table in which another's code lengths are written. */
static const char *read_length_table(ftex_bit_stream *stream, ftex_huffman_room room,
                                     ftex_huffman *table)
{
    static const uint8_t order[LENGTH_SYMBOLS] = {17, 18, 19, 20, 0,  8, 7,  9, 6,  10, 5,
                                                  11, 4,  12, 3,  13, 2, 14, 1, 15, 16};
    uint8_t lengths[LENGTH_SYMBOLS] = {0};
    uint32_t count = ftex_take_raw(stream, 5);
    if (count == 0 || count > LENGTH_SYMBOLS)
        return "a Huffman table's header is impossible";
    for (uint32_t i = 0; i < count; i++) {
        ftex_refill(stream);
        lengths[order[i]] = (uint8_t)ftex_take_raw(stream, 3);
    }
    return build(lengths, LENGTH_SYMBOLS, room, table);
}

static const char *read_lengths(ftex_bit_stream *source, ftex_huffman table, uint8_t *lengths,
                                uint32_t count)
{
    static const struct run {
        uint8_t bits, least;
        bool repeats; /* the last length, rather than 0 */
    } runs[LENGTH_SYMBOLS - FIRST_RUN] = {
        {3, 3, false}, {7, 11, false}, {2, 3, true}, {7, 7, true}};
    ftex_bit_stream stream = *source; /* a copy stays in registers */
    for (uint32_t at = 0; at < count;) {
        ftex_refill(&stream);
        uint32_t symbol = ftex_take_symbol(&stream, table);
        if (symbol < FIRST_RUN) {
            lengths[at++] = (uint8_t)symbol;
            continue;
        }
        if (symbol >= LENGTH_SYMBOLS)
            return "a Huffman table has bits that are no code";
        const struct run *run = &runs[symbol - FIRST_RUN];
        uint32_t size = run->least + ftex_take_raw(&stream, run->bits);
        uint8_t length = run->repeats && at > 0 ? lengths[at - 1] : 0;
        if (size > count - at || (run->repeats && length == 0))
            return "a Huffman table has an impossible run of lengths";
        memset(lengths + at, length, size);
        at += size;
    }
    *source = stream;
    return NULL;
}

const char *ftex_read_huffman(ftex_bit_stream *stream, ftex_huffman_room room, ftex_huffman *table)
{
    uint8_t lengths[1 << SYMBOL_COUNT_BITS];
    ftex_huffman length_table = {0};
    ftex_refill(stream);
    uint32_t count = ftex_take_raw(stream, SYMBOL_COUNT_BITS);
    /* An empty table is nothing but its count. */
    const char *fault = count ? read_length_table(stream, room, &length_table) : NULL;
    if (!fault)
        fault = read_lengths(stream, length_table, lengths, count);
    return fault ? fault : build(lengths, count, room, table);
}
