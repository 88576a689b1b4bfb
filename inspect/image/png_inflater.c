#include "inspect/image/png_inflater.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <string.h>

enum { CHUNK_TYPE_AT = 4, CHECKSUM_SIZE = 4, ZLIB_HEAD = 2, BLOCK_HEAD = 5 };
enum { LARGEST_BLOCK = 0xFFFF, INPUT_SIZE = 1 << 16 };

struct ftex_png_inflater {
    ftex_decoding *decoding;
    /* Of the file's chunk in progress. */
    uint32_t unread, crc;
    /* What is fetched from the file, and how much of that has been used. */
    size_t input_size, input_used;
    /* The chunk that is being handed out. */
    size_t chunk_size, chunk_used;
    bool has_begun;
    struct inflate_state state;
    uint8_t input[INPUT_SIZE];
    uint8_t chunk[FTEX_PNG_CHUNK_HEAD + BLOCK_HEAD + LARGEST_BLOCK + 2 * CHECKSUM_SIZE];
};

static uint32_t load_be32(const uint8_t *bytes)
{
    return __builtin_bswap32(ftex_load_le32(bytes));
}

static bool blame(const ftex_png_inflater *inflater, const char *fault)
{
    return ftex_decoding_blame(inflater->decoding, FTEX_DEFECT_BAD_HEADER, "a damaged PNG: %s",
                               fault);
}

/* Gives the file's next bytes, up to `most`, and returns how many. None is a failure. */
static size_t take_input(ftex_png_inflater *inflater, size_t most, uint8_t **bytes)
{
    if (inflater->input_used == inflater->input_size) {
        inflater->input_size = ftex_decoding_fetch(inflater->decoding, inflater->input, INPUT_SIZE);
        inflater->input_used = 0;
    }
    const size_t count = FTEX_MIN(most, inflater->input_size - inflater->input_used);
    *bytes = inflater->input + inflater->input_used;
    inflater->input_used += count;
    return count;
}

static bool copy_input(ftex_png_inflater *inflater, uint8_t *copy, size_t size)
{
    uint8_t *bytes;
    for (size_t count; size > 0; copy += count, size -= count) {
        if (!(count = take_input(inflater, size, &bytes)))
            return false;
        memcpy(copy, bytes, count);
    }
    return true;
}

static bool enter_chunk(ftex_png_inflater *inflater, const uint8_t *head)
{
    inflater->unread = load_be32(head);
    inflater->crc = crc32_gzip_refl(0, head + CHUNK_TYPE_AT, 4);
    return memcmp(head + CHUNK_TYPE_AT, "IDAT", 4) == 0 || blame(inflater, "Not enough image data");
}

/* Makes more of the chunk the input of the deflate stream. */
static bool read_chunk(ftex_png_inflater *inflater)
{
    struct inflate_state *state = &inflater->state;
    state->avail_in = (uint32_t)take_input(inflater, inflater->unread, &state->next_in);
    inflater->unread -= state->avail_in;
    inflater->crc = crc32_gzip_refl(inflater->crc, state->next_in, state->avail_in);
    return state->avail_in > 0;
}

static bool leave_chunk(ftex_png_inflater *inflater)
{
    while (inflater->unread > 0)
        if (!read_chunk(inflater))
            return false;
    uint8_t crc[CHECKSUM_SIZE];
    return copy_input(inflater, crc, sizeof crc) &&
           (load_be32(crc) == inflater->crc || blame(inflater, "IDAT: CRC error"));
}

static bool refill(ftex_png_inflater *inflater)
{
    uint8_t head[FTEX_PNG_CHUNK_HEAD];
    while (inflater->unread == 0)
        if (!leave_chunk(inflater) || !copy_input(inflater, head, sizeof head) ||
            !enter_chunk(inflater, head))
            return false;
    return read_chunk(inflater);
}

/* ISA-L would go on to the stream's Adler sum, which adds nothing to the CRCs but time. */
static bool begin(ftex_png_inflater *inflater)
{
    struct inflate_state *state = &inflater->state;
    isal_inflate_init(state);
    inflater->has_begun = true;
    for (int i = 0; i < ZLIB_HEAD; i++, state->next_in++, state->avail_in--)
        if (state->avail_in == 0 && !refill(inflater))
            return false;
    return true;
}

/* Frames the data that lies in the chunk. */
static void frame_chunk(ftex_png_inflater *inflater, size_t size)
{
    ftex_store_le32(inflater->chunk, __builtin_bswap32((uint32_t)size));
    memcpy(inflater->chunk + CHUNK_TYPE_AT, "IDAT", 4);
    memset(inflater->chunk + FTEX_PNG_CHUNK_HEAD + size, 0, CHECKSUM_SIZE);
    inflater->chunk_size = FTEX_PNG_CHUNK_HEAD + size + CHECKSUM_SIZE;
    inflater->chunk_used = 0;
}

static bool make_chunk(ftex_png_inflater *inflater)
{
    struct inflate_state *state = &inflater->state;
    if (!inflater->has_begun && !begin(inflater))
        return false;
    if (state->block_state == ISAL_BLOCK_FINISH)
        return blame(inflater, "Not enough image data");
    uint8_t *block = inflater->chunk + FTEX_PNG_CHUNK_HEAD;
    state->next_out = block + BLOCK_HEAD;
    state->avail_out = LARGEST_BLOCK;
    for (;;) {
        if (isal_inflate(state) != ISAL_DECOMP_OK)
            return blame(inflater, "its image data cannot be inflated");
        if (state->avail_out == 0 || state->block_state == ISAL_BLOCK_FINISH)
            break;
        if (state->avail_in == 0 && !refill(inflater))
            return false;
    }
    const uint32_t size = LARGEST_BLOCK - state->avail_out;
    const bool is_last = state->block_state == ISAL_BLOCK_FINISH;
    block[0] = is_last;
    ftex_store_le32(block + 1, size | ~size << 16);
    memset(state->next_out, 0, CHECKSUM_SIZE);
    frame_chunk(inflater, BLOCK_HEAD + size + (is_last ? CHECKSUM_SIZE : 0));
    return !is_last || leave_chunk(inflater);
}

ftex_png_inflater *ftex_png_inflater_start(ftex_decoding *decoding,
                                           const uint8_t head[FTEX_PNG_CHUNK_HEAD])
{
    /* The large members are left untouched, since many a caller wants only the header. */
    ftex_png_inflater *inflater = malloc(sizeof *inflater);
    if (!inflater) {
        ftex_decoding_lacks_memory(decoding);
        return NULL;
    }
    memset(inflater, 0, offsetof(ftex_png_inflater, state));
    inflater->decoding = decoding;
    enter_chunk(inflater, head);
    memcpy(inflater->chunk + FTEX_PNG_CHUNK_HEAD, "\x78\x01", ZLIB_HEAD);
    frame_chunk(inflater, ZLIB_HEAD);
    return inflater;
}

size_t ftex_png_inflater_fetch(ftex_png_inflater *inflater, uint8_t *bytes, size_t size)
{
    if (inflater->chunk_used == inflater->chunk_size && !make_chunk(inflater))
        return 0;
    size = FTEX_MIN(size, inflater->chunk_size - inflater->chunk_used);
    memcpy(bytes, inflater->chunk + inflater->chunk_used, size);
    inflater->chunk_used += size;
    return size;
}
