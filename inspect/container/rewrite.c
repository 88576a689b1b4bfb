#include "inspect/container/rewrite.h"

#include <string.h>

#include "inspect/container/unused.h"
#include "support/base/text.h"

/* A parser names only the first of related faults, so mending one may show the next. */
enum { MOST_ROUNDS = 4 };

static bool copy_header(const ftex_texture *texture, ftex_draft *draft, ftex_error *error)
{
    return ftex_draft_copy(draft, &texture->file, 0, texture->map.header_size, error);
}

static bool copy_rest(const ftex_texture *texture, uint64_t start, ftex_draft *draft,
                      ftex_error *error)
{
    return start >= texture->file.size ||
           ftex_draft_copy(draft, &texture->file, start, texture->file.size - start, error);
}

/* Their blocks have one size, so that writers mistake one for the other. */
static bool is_bc5_or_bc7(const ftex_format *format)
{
    return format->codec == FTEX_BC5 || format->codec == FTEX_BC7;
}

static bool retag_header(const ftex_texture *texture, const ftex_format *format, ftex_draft *draft,
                         ftex_error *error)
{
    const ftex_format *present = texture->format;
    if (ftex_format_retagged(present, format->srgb, format->is_signed) != format &&
        !(is_bc5_or_bc7(present) && is_bc5_or_bc7(format)))
        return FTEX_FAIL(error, "%s cannot become %s without encoding it again", present->name,
                         format->name);
    const ftex_container *container = ftex_container_of(texture);
    if (!container->retag)
        return FTEX_FAIL(error, "a %s file has no tag", container->extension);
    return copy_header(texture, draft, error) && container->retag(texture, format, draft, error);
}

bool ftex_can_retag(const ftex_texture *texture, const ftex_format *format, ftex_error *why)
{
    ftex_draft header = {0};
    const bool can = retag_header(texture, format, &header, why);
    free(header.bytes);
    return can;
}

bool ftex_retag(const ftex_texture *texture, const ftex_format *format, ftex_input *file,
                ftex_error *error)
{
    ftex_draft draft = {0};
    const bool made = retag_header(texture, format, &draft, error) &&
                      copy_rest(texture, texture->map.header_size, &draft, error);
    return ftex_draft_finish(&draft, made, file);
}

/* Whether new blocks can simply be written over the old ones. */
static bool is_stored_plainly(const ftex_texture *texture)
{
    if (!ftex_container_of(texture)->append_blocks)
        return true;
    for (uint32_t i = 0; i < ftex_surface_count(texture); i++)
        if (!texture->surfaces[i].sound || texture->surfaces[i].input != &texture->file)
            return false;
    return true;
}

bool ftex_can_replace_blocks(const ftex_texture *texture, ftex_error *why)
{
    return is_stored_plainly(texture) ||
           !ftex_unused_bytes(texture, ftex_end_of_blocks(texture)).has_data ||
           FTEX_FAIL(why, "the bytes between its mips would be lost");
}

static bool overwrite_blocks(const ftex_texture *texture, const ftex_texture *blocks,
                             ftex_draft *draft, ftex_error *error)
{
    bool read = ftex_draft_copy(draft, &texture->file, 0, texture->file.size, error) &&
                ftex_draft_pad(draft, ftex_end_of_blocks(texture), error);
    for (uint32_t i = 0; read && i < ftex_surface_count(texture); i++) {
        const ftex_surface *from = &blocks->surfaces[i];
        read = ftex_input_read(from->input, from->start, draft->bytes + texture->surfaces[i].start,
                               (size_t)ftex_level_bytes(texture, i % texture->mip_count), error);
    }
    return read;
}

bool ftex_replace_blocks(const ftex_texture *texture, const ftex_texture *blocks, ftex_input *file,
                         ftex_error *error)
{
    ftex_draft draft = {0};
    const bool made =
        is_stored_plainly(texture)
            ? overwrite_blocks(texture, blocks, &draft, error)
            : ftex_can_replace_blocks(texture, error) && copy_header(texture, &draft, error) &&
                  ftex_container_of(texture)->append_blocks(texture, blocks, &draft, error) &&
                  copy_rest(texture, ftex_end_of_blocks(texture), &draft, error);
    return ftex_draft_finish(&draft, made, file);
}

/* The same parts in their proper order, with no unused bytes. */
static bool pack(const ftex_texture *texture, ftex_input *file, ftex_error *error)
{
    const ftex_file_map *map = &texture->map;
    const ftex_container *container = ftex_container_of(texture);
    ftex_draft draft = {0};
    bool made = copy_header(texture, &draft, error);
    for (uint32_t place = 0; made && place < map->part_count; place++) {
        const uint32_t level = map->smallest_first ? map->part_count - 1 - place : place;
        const ftex_byte_range old = map->parts[level],
                              new = {ftex_round_up(draft.size, map->alignment), old.size};
        made = ftex_draft_pad(&draft, new.offset, error) &&
               ftex_draft_copy(&draft, &texture->file, old.offset, old.size, error);
        if (made && container->set_level)
            container->set_level(texture, draft.bytes, level, new);
    }
    return ftex_draft_finish(&draft, made, file);
}

/* A field is a word if the word there has the value found, and otherwise a byte. */
static void set_expected(const ftex_texture *parsed, ftex_defect_kind kind, uint8_t *bytes)
{
    for (size_t i = 0; i < parsed->defect_count; i++) {
        const ftex_defect *defect = &parsed->defects[i];
        if (defect->kind != kind || defect->offset + 4 > parsed->file.size)
            continue;
        uint8_t *field = bytes + defect->offset;
        if (ftex_load_word(field, parsed->map.is_big_endian) == defect->found)
            ftex_store_word(field, (uint32_t)defect->expected, parsed->map.is_big_endian);
        else if (*field == defect->found)
            *field = (uint8_t)defect->expected;
    }
}

static ftex_texture *parse_draft(const ftex_draft *draft, ftex_error *error)
{
    return ftex_texture_parse(ftex_input_borrow(draft->bytes, (size_t)draft->size), "", error);
}

/* Counting more mips or layers may bring to light damage that the lower count had hidden. */
static ftex_texture *mend_count(const ftex_texture *texture, ftex_draft *draft, ftex_error *error)
{
    ftex_head head = {.size = (size_t)FTEX_MIN(draft->size, sizeof head.bytes)};
    memcpy(head.bytes, draft->bytes, head.size);
    ftex_container_of(texture)->set_count(&head, texture->uncounted);
    memcpy(draft->bytes, head.bytes, head.size);
    ftex_texture *parsed = parse_draft(draft, error);
    const ftex_defect *damage = parsed ? ftex_texture_damage(parsed) : NULL;
    if (!damage)
        return parsed;
    ftex_error_set(error, "with the true count, %s", damage->message);
    ftex_texture_close(parsed);
    return NULL;
}

static bool is_same_picture(const ftex_texture *a, const ftex_texture *b)
{
    return a->format == b->format && a->width == b->width && a->height == b->height &&
           a->mip_count == b->mip_count && ftex_chain_count(a) == ftex_chain_count(b);
}

/* Gives each field with a defect of this kind the value that the parser expected. */
static ftex_texture *mend_fields(const ftex_texture *texture, ftex_defect_kind kind,
                                 ftex_draft *draft, ftex_error *error)
{
    ftex_texture *parsed = NULL;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        set_expected(parsed ? parsed : texture, kind, draft->bytes);
        ftex_texture_close(parsed);
        parsed = parse_draft(draft, error);
        if (!parsed || (!ftex_find_defect(parsed, kind) && is_same_picture(texture, parsed)))
            return parsed;
    }
    ftex_texture_close(parsed);
    ftex_error_set(error, "no values of its fields make the header correct");
    return NULL;
}

bool ftex_can_rewrap(const ftex_texture *texture, ftex_defect_kind kind, ftex_error *why)
{
    if (kind == FTEX_DEFECT_MIP_LAYOUT) {
        const ftex_unused unused = ftex_unused_bytes(texture, UINT64_MAX);
        return texture->uncounted.value || !ftex_may_be_surfaces(texture, unused) ||
               FTEX_FAIL(why,
                         "its %s unused bytes may be mips or layers that the header leaves out",
                         ftex_grouped(unused.size).text);
    }
    bool is_in_fields = kind == FTEX_DEFECT_RESERVED_FIELD || kind == FTEX_DEFECT_HEADER_QUIRK;
    for (size_t i = 0; i < texture->defect_count; i++)
        if (texture->defects[i].kind == kind)
            is_in_fields &= texture->defects[i].found != texture->defects[i].expected;
    return is_in_fields || FTEX_FAIL(why, "no change to its header would mend this");
}

bool ftex_rewrap_drops_data(const ftex_texture *texture, ftex_defect_kind kind)
{
    return kind == FTEX_DEFECT_MIP_LAYOUT &&
           (texture->uncounted.value ? texture->has_data_past_uncounted
                                     : ftex_unused_bytes(texture, UINT64_MAX).has_data);
}

bool ftex_rewrap(const ftex_texture *texture, ftex_defect_kind kind, ftex_input *file,
                 ftex_error *error)
{
    if (!ftex_can_rewrap(texture, kind, error))
        return false;
    const bool recounts = kind == FTEX_DEFECT_MIP_LAYOUT;
    if (recounts && !texture->uncounted.value)
        return pack(texture, file, error);
    ftex_draft draft = {0};
    if (!ftex_draft_copy(&draft, &texture->file, 0, texture->file.size, error))
        return ftex_draft_finish(&draft, false, file);
    ftex_texture *mended =
        recounts ? mend_count(texture, &draft, error) : mend_fields(texture, kind, &draft, error);
    /* A quirk's repair may leave levels past 1x1, which the header no longer counts. */
    const bool packs = mended && ftex_find_defect(mended, FTEX_DEFECT_MIP_LAYOUT) &&
                       (recounts || (!ftex_find_defect(texture, FTEX_DEFECT_MIP_LAYOUT) &&
                                     !ftex_unused_bytes(mended, UINT64_MAX).has_data));
    const bool made = packs ? pack(mended, file, error) : ftex_draft_finish(&draft, mended, file);
    ftex_texture_close(mended);
    free(draft.bytes);
    return made;
}
