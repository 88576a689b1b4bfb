#include "support/archive/unpack.h"

#define ZLIB_CONST
#include <libdeflate.h>
#include <zlib.h>
#include <zstd.h>

#include "support/os/os.h"

/* A 2048x2048 block-compressed texture with its mips stays in memory. */
enum { IN_MEMORY_UP_TO = 8 << 20, PIECE = 256 << 10 };

static bool blame_bytes(ftex_error *error)
{
    return FTEX_FAIL(error, "it is damaged in the archive: its compressed bytes do not unpack");
}

static bool unpack_at_once(const ftex_input *packed, ftex_packing packing, size_t most,
                           ftex_input *unpacked, ftex_error *error)
{
    ftex_buffer buffer = {0};
    const uint8_t *from = ftex_input_view(packed, 0, (size_t)packed->size, &buffer, error);
    uint8_t *to = from ? ftex_try_alloc(most, error) : NULL;
    size_t size = 0;
    bool is_whole = false;
    if (to && packing == FTEX_PACKED_BY_ZSTANDARD) {
        size = ZSTD_decompress(to, most, from, (size_t)packed->size);
        is_whole = !ZSTD_isError(size);
    } else if (to) {
        struct libdeflate_decompressor *deflate = libdeflate_alloc_decompressor();
        if (!deflate)
            ftex_out_of_memory();
        is_whole = libdeflate_deflate_decompress(deflate, from, (size_t)packed->size, to, most,
                                                 &size) == LIBDEFLATE_SUCCESS;
        libdeflate_free_decompressor(deflate);
    }
    free(buffer.data);
    *unpacked = ftex_input_adopt(to, is_whole ? size : 0);
    return to && (is_whole || blame_bytes(error));
}

/* Either library's stream, seen through Zstandard's buffers. */
typedef struct stream {
    ZSTD_DCtx *zstandard; /* NULL for deflate */
    z_stream deflate;
    bool at_end;
} stream;

/* False if the bytes are damaged, or if there is nothing more to be had from them. */
static bool advance(stream *state, ZSTD_inBuffer *in, ZSTD_outBuffer *out)
{
    const size_t before = in->pos;
    if (state->zstandard) {
        const size_t status = ZSTD_decompressStream(state->zstandard, out, in);
        state->at_end = status == 0;
        return !ZSTD_isError(status) && (out->pos || in->pos > before);
    }
    z_stream *deflate = &state->deflate;
    deflate->next_in = (const uint8_t *)in->src + in->pos;
    deflate->avail_in = (uInt)(in->size - in->pos);
    deflate->next_out = out->dst;
    deflate->avail_out = (uInt)out->size;
    const int status = inflate(deflate, Z_NO_FLUSH);
    in->pos = in->size - deflate->avail_in;
    out->pos = out->size - deflate->avail_out;
    state->at_end = status == Z_STREAM_END;
    return status == Z_OK || status == Z_STREAM_END;
}

static bool pump(stream *state, const ftex_input *packed, uint64_t most, ftex_input *unpacked,
                 ftex_error *error)
{
    ftex_buffer buffer = {0};
    ZSTD_inBuffer in = {"", 0, 0};
    ZSTD_outBuffer out = {ftex_alloc(PIECE), PIECE, 0};
    bool working = true;
    for (uint64_t taken = 0; working && !state->at_end; unpacked->size += out.pos) {
        if (in.pos == in.size && taken < packed->size) {
            in = (ZSTD_inBuffer){NULL, (size_t)FTEX_MIN(packed->size - taken, PIECE), 0};
            in.src = ftex_input_view(packed, taken, in.size, &buffer, error);
            taken += in.size;
        }
        out.pos = 0;
        working = in.src &&
                  ((advance(state, &in, &out) && out.pos <= most - unpacked->size) ||
                   blame_bytes(error)) &&
                  ftex_os_write_at(unpacked->descriptor, unpacked->size, out.dst, out.pos, error);
    }
    free(out.dst);
    free(buffer.data);
    return working;
}

static bool unpack_to_scratch(const ftex_input *packed, ftex_packing packing, uint64_t most,
                              ftex_input *unpacked, ftex_error *error)
{
    ftex_error cause;
    unpacked->has_descriptor = ftex_os_open_scratch(&unpacked->descriptor, &cause);
    if (!unpacked->has_descriptor)
        return FTEX_FAIL(error, "cannot unpack it into a temporary file: %s", cause.message);
    stream state = {.zstandard = packing == FTEX_PACKED_BY_ZSTANDARD ? ZSTD_createDCtx() : NULL};
    if (packing == FTEX_PACKED_BY_ZSTANDARD ? !state.zstandard
                                            : inflateInit2(&state.deflate, -MAX_WBITS) != Z_OK)
        ftex_out_of_memory();
    const bool is_whole = pump(&state, packed, most, unpacked, error);
    if (state.zstandard)
        ZSTD_freeDCtx(state.zstandard);
    else
        inflateEnd(&state.deflate);
    return is_whole;
}

bool ftex_unpack(const ftex_input *packed, ftex_packing packing, uint64_t most,
                 ftex_input *unpacked, ftex_error *error)
{
    *unpacked = (ftex_input){0};
    if (packing == FTEX_PACKED_AS_IS) {
        *unpacked = ftex_input_alias(packed);
        return packed->size <= most || blame_bytes(error);
    }
    return FTEX_MAX(most, packed->size) <= IN_MEMORY_UP_TO
               ? unpack_at_once(packed, packing, (size_t)most, unpacked, error)
               : unpack_to_scratch(packed, packing, most, unpacked, error);
}
