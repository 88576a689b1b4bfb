/* BasisLZ's ETC1S bit streams, from the KTX 2.0 specification: the codebooks that a file's images
 * share, and the slices that pick an endpoint and a selector from them for each block. Each
 * function returns what is wrong with its stream, in static words, or NULL. */
#ifndef FTEX_INSPECT_CONTAINER_ETC1S_STREAMS_H
#define FTEX_INSPECT_CONTAINER_ETC1S_STREAMS_H

#include "inspect/container/huffman.h"
#include "inspect/texture/texture.h"

/* Room for the most that the counts' bits allow, so that no size depends on a file; only what is
 * used is touched. The caller sets the counts, which are not 0, then reads the three parts in turn.
 */
typedef struct ftex_codebooks {
    uint16_t endpoint_count, selector_count, history_size;
    ftex_huffman tables[4];
    uint32_t endpoints[UINT16_MAX], selectors[UINT16_MAX]; /* the halves of codec/etc1s.h's block */
    ftex_huffman_room rooms[4];
} ftex_codebooks;

typedef const char *ftex_codebook_reader(ftex_codebooks *books, ftex_bit_stream stream);
ftex_codebook_reader ftex_read_endpoints, ftex_read_selectors, ftex_read_slice_tables;

typedef struct ftex_slice_cursor {
    ftex_bit_stream stream;
    uint32_t next_in_history, last_endpoint, last_prediction;
    uint64_t prediction_run, selector_run; /* how many more repeat */
} ftex_slice_cursor;

/* The colour or the alpha of one image, part way through. */
typedef struct ftex_slice {
    const ftex_codebooks *books;
    uint32_t columns, row;
    ftex_slice_cursor cursor;
    uint8_t predictions[FTEX_MAX_SIDE / 8]; /* for each 2x2 blocks of this pair of rows */
    uint16_t endpoints_above[FTEX_MAX_SIDE / 4];
    uint32_t selectors[UINT16_MAX + (1 << 13)]; /* the codebook's, then a history of those used */
} ftex_slice;

/* Once for all of a file's images. The books must outlive the slice. */
void ftex_slice_init(ftex_slice *slice, const ftex_codebooks *books);

/* The stream's bytes must last while it is read. */
void ftex_slice_start(ftex_slice *slice, ftex_bit_stream stream, uint32_t columns);

/* Writes the next row's blocks, `step` bytes apart. */
const char *ftex_slice_read_row(ftex_slice *slice, uint8_t *blocks, size_t step);

/* After the last row: checks that the stream ends there too. */
const char *ftex_slice_check_end(const ftex_slice *slice);

#endif
