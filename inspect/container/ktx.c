#include "inspect/container/ktx.h"

#include <inttypes.h>
#include <string.h>

#include "support/base/text.h"

/* From the width. */
enum { HEIGHT_AT = 4, DEPTH_AT = 8, LAYERS_AT = 12, FACES_AT = 16, MIPS_AT = 20 };

/* A height of 0 means a 1D texture, and 0 mips that the loader is to make them. */
bool ftex_ktx_read_shape(ftex_texture *texture, const ftex_head *head, size_t at, ftex_shape *shape)
{
    texture->width = ftex_head_word(head, at);
    texture->height = FTEX_MAX(ftex_head_word(head, at + HEIGHT_AT), 1);
    texture->is_array = ftex_head_word(head, at + LAYERS_AT) > 0;
    *shape = (ftex_shape){.mips = FTEX_MAX(ftex_head_word(head, at + MIPS_AT), 1),
                          .layers = FTEX_MAX(ftex_head_word(head, at + LAYERS_AT), 1),
                          .faces = ftex_head_word(head, at + FACES_AT),
                          .depth = ftex_head_word(head, at + DEPTH_AT)};
    bool usable = ftex_check_extent(texture, at, at + HEIGHT_AT);
    usable &= ftex_check_layers(texture, "the depth", shape->depth, at + DEPTH_AT);
    usable &= ftex_check_layers(texture, "the layer count", shape->layers, at + LAYERS_AT);
    if (shape->faces == 6)
        usable &= ftex_expect_word(texture, head, at + DEPTH_AT, 0, "the cube's depth");
    else
        usable &= ftex_expect_word(texture, head, at + FACES_AT, 1, "the face count");
    uint32_t full = ftex_full_mip_count(FTEX_MAX(texture->width, shape->depth), texture->height);
    return usable &&
           ftex_check_mip_count(texture, FTEX_DEFECT_BAD_HEADER, shape->mips, full, at + MIPS_AT);
}

void ftex_ktx_write_shape(const ftex_texture *texture, ftex_head *head, size_t at)
{
    ftex_set_head_word(head, at, texture->width);
    ftex_set_head_word(head, at + HEIGHT_AT, texture->height);
    ftex_set_head_word(head, at + LAYERS_AT, texture->layer_count > 1 ? texture->layer_count : 0);
    ftex_set_head_word(head, at + FACES_AT, texture->face_count);
    ftex_set_head_word(head, at + MIPS_AT, texture->mip_count);
}

bool ftex_ktx_check_section(ftex_texture *texture, ftex_byte_range range, size_t size_at,
                            const char *what)
{
    if (!ftex_expect_bytes(texture, range.offset + FTEX_MIN(range.size, UINT64_MAX - range.offset),
                           what))
        return false;
    if (range.size <= FTEX_KTX_MAX_SECTION)
        return true;
    ftex_add_defect(
        texture, ftex_defect_at(FTEX_DEFECT_TOO_LARGE, size_at, range.size, FTEX_KTX_MAX_SECTION),
        "the length of %s at byte %zu is %s, expected at most %s", what, size_at,
        ftex_grouped(range.size).text, ftex_grouped(FTEX_KTX_MAX_SECTION).text);
    return false;
}

uint32_t ftex_ktx_type_size(const ftex_format *format)
{
    if (ftex_is_compressed(format))
        return 1;
    const ftex_bit_field *fields = ftex_codec_of(format)->fields;
    const unsigned bits = FTEX_MAX(fields[0].bits, fields[3].bits);
    return bits % 8 ? format->block_bytes : bits / 8;
}

bool ftex_ktx_read_keys(ftex_texture *texture, ftex_byte_range range, ftex_key_reader *read,
                        ftex_defect_kind if_broken, ftex_error *error)
{
    if (range.size == 0)
        return true;
    ftex_buffer buffer = {0};
    const uint32_t end = (uint32_t)range.size;
    const uint8_t *keys = ftex_input_view(&texture->file, range.offset, end, &buffer, error);
    const size_t earlier_defects = texture->defect_count;
    for (uint32_t at = 0; keys && at + 4 <= end && texture->defect_count == earlier_defects;) {
        uint32_t size = ftex_load_word(keys + at, texture->map.is_big_endian), room = end - at - 4;
        const char *key = (const char *)keys + at + 4;
        size_t value_at = strnlen(key, FTEX_MIN(size, room)) + 1;
        uint64_t offset = range.offset + at;
        if (size <= room && value_at <= size)
            read(texture, key, key + value_at, size - value_at, offset + 4 + value_at);
        else
            ftex_add_defect(texture, ftex_defect_at(if_broken, offset, size, size),
                            "the key/value entry at byte %" PRIu64 " has a length of %s, expected "
                            "a key and its NUL within at most %s bytes",
                            offset, ftex_grouped(size).text, ftex_grouped(room).text);
        at += 4 + (uint32_t)ftex_round_up(size, 4);
    }
    free(buffer.data);
    return keys;
}

void ftex_ktx_add_key(ftex_head *head, const char *key, const char *value)
{
    size_t key_size = strlen(key) + 1, value_size = strlen(value) + 1;
    ftex_set_head_word(head, head->size, (uint32_t)(key_size + value_size));
    memcpy(head->bytes + head->size + 4, key, key_size);
    memcpy(head->bytes + head->size + 4 + key_size, value, value_size);
    head->size += 4 + (size_t)ftex_round_up(key_size + value_size, 4);
}
