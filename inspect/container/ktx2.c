/* Khronos KTX 2.0 files. docs/formats.md says what is read and checked. */
#include <inttypes.h>

#include "inspect/container/basis_lz.h"
#include "inspect/container/ktx2_fields.h"
#include "inspect/container/ktx2_format.h"
#include "inspect/container/ktx2_keys.h"
#include "inspect/container/ktx2_writer.h"
#include "inspect/container/levels.h"
#include "inspect/container/supercompression.h"
#include "support/base/text.h"

/* The schemes that Khronos leaves to vendors. */
enum { FIRST_VENDOR_SCHEME = 0x10000, LAST_VENDOR_SCHEME = 0x1FFFF };

typedef struct ktx2_file {
    ftex_texture *texture;
    const ftex_head *head;
    uint32_t scheme;
    ftex_shape shape;
    ftex_level_table table;
} ktx2_file;

/* The sections follow the index, in order. Moves the start of the levels past this one. */
static bool place_section(ktx2_file *file, size_t at, ftex_byte_range range, const char *what)
{
    ftex_texture *texture = file->texture;
    uint64_t proper = ftex_round_up(file->table.data_at, at == GLOBAL_AT ? 8 : 1);
    if (range.size == 0)
        return true;
    if (range.offset < file->table.data_at ||
        (range.offset != proper && range.offset > texture->file.size)) {
        ftex_add_defect(texture, ftex_defect_at(FTEX_DEFECT_BAD_HEADER, at, range.offset, proper),
                        "the offset of %s at byte %zu is %s, expected %s", what, at,
                        ftex_grouped(range.offset).text, ftex_grouped(proper).text);
        return false;
    }
    file->table.data_at = range.offset + FTEX_MIN(range.size, UINT64_MAX - range.offset);
    if (at == GLOBAL_AT && file->scheme != FTEX_SCHEME_BASIS_LZ) /* it is never read */
        return ftex_expect_bytes(texture, file->table.data_at, what);
    return ftex_ktx_check_section(texture, range, at + (at == GLOBAL_AT ? 8 : 4), what);
}

static ftex_byte_range section_at(const ftex_head *head, size_t at)
{
    if (at == GLOBAL_AT)
        return (ftex_byte_range){ftex_load_le64(head->bytes + at),
                                 ftex_load_le64(head->bytes + at + 8)};
    return (ftex_byte_range){ftex_head_word(head, at), ftex_head_word(head, at + 4)};
}

static bool place_sections(ktx2_file *file)
{
    const ftex_head *head = file->head;
    file->table.count = file->shape.mips;
    file->table.data_at = entry_at(file->table.count);
    return ftex_expect_bytes(file->texture, file->table.data_at, "the level index") &&
           place_section(file, DESCRIPTOR_AT, section_at(head, DESCRIPTOR_AT), "the descriptor") &&
           place_section(file, KEYS_AT, section_at(head, KEYS_AT), "the key/value data") &&
           place_section(file, GLOBAL_AT, section_at(head, GLOBAL_AT), "the global data");
}

static bool view_section(const ktx2_file *file, size_t at, ftex_buffer *buffer,
                         ftex_section *section, ftex_error *error)
{
    const ftex_byte_range range = section_at(file->head, at);
    *section = (ftex_section){NULL, range.offset, (uint32_t)range.size};
    if (range.size)
        section->bytes =
            ftex_input_view(&file->texture->file, range.offset, section->size, buffer, error);
    return section->bytes || range.size == 0;
}

/* Sets `known` to whether the format could be told. */
static bool read_sections(ktx2_file *file, bool *known, ftex_error *error)
{
    ftex_buffer buffer = {0};
    ftex_section descriptor;
    const bool read = view_section(file, DESCRIPTOR_AT, &buffer, &descriptor, error);
    *known = read && ftex_ktx2_read_format(file->texture, file->head, descriptor);
    free(buffer.data);
    return read && ftex_ktx_read_keys(file->texture, section_at(file->head, KEYS_AT),
                                      ftex_ktx2_read_key, FTEX_DEFECT_BAD_HEADER, error);
}

static bool is_inflatable(uint32_t scheme)
{
    return scheme == FTEX_SCHEME_NONE || scheme == FTEX_SCHEME_ZSTANDARD ||
           scheme == FTEX_SCHEME_ZLIB;
}

/* What the format asks of the other fields. Returns whether the levels can be found. */
static bool check_fields(ktx2_file *file)
{
    ftex_texture *texture = file->texture;
    const ftex_head *head = file->head;
    bool in_blocks = file->texture->block.height > 1;
    if (in_blocks && ftex_head_word(head, HEIGHT_AT) == 0)
        return ftex_expect_word(texture, head, HEIGHT_AT, texture->width, "the height");
    if (in_blocks)
        ftex_check_mip_count(
            texture, FTEX_DEFECT_BAD_HEADER, ftex_head_word(head, MIPS_AT),
            FTEX_MAX(file->table.count, ftex_full_mip_count(texture->width, texture->height)),
            MIPS_AT);
    if (texture->basis.etc1s && file->scheme != FTEX_SCHEME_BASIS_LZ)
        return ftex_expect_word(texture, head, SCHEME_AT, FTEX_SCHEME_BASIS_LZ,
                                "ETC1S's supercompression scheme");
    if (texture->format && file->scheme >= FIRST_VENDOR_SCHEME &&
        file->scheme <= LAST_VENDOR_SCHEME)
        ftex_set_undecodable(texture, "%s under a vendor's supercompression (scheme 0x%" PRIX32 ")",
                             texture->format->name, file->scheme);
    if (texture->format && !texture->basis.etc1s && !is_inflatable(file->scheme)) {
        ftex_add_defect(texture,
                        ftex_word_defect(FTEX_DEFECT_BAD_HEADER, head, SCHEME_AT, FTEX_SCHEME_NONE),
                        "the supercompression scheme at byte %d is %" PRIu32
                        ", expected 0 (none), 2 (Zstandard) or 3 (zlib) for %s",
                        SCHEME_AT, file->scheme, texture->format->name);
        return false;
    }
    if (texture->basis.etc1s && section_at(head, GLOBAL_AT).size == 0) {
        ftex_add_defect(
            texture, ftex_word_defect(FTEX_DEFECT_BAD_HEADER, head, GLOBAL_AT + 8, 1),
            "the length of the global data at byte %d is 0, expected BasisLZ's codebooks",
            GLOBAL_AT + 8);
        return false;
    }
    if (texture->format && texture->format->channels == 2 && !texture->traits.swizzle[0])
        texture->traits.layout = FTEX_LAYOUT_RG;
    ftex_check_shape(texture, file->shape, WIDTH_AT, HEIGHT_AT);
    return true;
}

/* Of all layers and faces; 0 if unknown. */
static uint64_t inflated_size(const ktx2_file *file, uint32_t level)
{
    if (!is_inflatable(file->scheme) && file->scheme != FTEX_SCHEME_BASIS_LZ)
        return 0;
    return ftex_level_bytes(file->texture, level) * file->shape.layers * file->shape.faces;
}

static void check_inflated_size(ktx2_file *file, uint32_t level)
{
    ftex_level *entry = &file->table.levels[level];
    uint64_t stated = ftex_load_le64(file->head->bytes + entry_at(level) + ENTRY_INFLATED_AT);
    uint64_t needed = inflated_size(file, level);
    bool plain = file->scheme == FTEX_SCHEME_NONE;
    if (file->scheme == FTEX_SCHEME_BASIS_LZ) {
        ftex_expect_field(file->texture,
                          ftex_level_defect(FTEX_DEFECT_BAD_HEADER, &file->table, level,
                                            ENTRY_INFLATED_AT, stated, 0),
                          "a BasisLZ level's uncompressed length");
        return;
    }
    if (needed == 0 || stated == needed || (plain && stated == entry->size))
        return;
    ftex_defect defect = ftex_level_defect(FTEX_DEFECT_MIP_SIZE, &file->table, level,
                                           ENTRY_INFLATED_AT, stated, needed);
    ftex_add_defect(file->texture, defect,
                    "mip %" PRIu32 "'s uncompressed length at byte %" PRIu64
                    " is %s bytes, expected %s for %" PRIu32 "x%" PRIu32,
                    level, defect.offset, ftex_grouped(stated).text, ftex_grouped(needed).text,
                    ftex_mip_side(file->texture->width, level),
                    ftex_mip_side(file->texture->height, level));
    entry->sound &= plain;
}

static void read_index(ktx2_file *file)
{
    ftex_level_table *table = &file->table;
    bool plain = file->scheme == FTEX_SCHEME_NONE;
    table->alignment = !plain                       ? 1
                       : file->texture->block.bytes ? level_alignment(file->texture->block.bytes)
                                                    : 4;
    for (uint32_t level = 0; level < table->count; level++) {
        const uint8_t *entry = file->head->bytes + entry_at(level);
        uint64_t size = ftex_load_le64(entry + ENTRY_SIZE_AT), needed = inflated_size(file, level);
        table->levels[level] = (ftex_level){.offset = ftex_load_le64(entry),
                                            .size = size,
                                            .needed = plain && needed ? needed : FTEX_MAX(size, 1)};
    }
    size_t header_defects = file->texture->defect_count;
    ftex_check_levels(file->texture, table);
    for (uint32_t level = 0; level < table->count; level++)
        check_inflated_size(file, level);
    bool faultless =
        file->texture->defect_count == header_defects && !ftex_texture_damage(file->texture);
    if (faultless && (file->texture->block.bytes || !plain))
        ftex_check_packing(file->texture, table);
}

/* Makes the surfaces of a level, whose layers and faces lie one after another from `start`. */
static void place_level(ktx2_file *file, uint32_t level, const ftex_input *input, uint64_t start)
{
    ftex_texture *texture = file->texture;
    const ftex_level *entry = &file->table.levels[level];
    uint32_t chains = ftex_chain_count(texture);
    uint64_t each = inflated_size(file, level) / chains;
    bool shared = file->scheme != FTEX_SCHEME_NONE || chains == 1;
    for (uint32_t chain = 0; chain < chains; chain++) {
        ftex_surface *surface = &texture->surfaces[chain * texture->mip_count + level];
        surface->offset = entry->offset + (shared ? 0 : chain * each);
        surface->size = shared ? entry->size : each;
        surface->input = input;
        surface->start = start + chain * each;
    }
}

static bool inflate_level(ktx2_file *file, uint32_t level, ftex_error *error)
{
    ftex_level *entry = &file->table.levels[level];
    ftex_packed_level packed = {file->scheme == FTEX_SCHEME_ZLIB ? FTEX_ZLIB : FTEX_ZSTANDARD,
                                entry->offset, entry->size, inflated_size(file, level)};
    ftex_inflation result;
    if (!ftex_inflate_level(file->texture, &packed, file->texture->surfaces[level].start, &result,
                            error))
        return false;
    entry->sound = !result.fault;
    if (result.fault)
        ftex_add_defect(file->texture,
                        (ftex_defect){FTEX_DEFECT_MIP_SIZE, (int)level, entry->offset, result.size,
                                      packed.inflated_size, NULL, NULL},
                        "mip %" PRIu32
                        "'s %s data at byte %s does not inflate to the expected %s bytes: %s",
                        level, file->texture->supercompression, ftex_grouped(entry->offset).text,
                        ftex_grouped(packed.inflated_size).text, result.fault);
    return true;
}

/* Makes room for the sound levels, and places their surfaces there. Sets `placed` unless they are
 * too many bytes or none. */
static bool make_room(ktx2_file *file, bool *placed, ftex_error *error)
{
    ftex_texture *texture = file->texture;
    uint64_t total = 0;
    for (uint32_t level = 0; level < file->table.count; level++) {
        place_level(file, level, &texture->inflated, total);
        total += file->table.levels[level].sound ? inflated_size(file, level) : 0;
    }
    if (total > FTEX_MAX_INFLATED) {
        ftex_defect defect = ftex_level_defect(FTEX_DEFECT_TOO_LARGE, &file->table, 0,
                                               ENTRY_INFLATED_AT, total, FTEX_MAX_INFLATED);
        ftex_add_defect(
            texture, defect,
            "the uncompressed lengths from byte %" PRIu64 " add up to %s, expected at most %s",
            defect.offset, ftex_byte_size(total).text, ftex_byte_size(FTEX_MAX_INFLATED).text);
    }
    *placed = total > 0 && total <= FTEX_MAX_INFLATED && !texture->header_only;
    return !*placed || ftex_reserve_inflated(texture, total, error);
}

static bool inflate_levels(ktx2_file *file, bool *inflated, ftex_error *error)
{
    if (!make_room(file, inflated, error))
        return false;
    for (uint32_t level = 0; *inflated && level < file->table.count; level++)
        if (file->table.levels[level].sound && !inflate_level(file, level, error))
            return false;
    return true;
}

static bool unpack_basis_lz(ktx2_file *file, bool *unpacked, ftex_error *error)
{
    ftex_texture *texture = file->texture;
    ftex_buffer buffer = {0};
    ftex_section global;
    bool read = view_section(file, GLOBAL_AT, &buffer, &global, error);
    if (read && ftex_basis_lz_check(texture, global, &file->table))
        read = make_room(file, unpacked, error) &&
               (!*unpacked || ftex_basis_lz_unpack(texture, global, &file->table, error));
    free(buffer.data);
    return read;
}

static bool load_levels(ktx2_file *file, ftex_error *error)
{
    ftex_texture *texture = file->texture;
    if (!ftex_try_make_surfaces(texture, file->table.count, file->shape.layers, file->shape.faces,
                                error))
        return false;
    for (uint32_t level = 0; level < file->table.count; level++)
        place_level(file, level, &texture->file, file->table.levels[level].offset);
    bool readable = texture->format && file->scheme == FTEX_SCHEME_NONE;
    if (texture->format && !readable &&
        !(texture->basis.etc1s ? unpack_basis_lz : inflate_levels)(file, &readable, error))
        return false;
    for (uint32_t i = 0; readable && i < ftex_surface_count(texture); i++)
        texture->surfaces[i].sound = file->table.levels[i % texture->mip_count].sound;
    texture->undecodable_vram = ftex_total_bytes(texture);
    return true;
}

static bool parse(ftex_texture *texture, const ftex_head *head, ftex_error *error)
{
    static const char *const schemes[] = {NULL, "BasisLZ", "Zstandard", "zlib",
                                          "an unknown scheme"};
    ktx2_file file = {.texture = texture,
                      .head = head,
                      .scheme = ftex_head_word(head, SCHEME_AT),
                      .table = {.entries_at = HEADER_SIZE,
                                .entry_size = ENTRY_SIZE,
                                .size_at = ENTRY_SIZE_AT,
                                .smallest_first = true}};
    if (!ftex_expect_bytes(texture, HEADER_SIZE, "the header") ||
        !ftex_ktx_read_shape(texture, head, WIDTH_AT, &file.shape) || !place_sections(&file))
        return true;
    texture->ktx2.scheme = file.scheme;
    texture->supercompression = schemes[FTEX_MIN(file.scheme, FTEX_COUNT(schemes) - 1)];
    bool known = false;
    if (!read_sections(&file, &known, error))
        return false;
    if (!known || !check_fields(&file))
        return true;
    read_index(&file);
    return load_levels(&file, error);
}

const ftex_container ftex_container_ktx2 = {
    .extension = ".ktx2",
    .magic = "\xABKTX 20\xBB\r\n\x1A\n",
    .magic_size = 12,
    .parse = parse,
    .wrap = ftex_ktx2_wrap,
    .append_blocks = ftex_ktx2_append_blocks,
    .retag = ftex_ktx2_retag,
    .set_count = ftex_ktx2_set_count,
    .set_level = ftex_ktx2_set_level,
};
