#include "inspect/container/supercompression.h"

#define ZLIB_CONST
#include <libdeflate.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "support/os/os.h"

/* A 2048x2048 block-compressed texture with its mips stays in memory. */
enum { IN_MEMORY_UP_TO = 8 << 20, CHUNK = 256 << 10 };

static bool blame_temporary_file(ftex_error *error)
{
    const ftex_error cause = *error;
    return FTEX_FAIL(error, "cannot inflate its levels into a temporary file: %s", cause.message);
}

bool ftex_reserve_inflated(ftex_texture *texture, uint64_t size, ftex_error *error)
{
    if (size <= IN_MEMORY_UP_TO) {
        uint8_t *memory = ftex_try_alloc((size_t)size, error);
        if (memory)
            texture->inflated = ftex_input_adopt(memory, (size_t)size);
        return memory;
    }
    int descriptor;
    if (!ftex_os_open_scratch(&descriptor, error))
        return blame_temporary_file(error);
    texture->inflated =
        (ftex_input){.size = size, .has_descriptor = true, .descriptor = descriptor};
    return true;
}

bool ftex_store_inflated(ftex_texture *texture, uint64_t at, const void *bytes, size_t size,
                         ftex_error *error)
{
    if (!texture->inflated.memory)
        return ftex_os_write_at(texture->inflated.descriptor, at, bytes, size, error) ||
               blame_temporary_file(error);
    memcpy((uint8_t *)texture->inflated.owned + at, bytes, size);
    return true;
}

/* Either library's stream, seen through Zstandard's buffers. */
typedef struct inflater {
    ZSTD_DCtx *zstandard; /* NULL for zlib */
    z_stream zlib;
    bool at_end, out_of_memory;
} inflater;

/* Returns the fault in the data, if any. */
static const char *advance(inflater *stream, ZSTD_inBuffer *in, ZSTD_outBuffer *out)
{
    if (stream->zstandard) {
        size_t status = ZSTD_decompressStream(stream->zstandard, out, in);
        stream->out_of_memory = ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation;
        stream->at_end = status == 0;
        return ZSTD_isError(status) ? ZSTD_getErrorName(status) : NULL;
    }
    if (stream->at_end)
        return "bytes follow the end of its stream";
    z_stream *zlib = &stream->zlib;
    zlib->next_in = (const uint8_t *)in->src + in->pos;
    zlib->avail_in = (uInt)(in->size - in->pos);
    zlib->next_out = out->dst;
    zlib->avail_out = (uInt)out->size;
    int status = inflate(zlib, Z_NO_FLUSH);
    stream->out_of_memory = status == Z_MEM_ERROR;
    in->pos = in->size - zlib->avail_in;
    out->pos = out->size - zlib->avail_out;
    stream->at_end = status == Z_STREAM_END;
    if (status == Z_OK || status == Z_STREAM_END || status == Z_BUF_ERROR)
        return NULL;
    return zlib->msg ? zlib->msg : zError(status);
}

static bool pump(inflater *stream, ftex_texture *texture, const ftex_packed_level *level,
                 uint64_t start, ftex_inflation *result, ftex_error *error)
{
    ftex_buffer packed = {0};
    ZSTD_inBuffer in = {0};
    ZSTD_outBuffer out = {ftex_try_alloc(CHUNK, error), CHUNK, 0};
    uint64_t taken = 0;
    bool working = out.dst;
    while (working && !result->fault) {
        if (in.pos == in.size && taken < level->size) {
            in = (ZSTD_inBuffer){NULL, (size_t)FTEX_MIN(level->size - taken, CHUNK), 0};
            in.src =
                ftex_input_view(&texture->file, level->offset + taken, in.size, &packed, error);
            taken += in.size;
            working = in.src;
        } else if (in.pos == in.size && (stream->at_end || out.pos < out.size)) {
            if (!stream->at_end || result->size < level->inflated_size)
                result->fault = "it ends too early";
            break;
        } else {
            out.pos = 0;
            result->fault = advance(stream, &in, &out);
            if (out.pos > level->inflated_size - result->size)
                result->fault = "it holds more";
            else
                working =
                    ftex_store_inflated(texture, start + result->size, out.dst, out.pos, error);
            result->size += out.pos;
        }
    }
    free(out.dst);
    free(packed.data);
    return working;
}

/* Twice as fast as streaming, or more, but needs all of the bytes in memory. */
static bool inflate_at_once(const ftex_packed_level *level, const uint8_t *packed,
                            uint8_t *inflated)
{
    size_t size = (size_t)level->size, wanted = (size_t)level->inflated_size, used = 0;
    if (level->scheme == FTEX_ZSTANDARD)
        return ZSTD_decompress(inflated, wanted, packed, size) == wanted;
    struct libdeflate_decompressor *zlib = libdeflate_alloc_decompressor();
    bool whole = zlib && libdeflate_zlib_decompress_ex(zlib, packed, size, inflated, wanted, &used,
                                                       NULL) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(zlib); /* accepts NULL */
    return whole && used == size;
}

bool ftex_inflate_level(ftex_texture *texture, const ftex_packed_level *level, uint64_t start,
                        ftex_inflation *result, ftex_error *error)
{
    *result = (ftex_inflation){0};
    if (texture->inflated.memory && level->size <= IN_MEMORY_UP_TO) {
        ftex_buffer buffer = {0};
        const uint8_t *packed =
            ftex_input_view(&texture->file, level->offset, (size_t)level->size, &buffer, error);
        if (packed && inflate_at_once(level, packed, (uint8_t *)texture->inflated.owned + start))
            result->size = level->inflated_size;
        free(buffer.data);
        /* On a fault, the stream below says what and where it is. */
        if (!packed || result->size)
            return packed;
    }
    inflater stream = {0};
    if (level->scheme == FTEX_ZSTANDARD)
        stream.zstandard = ZSTD_createDCtx();
    stream.out_of_memory =
        level->scheme == FTEX_ZSTANDARD ? !stream.zstandard : inflateInit(&stream.zlib) != Z_OK;
    bool read = !stream.out_of_memory && pump(&stream, texture, level, start, result, error);
    if (stream.out_of_memory)
        ftex_error_set_out_of_memory(error, 0);
    if (stream.zstandard)
        ZSTD_freeDCtx(stream.zstandard);
    else
        inflateEnd(&stream.zlib);
    return read && !stream.out_of_memory;
}
