#include "validate/repair/rewrite.h"

#include <string.h>

#include "inspect/container/export.h"
#include "inspect/container/ftex_fields.h"
#include "validate/repair/dds_tag.h"
#include "validate/repair/ktx2_writer.h"

/* A parser names only the first of related faults, so mending one may show the next. */
enum { MOST_ROUNDS = 4 };

static bool is_in(const ftex_texture *texture, const char *container)
{
    return strcmp(texture->container, container) == 0;
}

/* Reads the start of a .ftex or DDS file and retags it. `growth` is how many bytes it gained. */
static bool read_retagged_head(const ftex_texture *texture, const ftex_format *format,
                               ftex_head *head, size_t *growth, ftex_error *error)
{
    *head = (ftex_head){.size = (size_t)FTEX_MIN(texture->file.size, sizeof head->bytes / 2)};
    *growth = 0;
    if (!ftex_input_read(&texture->file, 0, head->bytes, head->size, error))
        return false;
    if (!format)
        return true;
    if (is_in(texture, "dds"))
        return ftex_dds_retag(texture, format, head, growth, error);
    ftex_set_head_word(head, FORMAT_AT, format->ftex);
    return format->ftex || FTEX_FAIL(error, "a .ftex file cannot hold %s", format->name);
}

/* Their blocks have one size, so that writers mistake one for the other. */
static bool is_bc5_or_bc7(const ftex_format *format)
{
    return format->codec == FTEX_BC5 || format->codec == FTEX_BC7;
}

bool ftex_can_retag(const ftex_texture *texture, const ftex_format *format, ftex_error *why)
{
    const ftex_format *present = texture->format;
    if (ftex_format_retagged(present, format->srgb, format->is_signed) != format &&
        !(is_bc5_or_bc7(present) && is_bc5_or_bc7(format)))
        return FTEX_FAIL(why, "%s cannot become %s without encoding it again", present->name,
                         format->name);
    if (is_in(texture, "ktx2"))
        return ftex_ktx2_can_retag(texture, format, why);
    ftex_head head;
    size_t growth;
    return read_retagged_head(texture, format, &head, &growth, why);
}

/* Where the blocks end, in a .ftex or DDS file; that may be past the end of a truncated one. */
static uint64_t end_of_blocks(const ftex_texture *texture)
{
    uint64_t end = 0;
    for (uint32_t i = 0; i < ftex_surface_count(texture); i++)
        end = FTEX_MAX(end, texture->surfaces[i].offset + texture->surfaces[i].size);
    return end;
}

/* In .ftex and DDS files, the surfaces stay where they are. */
static bool rewrite_in_place(const ftex_texture *texture, const ftex_changes *changes,
                             ftex_input *file, ftex_error *error)
{
    ftex_head head;
    size_t growth;
    if (!read_retagged_head(texture, changes->format, &head, &growth, error))
        return false;
    size_t size = (size_t)FTEX_MAX(end_of_blocks(texture), changes->packs ? 0 : texture->file.size);
    uint8_t *bytes = ftex_try_alloc(size + growth, error);
    if (!bytes)
        return false;
    *file = ftex_input_adopt(bytes, size + growth);
    bool read = ftex_input_read(&texture->file, 0, bytes + growth,
                                (size_t)FTEX_MIN(size, texture->file.size), error);
    memcpy(bytes, head.bytes, FTEX_MIN(head.size, size + growth));
    for (uint32_t i = 0; read && changes->blocks && i < ftex_surface_count(texture); i++) {
        const ftex_surface *surface = &changes->blocks->surfaces[i];
        read = ftex_input_read(surface->input, surface->start,
                               bytes + growth + texture->surfaces[i].offset, (size_t)surface->size,
                               error);
    }
    if (!read)
        ftex_input_close(file);
    return read;
}

/* A new table, under the header that it had. */
static bool pack_ftex(const ftex_texture *texture, ftex_input *file, ftex_error *error)
{
    if (!ftex_export_to_memory(texture, ".ftex", file, error))
        return false;
    if (ftex_input_read(&texture->file, 0, file->owned, HEADER_SIZE, error))
        return true;
    ftex_input_close(file);
    return false;
}

bool ftex_rewrite(const ftex_texture *texture, const ftex_changes *changes, ftex_input *file,
                  ftex_error *error)
{
    if (is_in(texture, "ktx2"))
        return ftex_ktx2_rewrite(texture, changes->format, changes->blocks, changes->packs, file,
                                 error);
    if (is_in(texture, "ftex") && changes->packs)
        return pack_ftex(texture, file, error);
    return rewrite_in_place(texture, changes, file, error);
}

static bool has_defect(const ftex_texture *texture, ftex_defect_kind kind)
{
    for (size_t i = 0; i < texture->defect_count; i++)
        if (texture->defects[i].kind == kind)
            return true;
    return false;
}

/* A field is a word if the word there has the value found, and otherwise a byte. */
static void set_expected(const ftex_texture *parsed, ftex_defect_kind kind, uint8_t *bytes)
{
    for (size_t i = 0; i < parsed->defect_count; i++) {
        const ftex_defect *defect = &parsed->defects[i];
        if (defect->kind != kind || defect->offset + 4 > parsed->file.size)
            continue;
        uint8_t *field = bytes + defect->offset;
        if (ftex_load_le32(field) == defect->found)
            ftex_store_le32(field, (uint32_t)defect->expected);
        else if (*field == defect->found)
            *field = (uint8_t)defect->expected;
    }
}

static bool is_same_picture(const ftex_texture *a, const ftex_texture *b)
{
    return a->format == b->format && a->width == b->width && a->height == b->height &&
           a->mip_count == b->mip_count && ftex_chain_count(a) == ftex_chain_count(b);
}

bool ftex_mend_fields(const ftex_texture *texture, ftex_defect_kind kind, ftex_input *file,
                      ftex_error *error)
{
    size_t size = (size_t)texture->file.size;
    uint8_t *bytes = ftex_try_alloc(size, error);
    bool read = bytes && ftex_input_read(&texture->file, 0, bytes, size, error), mended = false;
    ftex_texture *parsed = NULL;
    for (int round = 0; read && !mended && round < MOST_ROUNDS; round++) {
        set_expected(parsed ? parsed : texture, kind, bytes);
        ftex_texture_close(parsed);
        parsed = ftex_texture_parse(ftex_input_borrow(bytes, size), "", error);
        read = parsed;
        mended = read && !has_defect(parsed, kind) && is_same_picture(texture, parsed);
    }
    /* Levels past 1x1, which a DDS header no longer counts, would be left as trailing bytes. */
    if (mended && is_in(texture, "dds") && has_defect(parsed, FTEX_DEFECT_MIP_LAYOUT) &&
        !has_defect(texture, FTEX_DEFECT_MIP_LAYOUT))
        size = (size_t)end_of_blocks(parsed);
    ftex_texture_close(parsed);
    if (mended) {
        *file = ftex_input_adopt(bytes, size);
        return true;
    }
    free(bytes);
    return read && FTEX_FAIL(error, "no values of its fields make the header correct");
}
