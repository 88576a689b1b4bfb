#include "inspect/container/dds_format.h"

#include <inttypes.h>
#include <string.h>

#include "inspect/codec/astc.h"
#include "inspect/container/astc.h"
#include "inspect/container/dds_fields.h"
#include "inspect/container/writing.h"
#include "support/base/text.h"

enum { STATED_SIZE = 32, OLD_STATED_SIZE = 24, ALPHA_MODE_MASK = 7, ALPHA_PREMULTIPLIED = 2 };
enum { HAS_ALPHA = 0x1, ALPHA_ONLY = 0x2, FOURCC = 0x4, RGB = 0x40, YUV = 0x200, PALETTE = 0x20 };
enum { LUMINANCE = 0x20000, SIGNED_BUMP = 0x80000 };
enum { UNCOMPRESSED = ALPHA_ONLY | PALETTE | RGB | YUV | LUMINANCE | SIGNED_BUMP };
static const uint32_t nvtt_normal_map = 0x80000000;

/* The first entry that fits a texture is the one that we write. */
static const struct named_format {
    char fourcc[5];
    const char *format;
    ftex_layout layout;
    bool premultiplied;
} named_formats[] = {
    {"DXT1", .format = "bc1_unorm"},
    {"DXT3", .format = "bc2_unorm"},
    {"DXT2", "bc2_unorm", .premultiplied = true},
    {"DXT5", .format = "bc3_unorm"},
    {"DXT4", "bc3_unorm", .premultiplied = true},
    {"RXGB", "bc3_unorm", .layout = FTEX_LAYOUT_RXGB},
    {"xGBR", "bc3_unorm", .layout = FTEX_LAYOUT_RXGB},
    {"xGxR", "bc3_unorm", .layout = FTEX_LAYOUT_DXT5NM},
    {"A2D5", "bc3_unorm", .layout = FTEX_LAYOUT_DXT5NM},
    {"RxBG", .format = "bc3_unorm"},
    {"RBxG", .format = "bc3_unorm"},
    {"RGxB", .format = "bc3_unorm"},
    {"xRBG", .format = "bc3_unorm"},
    {"GXRB", .format = "bc3_unorm"},
    {"GRXB", .format = "bc3_unorm"},
    {"BRGX", .format = "bc3_unorm"},
    {"ATI1", .format = "bc4_unorm"},
    {"BC4U", .format = "bc4_unorm"},
    {"BC4S", .format = "bc4_snorm"},
    {"ATI2", .format = "bc5_unorm"},
    {"BC5U", .format = "bc5_unorm"},
    {"A2XY", .format = "bc5_unorm"},
    {"BC5S", .format = "bc5_snorm"},
    {"BC7L", .format = "bc7_unorm"},
    {"BC7", .format = "bc7_unorm"},
};

/* Direct3D 9's numbers, which stand where a FourCC does. */
static const struct numbered_format {
    uint32_t number;
    const char *format;
} numbered_formats[] = {{36, "rgba16_unorm"}, {110, "rgba16_snorm"}};

static const struct typeless_format {
    uint32_t dxgi;
    const char *format;
} typeless_formats[] = {
    {27, "rgba8_unorm"}, {48, "rg8_unorm"}, {70, "bc1_unorm"},   {73, "bc2_unorm"},
    {76, "bc3_unorm"},   {79, "bc4_unorm"}, {82, "bc5_unorm"},   {90, "bgra8_unorm"},
    {92, "bgrx8_unorm"}, {97, "bc7_unorm"}, {9, "rgba16_unorm"}, {23, "rgb10a2_unorm"},
    {33, "rg16_unorm"},  {53, "r16_unorm"}, {60, "r8_unorm"},
};

/* Formats that we do not decode, by ranges of their numbers. */
typedef struct other_format {
    uint32_t first, last;
    const char *name;
    ftex_footprint block;
} other_format;

#define TEXELS(bits)                                                                               \
    "uncompressed " #bits "-bit texels",                                                           \
    {                                                                                              \
        1, 1, 1, (bits) / 8, false                                                                 \
    }
#define FLOATS(bits)                                                                               \
    "uncompressed " #bits "-bit floating-point texels",                                            \
    {                                                                                              \
        1, 1, 1, (bits) / 8, false                                                                 \
    }
#define CODE(a, b, c, d) ((a) | (b) << 8 | (c) << 16 | (d) << 24)
#define ONLY(code) code, code

static const other_format other_dxgi[] = {
    {1, 4, TEXELS(128)},
    {5, 8, TEXELS(96)},
    {9, 22, TEXELS(64)},
    {23, 47, TEXELS(32)},
    {48, 59, TEXELS(16)},
    {60, 65, TEXELS(8)},
    {66, 66, "1-bit texels", {8, 1, 1, 1, false}},
    {67, 67, TEXELS(32)},
    {68, 69, "4:2:2 texels", {2, 1, 1, 4, false}},
    {89, 89, TEXELS(32)},
    {94, 96, "BC6H", {4, 4, 1, 16, false}},
    {100, 114, "a video format", {1, 1, 1, 0, false}},
    {130, 132, "a video format", {1, 1, 1, 0, false}},
    {191, 191, TEXELS(16)},
};

/* The small numbers are Direct3D 9's. No specification says what a vendor's letters hold. */
static const other_format other_fourcc[] = {
    {111, 111, FLOATS(16)},
    {112, 112, FLOATS(32)},
    {113, 113, FLOATS(64)},
    {114, 114, FLOATS(32)},
    {115, 115, FLOATS(64)},
    {116, 116, FLOATS(128)},
    {117, 117, TEXELS(16)},
    {ONLY(CODE('B', 'C', '6', 'H')), "BC6H", {4, 4, 1, 16, false}},
    {ONLY(CODE('E', 'T', 'C', '1')), "ETC1", {4, 4, 1, 8, false}},
    {ONLY(CODE('E', 'T', 'C', ' ')), "ETC1", {4, 4, 1, 8, false}},
    {ONLY(CODE('A', 'T', 'C', ' ')), "ATC", {4, 4, 1, 8, false}},
    {ONLY(CODE('A', 'T', 'C', 'A')), "ATC with explicit alpha", {4, 4, 1, 16, false}},
    {ONLY(CODE('A', 'T', 'C', 'E')), "ATC with explicit alpha", {4, 4, 1, 16, false}},
    {ONLY(CODE('A', 'T', 'C', 'I')), "ATC with interpolated alpha", {4, 4, 1, 16, false}},
    {ONLY(CODE('A', 'S', '4', '4')), "ASTC 4x4", {4, 4, 1, 16, true}},
    {ONLY(CODE('A', 'S', '5', '5')), "ASTC 5x5", {5, 5, 1, 16, true}},
    {ONLY(CODE('A', 'S', '6', '6')), "ASTC 6x6", {6, 6, 1, 16, true}},
    {ONLY(CODE('A', 'S', '8', '5')), "ASTC 8x5", {8, 5, 1, 16, true}},
    {ONLY(CODE('A', 'S', '8', '6')), "ASTC 8x6", {8, 6, 1, 16, true}},
    {ONLY(CODE('A', 'S', '8', '8')), "ASTC 8x8", {8, 8, 1, 16, true}},
    {ONLY(CODE('A', 'S', ':', '5')), "ASTC 10x5", {10, 5, 1, 16, true}},
    {ONLY(CODE('A', 'S', 'T', 'C')), "ASTC", {1, 1, 1, 0, false}},
    {ONLY(CODE('E', 'T', 'C', '2')), "ETC2", {4, 4, 1, 0, false}},
    {ONLY(CODE('E', 'T', '2', 'A')), "ETC2", {4, 4, 1, 0, false}},
    {ONLY(CODE('P', 'T', 'C', '2')), "PVRTC", {1, 1, 1, 0, false}},
    {ONLY(CODE('P', 'T', 'C', '4')), "PVRTC", {1, 1, 1, 0, false}},
    {ONLY(CODE('X', 'B', 'O', 'X')), "a tiled Xbox texture", {1, 1, 1, 0, false}},
    {ONLY(CODE('R', 'G', 'B', 'G')), "4:2:2 texels", {2, 1, 1, 4, false}},
    {ONLY(CODE('G', 'R', 'G', 'B')), "4:2:2 texels", {2, 1, 1, 4, false}},
    {ONLY(CODE('U', 'Y', 'V', 'Y')), "4:2:2 texels", {2, 1, 1, 4, false}},
    {ONLY(CODE('Y', 'U', 'Y', '2')), "4:2:2 texels", {2, 1, 1, 4, false}},
};

/* `field` and `value` say in the header's terms what was found. */
static bool find_other(ftex_texture *texture, const other_format *formats, size_t count,
                       uint32_t number, const char *field, const char *value)
{
    for (size_t i = 0; i < count; i++)
        if (number >= formats[i].first && number <= formats[i].last) {
            ftex_set_undecodable(texture, "%s (%s %s)", formats[i].name, field, value);
            texture->block = formats[i].block;
            return true;
        }
    return false;
}

/* Windows 8 reserved four numbers for each ASTC block: typeless, UNORM, sRGB and an unused one. */
uint32_t ftex_dds_dxgi_number(const ftex_format *format)
{
    enum { ASTC_4X4_UNORM = 134 };
    if (!ftex_is_astc(format))
        return format->dxgi;
    const uint32_t block = (format->vulkan - ftex_astc_format(4, 4, false)->vulkan) / 2;
    return ASTC_4X4_UNORM + 4 * block + format->srgb;
}

static bool has_code(const ftex_head *head, size_t at, const char *code)
{
    return memcmp(head->bytes + at, code, 4) == 0;
}

bool ftex_dds_is_dx10(const ftex_head *head)
{
    return has_code(head, FOURCC_AT, "DX10");
}

static bool read_dxgi(ftex_texture *texture, const ftex_head *head)
{
    uint32_t dxgi = ftex_head_word(head, DXGI_AT);
    for (size_t i = 0; i < ftex_format_count && dxgi; i++)
        if (ftex_dds_dxgi_number(&ftex_formats[i]) == dxgi)
            texture->format = &ftex_formats[i];
    texture->traits.states_color_space = texture->format;
    for (size_t i = 0; i < ftex_format_count && !texture->format; i++)
        if (ftex_is_astc(&ftex_formats[i]) && ftex_dds_dxgi_number(&ftex_formats[i]) - 1 == dxgi)
            texture->format = &ftex_formats[i];
    for (size_t i = 0; i < FTEX_COUNT(typeless_formats); i++)
        if (typeless_formats[i].dxgi == dxgi)
            texture->format = ftex_format_named(typeless_formats[i].format);
    texture->traits.premultiplied =
        (ftex_head_word(head, ALPHA_MODE_AT) & ALPHA_MODE_MASK) == ALPHA_PREMULTIPLIED;
    if (texture->format || find_other(texture, other_dxgi, FTEX_COUNT(other_dxgi), dxgi,
                                      "DXGI format", ftex_grouped(dxgi).text))
        return true;
    ftex_add_defect(texture, ftex_word_defect(FTEX_DEFECT_BAD_HEADER, head, DXGI_AT, 83),
                    "the DXGI format at byte %d is %" PRIu32
                    ", expected a known one such as 83 (bc5_unorm)",
                    DXGI_AT, dxgi);
    return false;
}

static const struct named_format *find_named(const ftex_head *head, size_t at)
{
    for (size_t i = 0; i < FTEX_COUNT(named_formats); i++)
        if (has_code(head, at, named_formats[i].fourcc))
            return &named_formats[i];
    return NULL;
}

static bool read_fourcc(ftex_texture *texture, const ftex_head *head)
{
    const struct named_format *named = find_named(head, FOURCC_AT);
    if (named) {
        /* NVIDIA's and AMD's tools may name a variant of DXT5 where the bit count belongs. */
        const struct named_format *variant = find_named(head, BITS_AT);
        bool is_variant = variant && has_code(head, FOURCC_AT, "DXT5");
        texture->format = ftex_format_named(named->format);
        texture->traits.layout = is_variant ? variant->layout : named->layout;
        texture->traits.premultiplied = named->premultiplied;
        texture->traits.may_hold_y_first =
            has_code(head, FOURCC_AT, "ATI2") && !has_code(head, BITS_AT, "A2XY");
        return true;
    }
    uint32_t code = ftex_head_word(head, FOURCC_AT);
    for (size_t i = 0; i < FTEX_COUNT(numbered_formats); i++)
        if (numbered_formats[i].number == code) {
            texture->format = ftex_format_named(numbered_formats[i].format);
            return true;
        }
    char letters[5] = {0};
    bool is_text = true;
    for (size_t i = 0; i < 4; i++) {
        uint8_t byte = head->bytes[FOURCC_AT + i];
        bool printable = byte >= ' ' && byte <= '~';
        letters[i] = printable ? (char)byte : '?';
        is_text &= printable || (i == 3 && byte == 0);
    }
    if (find_other(texture, other_fourcc, FTEX_COUNT(other_fourcc), code, "FourCC",
                   is_text ? letters : ftex_grouped(code).text))
        return true;
    if (is_text) { /* anyone may coin one */
        ftex_set_undecodable(texture, "a vendor's own format (FourCC %s)", letters);
        texture->block = (ftex_footprint){1, 1, 1, 0, false};
        return true;
    }
    ftex_add_defect(
        texture,
        ftex_word_defect(FTEX_DEFECT_BAD_HEADER, head, FOURCC_AT, CODE('D', 'X', '1', '0')),
        "the FourCC at byte %d is %s (0x%08" PRIX32
        "), expected a known one such as DX10, DXT5 or ATI2",
        FOURCC_AT, letters, code);
    return false;
}

typedef struct masks {
    uint32_t flags, bits, channel[4];
} masks;

/* How a legacy header describes a format; no flags if it cannot. Writers disagree on the order of
 * the masks of 10:10:10:2, so that is left out. */
static masks masks_of(const ftex_format *format)
{
    const ftex_bit_field *fields = ftex_codec_of(format)->fields;
    if (ftex_is_compressed(format) || format->block_bytes > 4 || format->srgb ||
        format->codec == FTEX_RGB10A2)
        return (masks){0};
    masks made = {.bits = 8U * format->block_bytes};
    for (unsigned c = 0; c < format->channels; c++)
        made.channel[c] = ((1U << fields[c].bits) - 1) << fields[c].shift;
    bool grey = made.channel[0] == made.channel[1];
    if (grey)
        made.channel[1] = made.channel[2] = 0;
    made.flags = format->is_signed  ? SIGNED_BUMP
                 : !made.channel[0] ? ALPHA_ONLY
                                    : (grey ? LUMINANCE : RGB) | (made.channel[3] ? HAS_ALPHA : 0);
    return made;
}

/* Puts the header's masks as masks_of would, whatever its writer's habits. */
static masks read_masks(const ftex_head *head)
{
    masks read = {ftex_head_word(head, PIXEL_FLAGS_AT), ftex_head_word(head, BITS_AT), {0}};
    uint32_t *channel = read.channel;
    for (size_t c = 0; c < 4; c++)
        channel[c] = ftex_head_word(head, MASKS_AT + 4 * c);
    /* Pillow 9 describes its grey images as RGB, though it stores one byte for the three. */
    if (read.flags & LUMINANCE && channel[1] == 0xFF00 && read.bits >= 24)
        read = (masks){read.flags, read.bits - 16, {0xFF, 0, 0, 0xFF00}};
    for (size_t c = 0; c < 4 && read.bits < 32; c++)
        channel[c] &= (1U << read.bits) - 1;
    if (channel[0] && channel[0] == channel[1] && channel[0] == channel[2])
        read = (masks){LUMINANCE, read.bits, {channel[0], 0, 0, channel[3]}};
    /* Grey with alpha is how texconv writes RG8. */
    if (read.flags & LUMINANCE && channel[0] == 0xFF && channel[3] == 0xFF00)
        read = (masks){RGB, read.bits, {0xFF, 0xFF00, 0, 0}};
    return read;
}

static bool read_masked(ftex_texture *texture, const ftex_head *head)
{
    masks read = read_masks(head);
    for (size_t i = 0; i < ftex_format_count; i++) {
        masks known = masks_of(&ftex_formats[i]);
        if (read.flags & known.flags & UNCOMPRESSED && read.bits == known.bits &&
            memcmp(read.channel, known.channel, sizeof read.channel) == 0) {
            texture->format = &ftex_formats[i];
            return true;
        }
    }
    if (read.bits == 0 || read.bits % 8 || read.bits > 64)
        return ftex_expect_word(texture, head, BITS_AT, 32, "the bit count");
    ftex_set_undecodable(
        texture, "%" PRIu32 "-bit %s (masks %" PRIX32 " %" PRIX32 " %" PRIX32 " %" PRIX32 ")",
        read.bits, read.flags & PALETTE ? "palette indices" : "texels", read.channel[0],
        read.channel[1], read.channel[2], read.channel[3]);
    texture->block = (ftex_footprint){1, 1, 1, read.flags & PALETTE ? 0 : read.bits / 8, false};
    return true;
}

static void check_size_and_flags(ftex_texture *texture, const ftex_head *head, bool by_code)
{
    uint32_t size = ftex_head_word(head, PIXEL_SIZE_AT),
             flags = ftex_head_word(head, PIXEL_FLAGS_AT);
    bool known_habit = !ftex_dds_is_dx10(head) && (size == 0 || size == OLD_STATED_SIZE);
    ftex_defect_kind kind = known_habit ? FTEX_DEFECT_HEADER_QUIRK : FTEX_DEFECT_BAD_HEADER;
    if (ftex_expect_field(texture, ftex_word_defect(kind, head, PIXEL_SIZE_AT, STATED_SIZE),
                          "the pixel format's size") &&
        by_code)
        ftex_expect_field(
            texture,
            ftex_word_defect(FTEX_DEFECT_HEADER_QUIRK, head, PIXEL_FLAGS_AT, flags | FOURCC),
            "the pixel format's flag word");
}

static void read_nvtt_flags(ftex_texture *texture, const ftex_head *head)
{
    ftex_traits *traits = &texture->traits;
    uint32_t flags = ftex_head_word(head, PIXEL_FLAGS_AT);
    if (flags & nvtt_normal_map || traits->layout)
        traits->role = FTEX_ROLE_NORMAL;
    if (flags & nvtt_normal_map && texture->format->codec == FTEX_BC3 && !traits->layout)
        traits->layout = FTEX_LAYOUT_DXT5NM;
    const ftex_format *srgb = ftex_format_retagged(texture->format, true, false);
    if (flags & NVTT_SRGB && has_code(head, SIGNATURE_AT, "NVTT") && !ftex_dds_is_dx10(head) &&
        srgb && srgb->dxgi && !texture->format->is_signed) {
        texture->format = srgb;
        traits->states_color_space = true;
    }
}

bool ftex_dds_read_format(ftex_texture *texture, const ftex_head *head)
{
    uint32_t flags = ftex_head_word(head, PIXEL_FLAGS_AT);
    bool by_code = flags & FOURCC || !(flags & UNCOMPRESSED) || ftex_dds_is_dx10(head);
    bool known = ftex_dds_is_dx10(head) ? read_dxgi(texture, head)
                 : by_code              ? read_fourcc(texture, head)
                                        : read_masked(texture, head);
    check_size_and_flags(texture, head, by_code && known);
    if (texture->format) {
        read_nvtt_flags(texture, head);
        if (texture->format->channels == 2)
            texture->traits.layout = FTEX_LAYOUT_RG;
        ftex_set_format(texture, texture->format);
    }
    return known;
}

/* The only swizzles that DDS can express are those of the two BC3 normal layouts. */
static bool layout_to_write(const ftex_texture *texture, ftex_layout *layout, ftex_error *error)
{
    const char *swizzle = texture->traits.swizzle;
    bool bc3 = texture->format->codec == FTEX_BC3;
    *layout = bc3 ? texture->traits.layout : FTEX_LAYOUT_UNKNOWN;
    if (!swizzle[0])
        return true;
    const bool keeps_z = strcmp(swizzle, ftex_layout_swizzle(FTEX_LAYOUT_RXGB)) == 0;
    *layout = keeps_z ? FTEX_LAYOUT_RXGB : FTEX_LAYOUT_DXT5NM;
    return (bc3 && strcmp(swizzle, ftex_layout_swizzle(*layout)) == 0) ||
           FTEX_FAIL(error, "a .dds file cannot hold %s with the swizzle %s", texture->format->name,
                     swizzle);
}

const ftex_format *ftex_dds_usual_order(const ftex_format *format)
{
    static const char *const pairs[][2] = {{"rgb8_unorm", "bgr8_unorm"},
                                           {"argb8_unorm", "bgra8_unorm"},
                                           {"abgr8_unorm", "bgra8_unorm"},
                                           {"xrgb8_unorm", "bgrx8_unorm"},
                                           {"xbgr8_unorm", "bgrx8_unorm"}};
    for (size_t i = 0; i < FTEX_COUNT(pairs); i++)
        if (strcmp(format->name, pairs[i][0]) == 0)
            return ftex_format_named(pairs[i][1]);
    return format;
}

/* Loaders such as DirectXTex know only the masks of Direct3D 9's formats, whose signed ones have
 * two channels or four. */
static bool has_known_masks(const ftex_format *format)
{
    return ftex_dds_usual_order(format) == format && !(format->is_signed && format->channels % 2);
}

/* Returns the pixel format's flags, or 0 if a legacy header has no name for the format. */
static uint32_t write_legacy(const ftex_texture *texture, ftex_layout layout, ftex_head *head)
{
    const char *name = texture->format->name;
    bool premultiplied = texture->traits.premultiplied;
    ftex_layout in_name = layout == FTEX_LAYOUT_RXGB ? layout : FTEX_LAYOUT_UNKNOWN;
    for (size_t i = 0; i < FTEX_COUNT(named_formats) && texture->format->codec != FTEX_BC7; i++) {
        const struct named_format *named = &named_formats[i];
        if (strcmp(named->format, name) == 0 && named->layout == in_name &&
            named->premultiplied == premultiplied) {
            memcpy(head->bytes + FOURCC_AT, named->fourcc, 4);
            if (has_code(head, FOURCC_AT, "ATI2") && !texture->traits.may_hold_y_first)
                memcpy(head->bytes + BITS_AT, "A2XY", 4);
            return FOURCC;
        }
    }
    masks made = masks_of(texture->format);
    if (premultiplied || !made.flags || !has_known_masks(texture->format))
        return 0;
    if (texture->format->codec == FTEX_RG8 && !texture->format->is_signed) /* as texconv does */
        made = (masks){LUMINANCE | HAS_ALPHA, 16, {0xFF, 0, 0, 0xFF00}};
    ftex_set_head_word(head, BITS_AT, made.bits);
    for (size_t c = 0; c < 4; c++)
        ftex_set_head_word(head, MASKS_AT + 4 * c, made.channel[c]);
    return made.flags;
}

static uint32_t write_dx10(const ftex_texture *texture, ftex_head *head)
{
    uint32_t dxgi = texture->format->dxgi;
    for (size_t i = 0; i < FTEX_COUNT(typeless_formats) && !texture->traits.states_color_space; i++)
        if (strcmp(typeless_formats[i].format, texture->format->name) == 0)
            dxgi = typeless_formats[i].dxgi;
    ftex_set_head_word(head, FOURCC_AT, CODE('D', 'X', '1', '0'));
    ftex_set_head_word(head, DXGI_AT, dxgi);
    ftex_set_head_word(head, ALPHA_MODE_AT,
                       texture->traits.premultiplied ? ALPHA_PREMULTIPLIED : 0);
    return FOURCC;
}

bool ftex_dds_write_format(const ftex_texture *texture, ftex_head *head, ftex_error *error)
{
    const ftex_format *format = texture->format;
    ftex_layout layout;
    if (!layout_to_write(texture, &layout, error))
        return false;
    bool legacy =
        !texture->traits.states_color_space || !format->dxgi || layout == FTEX_LAYOUT_RXGB;
    uint32_t flags = legacy && texture->layer_count == 1 ? write_legacy(texture, layout, head) : 0;
    if (!flags && layout == FTEX_LAYOUT_RXGB)
        return FTEX_FAIL(
            error, "a .dds file holds the RXGB layout only as bc3_unorm, and not in an array");
    if (!flags && !format->dxgi)
        return ftex_refuse_format(format, ".dds", error);
    if (!flags)
        flags = write_dx10(texture, head);
    /* On BC3 the flag means DXT5nm, so it would misdescribe any other normal map. */
    bool normal_map = format->codec == FTEX_BC3 ? layout != FTEX_LAYOUT_UNKNOWN
                                                : texture->traits.role == FTEX_ROLE_NORMAL;
    ftex_set_head_word(head, PIXEL_SIZE_AT, STATED_SIZE);
    ftex_set_head_word(head, PIXEL_FLAGS_AT, flags | (normal_map ? nvtt_normal_map : 0));
    if (normal_map) /* DirectXTex passes over the flag only in a file that has this */
        ftex_set_head_word(head, SIGNATURE_AT, CODE('N', 'V', 'T', 'T'));
    return true;
}
