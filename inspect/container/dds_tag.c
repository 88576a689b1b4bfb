#include "inspect/container/dds_tag.h"

#include <string.h>

#include "inspect/container/dds_fields.h"
#include "inspect/container/dds_format.h"

enum { STANDARD_FLAGS = 0xFFFFF };

static void add_dx10_fields(const ftex_texture *texture, ftex_head *head)
{
    head->size = DX10_SIZE;
    memcpy(head->bytes + FOURCC_AT, (const char[]){'D', 'X', '1', '0'}, 4);
    ftex_set_head_word(head, BITS_AT, 0);
    ftex_set_head_word(head, DIMENSION_AT, DIMENSION_2D);
    ftex_set_head_word(head, MISC_AT, texture->face_count == 6 ? MISC_CUBE : 0);
    ftex_set_head_word(head, LAYERS_AT, 1);
}

/* Takes the FourCC, or the masks and their flags, from the header that we would write. */
static bool rename_legacy(const ftex_format *format, ftex_head *head)
{
    const ftex_texture plain = {.format = format, .layer_count = 1};
    ftex_head proper = {0};
    ftex_error ignored;
    if (!ftex_dds_write_format(&plain, &proper, &ignored) || ftex_dds_is_dx10(&proper))
        return false;
    size_t end = ftex_is_compressed(format) ? BITS_AT : CAPS_AT;
    memcpy(head->bytes + FOURCC_AT, proper.bytes + FOURCC_AT, end - FOURCC_AT);
    ftex_set_head_word(head, PIXEL_FLAGS_AT,
                       (ftex_head_word(head, PIXEL_FLAGS_AT) & ~(uint32_t)STANDARD_FLAGS) |
                           ftex_head_word(&proper, PIXEL_FLAGS_AT));
    return true;
}

/* Only NVIDIA's tools can say sRGB in a legacy header, with a flag beside their signature. */
static bool retag_legacy(const ftex_format *present, const ftex_format *format, ftex_head *head)
{
    bool signed_by_nvtt = memcmp(head->bytes + SIGNATURE_AT, "NVTT", 4) == 0;
    bool same_name = ftex_format_retagged(present, format->srgb, present->is_signed) == format;
    if (format->srgb ? !signed_by_nvtt || !format->dxgi || !same_name
                     : !same_name && !rename_legacy(format, head))
        return false;
    uint32_t flags = ftex_head_word(head, PIXEL_FLAGS_AT) & ~(uint32_t)NVTT_SRGB;
    ftex_set_head_word(head, PIXEL_FLAGS_AT, flags | (format->srgb ? NVTT_SRGB : 0));
    return true;
}

static bool retag_head(const ftex_texture *texture, const ftex_format *format, ftex_head *head,
                       ftex_error *error)
{
    if (!ftex_dds_is_dx10(head) && format->codec == FTEX_BC7) {
        if (ftex_find_defect(texture, FTEX_DEFECT_HEADER_QUIRK))
            return FTEX_FAIL(error, "loaders would not forgive its quirks in a DX10 header");
        add_dx10_fields(texture, head);
    }
    if (!ftex_dds_is_dx10(head))
        return retag_legacy(texture->format, format, head) ||
               FTEX_FAIL(error, "a legacy DDS header cannot say %s", format->name);
    ftex_set_head_word(head, DXGI_AT, ftex_dds_dxgi_number(format));
    return ftex_dds_dxgi_number(format) ||
           FTEX_FAIL(error, "a DX10 header cannot say %s", format->name);
}

bool ftex_dds_retag(const ftex_texture *texture, const ftex_format *format, ftex_draft *header,
                    ftex_error *error)
{
    ftex_head head = {.size = (size_t)header->size};
    memcpy(head.bytes, header->bytes, head.size);
    header->size = 0;
    return retag_head(texture, format, &head, error) &&
           ftex_draft_add(header, head.bytes, head.size, error);
}
