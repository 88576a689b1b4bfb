#include "inspect/container/ktx2_format.h"

#include <inttypes.h>

#include "inspect/container/astc.h"
#include "inspect/container/ktx.h"
#include "inspect/container/ktx2_fields.h"

enum { VERSION = 2, FLAG_PREMULTIPLIED = 1 };
enum { LAST_CORE_FORMAT = 184, FIRST_EXTENSION_FORMAT = 1000000000 };
enum {
    CHANNEL_ID = 0xF,
    CHANNEL_ALPHA = 15,
    CHANNEL_LINEAR = 0x10,
    CHANNEL_SIGNED = 0x40,
    CHANNEL_FLOAT = 0x80
};
enum { MODEL_RGBSDA = 1, MODEL_BC6H = 133, MODEL_ETC1 = 160, MODEL_ETC2, MODEL_ASTC, MODEL_ETC1S };
enum { MODEL_PVRTC = 164, MODEL_PVRTC2, MODEL_UASTC, MODEL_UASTC_HDR, MODEL_LAST_BASIS = 170 };

typedef struct sample {
    uint8_t shift, bits, channel;
} sample;

/* Lists a format's samples from the lowest bit up, and returns how many there are. */
static uint32_t list_samples(const ftex_format *format, sample samples[4])
{
    const ftex_khronos_model *description = &ftex_codec_of(format)->khronos;
    const ftex_bit_field *fields = ftex_codec_of(format)->fields;
    for (uint32_t i = 0; i < description->sample_count; i++) {
        const bool overlaid = description->overlaid;
        uint8_t bits = 8U * format->block_bytes / (overlaid ? 1 : description->sample_count);
        bool bc1_with_alpha = format->codec == FTEX_BC1 && format->channels == 4;
        samples[i] = (sample){overlaid ? 0 : i * bits, bits,
                              bc1_with_alpha ? 1 : description->channel_ids[i]};
    }
    for (uint8_t c = 0; !description->model && c < format->channels; c++) {
        uint32_t place = 0;
        for (unsigned other = 0; other < format->channels; other++)
            place += fields[other].shift < fields[c].shift;
        samples[place] = (sample){fields[c].shift, fields[c].bits, c == 3 ? CHANNEL_ALPHA : c};
    }
    return description->model ? description->sample_count : format->channels;
}

uint32_t ftex_ktx2_write_descriptor(const ftex_texture *texture, uint8_t *bytes)
{
    const ftex_format *format = texture->format;
    sample samples[4] = {{0}};
    uint32_t count = list_samples(format, samples), size = SAMPLES_AT + SAMPLE_SIZE * count;
    bool may_be_srgb = !format->is_signed && ftex_format_retagged(format, true, false);
    ftex_store_le32(bytes, size);
    bytes[VERSION_AT] = VERSION;
    bytes[BLOCK_SIZE_AT] = (uint8_t)(size - TYPE_AT);
    bytes[MODEL_AT] =
        ftex_is_compressed(format) ? ftex_codec_of(format)->khronos.model : MODEL_RGBSDA;
    bytes[PRIMARIES_AT] = format->srgb ? FTEX_PRIMARIES_BT709 : FTEX_PRIMARIES_UNSPECIFIED;
    bytes[TRANSFER_AT] = format->srgb ? FTEX_TRANSFER_SRGB
                         : may_be_srgb && !texture->traits.states_color_space
                             ? FTEX_TRANSFER_UNSPECIFIED
                             : FTEX_TRANSFER_LINEAR;
    bytes[FLAGS_AT] = texture->traits.premultiplied ? FLAG_PREMULTIPLIED : 0;
    bytes[SIDES_AT] = ftex_block_width(format) - 1;
    bytes[SIDES_AT + 1] = ftex_block_height(format) - 1;
    bytes[PLANES_AT] = format->block_bytes;

    for (uint32_t i = 0; i < count; i++) {
        uint8_t *entry = bytes + SAMPLES_AT + SAMPLE_SIZE * i, bits = samples[i].bits,
                channel = samples[i].channel;
        uint32_t top = (bits < 32 ? (1U << bits) - 1 : UINT32_MAX) >> format->is_signed;
        entry[0] = samples[i].shift;
        entry[BITS_AT] = bits - 1;
        entry[CHANNEL_AT] = channel | (format->is_signed ? CHANNEL_SIGNED : 0) |
                            (format->srgb && channel == CHANNEL_ALPHA ? CHANNEL_LINEAR : 0);
        if (format->is_signed)
            ftex_store_le32(entry + LOWER_AT, bits < 32 ? -top : ~top);
        ftex_store_le32(entry + UPPER_AT, top);
    }
    return size;
}

static bool expect(ftex_texture *texture, ftex_section descriptor, size_t at, uint64_t found,
                   uint64_t expected, const char *what)
{
    return ftex_expect_field(
        texture, ftex_defect_at(FTEX_DEFECT_BAD_HEADER, descriptor.offset + at, found, expected),
        what);
}

static uint32_t sample_count(ftex_section descriptor)
{
    return (ftex_load_le16(descriptor.bytes + BLOCK_SIZE_AT) + TYPE_AT - SAMPLES_AT) / SAMPLE_SIZE;
}

/* Whether it starts with a basic descriptor block that has samples and lies inside it. */
static bool check_frame(ftex_texture *texture, ftex_section descriptor)
{
    enum { SMALLEST = SAMPLES_AT + SAMPLE_SIZE };
    const uint8_t *bytes = descriptor.bytes;
    if (descriptor.size < SMALLEST)
        return expect(texture, descriptor, 0, descriptor.size, SMALLEST, "the descriptor's size");
    uint32_t block_size = ftex_load_le16(bytes + BLOCK_SIZE_AT), room = descriptor.size - TYPE_AT;
    bool fits = block_size >= SMALLEST - TYPE_AT && block_size <= room;
    return expect(texture, descriptor, 0, ftex_load_le32(bytes), descriptor.size,
                  "the descriptor's size") &&
           expect(texture, descriptor, TYPE_AT, ftex_load_le32(bytes + TYPE_AT), 0,
                  "the descriptor's type") &&
           expect(texture, descriptor, BLOCK_SIZE_AT, block_size, fits ? block_size : room,
                  "the descriptor's block size");
}

static bool check_samples(ftex_texture *texture, ftex_section descriptor, const uint8_t *proper)
{
    static const struct {
        size_t at;
        uint8_t mask;
        const char *what;
    } fields[] = {{0, 0xFF, "a sample's bit offset"},
                  {BITS_AT, 0xFF, "a sample's bit length"},
                  {CHANNEL_AT, (uint8_t)~CHANNEL_LINEAR, "a sample's channel and sign"}};
    uint32_t count = sample_count((ftex_section){.bytes = proper});
    bool agrees = expect(texture, descriptor, BLOCK_SIZE_AT, sample_count(descriptor), count,
                         "the descriptor's sample count");
    for (size_t i = 0; agrees && i < count * FTEX_COUNT(fields); i++) {
        size_t field = i % FTEX_COUNT(fields);
        size_t at = SAMPLES_AT + i / FTEX_COUNT(fields) * SAMPLE_SIZE + fields[field].at;
        agrees = expect(texture, descriptor, at, descriptor.bytes[at] & fields[field].mask,
                        proper[at] & fields[field].mask, fields[field].what);
    }
    return agrees;
}

/* An sRGB format must say so here too; its linear twin only should not. */
static void check_transfer(ftex_texture *texture, ftex_section descriptor)
{
    const ftex_format *format = texture->format;
    uint8_t transfer = descriptor.bytes[TRANSFER_AT];
    texture->traits.states_color_space = format->srgb || transfer != FTEX_TRANSFER_UNSPECIFIED;
    if (format->srgb == (transfer == FTEX_TRANSFER_SRGB))
        return;
    ftex_defect defect = {.kind = format->srgb ? FTEX_DEFECT_BAD_HEADER : FTEX_DEFECT_HEADER_QUIRK,
                          .mip = FTEX_NO_MIP,
                          .offset = descriptor.offset + TRANSFER_AT,
                          .found = transfer,
                          .expected = format->srgb ? FTEX_TRANSFER_SRGB : FTEX_TRANSFER_LINEAR};
    ftex_add_defect(
        texture, defect,
        "the descriptor's transfer function at byte %" PRIu64 " is %d, expected %s for %s",
        defect.offset, transfer, format->srgb ? "2 (sRGB)" : "1 (linear)", format->name);
}

static bool check_block_sides(ftex_texture *texture, ftex_section descriptor)
{
    const uint32_t sides[4] = {ftex_block_width(texture->format),
                               ftex_block_height(texture->format), 1, 1};
    bool agrees = true;
    for (size_t i = 0; agrees && i < FTEX_COUNT(sides); i++)
        agrees = expect(texture, descriptor, SIDES_AT + i, descriptor.bytes[SIDES_AT + i],
                        sides[i] - 1, "the descriptor's block side");
    return agrees;
}

/* Reports the first field in which the descriptor differs from the one that we would write. */
static void check_agreement(ftex_texture *texture, ftex_section descriptor)
{
    uint8_t proper[LARGEST_DESCRIPTOR] = {0};
    ftex_ktx2_write_descriptor(texture, proper);
    const uint8_t *bytes = descriptor.bytes;
    bool agrees = expect(texture, descriptor, MODEL_AT, bytes[MODEL_AT], proper[MODEL_AT],
                         "the descriptor's colour model") &&
                  check_block_sides(texture, descriptor);
    /* Older supercompressed files leave the plane's size 0. */
    bool unsized = bytes[PLANES_AT] == 0 && texture->supercompression;
    if (agrees && check_samples(texture, descriptor, proper) && !unsized)
        expect(texture, descriptor, PLANES_AT, bytes[PLANES_AT], proper[PLANES_AT],
               "the descriptor's bytes per block");
    check_transfer(texture, descriptor);
}

/* Basis formats have no vkFormat, so the descriptor is all that names them. */
static bool read_basis(ftex_texture *texture, const ftex_head *head, ftex_section descriptor)
{
    if (!ftex_expect_word(texture, head, FORMAT_AT, 0, "the Basis texture's vkFormat"))
        return false;
    bool uastc = descriptor.bytes[MODEL_AT] == MODEL_UASTC;
    uint8_t id = texture->ktx2.channel_ids[0];
    texture->basis =
        (ftex_basis_facts){.uastc = uastc,
                           .etc1s = !uastc,
                           .lacks_alpha = uastc ? id == FTEX_UASTC_RGB || id == FTEX_UASTC_RRR
                                                : sample_count(descriptor) == 1,
                           .srgb = texture->ktx2.transfer == FTEX_TRANSFER_SRGB};
    const char *name = !uastc ? (texture->basis.lacks_alpha ? "etc1s_rgb_unorm" : "etc1s_unorm")
                       : id == FTEX_UASTC_RG        ? "uastc_rg_unorm"
                       : texture->basis.lacks_alpha ? "uastc_rgb_unorm"
                                                    : "uastc_unorm";
    texture->format = ftex_format_retagged(ftex_format_named(name), texture->basis.srgb, false);
    texture->traits.states_color_space = texture->ktx2.transfer != FTEX_TRANSFER_UNSPECIFIED;
    check_block_sides(texture, descriptor);
    return true;
}

/* Names a format that we do not decode, and completes its footprint: older supercompressed files
 * leave the size out, and some formats' levels have sizes of their own. */
static void name_undecodable(ftex_texture *texture, uint32_t number, const uint8_t *descriptor)
{
    ftex_footprint *block = &texture->block;
    uint8_t model = descriptor[MODEL_AT], channel = descriptor[SAMPLES_AT + CHANNEL_AT];
    const char *floating = channel & CHANNEL_FLOAT ? "floating-point " : "";
    if (model == MODEL_ASTC) {
        ftex_set_undecodable_astc(texture, channel & CHANNEL_FLOAT);
    } else if (model == MODEL_BC6H || model == MODEL_UASTC_HDR) {
        ftex_set_undecodable(texture, model == MODEL_BC6H ? "BC6H" : "UASTC HDR");
        block->bytes = 16;
    } else if (model == MODEL_ETC1) {
        ftex_set_undecodable(texture, "ETC1 with no vkFormat");
    } else if (model == MODEL_PVRTC || model == MODEL_PVRTC2) {
        ftex_set_undecodable(texture, model == MODEL_PVRTC ? "PVRTC" : "PVRTC2");
        block->bytes = 0;
    } else if (model == MODEL_RGBSDA) {
        ftex_set_undecodable(texture, "uncompressed %stexels (vkFormat %" PRIu32 ")", floating,
                             number);
    } else {
        ftex_set_undecodable(texture, "%s (colour model %d)",
                             model > MODEL_UASTC && model <= MODEL_LAST_BASIS
                                 ? "a newer Basis Universal format"
                                 : "an unusual format",
                             model);
        block->bytes = model > MODEL_UASTC ? 0 : block->bytes;
    }
}

/* Vulkan's core formats, and the range that it reserves for extensions. */
static bool is_vulkan_format(uint32_t number)
{
    return number <= LAST_CORE_FORMAT || (number >= FIRST_EXTENSION_FORMAT && number < 1001000000);
}

/* The descriptor alone says what the file holds, unless it describes what vkFormat denies. */
static bool read_described(ftex_texture *texture, const ftex_head *head, ftex_section descriptor)
{
    const uint8_t *bytes = descriptor.bytes;
    uint32_t number = ftex_head_word(head, FORMAT_AT);
    uint8_t model = bytes[MODEL_AT];
    if (model == MODEL_ETC1S || model == MODEL_UASTC)
        return read_basis(texture, head, descriptor);
    /* HDR and 3D ASTC are extensions. */
    const bool has_other_formats = model == MODEL_ASTC && number >= FIRST_EXTENSION_FORMAT;
    for (size_t i = 0; i < ftex_format_count && !has_other_formats; i++)
        if (model && ftex_codec_of(&ftex_formats[i])->khronos.model == model)
            return ftex_expect_word(texture, head, FORMAT_AT, ftex_formats[i].vulkan,
                                    "the vkFormat");
    if (!is_vulkan_format(number)) {
        ftex_add_defect(texture, ftex_word_defect(FTEX_DEFECT_BAD_HEADER, head, FORMAT_AT, 141),
                        "the vkFormat at byte %d is %" PRIu32
                        ", expected a known one such as 141 (bc5_unorm)",
                        FORMAT_AT, number);
        return false;
    }
    texture->block =
        (ftex_footprint){bytes[SIDES_AT] + 1u, bytes[SIDES_AT + 1] + 1u, bytes[SIDES_AT + 2] + 1u,
                         bytes[PLANES_AT], model >= MODEL_UASTC || model == MODEL_ASTC};
    texture->undecodable_is_srgb = texture->ktx2.transfer == FTEX_TRANSFER_SRGB;
    name_undecodable(texture, number, bytes);
    return true;
}

bool ftex_ktx2_read_format(ftex_texture *texture, const ftex_head *head, ftex_section descriptor)
{
    uint32_t number = ftex_head_word(head, FORMAT_AT);
    for (size_t i = 0; i < ftex_format_count && number; i++)
        if (ftex_formats[i].vulkan == number)
            texture->format = &ftex_formats[i];
    if (check_frame(texture, descriptor)) {
        texture->traits.premultiplied = descriptor.bytes[FLAGS_AT] & FLAG_PREMULTIPLIED;
        texture->ktx2.transfer = descriptor.bytes[TRANSFER_AT];
        texture->ktx2.primaries = descriptor.bytes[PRIMARIES_AT];
        for (uint32_t i = 0; i < FTEX_MIN(sample_count(descriptor), 2); i++)
            texture->ktx2.channel_ids[i] =
                descriptor.bytes[SAMPLES_AT + i * SAMPLE_SIZE + CHANNEL_AT] & CHANNEL_ID;
        if (texture->format)
            check_agreement(texture, descriptor);
        else if (!read_described(texture, head, descriptor))
            return false;
    } else if (!texture->format) {
        return false;
    }
    ftex_set_format(texture, texture->format);
    if (texture->format || texture->block.height > 1)
        ftex_expect_word(texture, head, TYPE_SIZE_AT,
                         texture->format ? ftex_ktx_type_size(texture->format) : 1,
                         "the type size");
    return true;
}
