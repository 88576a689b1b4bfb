/* BasisLZ's streams, each in a buffer of its exact size. The input is six 16-bit numbers (the
 * endpoint and selector counts, the blocks in a row, and three lengths), the three parts of the
 * codebooks, and a slice. */
#include <string.h>

#include "inspect/codec/etc1s.h"
#include "inspect/container/etc1s_streams.h"
#include "tests/fuzz/fuzzing.h"

enum { COLUMNS_AT = 4, LENGTHS_AT = 6, HEADER_SIZE = 12, MOST_COLUMNS = 64, MOST_ROWS = 64 };

static void read_slice(const ftex_codebooks *books, uint32_t columns, ftex_input stream)
{
    static ftex_slice slice;
    uint8_t *blocks = ftex_alloc(columns * FTEX_ETC1S_BYTES);
    ftex_slice_init(&slice, books);
    ftex_slice_start(&slice, ftex_bit_stream_of(stream.memory, stream.size), columns);
    for (int row = 0; row < MOST_ROWS && !ftex_slice_read_row(&slice, blocks, FTEX_ETC1S_BYTES);
         row++)
        if (!ftex_slice_check_end(&slice))
            break;
    free(blocks);
    ftex_input_close(&stream);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static ftex_codebook_reader *const readers[] = {ftex_read_endpoints, ftex_read_selectors,
                                                    ftex_read_slice_tables};
    static ftex_codebooks books;
    if (size < HEADER_SIZE)
        return 0;
    books.endpoint_count = FTEX_MAX(ftex_load_le16(bytes), 1);
    books.selector_count = FTEX_MAX(ftex_load_le16(bytes + 2), 1);
    size_t at = HEADER_SIZE;
    for (size_t i = 0; i < FTEX_COUNT(readers); i++) {
        size_t length = FTEX_MIN(ftex_load_le16(bytes + LENGTHS_AT + 2 * i), size - at);
        ftex_input part = fuzz_input(bytes + at, length);
        const char *fault = readers[i](&books, ftex_bit_stream_of(part.memory, length));
        ftex_input_close(&part);
        /* Nearly every mutation leaves bits over, and would never reach the slice. */
        if (fault && strcmp(fault, "it holds more") != 0)
            return 0;
        at += length;
    }
    uint32_t columns = (ftex_load_le16(bytes + COLUMNS_AT) - 1U) % MOST_COLUMNS + 1;
    read_slice(&books, columns, fuzz_input(bytes + at, size - at));
    return 0;
}
