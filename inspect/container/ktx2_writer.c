#include "inspect/container/ktx2_writer.h"

#include <libdeflate.h>
#include <string.h>
#include <zstd.h>

#include "inspect/container/ktx.h"
#include "inspect/container/ktx2_fields.h"
#include "inspect/container/ktx2_format.h"
#include "inspect/container/writing.h"

/* The file does not say how hard its writer tried. Past these, much time buys few bytes. */
enum { ZSTANDARD_LEVEL = 9, ZLIB_LEVEL = 8 };

static void store_long_word(uint8_t *bytes, uint64_t value)
{
    ftex_store_le32(bytes, (uint32_t)value);
    ftex_store_le32(bytes + 4, (uint32_t)(value >> 32));
}

size_t ftex_ktx2_set_count(ftex_head *head, ftex_count count)
{
    const size_t at = count.of_layers ? LAYERS_AT : MIPS_AT;
    ftex_set_head_word(head, at, count.value);
    return at;
}

void ftex_ktx2_set_level(const ftex_texture *texture, uint8_t *file, uint32_t level,
                         ftex_byte_range range)
{
    store_long_word(file + entry_at(level), range.offset);
    store_long_word(file + entry_at(level) + ENTRY_SIZE_AT, range.size);
    if (!texture->supercompression)
        store_long_word(file + entry_at(level) + ENTRY_INFLATED_AT, range.size);
}

static void write_sections(const ftex_texture *texture, ftex_head *head)
{
    const ftex_traits *traits = &texture->traits;
    uint32_t descriptor_at = (uint32_t)entry_at(texture->mip_count);
    uint32_t keys_at =
        descriptor_at + ftex_ktx2_write_descriptor(texture, head->bytes + descriptor_at);
    head->size = keys_at;
    ftex_ktx_add_key(head, "KTXorientation", ftex_orientation_name(traits));
    if (ftex_needed_swizzle(traits))
        ftex_ktx_add_key(head, "KTXswizzle", ftex_needed_swizzle(traits));
    ftex_ktx_add_key(head, "KTXwriter", "ftex-dump " FTEX_VERSION);
    ftex_set_head_word(head, DESCRIPTOR_AT, descriptor_at);
    ftex_set_head_word(head, DESCRIPTOR_AT + 4, keys_at - descriptor_at);
    ftex_set_head_word(head, KEYS_AT, keys_at);
    ftex_set_head_word(head, KEYS_AT + 4, (uint32_t)head->size - keys_at);
}

bool ftex_ktx2_wrap(ftex_texture *texture, ftex_head *head, ftex_error *error)
{
    const ftex_format *format = texture->format = ftex_modern_form(texture->format);
    if (!format->vulkan)
        return ftex_refuse_format(format, ".ktx2", error);
    ftex_set_head_word(head, FORMAT_AT, format->vulkan);
    ftex_set_head_word(head, TYPE_SIZE_AT, ftex_ktx_type_size(format));
    ftex_ktx_write_shape(texture, head, WIDTH_AT);
    write_sections(texture, head);
    uint64_t end = head->size;
    for (uint32_t level = texture->mip_count; level-- > 0;) {
        const ftex_byte_range range = {ftex_round_up(end, level_alignment(format->block_bytes)),
                                       texture->surfaces[level].size * ftex_chain_count(texture)};
        ftex_ktx2_set_level(texture, head->bytes, level, range);
        texture->surfaces[level].offset = range.offset;
        end = range.offset + range.size;
    }
    return true;
}

static bool append_level(const ftex_texture *blocks, uint32_t level, ftex_draft *draft,
                         ftex_error *error)
{
    bool copied = true;
    for (uint32_t chain = 0; copied && chain < ftex_chain_count(blocks); chain++)
        copied = ftex_append_surface(blocks, &ftex_chain(blocks, chain)[level], draft, error);
    return copied;
}

/* Returns the packed size, or 0 for want of memory. */
static size_t supercompress(uint32_t scheme, const ftex_draft *plain, uint8_t *packed, size_t room)
{
    const size_t size = (size_t)plain->size;
    if (scheme == FTEX_SCHEME_ZSTANDARD) {
        const size_t result = ZSTD_compress(packed, room, plain->bytes, size, ZSTANDARD_LEVEL);
        return ZSTD_isError(result) ? 0 : result;
    }
    struct libdeflate_compressor *zlib = libdeflate_alloc_compressor(ZLIB_LEVEL);
    const size_t result =
        zlib ? libdeflate_zlib_compress(zlib, plain->bytes, size, packed, room) : 0;
    libdeflate_free_compressor(zlib);
    return result;
}

static bool append_packed_level(const ftex_texture *texture, const ftex_texture *blocks,
                                uint32_t level, ftex_draft *draft, ftex_error *error)
{
    ftex_draft plain = {0};
    ftex_byte_range range = {draft->size, 0};
    const bool gathered = append_level(blocks, level, &plain, error);
    const size_t room = FTEX_MAX(ZSTD_compressBound((size_t)plain.size),
                                 libdeflate_zlib_compress_bound(NULL, (size_t)plain.size));
    uint8_t *packed = gathered ? ftex_draft_extend(draft, room, error) : NULL;
    if (packed) {
        range.size = supercompress(texture->ktx2.scheme, &plain, packed, room);
        draft->size = range.offset + range.size;
        ftex_ktx2_set_level(texture, draft->bytes, level, range);
        if (range.size == 0)
            ftex_error_set_out_of_memory(error, 0);
    }
    free(plain.bytes);
    return range.size;
}

bool ftex_ktx2_append_blocks(const ftex_texture *texture, const ftex_texture *blocks,
                             ftex_draft *draft, ftex_error *error)
{
    bool written = true;
    for (uint32_t level = texture->mip_count; written && level-- > 0;)
        written = texture->supercompression
                      ? append_packed_level(texture, blocks, level, draft, error)
                      : ftex_draft_pad(draft, texture->surfaces[level].offset, error) &&
                            append_level(blocks, level, draft, error);
    return written;
}

/* Mends each size and offset that a longer or shorter descriptor changes. */
static void shift_offsets(const ftex_texture *texture, uint8_t *file, int32_t growth)
{
    uint8_t *descriptor = file + ftex_load_le32(file + DESCRIPTOR_AT);
    uint8_t *const words[] = {file + DESCRIPTOR_AT + 4, descriptor, file + KEYS_AT};
    const bool has_keys = ftex_load_le32(file + KEYS_AT + 4);
    for (size_t i = 0; i < FTEX_COUNT(words) - !has_keys; i++)
        ftex_store_le32(words[i], ftex_load_le32(words[i]) + (uint32_t)growth);
    const unsigned block_size = ftex_load_le16(descriptor + BLOCK_SIZE_AT) + (unsigned)growth;
    descriptor[BLOCK_SIZE_AT] = (uint8_t)block_size;
    if (ftex_load_le64(file + GLOBAL_AT + 8))
        store_long_word(file + GLOBAL_AT, ftex_load_le64(file + GLOBAL_AT) + (uint64_t)growth);
    for (uint32_t level = 0; level < texture->mip_count; level++)
        store_long_word(file + entry_at(level),
                        texture->map.parts[level].offset + (uint64_t)growth);
}

/* Gives the descriptor the format's own model and samples. One sample more or fewer moves what
 * follows by 16 bytes, which keeps it aligned. */
static bool redescribe(const ftex_texture *texture, const ftex_format *format, ftex_draft *header,
                       ftex_error *error)
{
    if (!format->vulkan)
        return FTEX_FAIL(error, "a KTX2 header cannot say %s", format->name);
    uint8_t old[LARGEST_DESCRIPTOR] = {0}, new[LARGEST_DESCRIPTOR] = {0};
    const size_t removed = ftex_ktx2_write_descriptor(texture, old) - SAMPLES_AT;
    const size_t added =
        ftex_ktx2_write_descriptor(&(ftex_texture){.format = format}, new) - SAMPLES_AT;
    const size_t at = ftex_load_le32(header->bytes + DESCRIPTOR_AT);
    if (!ftex_draft_splice(header, at + SAMPLES_AT, removed, added, error))
        return false;
    memcpy(header->bytes + at + SAMPLES_AT, new + SAMPLES_AT, added);
    header->bytes[at + MODEL_AT] = new[MODEL_AT];
    ftex_store_le32(header->bytes + FORMAT_AT, format->vulkan);
    shift_offsets(texture, header->bytes, (int32_t)added - (int32_t)removed);
    return true;
}

/* The primaries are those that KHR_texture_basisu wants. Outside its formats, colour may well have
 * another gamut, and keeps it. Basis Universal's samples say only which channels it holds. */
bool ftex_ktx2_retag(const ftex_texture *texture, const ftex_format *format, ftex_draft *header,
                     ftex_error *error)
{
    if (!ftex_is_basis(texture) && !redescribe(texture, format, header, error))
        return false;
    uint8_t *descriptor = header->bytes + ftex_load_le32(header->bytes + DESCRIPTOR_AT);
    descriptor[TRANSFER_AT] = format->srgb ? FTEX_TRANSFER_SRGB : FTEX_TRANSFER_LINEAR;
    if (!format->srgb)
        descriptor[PRIMARIES_AT] = FTEX_PRIMARIES_UNSPECIFIED;
    else if (ftex_is_basis(texture) || descriptor[PRIMARIES_AT] == FTEX_PRIMARIES_UNSPECIFIED)
        descriptor[PRIMARIES_AT] = FTEX_PRIMARIES_BT709;
    return true;
}
