/* Khronos KTX 1.1 files, in either byte order. docs/formats.md says what is read and checked. */
#include <inttypes.h>
#include <string.h>

#include "inspect/container/ktx.h"
#include "inspect/container/ktx1_fields.h"
#include "inspect/container/ktx1_format.h"
#include "inspect/container/ktx1_levels.h"
#include "inspect/container/writing.h"

enum { LITTLE_ENDIAN_MARK = 0x04030201, BIG_ENDIAN_MARK = 0x01020304 };

static bool is_big_endian(const uint8_t *header)
{
    return ftex_load_le32(header + BYTE_ORDER_AT) == BIG_ENDIAN_MARK;
}

/* Copies a header's words between its own byte order and little-endian. */
static void convert_words(const uint8_t *from, uint8_t *to, bool swaps)
{
    for (size_t at = BYTE_ORDER_AT; at < HEADER_SIZE; at += 4)
        ftex_store_le32(to + at, ftex_load_word(from + at, swaps));
}

/* "S=r,T=d" is the top left. Some writers spell the key with a capital. */
static void read_key(ftex_texture *texture, const char *key, const char *value, size_t size,
                     uint64_t at)
{
    (void)at;
    if (strcmp(key, "KTXorientation") != 0 && strcmp(key, "KTXOrientation") != 0)
        return;
    for (size_t i = 0; i + 3 <= size && value[i]; i++) {
        texture->traits.right_to_left |= memcmp(value + i, "S=l", 3) == 0;
        texture->traits.bottom_up |= memcmp(value + i, "T=u", 3) == 0;
    }
}

static bool parse(ftex_texture *texture, const ftex_head *stored, ftex_error *error)
{
    if (!ftex_expect_bytes(texture, HEADER_SIZE, "the header"))
        return true;
    texture->map.is_big_endian = is_big_endian(stored->bytes);
    ftex_head head = {0};
    convert_words(stored->bytes, head.bytes, texture->map.is_big_endian);
    if (!ftex_expect_word(texture, &head, BYTE_ORDER_AT, LITTLE_ENDIAN_MARK, "the byte-order mark"))
        return true;
    ftex_shape shape;
    const ftex_byte_range keys = {HEADER_SIZE, ftex_head_word(&head, KEYS_SIZE_AT)};
    const bool known = ftex_ktx1_read_format(texture, &head);
    if (!ftex_ktx_read_shape(texture, &head, WIDTH_AT, &shape) || !known ||
        !ftex_ktx_check_section(texture, keys, KEYS_SIZE_AT, "the key/value data"))
        return true;
    texture->map.header_size = keys.offset + keys.size;
    texture->traits.states_color_space = texture->format && texture->format->codec != FTEX_ETC1;
    if (texture->format && texture->format->channels == 2)
        texture->traits.layout = FTEX_LAYOUT_RG;
    ftex_check_shape(texture, shape, WIDTH_AT, HEIGHT_AT);
    /* Many loaders pass over the keys, and so do not mind broken ones. */
    return ftex_ktx_read_keys(texture, keys, read_key, FTEX_DEFECT_HEADER_QUIRK, error) &&
           ftex_try_make_surfaces(texture, shape.mips, shape.layers, shape.faces, error) &&
           ftex_ktx1_read_levels(texture, error);
}

static bool wrap(ftex_texture *texture, ftex_head *head, ftex_error *error)
{
    const ftex_traits *traits = &texture->traits;
    if (!ftex_ktx1_write_format(texture->format, head, error) ||
        !ftex_require_plain_texels(traits, ".ktx", error) ||
        !ftex_require_color_space(texture, ".ktx", error))
        return false;
    ftex_set_format(texture, texture->format);
    ftex_set_head_word(head, BYTE_ORDER_AT, LITTLE_ENDIAN_MARK);
    ftex_ktx_write_shape(texture, head, WIDTH_AT);
    const char *directions = ftex_orientation_name(traits);
    head->size = HEADER_SIZE;
    ftex_ktx_add_key(head, "KTXorientation",
                     (const char[]){'S', '=', directions[0], ',', 'T', '=', directions[1], 0});
    ftex_set_head_word(head, KEYS_SIZE_AT, (uint32_t)head->size - HEADER_SIZE);
    return true;
}

static bool retag(const ftex_texture *texture, const ftex_format *format, ftex_draft *header,
                  ftex_error *error)
{
    ftex_head head = {0};
    convert_words(header->bytes, head.bytes, texture->map.is_big_endian);
    if (!ftex_ktx1_write_format(format, &head, error))
        return false;
    convert_words(head.bytes, header->bytes, texture->map.is_big_endian);
    return true;
}

static size_t set_count(ftex_head *head, ftex_count count)
{
    const size_t at = count.of_layers ? LAYERS_AT : MIPS_AT;
    ftex_store_word(head->bytes + at, count.value, is_big_endian(head->bytes));
    return at;
}

const ftex_container ftex_container_ktx1 = {
    .extension = ".ktx",
    .magic = "\xABKTX 11\xBB\r\n\x1A\n",
    .magic_size = 12,
    .parse = parse,
    .wrap = wrap,
    .append_blocks = ftex_ktx1_append_blocks,
    .retag = retag,
    .set_count = set_count,
    .set_level = ftex_ktx1_set_level,
};
