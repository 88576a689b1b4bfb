#include "inspect/container/ktx1_format.h"

#include <inttypes.h>

#include "inspect/container/astc.h"
#include "inspect/container/ktx.h"
#include "inspect/container/ktx1_fields.h"
#include "inspect/container/writing.h"

enum { RED = 0x1903, ALPHA = 0x1906, RGB, RGBA, LUMINANCE, LUMINANCE_ALPHA, RG = 0x8227 };
enum { BGR = 0x80E0, BGRA, SRGB = 0x8C40, SRGB8, SRGB_ALPHA, SRGB8_ALPHA8, SR8 = 0x8FBD, SRG8 };
enum { SLUMINANCE8 = 0x8C47 }; /* the last of the sRGB formats that start at SRGB */
enum { BYTE = 0x1400, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, FLOAT = 0x1406, HALF_FLOAT = 0x140B };
enum { HALF_FLOAT_OES = 0x8D61, ASTC_3D = 0x93C0, ASTC_3D_SRGB = 0x93E0 };

/* Uncompressed texels go by their channels and their type. The internal format is only a wish for
 * how the GPU is to keep them, and says whether they are sRGB. Signed types are one less. */
static const struct layout {
    ftex_codec codec;
    uint16_t channels, type, internal; /* the last is for formats with no number of their own */
} layouts[] = {
    {FTEX_R8, RED, UNSIGNED_BYTE, 0},
    {FTEX_RG8, RG, UNSIGNED_BYTE, 0},
    {FTEX_RGB8, RGB, UNSIGNED_BYTE, 0},
    {FTEX_RGBA8, RGBA, UNSIGNED_BYTE, 0},
    {FTEX_BGR8, BGR, UNSIGNED_BYTE, 0x8051},
    {FTEX_BGRA8, BGRA, UNSIGNED_BYTE, 0x8058},
    {FTEX_L8, LUMINANCE, UNSIGNED_BYTE, 0},
    {FTEX_A8, ALPHA, UNSIGNED_BYTE, 0},
    {FTEX_R16, RED, UNSIGNED_SHORT, 0},
    {FTEX_RG16, RG, UNSIGNED_SHORT, 0},
    {FTEX_RGB16, RGB, UNSIGNED_SHORT, 0},
    {FTEX_RGBA16, RGBA, UNSIGNED_SHORT, 0},
    {FTEX_L16, LUMINANCE, UNSIGNED_SHORT, 0},
    {FTEX_RGB10A2, RGBA, 0x8368, 0},
    {FTEX_B5G6R5, RGB, 0x8363, 0},
    {FTEX_BGR5A1, BGRA, 0x8366, 0x8057},
    {FTEX_BGRA4, BGRA, 0x8365, 0x8056},
    {FTEX_B2G3R3, RGB, 0x8032, 0x2A10},
};

/* Compressed formats that we do not decode, by ranges of their numbers. */
static const struct other_format {
    uint16_t first, last;
    const char *name;
    uint8_t block_bytes; /* of 4x4 texels; 0 if unknown */
    bool srgb;
} other_formats[] = {
    {0x8E8E, 0x8E8F, "BC6H", 16, false}, {0x8C00, 0x8C03, "PVRTC", 0, false},
    {0x8A54, 0x8A57, "PVRTC", 0, true},  {0x9137, 0x9138, "PVRTC2", 0, false},
    {0x93F0, 0x93F1, "PVRTC2", 0, true}, {0x8C92, 0x8C92, "ATC", 8, false},
    {0x8C93, 0x8C93, "ATC", 16, false},  {0x87EE, 0x87EE, "ATC", 16, false},
};

/* 0 for channels that we do not know. */
static unsigned channel_count(uint32_t channels)
{
    return channels == RED || channels == ALPHA || channels == LUMINANCE ? 1
           : channels == RG || channels == LUMINANCE_ALPHA               ? 2
           : channels == RGB || channels == BGR                          ? 3
           : channels == RGBA || channels == BGRA                        ? 4
                                                                         : 0;
}

/* NULL for blocks, and for texels with unused bits where alpha would be. */
static const struct layout *layout_of(const ftex_format *format)
{
    for (size_t i = 0; i < FTEX_COUNT(layouts); i++)
        if (layouts[i].codec == format->codec &&
            format->channels >= channel_count(layouts[i].channels))
            return &layouts[i];
    return NULL;
}

static void name_other_texels(ftex_texture *texture, uint32_t channels, uint32_t type)
{
    const bool is_half = type == HALF_FLOAT || type == HALF_FLOAT_OES;
    const uint32_t type_size = is_half ? 2 : type == FLOAT ? 4 : type == UNSIGNED_BYTE;
    texture->block = (ftex_footprint){1, 1, 1, type_size * channel_count(channels), false};
    ftex_set_undecodable(
        texture, "uncompressed %stexels (OpenGL format 0x%04" PRIX32 ", type 0x%04" PRIX32 ")",
        is_half || type == FLOAT ? "floating-point " : "", channels, type);
}

static void read_uncompressed(ftex_texture *texture, const ftex_head *head)
{
    const uint32_t type = ftex_head_word(head, TYPE_AT), internal = ftex_head_word(head, FORMAT_AT);
    const uint32_t stated = ftex_head_word(head, CHANNELS_AT);
    const uint32_t channels = stated == SRGB ? RGB : stated == SRGB_ALPHA ? RGBA : stated;
    const bool is_signed = type == BYTE || type == SHORT;
    const bool srgb =
        (internal >= SRGB && internal <= SLUMINANCE8) || internal == SR8 || internal == SRG8;
    for (const ftex_format *format = ftex_formats; format < ftex_formats + ftex_format_count;
         format++) {
        const struct layout *layout = layout_of(format);
        if (layout && layout->channels == channels && layout->type == type + is_signed &&
            format->is_signed == is_signed && format->srgb == srgb) {
            ftex_set_format(texture, format);
            return;
        }
    }
    texture->undecodable_is_srgb = srgb;
    name_other_texels(texture, channels, type);
}

static bool read_compressed(ftex_texture *texture, uint32_t number)
{
    for (size_t i = 0; i < ftex_format_count; i++)
        if (ftex_formats[i].opengl == number && ftex_is_compressed(&ftex_formats[i]) && number) {
            ftex_set_format(texture, &ftex_formats[i]);
            return true;
        }
    const uint32_t place = number % 16, first = number - place;
    if ((first == ASTC_3D || first == ASTC_3D_SRGB) && ftex_astc_3d_block(place).bytes) {
        texture->block = ftex_astc_3d_block(place);
        texture->undecodable_is_srgb = first == ASTC_3D_SRGB;
        ftex_set_undecodable_astc(texture, false);
        return true;
    }
    for (const struct other_format *other = other_formats;
         other < other_formats + FTEX_COUNT(other_formats); other++)
        if (number >= other->first && number <= other->last) {
            texture->block = (ftex_footprint){4, 4, 1, other->block_bytes, false};
            texture->undecodable_is_srgb = other->srgb;
            ftex_set_undecodable(texture, "%s (OpenGL format 0x%04" PRIX32 ")", other->name,
                                 number);
            return true;
        }
    return false;
}

bool ftex_ktx1_read_format(ftex_texture *texture, const ftex_head *head)
{
    const uint32_t number = ftex_head_word(head, FORMAT_AT);
    if (read_compressed(texture, number)) {
        ftex_expect_field(texture, ftex_word_defect(FTEX_DEFECT_HEADER_QUIRK, head, TYPE_AT, 0),
                          "the blocks' glType");
        ftex_expect_field(texture, ftex_word_defect(FTEX_DEFECT_HEADER_QUIRK, head, CHANNELS_AT, 0),
                          "the blocks' glFormat");
    } else if (number == 0 || number > UINT16_MAX) {
        ftex_add_defect(texture, ftex_word_defect(FTEX_DEFECT_BAD_HEADER, head, FORMAT_AT, 0x9272),
                        "the internal format at byte %d is 0x%" PRIX32
                        ", expected one of OpenGL's such as 0x9272 (eac_rg11_unorm)",
                        FORMAT_AT, number);
        return false;
    } else if (ftex_head_word(head, TYPE_AT)) {
        read_uncompressed(texture, head);
    } else { /* any extension may bring one */
        texture->block = (ftex_footprint){1, 1, 1, 0, false};
        ftex_set_undecodable(texture, "an unusual format (OpenGL format 0x%04" PRIX32 ")", number);
    }
    return true;
}

bool ftex_ktx1_write_format(const ftex_format *format, ftex_head *head, ftex_error *error)
{
    static const uint16_t plain_channels[] = {0, RED, RG, RGB, RGBA};
    const struct layout *layout = layout_of(format);
    uint32_t internal = format->opengl, base = plain_channels[format->channels];
    if (!internal && layout && layout->internal)
        internal = !format->srgb ? layout->internal : base == RGB ? SRGB8 : SRGB8_ALPHA8;
    if (!internal)
        return ftex_refuse_format(format, ".ktx", error);
    if (layout && channel_count(layout->channels) == 1)
        base = layout->channels;
    ftex_set_head_word(head, TYPE_AT, layout ? layout->type - format->is_signed : 0);
    ftex_set_head_word(head, TYPE_SIZE_AT, ftex_ktx_type_size(format));
    ftex_set_head_word(head, CHANNELS_AT, layout ? layout->channels : 0);
    ftex_set_head_word(head, FORMAT_AT, internal);
    ftex_set_head_word(head, BASE_FORMAT_AT, base);
    return true;
}
