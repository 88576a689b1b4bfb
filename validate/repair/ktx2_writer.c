#include "validate/repair/ktx2_writer.h"

#include <libdeflate.h>
#include <string.h>
#include <zstd.h>

#include "inspect/container/ktx2_fields.h"
#include "inspect/container/ktx2_format.h"

/* Within the descriptor. */
enum { BLOCK_AT = 4, MOST_SAMPLES = 4 };

/* The file does not say how hard its writer tried. Past these, much time buys few bytes. */
enum { ZSTANDARD_LEVEL = 9, ZLIB_LEVEL = 8 };

/* For padding, a longer descriptor or a stream's header. */
enum { SLACK_PER_PART = 1024 };

typedef struct writer {
    const ftex_texture *texture;
    ftex_head old; /* the header and the level index */
    uint8_t *bytes;
    size_t size, capacity;
    ftex_error *error;
} writer;

bool ftex_ktx2_can_retag(const ftex_texture *texture, const ftex_format *format, ftex_error *why)
{
    return ftex_is_basis(texture) || format->vulkan ||
           FTEX_FAIL(why, "this KTX2 header cannot say %s", format->name);
}

static uint64_t old_long_word(const writer *out, size_t at)
{
    return ftex_load_le64(out->old.bytes + at);
}

static void store_long_word(uint8_t *bytes, uint64_t value)
{
    ftex_store_le32(bytes, (uint32_t)value);
    ftex_store_le32(bytes + 4, (uint32_t)(value >> 32));
}

static void pad_to(writer *out, size_t alignment)
{
    while (out->size % alignment)
        out->bytes[out->size++] = 0;
}

static bool append(writer *out, const ftex_input *input, uint64_t offset, uint64_t size)
{
    if (out->size + size + SLACK_PER_PART > out->capacity)
        return FTEX_FAIL(out->error, "its levels overlap");
    out->size += (size_t)size;
    return ftex_input_read(input, offset, out->bytes + out->size - size, (size_t)size, out->error);
}

/* Changes the descriptor at the end of the output. Its first block is replaced by the format's
 * own, but for what the format leaves open. Basis Universal's samples say which channels it holds,
 * so there only the transfer function changes. */
static void retag_descriptor(writer *out, uint8_t *descriptor, const ftex_format *format)
{
    if (ftex_is_basis(out->texture)) {
        descriptor[TRANSFER_AT] = format->srgb ? FTEX_TRANSFER_SRGB : FTEX_TRANSFER_LINEAR;
        return;
    }
    const ftex_texture retagged = {.format = format, .traits.states_color_space = true};
    uint8_t proper[SAMPLES_AT + MOST_SAMPLES * SAMPLE_SIZE] = {0};
    size_t size = ftex_ktx2_write_descriptor(&retagged, proper);
    proper[PRIMARIES_AT] = descriptor[PRIMARIES_AT];
    proper[FLAGS_AT] = descriptor[FLAGS_AT];
    proper[PLANES_AT] = descriptor[PLANES_AT];
    size_t old_size = BLOCK_AT + (size_t)ftex_load_le16(descriptor + BLOCK_SIZE_AT);
    size_t other_blocks = ftex_load_le32(descriptor) - old_size;
    memmove(descriptor + size, descriptor + old_size, other_blocks);
    memcpy(descriptor, proper, size);
    ftex_store_le32(descriptor, (uint32_t)(size + other_blocks));
    out->size = out->size - old_size + size;
    ftex_store_le32(out->bytes + FTEX_KTX2_FORMAT_AT, format->vulkan);
}

/* The descriptor or the keys, whose offset and length are the words from `at`. */
static bool append_section(writer *out, size_t at, const ftex_format *format)
{
    size_t start = out->size, size = ftex_head_word(&out->old, at + 4);
    if (size == 0)
        return true;
    if (!append(out, &out->texture->file, ftex_head_word(&out->old, at), size))
        return false;
    if (format)
        retag_descriptor(out, out->bytes + start, format);
    ftex_store_le32(out->bytes + at, (uint32_t)start);
    ftex_store_le32(out->bytes + at + 4, (uint32_t)(out->size - start));
    return true;
}

static bool append_global_data(writer *out)
{
    uint64_t size = old_long_word(out, GLOBAL_AT + 8);
    if (size == 0)
        return true;
    pad_to(out, 8);
    store_long_word(out->bytes + GLOBAL_AT, out->size);
    return append(out, &out->texture->file, old_long_word(out, GLOBAL_AT), size);
}

static uint64_t level_size(const ftex_texture *texture, uint32_t level)
{
    const ftex_surface *surface = &texture->surfaces[level];
    return ftex_surface_bytes(texture->format, surface->width, surface->height) *
           ftex_chain_count(texture);
}

/* Replaces what follows `start` in the output by its supercompressed form. */
static bool supercompress(writer *out, size_t start)
{
    size_t size = out->size - start, room = out->capacity - start, packed = 0;
    uint8_t *plain = ftex_try_alloc(size, out->error);
    if (!plain)
        return false;
    memcpy(plain, out->bytes + start, size);
    if (out->texture->ktx2.scheme == FTEX_SCHEME_ZSTANDARD) {
        packed = ZSTD_compress(out->bytes + start, room, plain, size, ZSTANDARD_LEVEL);
        packed = ZSTD_isError(packed) ? 0 : packed;
    } else {
        struct libdeflate_compressor *zlib = libdeflate_alloc_compressor(ZLIB_LEVEL);
        packed = zlib ? libdeflate_zlib_compress(zlib, plain, size, out->bytes + start, room) : 0;
        libdeflate_free_compressor(zlib);
    }
    free(plain);
    out->size = start + packed;
    if (packed == 0) /* there was room enough */
        ftex_error_set_out_of_memory(out->error, 0);
    return packed;
}

static bool append_level(writer *out, const ftex_texture *blocks, uint32_t level)
{
    const ftex_texture *texture = out->texture;
    const bool plain = texture->ktx2.scheme == FTEX_SCHEME_NONE;
    if (plain) { /* to a multiple of 4 and of the block's size */
        size_t descriptor = ftex_load_le32(out->bytes + DESCRIPTOR_AT);
        size_t block = FTEX_MAX(out->bytes[descriptor + PLANES_AT], 1);
        pad_to(out, block % 4 == 0 ? block : block % 2 == 0 ? 2 * block : 4 * block);
    }
    const size_t start = out->size;
    uint8_t *entry = out->bytes + entry_at(level);
    bool written = true;
    if (blocks) {
        for (uint32_t chain = 0; written && chain < ftex_chain_count(blocks); chain++) {
            const ftex_surface *surface = &ftex_chain(blocks, chain)[level];
            written = append(out, surface->input, surface->start, surface->size);
        }
    } else {
        uint64_t stored = old_long_word(out, entry_at(level) + ENTRY_SIZE_AT);
        written = append(out, &texture->file, old_long_word(out, entry_at(level)),
                         plain && texture->format ? level_size(texture, level) : stored);
    }
    if (plain || blocks)
        store_long_word(entry + ENTRY_INFLATED_AT, out->size - start);
    if (written && blocks && !plain)
        written = supercompress(out, start);
    store_long_word(entry, start);
    store_long_word(entry + ENTRY_SIZE_AT, out->size - start);
    return written;
}

/* Where the last level ends, or the file if it does not hold them all. */
static uint64_t end_of_levels(const writer *out)
{
    uint64_t end = 0, file_size = out->texture->file.size;
    for (uint32_t level = 0; level < out->texture->mip_count; level++) {
        uint64_t offset = old_long_word(out, entry_at(level));
        uint64_t size = old_long_word(out, entry_at(level) + ENTRY_SIZE_AT);
        end = FTEX_MAX(end, FTEX_MIN(offset, file_size) + FTEX_MIN(size, file_size));
    }
    return FTEX_MIN(end, file_size);
}

/* Blocks that do not compress grow by under a 64th. */
static uint64_t room_needed(const ftex_texture *texture, const ftex_texture *blocks)
{
    uint64_t new_blocks = blocks ? ftex_texture_vram(blocks) : 0;
    return texture->file.size + new_blocks + new_blocks / 64 +
           (uint64_t)SLACK_PER_PART * (texture->mip_count + 2);
}

bool ftex_ktx2_rewrite(const ftex_texture *texture, const ftex_format *format,
                       const ftex_texture *blocks, bool drops_trailing_bytes, ftex_input *file,
                       ftex_error *error)
{
    writer out = {.texture = texture,
                  .old.size = entry_at(texture->mip_count),
                  .capacity = (size_t)room_needed(texture, blocks),
                  .error = error};
    out.bytes = ftex_try_alloc(out.capacity, error);
    bool written = out.bytes && append(&out, &texture->file, 0, out.old.size);
    if (written)
        memcpy(out.old.bytes, out.bytes, out.old.size);
    written = written && append_section(&out, DESCRIPTOR_AT, format) &&
              append_section(&out, KEYS_AT, NULL) && append_global_data(&out);
    for (uint32_t level = texture->mip_count; written && level-- > 0;)
        written = append_level(&out, blocks, level);
    uint64_t end = end_of_levels(&out);
    if (written && !drops_trailing_bytes)
        written = append(&out, &texture->file, end, texture->file.size - end);
    if (written)
        *file = ftex_input_adopt(out.bytes, out.size);
    else
        free(out.bytes);
    return written;
}
