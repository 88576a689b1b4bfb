/* Khronos KTX 1.1 files, which are named and sized but not decoded. */
#include <inttypes.h>

#include "inspect/container/container.h"

enum { BYTE_ORDER_AT = 12, FORMAT_AT = 28, WIDTH_AT = 36, HEIGHT_AT = 40, DEPTH_AT = 44 };
enum { LAYERS_AT = 48, FACES_AT = 52, MIPS_AT = 56, KEYS_SIZE_AT = 60, HEADER_SIZE = 64 };

/* By OpenGL's internal format. */
static const struct family {
    uint16_t first, last;
    const char *name;
} families[] = {
    {0x83F0, 0x83F3, "BC1 to BC3"}, {0x8C4C, 0x8C4F, "BC1 to BC3"}, {0x8DBB, 0x8DBE, "BC4 or BC5"},
    {0x8E8C, 0x8E8D, "BC7"},        {0x8E8E, 0x8E8F, "BC6H"},       {0x8D64, 0x8D64, "ETC1"},
    {0x9270, 0x9273, "EAC"},        {0x9274, 0x9279, "ETC2"},       {0x93B0, 0x93E9, "ASTC"},
    {0x8C00, 0x8C03, "PVRTC"},
};

static uint32_t word_of(const ftex_head *head, const uint8_t *bytes)
{
    bool big_endian = ftex_head_word(head, BYTE_ORDER_AT) == 0x01020304;
    return big_endian ? __builtin_bswap32(ftex_load_le32(bytes)) : ftex_load_le32(bytes);
}

static uint32_t field(const ftex_head *head, size_t at)
{
    return word_of(head, head->bytes + at);
}

static void name_format(ftex_texture *texture, uint32_t number)
{
    const char *name = "texels";
    for (size_t i = 0; i < FTEX_COUNT(families); i++)
        if (number >= families[i].first && number <= families[i].last)
            name = families[i].name;
    ftex_set_undecodable(texture, "KTX 1 (%s, OpenGL format 0x%04" PRIX32 ")", name, number);
}

/* Each level starts with its size, which for a lone cube is that of one face. */
static bool add_up_levels(ftex_texture *texture, const ftex_head *head, ftex_error *error)
{
    uint64_t at = HEADER_SIZE + (uint64_t)field(head, KEYS_SIZE_AT), total = 0;
    uint32_t parts = texture->is_array ? 1 : texture->face_count, level = 0;
    for (; level < texture->mip_count && at + 4 <= texture->file.size; level++) {
        uint8_t size[4];
        if (!ftex_input_read(&texture->file, at, size, sizeof size, error))
            return false;
        total += (uint64_t)word_of(head, size) * parts;
        at += 4 + ftex_round_up(word_of(head, size), 4) * parts;
    }
    if (level == texture->mip_count && total <= texture->file.size)
        texture->undecodable_vram = total;
    return true;
}

static bool parse(ftex_texture *texture, const ftex_head *head, ftex_error *error)
{
    if (!ftex_expect_bytes(texture, HEADER_SIZE, "the header"))
        return true;
    texture->width = field(head, WIDTH_AT);
    texture->height = FTEX_MAX(field(head, HEIGHT_AT), 1);
    texture->depth = field(head, DEPTH_AT);
    texture->is_array = field(head, LAYERS_AT) > 0;
    uint32_t layers = FTEX_MAX(field(head, LAYERS_AT), 1), mips = FTEX_MAX(field(head, MIPS_AT), 1);
    if (!ftex_check_extent(texture, WIDTH_AT, HEIGHT_AT) ||
        !ftex_check_layers(texture, "the layer count", layers, LAYERS_AT))
        return true;
    name_format(texture, field(head, FORMAT_AT));
    uint32_t faces = field(head, FACES_AT) == 6 ? 6 : 1;
    return ftex_try_make_surfaces(texture, FTEX_MIN(mips, FTEX_MAX_MIPS), layers, faces, error) &&
           add_up_levels(texture, head, error);
}

static bool wrap(ftex_texture *texture, ftex_head *head, ftex_error *error)
{
    (void)texture;
    (void)head;
    return FTEX_FAIL(error, "KTX 1 cannot be written: use the extension .ktx2");
}

const ftex_container ftex_container_ktx1 = {".ktx", "\xABKTX 11\xBB\r\n\x1A\n", 12, parse, wrap};
