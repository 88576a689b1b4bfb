/* DirectDraw Surface files, with legacy and DX10 headers. docs/formats.md lists their quirks. */
#include <inttypes.h>
#include <string.h>

#include "inspect/container/dds_fields.h"
#include "inspect/container/dds_format.h"
#include "inspect/container/dds_tag.h"
#include "inspect/container/writing.h"

enum { STATED_SIZE = 124, OLD_STATED_SIZE = 24 };

enum { HAS_CAPS = 0x1, HAS_SIDES = 0x6, HAS_PITCH = 0x8, HAS_PIXEL_FORMAT = 0x1000 };
enum { HAS_MIPS = 0x20000, HAS_LINEAR_SIZE = 0x80000, HAS_DEPTH = 0x800000 };
enum { CAPS_COMPLEX = 0x8, CAPS_TEXTURE = 0x1000, CAPS_MIPMAP = 0x400000 };
enum { CAPS2_CUBE = 0x200, CAPS2_ALL_FACES = 0xFC00, CAPS2_VOLUME = 0x200000 };

static size_t header_size(const ftex_head *head)
{
    return ftex_dds_is_dx10(head) ? DX10_SIZE : LEGACY_SIZE;
}

static bool expect_flag(ftex_texture *texture, ftex_defect_kind kind, const ftex_head *head,
                        size_t at, uint32_t flag, const char *what)
{
    uint32_t flags = ftex_head_word(head, at);
    if ((flags & flag) == flag)
        return true;
    ftex_add_defect(texture, ftex_word_defect(kind, head, at, flags | flag),
                    "the flags at byte %zu do not announce %s: they are 0x%" PRIX32
                    ", expected 0x%" PRIX32,
                    at, what, flags, flags | flag);
    return false;
}

/* NVIDIA's loader refuses a file without these; DirectXTex never looks. */
static void check_required_fields(ftex_texture *texture, const ftex_head *head, bool dx10)
{
    bool known_habit = !dx10 && ftex_head_word(head, SIZE_AT) == OLD_STATED_SIZE;
    ftex_defect_kind kind = known_habit ? FTEX_DEFECT_HEADER_QUIRK : FTEX_DEFECT_BAD_HEADER;
    ftex_expect_field(texture, ftex_word_defect(kind, head, SIZE_AT, STATED_SIZE),
                      "the header size");
    if (expect_flag(texture, FTEX_DEFECT_HEADER_QUIRK, head, FLAGS_AT, HAS_SIDES,
                    "the width and height"))
        expect_flag(texture, FTEX_DEFECT_HEADER_QUIRK, head, CAPS_AT, CAPS_TEXTURE, "a texture");
}

static bool read_legacy_shape(ftex_texture *texture, const ftex_head *head, ftex_shape *shape)
{
    uint32_t caps = ftex_head_word(head, CAPS2_AT);
    if (caps & CAPS2_CUBE) {
        shape->faces = 6;
        return expect_flag(texture, FTEX_DEFECT_BAD_HEADER, head, CAPS2_AT, CAPS2_ALL_FACES,
                           "all six faces of the cube");
    }
    if (caps & CAPS2_VOLUME || ftex_head_word(head, FLAGS_AT) & HAS_DEPTH)
        shape->depth = ftex_head_word(head, DEPTH_AT);
    return true;
}

static bool read_dx10_shape(ftex_texture *texture, const ftex_head *head, ftex_shape *shape)
{
    shape->layers = FTEX_MAX(ftex_head_word(head, LAYERS_AT), 1);
    uint32_t dimension = ftex_head_word(head, DIMENSION_AT);
    if (dimension == DIMENSION_3D) {
        shape->depth = ftex_head_word(head, DEPTH_AT);
        return expect_flag(texture, FTEX_DEFECT_BAD_HEADER, head, FLAGS_AT, HAS_DEPTH,
                           "the volume's depth") &&
               (shape->layers == 1 ||
                ftex_expect_word(texture, head, LAYERS_AT, 1, "the volume's array size"));
    }
    if (dimension == DIMENSION_1D)
        return ftex_expect_word(texture, head, HEIGHT_AT, 1, "the 1D texture's height");
    if (ftex_head_word(head, MISC_AT) & MISC_CUBE)
        shape->faces = 6;
    ftex_defect_kind kind = dimension ? FTEX_DEFECT_BAD_HEADER : FTEX_DEFECT_HEADER_QUIRK;
    return ftex_expect_field(texture, ftex_word_defect(kind, head, DIMENSION_AT, DIMENSION_2D),
                             "the resource dimension") ||
           dimension == 0;
}

/* Returns whether the header counts levels past 1x1, which only a legacy one gets away with. */
static bool read_mip_count(ftex_texture *texture, const ftex_head *head, ftex_shape *shape)
{
    uint32_t count = FTEX_MAX(ftex_head_word(head, MIPS_AT), 1);
    uint32_t full = ftex_full_mip_count(FTEX_MAX(texture->width, shape->depth), texture->height);
    shape->mips = FTEX_MIN(count, full);
    bool legacy = !ftex_dds_is_dx10(head);
    if (!ftex_check_mip_count(texture, legacy ? FTEX_DEFECT_HEADER_QUIRK : FTEX_DEFECT_BAD_HEADER,
                              count, full, MIPS_AT))
        return true;
    if (count > 1)
        expect_flag(texture, FTEX_DEFECT_HEADER_QUIRK, head, FLAGS_AT, HAS_MIPS, "the mip count");
    return false;
}

/* Old versions of NVIDIA's tools put the number of faces where that of cubes belongs. */
static void mend_cube_count(ftex_texture *texture, const ftex_head *head, ftex_shape *shape)
{
    uint64_t chain = 0;
    for (uint32_t level = 0; level < shape->mips; level++)
        chain += ftex_level_bytes(texture, level);
    if (shape->faces != 6 || shape->layers % 6 != 0 || chain == 0 ||
        texture->file.size - header_size(head) != chain * shape->layers)
        return;
    shape->layers /= 6;
    ftex_defect defect = ftex_word_defect(FTEX_DEFECT_HEADER_QUIRK, head, LAYERS_AT, shape->layers);
    defect.cause = "the writer counted faces, not cubes";
    ftex_expect_field(texture, defect, "the array size");
}

static bool parse(ftex_texture *texture, const ftex_head *head, ftex_error *error)
{
    bool dx10 = ftex_dds_is_dx10(head);
    ftex_shape shape = {.layers = 1, .faces = 1};
    if (!ftex_expect_bytes(texture, header_size(head), "the header"))
        return true;
    check_required_fields(texture, head, dx10);
    bool usable = ftex_dds_read_format(texture, head);
    texture->width = ftex_head_word(head, WIDTH_AT);
    texture->height = ftex_head_word(head, HEIGHT_AT);
    usable &= ftex_check_extent(texture, WIDTH_AT, HEIGHT_AT);
    usable &=
        dx10 ? read_dx10_shape(texture, head, &shape) : read_legacy_shape(texture, head, &shape);
    if (!usable || !ftex_check_layers(texture, "the depth", shape.depth, DEPTH_AT) ||
        !ftex_check_layers(texture, "the array size", shape.layers, LAYERS_AT))
        return ftex_check_line_ends(texture, 0, error);

    ftex_check_shape(texture, shape, WIDTH_AT, HEIGHT_AT);
    bool has_extra_levels = read_mip_count(texture, head, &shape);
    mend_cube_count(texture, head, &shape);
    if (!ftex_try_make_surfaces(texture, shape.mips, shape.layers, shape.faces, error))
        return false;
    texture->is_array = shape.layers > 1;
    uint64_t end = ftex_place_in_order(texture, header_size(head));
    /* Levels past 1x1 explain a longer file, but in a cube they would shift every later face. */
    bool may_be_longer = has_extra_levels && ftex_chain_count(texture) == 1;
    if (texture->block.bytes && ftex_expect_bytes(texture, end, "its blocks") && !may_be_longer)
        ftex_check_trailing_bytes(texture, end);
    return ftex_check_line_ends(texture, end, error);
}

static void add_flags(ftex_head *head, size_t at, uint32_t flags)
{
    ftex_set_head_word(head, at, ftex_head_word(head, at) | flags);
}

static size_t set_count(ftex_head *head, ftex_count count)
{
    if (count.of_layers && !ftex_dds_is_dx10(head))
        return 0;
    if (!count.of_layers) {
        add_flags(head, FLAGS_AT, HAS_MIPS);
        add_flags(head, CAPS_AT, count.value > 1 ? CAPS_COMPLEX | CAPS_MIPMAP : 0);
    }
    const size_t at = count.of_layers ? LAYERS_AT : MIPS_AT;
    ftex_set_head_word(head, at, count.value);
    return at;
}

static bool wrap(ftex_texture *texture, ftex_head *head, ftex_error *error)
{
    texture->format = ftex_dds_usual_order(texture->format);
    if (!ftex_require_top_left(&texture->traits, ".dds", error) ||
        !ftex_dds_write_format(texture, head, error))
        return false;
    const ftex_format *format = texture->format;
    bool in_blocks = ftex_is_compressed(format), cube = texture->face_count == 6;
    ftex_set_head_word(head, SIZE_AT, STATED_SIZE);
    ftex_set_head_word(head, FLAGS_AT,
                       HAS_CAPS | HAS_SIDES | HAS_PIXEL_FORMAT |
                           (in_blocks ? HAS_LINEAR_SIZE : HAS_PITCH));
    ftex_set_head_word(head, HEIGHT_AT, texture->height);
    ftex_set_head_word(head, WIDTH_AT, texture->width);
    ftex_set_head_word(
        head, PITCH_AT,
        (uint32_t)ftex_surface_bytes(format, texture->width, in_blocks ? texture->height : 1));
    ftex_set_head_word(head, DEPTH_AT, 1);
    ftex_set_head_word(head, CAPS_AT, CAPS_TEXTURE | (cube ? CAPS_COMPLEX : 0));
    ftex_set_head_word(head, CAPS2_AT, cube ? CAPS2_CUBE | CAPS2_ALL_FACES : 0);
    set_count(head, (ftex_count){false, texture->mip_count});
    if (set_count(head, (ftex_count){true, texture->layer_count})) {
        ftex_set_head_word(head, DIMENSION_AT, DIMENSION_2D);
        ftex_set_head_word(head, MISC_AT, cube ? MISC_CUBE : 0);
    }
    head->size = header_size(head);
    return true;
}

/* Between two formats that have a byte for each channel. */
static void reorder_channels(const ftex_texture *to, const ftex_format *from, uint8_t *row,
                             size_t size)
{
    const ftex_bit_field *old = ftex_codec_of(from)->fields,
                         *new = ftex_codec_of(to->format)->fields;
    for (uint8_t *texel = row; texel < row + size; texel += from->block_bytes) {
        uint8_t before[4];
        memcpy(before, texel, from->block_bytes);
        for (unsigned c = 0; c < from->block_bytes; c++)
            texel[new[c].shift / 8] = before[old[c].shift / 8];
    }
}

static bool append_blocks(const ftex_texture *texture, const ftex_texture *blocks,
                          ftex_draft *draft, ftex_error *error)
{
    bool copied = true;
    for (uint32_t i = 0; copied && i < ftex_surface_count(texture); i++)
        copied = texture->format->codec == blocks->format->codec
                     ? ftex_append_surface(blocks, &blocks->surfaces[i], draft, error)
                     : ftex_append_rows(texture, blocks, i,
                                        ftex_row_pitch(texture->format, texture->surfaces[i].width),
                                        reorder_channels, draft, error);
    return copied;
}

const ftex_container ftex_container_dds = {
    .extension = ".dds",
    .magic = "DDS ",
    .magic_size = 4,
    .parse = parse,
    .wrap = wrap,
    .append_blocks = append_blocks,
    .retag = ftex_dds_retag,
    .set_count = set_count,
};
