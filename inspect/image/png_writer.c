/* The PNG libraries deflate on one thread, or want the whole picture. Here each band of rows is
 * drawn and deflated on its own, which stays in cache and can have a thread, and is one chunk. */
#include "inspect/image/png_writer.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <stdatomic.h>
#include <string.h>
#include <zlib.h>

#include "support/os/input.h"
#include "support/os/output.h"
#include "support/os/parallel.h"

enum { FILTER_NONE = 0, FILTER_UP = 2 };
enum { SIGNATURE_SIZE = 8, HEADER_SIZE = 13, CHUNK_HEAD = 8, CHUNK_FRAME = 12 };

/* The text of a chunk after the header, by which our pictures are told from people's images. */
static const char mark[] = "Software\0ftex-tools";

typedef struct band {
    uint8_t *chunk; /* NULL if it could not be made */
    size_t chunk_size, filtered_size;
    uint32_t adler; /* of the filtered rows */
    ftex_error error;
} band;

enum { BAND_BYTES = 384 << 10 };

/* Gives a part of one deflate stream, and its size, or 0 for lack of memory.
 * With no history, ISA-L 2.30 hashes an address in place of the third byte, and its output varies
 * from run to run. So the first byte is stored, and serves as the history of the rest. */
static size_t deflate_band(uint8_t *rows, size_t size, bool is_last, uint8_t *out, size_t room)
{
    const uint8_t stored_block[] = {0, 0x01, 0x00, 0xFE, 0xFF, rows[0]};
    memcpy(out, stored_block, sizeof stored_block);
    struct isal_zstream stream;
    isal_deflate_init(&stream);
    stream.level = 1;
    stream.level_buf_size = ISAL_DEF_LVL1_DEFAULT;
    stream.level_buf = malloc(stream.level_buf_size);
    if (!stream.level_buf)
        return 0;
    isal_deflate_set_dict(&stream, rows, 1);
    stream.end_of_stream = is_last;
    stream.flush = FULL_FLUSH;
    stream.next_in = rows + 1;
    stream.avail_in = (uint32_t)size - 1;
    stream.next_out = out + sizeof stored_block;
    stream.avail_out = (uint32_t)(room - sizeof stored_block);
    bool whole = isal_deflate(&stream) == COMP_OK && stream.avail_out > 0;
    free(stream.level_buf);
    return whole ? room - stream.avail_out : 0;
}

static void store_be32(uint8_t *bytes, uint32_t value)
{
    ftex_store_le32(bytes, __builtin_bswap32(value));
}

/* Frames the data that lies CHUNK_HEAD bytes into a chunk. Returns the chunk's size. */
static size_t frame_chunk(uint8_t *chunk, const char *type, size_t size)
{
    store_be32(chunk, (uint32_t)size);
    memcpy(chunk + 4, type, 4);
    store_be32(chunk + CHUNK_HEAD + size, crc32_gzip_refl(0, chunk + 4, 4 + size));
    return CHUNK_FRAME + size;
}

/* Trying every filter on every row takes ten times as long, and gains nothing on textures. */
static void filter_up(const uint8_t *above, const uint8_t *row, size_t size, uint8_t *out)
{
    typedef uint8_t bytes __attribute__((vector_size(16), aligned(1), may_alias));
    size_t x = 0;
    for (; x + sizeof(bytes) <= size; x += sizeof(bytes))
        *(bytes *)(out + x) = *(const bytes *)(row + x) - *(const bytes *)(above + x);
    for (; x < size; x++)
        out[x] = (uint8_t)(row[x] - above[x]);
}

/* The row above a band belongs to another thread. */
static void filter_band(const uint8_t *pixels, size_t pitch, uint32_t rows, uint8_t *out)
{
    out[0] = FILTER_NONE;
    memcpy(out + 1, pixels, pitch);
    for (size_t y = 1; y < rows; y++) {
        out[y * (1 + pitch)] = FILTER_UP;
        filter_up(pixels + (y - 1) * pitch, pixels + y * pitch, pitch, out + y * (1 + pitch) + 1);
    }
}

typedef struct encoding {
    ftex_drawing drawing;
    ftex_byte_sink *sink;
    void *context;
    bool is_marked;
    uint32_t band_rows;
    band *bands;
    uint32_t adler;
    atomic_bool failed;
    ftex_error *error;
} encoding;

static void encode_band(void *context, size_t index)
{
    static const uint8_t zlib_header[] = {0x78, 0x01};
    encoding *work = context;
    if (work->failed) /* set by an earlier band, whose error is the one reported */
        return;
    const ftex_drawing *drawing = &work->drawing;
    const uint32_t top = (uint32_t)index * work->band_rows;
    const uint32_t rows = FTEX_MIN(drawing->height - top, work->band_rows);
    const size_t pitch = (size_t)drawing->width * drawing->channels, size = rows * (1 + pitch);
    const size_t start = index == 0 ? sizeof zlib_header : 0;
    const size_t room = size + size / 256 + 1024; /* enough to store it uncompressed */
    band *part = &work->bands[index];
    uint8_t *filtered = ftex_try_alloc(size, &part->error);
    uint8_t *chunk = ftex_try_alloc(CHUNK_FRAME + start + room, &part->error);
    /* The chunk holds the pixels until they have been filtered. */
    if (filtered && chunk && drawing->draw(drawing->subject, top, rows, chunk, &part->error)) {
        filter_band(chunk, pitch, rows, filtered);
        part->filtered_size = size;
        part->adler = isal_adler32(1, filtered, size);
        memcpy(chunk + CHUNK_HEAD, zlib_header, start);
        size_t written = deflate_band(filtered, size, top + rows == drawing->height,
                                      chunk + CHUNK_HEAD + start, room);
        if (written) {
            part->chunk_size = frame_chunk(chunk, "IDAT", start + written);
            part->chunk = chunk;
        } else {
            ftex_error_set_out_of_memory(&part->error, 0);
        }
    }
    if (!part->chunk)
        free(chunk);
    free(filtered);
}

static void emit_small_chunk(const encoding *work, const char *type, const void *data, size_t size)
{
    uint8_t chunk[CHUNK_FRAME + sizeof mark];
    memcpy(chunk + CHUNK_HEAD, data, size);
    work->sink(work->context, chunk, frame_chunk(chunk, type, size));
}

static void emit_header(const encoding *work)
{
    static const uint8_t color_types[] = {[1] = 0, [3] = 2, [4] = 6};
    uint8_t header[HEADER_SIZE] = {[8] = 8, [9] = color_types[work->drawing.channels]};
    store_be32(header, work->drawing.width);
    store_be32(header + 4, work->drawing.height);
    work->sink(work->context, (const uint8_t *)"\x89PNG\r\n\x1A\n", SIGNATURE_SIZE);
    emit_small_chunk(work, "IHDR", header, sizeof header);
    if (work->is_marked)
        emit_small_chunk(work, "tEXt", mark, sizeof mark - 1);
}

static void emit_trailer(const encoding *work)
{
    uint8_t adler[4];
    store_be32(adler, work->adler);
    emit_small_chunk(work, "IDAT", adler, sizeof adler);
    emit_small_chunk(work, "IEND", "", 0);
}

static void emit_band(void *context, size_t index)
{
    encoding *work = context;
    band *part = &work->bands[index];
    if (!part->chunk && !work->failed) {
        *work->error = part->error;
        work->failed = true;
    }
    if (!work->failed) {
        if (index == 0)
            emit_header(work);
        work->sink(work->context, part->chunk, part->chunk_size);
        work->adler =
            (uint32_t)adler32_combine(work->adler, part->adler, (z_off_t)part->filtered_size);
    }
    free(part->chunk);
}

static bool encode(ftex_drawing drawing, bool is_marked, ftex_byte_sink *sink, void *context,
                   ftex_error *error)
{
    /* Each band costs one unfiltered row, so none is very thin. */
    enum { ROW_STEP = 64 };
    uint32_t band_rows =
        (uint32_t)ftex_round_up(BAND_BYTES / (drawing.width * drawing.channels), ROW_STEP);
    size_t count = ftex_divide_up(drawing.height, band_rows);
    encoding work = {drawing,    sink,          context,
                     is_marked,  band_rows,     ftex_alloc_zeroed(count, sizeof(band)),
                     .adler = 1, .error = error};
    ftex_parallel_in_order(count, encode_band, emit_band, &work);
    free(work.bands);
    if (!work.failed)
        emit_trailer(&work);
    return !work.failed;
}

bool ftex_png_encode(ftex_drawing drawing, ftex_byte_sink *sink, void *context, ftex_error *error)
{
    return encode(drawing, true, sink, context, error);
}

static void write_to_stream(void *stream, const uint8_t *bytes, size_t size)
{
    fwrite(bytes, 1, size, stream);
}

bool ftex_png_encode_unmarked(ftex_drawing drawing, FILE *stream, ftex_error *error)
{
    return encode(drawing, false, write_to_stream, stream, error);
}

bool ftex_png_write(const char *path, ftex_drawing drawing, ftex_error *error)
{
    ftex_output output;
    if (!ftex_output_open(&output, path, error))
        return false;
    bool encoded = ftex_png_encode(drawing, write_to_stream, output.stream, error);
    return ftex_output_finish(&output, encoded, error);
}

bool ftex_png_is_ours(const ftex_input *input)
{
    ftex_error unreadable;
    char text[sizeof mark - 1];
    return ftex_input_read(input, SIGNATURE_SIZE + CHUNK_FRAME + HEADER_SIZE + CHUNK_HEAD, text,
                           sizeof text, &unreadable) &&
           memcmp(text, mark, sizeof text) == 0;
}
