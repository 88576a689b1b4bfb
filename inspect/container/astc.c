/* ARM's .astc file: a header of 16 bytes and one level, with no colour space. */
#include "inspect/container/astc.h"

#include <inttypes.h>

#include "inspect/codec/astc.h"
#include "inspect/container/writing.h"
#include "inspect/texture/reader.h"

/* The block's three sides are bytes, and the image's have 24 bits. */
enum { BLOCK_AT = 4, WIDTH_AT = 7, HEIGHT_AT = 10, DEPTH_AT = 13, HEADER_SIZE = 16 };
enum { BLOCK_BYTES = 16, BLOCKS_3D = 10 };

const ftex_format *ftex_astc_format(uint32_t width, uint32_t height, bool srgb)
{
    for (const ftex_format *format = ftex_formats; format < ftex_formats + ftex_format_count;
         format++)
        if (ftex_is_astc(format) && format->srgb == srgb && ftex_block_width(format) == width &&
            ftex_block_height(format) == height)
            return format;
    return NULL;
}

/* From 3x3x3 to 6x6x6, the sides grow in turn. */
ftex_footprint ftex_astc_3d_block(uint32_t place)
{
    return (ftex_footprint){3 + (place + 2) / 3, 3 + (place + 1) / 3, 3 + place / 3,
                            place < BLOCKS_3D ? BLOCK_BYTES : 0, true};
}

void ftex_set_undecodable_astc(ftex_texture *texture, bool is_hdr)
{
    ftex_footprint *block = &texture->block;
    block->bytes = BLOCK_BYTES;
    block->any_size = true;
    char depth[16] = "";
    if (block->depth > 1)
        snprintf(depth, sizeof depth, "x%" PRIu32, block->depth);
    ftex_set_undecodable(texture, "%sASTC %" PRIu32 "x%" PRIu32 "%s", is_hdr ? "HDR " : "",
                         block->width, block->height, depth);
}

bool ftex_check_astc_profile(ftex_texture *texture, ftex_error *error)
{
    const char *undecodable;
    if (!ftex_find_undecodable_blocks(texture, &undecodable, error))
        return false;
    if (!undecodable)
        return true;
    ftex_set_undecodable_astc(texture, true);
    for (uint32_t i = 0; i < ftex_surface_count(texture); i++)
        texture->surfaces[i].sound = false;
    return true;
}

static bool read_block(ftex_texture *texture, const uint8_t *sides)
{
    ftex_set_format(texture, sides[2] == 1 ? ftex_astc_format(sides[0], sides[1], false) : NULL);
    if (texture->format)
        return true;
    for (uint32_t place = 0; place < BLOCKS_3D; place++) {
        const ftex_footprint block = ftex_astc_3d_block(place);
        if (block.width == sides[0] && block.height == sides[1] && block.depth == sides[2]) {
            texture->block = block;
            ftex_set_undecodable_astc(texture, false);
            return true;
        }
    }
    ftex_add_defect(texture, ftex_defect_at(FTEX_DEFECT_BAD_HEADER, BLOCK_AT, sides[0], sides[0]),
                    "the block size at byte %d is %dx%dx%d, expected one of ASTC's such as 6x6x1",
                    BLOCK_AT, sides[0], sides[1], sides[2]);
    return false;
}

static uint32_t side_at(const ftex_head *head, size_t at)
{
    return ftex_head_word(head, at) & 0xFFFFFF;
}

static bool parse(ftex_texture *texture, const ftex_head *head, ftex_error *error)
{
    if (!ftex_expect_bytes(texture, HEADER_SIZE, "the header"))
        return true;
    texture->width = side_at(head, WIDTH_AT);
    texture->height = side_at(head, HEIGHT_AT);
    const uint32_t depth = side_at(head, DEPTH_AT);
    bool usable = read_block(texture, head->bytes + BLOCK_AT);
    usable &= ftex_check_extent(texture, WIDTH_AT, HEIGHT_AT);
    usable &=
        depth ? ftex_check_layers(texture, "the depth", depth, DEPTH_AT)
              : ftex_expect_field(texture, ftex_defect_at(FTEX_DEFECT_BAD_HEADER, DEPTH_AT, 0, 1),
                                  "the depth");
    if (!usable)
        return ftex_check_line_ends(texture, 0, error);
    ftex_check_shape(texture, (ftex_shape){.depth = depth > 1 ? depth : 0}, WIDTH_AT, HEIGHT_AT);
    ftex_make_surfaces(texture, 1, 1, 1);
    const uint64_t end = ftex_place_in_order(texture, HEADER_SIZE);
    if (ftex_expect_bytes(texture, end, "its blocks"))
        ftex_check_trailing_bytes(texture, end);
    return ftex_check_line_ends(texture, end, error);
}

static bool can_hold(const ftex_texture *texture, ftex_error *error)
{
    const ftex_format *format = texture->format;
    if (!ftex_is_astc(format))
        return FTEX_FAIL(error, "a .astc file holds ASTC, not %s", format->name);
    if (texture->mip_count > 1)
        return FTEX_FAIL(error, "a .astc file cannot hold mips");
    if (format->srgb)
        return FTEX_FAIL(error, "a .astc file cannot say that it is sRGB; --as %s leaves that out",
                         ftex_format_retagged(format, false, false)->name);
    return ftex_require_one_chain(texture, ".astc", error) &&
           ftex_require_plain_texels(&texture->traits, ".astc", error) &&
           ftex_require_top_left(&texture->traits, ".astc", error);
}

static bool wrap(ftex_texture *texture, ftex_head *head, ftex_error *error)
{
    if (!can_hold(texture, error))
        return false;
    head->bytes[BLOCK_AT] = (uint8_t)ftex_block_width(texture->format);
    head->bytes[BLOCK_AT + 1] = (uint8_t)ftex_block_height(texture->format);
    head->bytes[BLOCK_AT + 2] = 1;
    /* In this order, each word's top byte of 0 is written over. */
    ftex_set_head_word(head, WIDTH_AT, texture->width);
    ftex_set_head_word(head, HEIGHT_AT, texture->height);
    ftex_set_head_word(head, DEPTH_AT, 1);
    head->size = HEADER_SIZE;
    return true;
}

const ftex_container ftex_container_astc = {
    .extension = ".astc",
    .magic = "\x13\xAB\xA1\x5C",
    .magic_size = 4,
    .parse = parse,
    .wrap = wrap,
};
