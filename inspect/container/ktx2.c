/* Khronos KTX 2.0 files. docs/formats.md says what is read and checked. */
#include <inttypes.h>

#include "inspect/container/basis_lz.h"
#include "inspect/container/ktx2_fields.h"
#include "inspect/container/ktx2_format.h"
#include "inspect/container/ktx2_keys.h"
#include "inspect/container/levels.h"
#include "inspect/container/supercompression.h"
#include "support/base/text.h"

enum { MAX_SECTION = 16 << 20 };

typedef struct ktx2_file {
    ftex_texture *texture;
    const ftex_head *head;
    uint32_t scheme, depth, layers, faces;
    ftex_footprint block;
    ftex_level_table table;
} ktx2_file;

/* The least common multiple of the block's size and 4. */
static uint32_t level_alignment(uint32_t block_bytes)
{
    return block_bytes * (block_bytes % 4 == 0 ? 1 : block_bytes % 2 == 0 ? 2 : 4);
}

/* Reads what says how long the level index is. A height of 0 means a 1D texture. */
static bool read_shape(ktx2_file *file)
{
    ftex_texture *texture = file->texture;
    const ftex_head *head = file->head;
    texture->width = ftex_head_word(head, WIDTH_AT);
    texture->height = FTEX_MAX(ftex_head_word(head, HEIGHT_AT), 1);
    file->depth = ftex_head_word(head, DEPTH_AT);
    file->layers = FTEX_MAX(ftex_head_word(head, LAYERS_AT), 1);
    file->faces = ftex_head_word(head, FACES_AT);
    texture->is_array = ftex_head_word(head, LAYERS_AT) > 0;
    texture->ktx2.scheme = file->scheme;
    file->table.count = FTEX_MAX(ftex_head_word(head, MIPS_AT), 1);
    bool usable = ftex_check_extent(texture, WIDTH_AT, HEIGHT_AT);
    usable &= ftex_check_layers(texture, "the depth", file->depth, DEPTH_AT);
    usable &= ftex_check_layers(texture, "the layer count", file->layers, LAYERS_AT);
    if (file->faces == 6)
        usable &= ftex_expect_word(texture, head, DEPTH_AT, 0, "the cube's depth");
    else
        usable &= ftex_expect_word(texture, head, FACES_AT, 1, "the face count");
    uint32_t full = ftex_full_mip_count(FTEX_MAX(texture->width, file->depth), texture->height);
    return usable &&
           ftex_check_mip_count(texture, FTEX_DEFECT_BAD_HEADER, file->table.count, full, MIPS_AT);
}

/* The sections follow the index, in order. Moves the start of the levels past this one. */
static bool place_section(ktx2_file *file, size_t at, uint64_t offset, uint64_t size,
                          const char *what)
{
    ftex_texture *texture = file->texture;
    uint64_t proper = ftex_round_up(file->table.data_at, at == GLOBAL_AT ? 8 : 1);
    if (size == 0)
        return true;
    if (offset < file->table.data_at || (offset != proper && offset > texture->file.size)) {
        ftex_defect defect = {FTEX_DEFECT_BAD_HEADER, FTEX_NO_MIP, at, offset, proper, NULL, NULL};
        ftex_add_defect(texture, defect, "the offset of %s at byte %zu is %s, expected %s", what,
                        at, ftex_grouped(offset).text, ftex_grouped(proper).text);
        return false;
    }
    file->table.data_at = offset + FTEX_MIN(size, UINT64_MAX - offset);
    if (!ftex_expect_bytes(texture, file->table.data_at, what))
        return false;
    if (size <= MAX_SECTION || (at == GLOBAL_AT && file->scheme != FTEX_SCHEME_BASIS_LZ))
        return true;
    size_t size_at = at + (at == GLOBAL_AT ? 8 : 4);
    ftex_add_defect(texture,
                    ftex_word_defect(FTEX_DEFECT_TOO_LARGE, file->head, size_at, MAX_SECTION),
                    "the length of %s at byte %zu is %s, expected at most %s", what, size_at,
                    ftex_grouped(size).text, ftex_grouped(MAX_SECTION).text);
    return false;
}

static ftex_section section_at(const ftex_head *head, size_t at)
{
    return (ftex_section){NULL, ftex_head_word(head, at), ftex_head_word(head, at + 4)};
}

static bool place_sections(ktx2_file *file)
{
    const ftex_head *head = file->head;
    ftex_section descriptor = section_at(head, DESCRIPTOR_AT), keys = section_at(head, KEYS_AT);
    file->table.data_at = entry_at(file->table.count);
    return ftex_expect_bytes(file->texture, file->table.data_at, "the level index") &&
           place_section(file, DESCRIPTOR_AT, descriptor.offset, descriptor.size,
                         "the descriptor") &&
           place_section(file, KEYS_AT, keys.offset, keys.size, "the key/value data") &&
           place_section(file, GLOBAL_AT, ftex_load_le64(head->bytes + GLOBAL_AT),
                         ftex_load_le64(head->bytes + GLOBAL_AT + 8), "the global data");
}

/* Sets `known` to whether the format could be told. */
static bool read_sections(ktx2_file *file, bool *known, ftex_error *error)
{
    ftex_texture *texture = file->texture;
    ftex_section sections[] = {section_at(file->head, DESCRIPTOR_AT),
                               section_at(file->head, KEYS_AT)};
    ftex_buffer buffers[2] = {{0}};
    bool read = true;
    for (size_t i = 0; read && i < 2; i++)
        if (sections[i].size) {
            sections[i].bytes = ftex_input_view(&texture->file, sections[i].offset,
                                                sections[i].size, &buffers[i], error);
            read = sections[i].bytes;
        }
    if (read) {
        *known = ftex_ktx2_read_format(texture, file->head, sections[0], &file->block);
        ftex_ktx2_read_keys(texture, sections[1]);
    }
    free(buffers[0].data);
    free(buffers[1].data);
    return read;
}

/* What the format asks of the other fields. Returns whether the levels can be found. */
static bool check_fields(ktx2_file *file)
{
    ftex_texture *texture = file->texture;
    const ftex_head *head = file->head;
    bool in_blocks = file->block.height > 1;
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
    if (texture->format && !texture->basis.etc1s &&
        (file->scheme == FTEX_SCHEME_BASIS_LZ || file->scheme > FTEX_SCHEME_ZLIB)) {
        ftex_add_defect(texture,
                        ftex_word_defect(FTEX_DEFECT_BAD_HEADER, head, SCHEME_AT, FTEX_SCHEME_NONE),
                        "the supercompression scheme at byte %d is %" PRIu32
                        ", expected 0 (none), 2 (Zstandard) or 3 (zlib) for %s",
                        SCHEME_AT, file->scheme, texture->format->name);
        return false;
    }
    if (texture->basis.etc1s && ftex_load_le64(head->bytes + GLOBAL_AT + 8) == 0) {
        ftex_add_defect(
            texture, ftex_word_defect(FTEX_DEFECT_BAD_HEADER, head, GLOBAL_AT + 8, 1),
            "the length of the global data at byte %d is 0, expected BasisLZ's codebooks",
            GLOBAL_AT + 8);
        return false;
    }
    if (texture->format && texture->format->channels == 2 && !texture->traits.swizzle[0])
        texture->traits.layout = FTEX_LAYOUT_RG;
    ftex_check_shape(texture, file->faces, file->depth, WIDTH_AT, HEIGHT_AT);
    return true;
}

/* Of all layers and faces; 0 if unknown. */
static uint64_t inflated_size(const ktx2_file *file, uint32_t level)
{
    if (file->scheme > FTEX_SCHEME_ZLIB)
        return 0;
    return ftex_level_bytes(file->texture, file->block, file->depth, level) * file->layers *
           file->faces;
}

static void check_inflated_size(ktx2_file *file, uint32_t level)
{
    ftex_level *entry = &file->table.levels[level];
    uint64_t stated = ftex_load_le64(file->head->bytes + entry_at(level) + ENTRY_INFLATED_AT);
    uint64_t needed = inflated_size(file, level);
    bool plain = file->scheme == FTEX_SCHEME_NONE;
    if (needed == 0 || file->scheme == FTEX_SCHEME_BASIS_LZ || stated == needed ||
        (plain && stated == entry->size))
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
    table->alignment = !plain ? 1 : file->block.bytes ? level_alignment(file->block.bytes) : 4;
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
        file->texture->defect_count == header_defects && !ftex_texture_is_damaged(file->texture);
    if (faultless && (file->block.bytes || !plain))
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
    ftex_section global = {NULL, ftex_load_le64(file->head->bytes + GLOBAL_AT),
                           ftex_head_word(file->head, GLOBAL_AT + 8)};
    global.bytes = ftex_input_view(&texture->file, global.offset, global.size, &buffer, error);
    bool read = global.bytes;
    if (read && ftex_basis_lz_check(texture, global, &file->table))
        read = make_room(file, unpacked, error) &&
               (!*unpacked || ftex_basis_lz_unpack(texture, global, &file->table, error));
    free(buffer.data);
    return read;
}

static bool load_levels(ktx2_file *file, ftex_error *error)
{
    ftex_texture *texture = file->texture;
    if (!ftex_try_make_surfaces(texture, file->table.count, file->layers, file->faces, error))
        return false;
    for (uint32_t level = 0; level < file->table.count; level++)
        place_level(file, level, &texture->file, file->table.levels[level].offset);
    bool readable = texture->format && file->scheme == FTEX_SCHEME_NONE;
    if (texture->format && !readable &&
        !(texture->basis.etc1s ? unpack_basis_lz : inflate_levels)(file, &readable, error))
        return false;
    for (uint32_t i = 0; readable && i < ftex_surface_count(texture); i++)
        texture->surfaces[i].sound = file->table.levels[i % texture->mip_count].sound;
    if (texture->undecodable)
        texture->undecodable_vram = ftex_total_bytes(texture, file->block);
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
    if (!ftex_expect_bytes(texture, HEADER_SIZE, "the header") || !read_shape(&file) ||
        !place_sections(&file))
        return true;
    texture->supercompression = schemes[FTEX_MIN(file.scheme, FTEX_SCHEME_ZLIB + 1)];
    bool known = false;
    if (!read_sections(&file, &known, error))
        return false;
    if (!known || !check_fields(&file))
        return true;
    read_index(&file);
    return load_levels(&file, error);
}

static void write_sections(const ftex_texture *texture, ftex_head *head)
{
    uint32_t descriptor_at = (uint32_t)entry_at(texture->mip_count);
    uint32_t keys_at =
        descriptor_at + ftex_ktx2_write_descriptor(texture, head->bytes + descriptor_at);
    head->size = keys_at;
    ftex_ktx2_write_keys(&texture->traits, head);
    ftex_set_head_word(head, DESCRIPTOR_AT, descriptor_at);
    ftex_set_head_word(head, DESCRIPTOR_AT + 4, keys_at - descriptor_at);
    ftex_set_head_word(head, KEYS_AT, keys_at);
    ftex_set_head_word(head, KEYS_AT + 4, (uint32_t)head->size - keys_at);
}

static void set_long_word(ftex_head *head, size_t offset, uint64_t value)
{
    ftex_set_head_word(head, offset, (uint32_t)value);
    ftex_set_head_word(head, offset + 4, (uint32_t)(value >> 32));
}

static bool wrap(ftex_texture *texture, ftex_head *head, ftex_error *error)
{
    const ftex_format *format = texture->format;
    if (!format->vulkan)
        return ftex_refuse_format(format, ".ktx2", error);
    ftex_set_head_word(head, FTEX_KTX2_FORMAT_AT, format->vulkan);
    ftex_set_head_word(head, FTEX_KTX2_TYPE_SIZE_AT, ftex_ktx2_type_size(format));
    ftex_set_head_word(head, WIDTH_AT, texture->width);
    ftex_set_head_word(head, HEIGHT_AT, texture->height);
    ftex_set_head_word(head, LAYERS_AT, texture->layer_count > 1 ? texture->layer_count : 0);
    ftex_set_head_word(head, FACES_AT, texture->face_count);
    ftex_set_head_word(head, MIPS_AT, texture->mip_count);
    write_sections(texture, head);

    uint64_t end = head->size;
    for (uint32_t level = texture->mip_count; level-- > 0;) {
        uint64_t start = end = ftex_round_up(end, level_alignment(format->block_bytes));
        for (uint32_t chain = 0; chain < ftex_chain_count(texture); chain++) {
            ftex_surface *surface = &texture->surfaces[chain * texture->mip_count + level];
            surface->offset = end;
            end += surface->size;
        }
        set_long_word(head, entry_at(level), start);
        set_long_word(head, entry_at(level) + ENTRY_SIZE_AT, end - start);
        set_long_word(head, entry_at(level) + ENTRY_INFLATED_AT, end - start);
    }
    return true;
}

const ftex_container ftex_container_ktx2 = {".ktx2", "\xABKTX 20\xBB\r\n\x1A\n", 12, parse, wrap};
