/* stb_image_write wants a whole picture and two more copies of it. So it is given one band of rows
 * at a time, which stays in cache and can have a thread, and the bands' data chunks are joined. */
#include "inspect/image/png_writer.h"

#include <stdatomic.h>
#include <string.h>
#include <zlib.h>

#include "support/os/input.h"
#include "support/os/output.h"
#include "support/os/parallel.h"

enum { FILTER_NONE = 0, FILTER_UP = 2 };
enum { HEIGHT_AT = 20, HEADER_DATA = 13, HEADER_END = 33, CHUNK_FRAME = 12, CRC_SIZE = 4 };

/* A text chunk after the header, by which our pictures are told from people's images. */
#define MARK "\0\0\0\x13tEXtSoftware\0ftex-tools"

typedef struct band {
    bool first, last;
    uint8_t *png; /* the band alone; NULL if it was not drawn */
    int png_size;
    size_t filtered_size;
    uint32_t adler; /* of the filtered rows */
    ftex_error error;
} band;

/* stb's hooks take no context. */
static _Thread_local band *current_band;

/* Each deflate_band gives a part of the zlib stream: the first has its header, none its trailer. */
#ifdef FTEX_HAVE_ISAL
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#define STBIW_CRC32(bytes, size) crc32_gzip_refl(0, bytes, (uint64_t)(size))
#define ADLER32 isal_adler32
enum { BAND_BYTES = 384 << 10 };

/* With no history, ISA-L 2.30 hashes an address in place of the third byte, and its output varies
 * from run to run. So the first byte is stored, and serves as the history of the rest. */
static size_t deflate_band(uint8_t *rows, size_t size, uint8_t *out, size_t room)
{
    const uint8_t stored_block[] = {0, 0x01, 0x00, 0xFE, 0xFF, rows[0]};
    memcpy(out, stored_block, sizeof stored_block);
    struct isal_zstream stream;
    isal_deflate_init(&stream);
    stream.level = 1;
    stream.level_buf_size = ISAL_DEF_LVL1_DEFAULT;
    stream.level_buf = ftex_alloc(stream.level_buf_size);
    isal_deflate_set_dict(&stream, rows, 1);
    stream.end_of_stream = current_band->last;
    stream.flush = FULL_FLUSH;
    stream.next_in = rows + 1;
    stream.avail_in = (uint32_t)size - 1;
    stream.next_out = out + sizeof stored_block;
    stream.avail_out = (uint32_t)(room - sizeof stored_block);
    bool whole = isal_deflate(&stream) == COMP_OK && stream.avail_out > 0;
    free(stream.level_buf);
    return whole ? room - stream.avail_out : 0;
}
#else
#include <libdeflate.h>

#define STBIW_CRC32(bytes, size) libdeflate_crc32(0, bytes, (size_t)(size))
#define ADLER32 libdeflate_adler32
/* libdeflate cannot leave a stream open, so the picture is one band. */
enum { BAND_BYTES = INT32_MAX };

static size_t deflate_band(uint8_t *rows, size_t size, uint8_t *out, size_t room)
{
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
    size_t written =
        compressor ? libdeflate_deflate_compress(compressor, rows, size, out, room) : 0;
    libdeflate_free_compressor(compressor);
    return written;
}
#endif

static uint8_t *compress_band(uint8_t *rows, int size, int *out_size, int quality)
{
    (void)quality;
    static const uint8_t zlib_header[] = {0x78, 0x01};
    /* stb stores its first row as it is, and here that row may have another above it. */
    rows[0] = FILTER_NONE;
    current_band->filtered_size = (size_t)size;
    current_band->adler = ADLER32(1, rows, (size_t)size);

    size_t start = current_band->first ? sizeof zlib_header : 0;
    size_t room = (size_t)size + (size_t)size / 256 + 1024; /* enough to store it uncompressed */
    uint8_t *out = ftex_alloc(start + room);
    memcpy(out, zlib_header, start);
    size_t written = deflate_band(rows, (size_t)size, out + start, room);
    if (!written)
        ftex_out_of_memory();
    *out_size = (int)(start + written);
    return out;
}

#define STBIW_ZLIB_COMPRESS compress_band
#define STBIW_MALLOC ftex_alloc
#define STBIW_REALLOC ftex_realloc
#define STBIW_FREE free
#define STBI_WRITE_NO_STDIO
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image_write.h>

/* Trying every filter on every row takes ten times as long, and gains nothing on textures. */
__attribute__((constructor)) static void choose_filter(void)
{
    stbi_write_force_png_filter = FILTER_UP;
}

typedef struct encoding {
    ftex_drawing drawing;
    ftex_byte_sink *sink;
    void *context;
    uint32_t band_rows;
    band *bands;
    uint32_t adler;
    atomic_bool failed;
    ftex_error *error;
} encoding;

static void encode_band(void *context, size_t index)
{
    encoding *work = context;
    if (work->failed) /* set by an earlier band, whose error is the one reported */
        return;
    const ftex_drawing *drawing = &work->drawing;
    uint32_t top = (uint32_t)index * work->band_rows;
    uint32_t rows = FTEX_MIN(drawing->height - top, work->band_rows);
    band *part = &work->bands[index];
    part->first = top == 0;
    part->last = top + rows == drawing->height;
    uint8_t *pixels = ftex_alloc((size_t)rows * drawing->width * drawing->channels);
    if (drawing->draw(drawing->subject, top, rows, pixels, &part->error)) {
        current_band = part;
        part->png = stbi_write_png_to_mem(pixels, 0, (int)drawing->width, (int)rows,
                                          (int)drawing->channels, &part->png_size);
    }
    free(pixels);
}

static void emit_header(const encoding *work, uint8_t *png)
{
    uint8_t *at = png + HEIGHT_AT;
    stbiw__wp32(at, work->drawing.height);
    at = png + HEADER_END - CRC_SIZE;
    stbiw__wpcrc(&at, HEADER_DATA);
    work->sink(work->context, png, HEADER_END);

    uint8_t mark[sizeof MARK - 1 + CRC_SIZE] = MARK;
    at = mark + sizeof MARK - 1;
    stbiw__wpcrc(&at, sizeof mark - CHUNK_FRAME);
    work->sink(work->context, mark, sizeof mark);
}

static void emit_zlib_trailer(const encoding *work)
{
    uint8_t chunk[CHUNK_FRAME + sizeof work->adler] = "\0\0\0\4IDAT", *at = chunk + 8;
    stbiw__wp32(at, work->adler);
    stbiw__wpcrc(&at, sizeof work->adler);
    work->sink(work->context, chunk, sizeof chunk);
}

static void emit_band(void *context, size_t index)
{
    encoding *work = context;
    band *part = &work->bands[index];
    if (!part->png && !work->failed) {
        *work->error = part->error;
        work->failed = true;
    }
    if (part->png && !work->failed) {
        const uint8_t *end_chunk = part->png + part->png_size - CHUNK_FRAME;
        if (part->first)
            emit_header(work, part->png);
        work->sink(work->context, part->png + HEADER_END,
                   (size_t)(end_chunk - part->png) - HEADER_END);
        work->adler =
            (uint32_t)adler32_combine(work->adler, part->adler, (z_off_t)part->filtered_size);
        if (part->last) {
            emit_zlib_trailer(work);
            work->sink(work->context, end_chunk, CHUNK_FRAME);
        }
    }
    free(part->png);
}

bool ftex_png_encode(ftex_drawing drawing, ftex_byte_sink *sink, void *context, ftex_error *error)
{
    /* Each band costs one unfiltered row, so none is very thin. */
    enum { ROW_STEP = 64 };
    uint32_t band_rows =
        (uint32_t)ftex_round_up(BAND_BYTES / (drawing.width * drawing.channels), ROW_STEP);
    size_t count = ftex_divide_up(drawing.height, band_rows);
    encoding work = {
        drawing,    sink,          context, band_rows, ftex_alloc_zeroed(count, sizeof(band)),
        .adler = 1, .error = error};
    ftex_parallel_in_order(count, encode_band, emit_band, &work);
    free(work.bands);
    return !work.failed;
}

static void write_to_stream(void *stream, const uint8_t *bytes, size_t size)
{
    fwrite(bytes, 1, size, stream);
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
    uint8_t mark[sizeof MARK - 1];
    return ftex_input_read(input, HEADER_END, mark, sizeof mark, &unreadable) &&
           memcmp(mark, MARK, sizeof mark) == 0;
}
