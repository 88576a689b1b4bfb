#include "inspect/container/ktx1_levels.h"

#include <inttypes.h>
#include <string.h>

#include "inspect/container/ktx.h"
#include "inspect/container/supercompression.h"
#include "inspect/container/writing.h"
#include "support/base/text.h"

enum { WORD = 4, CHUNK = 256 << 10 /* holds the longest row */ };

/* How the file stores one level. */
typedef struct stored_level {
    uint64_t at;       /* of the word with its size */
    uint64_t stated;   /* that size */
    uint64_t each;     /* bytes in a surface */
    uint64_t length;   /* after the word, without padding */
    bool is_unpadded;  /* against the specification */
    bool is_too_short; /* or too long to trust, so later levels cannot be found */
} stored_level;

/* The size word counts one face of a lone cube, and all of any other level. */
static uint32_t surfaces_counted(const ftex_texture *texture)
{
    return texture->is_array || texture->layer_count > 1 ? ftex_chain_count(texture) : 1;
}

static uint64_t row_bytes(const ftex_texture *texture, uint32_t level)
{
    return ftex_divide_up(ftex_mip_side(texture->width, level), texture->block.width) *
           texture->block.bytes;
}

static uint64_t padded_bytes(const ftex_texture *texture, uint32_t level)
{
    const uint64_t row = row_bytes(texture, level);
    return row ? ftex_level_bytes(texture, level) / row * ftex_round_up(row, WORD) : 0;
}

/* Whether the word is a size that some writer gives this level, and if so which. */
static bool explain_size(const ftex_texture *texture, uint32_t level, stored_level *stored)
{
    const uint64_t sizes[] = {padded_bytes(texture, level), ftex_level_bytes(texture, level)};
    const uint32_t chains = ftex_chain_count(texture),
                   fewest = texture->layer_count > 1 ? chains : 1;
    for (size_t i = 0; i < FTEX_COUNT(sizes); i++)
        if (stored->stated == sizes[i] * chains || stored->stated == sizes[i] * fewest) {
            stored->each = sizes[i];
            stored->is_unpadded = sizes[i] != sizes[0];
            return true;
        }
    return false;
}

/* A word past the end of the file is taken to be right. */
static bool read_size(const ftex_texture *texture, uint32_t level, stored_level *stored,
                      ftex_error *error)
{
    uint8_t word[WORD];
    stored->stated = padded_bytes(texture, level) * surfaces_counted(texture);
    if (stored->at + WORD > texture->file.size)
        return true;
    if (!ftex_input_read(&texture->file, stored->at, word, WORD, error))
        return false;
    stored->stated = ftex_load_word(word, texture->map.is_big_endian);
    return true;
}

static void report_size(ftex_texture *texture, ftex_defect_kind kind, uint32_t level,
                        const stored_level *stored, const char *cause)
{
    const uint64_t proper = padded_bytes(texture, level) * surfaces_counted(texture);
    /* Without the padding itself, the right size would be no better. */
    ftex_defect defect = ftex_defect_at(kind, stored->at, stored->stated,
                                        stored->is_unpadded ? stored->stated : proper);
    defect.mip = (int)level;
    defect.cause = cause;
    ftex_add_defect(
        texture, defect,
        "mip %" PRIu32 "'s length at byte %s is %s bytes, expected %s for %" PRIu32 "x%" PRIu32,
        level, ftex_grouped(stored->at).text, ftex_grouped(stored->stated).text,
        ftex_grouped(proper).text, texture->surfaces[level].width, texture->surfaces[level].height);
}

static void interpret_size(ftex_texture *texture, uint32_t level, stored_level *stored)
{
    const uint32_t chains = ftex_chain_count(texture), counted = surfaces_counted(texture);
    if (texture->block.bytes == 0) {
        stored->each = stored->stated / counted;
        stored->length = ftex_round_up(stored->stated, WORD) * (chains / counted);
    } else if (explain_size(texture, level, stored)) {
        stored->length = stored->each * chains;
        if (stored->is_unpadded || stored->stated != stored->each * counted)
            report_size(texture, FTEX_DEFECT_HEADER_QUIRK, level, stored,
                        stored->is_unpadded ? "the writer did not pad the rows to 4 bytes"
                                            : "a cube states one face's size, and an array all");
    } else {
        stored->each = padded_bytes(texture, level);
        stored->length = stored->stated;
        stored->is_too_short = counted != chains || stored->stated < stored->each * chains ||
                               stored->at + WORD + stored->stated > texture->file.size;
        report_size(texture, stored->is_too_short ? FTEX_DEFECT_MIP_SIZE : FTEX_DEFECT_MIP_LAYOUT,
                    level, stored, NULL);
    }
}

/* Where the next level starts. A writer that pads no rows may not pad its levels either. */
static bool find_next(const ftex_texture *texture, uint32_t level, const stored_level *stored,
                      uint64_t *next, ftex_error *error)
{
    const uint64_t end = stored->at + WORD + stored->length;
    *next = stored->at + WORD + ftex_round_up(stored->length, WORD);
    if (!stored->is_unpadded || *next == end)
        return true;
    stored_level following = {.at = end};
    if (level + 1 == texture->mip_count)
        *next = *next > texture->file.size ? end : *next;
    else if (!read_size(texture, level + 1, &following, error))
        return false;
    else if (explain_size(texture, level + 1, &following))
        *next = end;
    return true;
}

/* Between the file's byte order and ours. */
static void swap_bytes(const ftex_texture *texture, const ftex_format *format, uint8_t *bytes,
                       size_t size)
{
    const size_t unit = texture->map.is_big_endian ? ftex_ktx_type_size(format) : 1;
    for (uint8_t *first = bytes; unit > 1 && first < bytes + size; first += unit)
        for (size_t i = 0; i < unit / 2; i++) {
            const uint8_t low = first[i];
            first[i] = first[unit - 1 - i];
            first[unit - 1 - i] = low;
        }
}

static bool needs_unpacking(const ftex_texture *texture, const ftex_surface *surface)
{
    return surface->sound &&
           (surface->size != ftex_surface_bytes(texture->format, surface->width, surface->height) ||
            (texture->map.is_big_endian && ftex_ktx_type_size(texture->format) > 1));
}

/* Copies a surface to `start` in the texture's `inflated` input, as plain rows. */
static bool unpack_surface(ftex_texture *texture, ftex_surface *surface, uint64_t start,
                           uint8_t *chunk, ftex_error *error)
{
    const size_t row = ftex_row_pitch(texture->format, surface->width);
    const size_t pitch = (size_t)(surface->size / surface->height), most = CHUNK / pitch;
    for (size_t y = 0; y < surface->height; y += most) {
        const size_t rows = FTEX_MIN(most, surface->height - y);
        if (!ftex_input_read(&texture->file, surface->offset + y * pitch, chunk, rows * pitch,
                             error))
            return false;
        for (size_t i = 1; i < rows; i++)
            memmove(chunk + i * row, chunk + i * pitch, row);
        swap_bytes(texture, texture->format, chunk, rows * row);
        if (!ftex_store_inflated(texture, start + y * row, chunk, rows * row, error))
            return false;
    }
    surface->input = &texture->inflated;
    surface->start = start;
    return true;
}

static bool unpack_surfaces(ftex_texture *texture, ftex_error *error)
{
    ftex_surface *const end = texture->surfaces + ftex_surface_count(texture);
    uint64_t size = 0;
    for (ftex_surface *surface = texture->surfaces; surface < end; surface++) {
        surface->sound &= !(texture->header_only && needs_unpacking(texture, surface));
        size += needs_unpacking(texture, surface) ? surface->size : 0;
    }
    if (size == 0)
        return true;
    uint8_t *chunk = ftex_try_alloc(CHUNK, error);
    bool unpacked = chunk && ftex_reserve_inflated(texture, size, error);
    uint64_t start = 0;
    for (ftex_surface *surface = texture->surfaces; unpacked && surface < end; surface++)
        if (needs_unpacking(texture, surface)) {
            unpacked = unpack_surface(texture, surface, start, chunk, error);
            start += surface->size;
        }
    free(chunk);
    return unpacked;
}

static void place_level(ftex_texture *texture, uint32_t level, const stored_level *stored,
                        uint64_t next)
{
    const uint32_t chains = ftex_chain_count(texture);
    for (uint32_t chain = 0; chain < chains; chain++) {
        ftex_surface *surface = &texture->surfaces[chain * texture->mip_count + level];
        surface->offset = surface->start = stored->at + WORD + chain * stored->each;
        surface->size = stored->each;
        surface->sound = texture->format && surface->offset + surface->size <= texture->file.size;
    }
    const uint64_t needed = stored->each * chains;
    const bool is_oversized = texture->block.bytes && stored->length > needed;
    texture->map.parts[texture->map.part_count++] =
        (ftex_byte_range){stored->at, is_oversized ? WORD + needed : next - stored->at};
    texture->undecodable_vram +=
        texture->block.bytes ? ftex_level_bytes(texture, level) * chains : needed;
}

bool ftex_ktx1_read_levels(ftex_texture *texture, ftex_error *error)
{
    uint64_t end = texture->map.header_size;
    texture->map.alignment = 1;
    for (uint32_t level = 0; level < texture->mip_count; level++) {
        stored_level stored = {.at = end};
        if (!read_size(texture, level, &stored, error))
            return false;
        interpret_size(texture, level, &stored);
        if (stored.is_too_short)
            return unpack_surfaces(texture, error);
        if (!find_next(texture, level, &stored, &end, error))
            return false;
        place_level(texture, level, &stored, end);
    }
    if (ftex_expect_bytes(texture, end, "its blocks"))
        ftex_check_trailing_bytes(texture, end);
    return unpack_surfaces(texture, error);
}

bool ftex_ktx1_append_blocks(const ftex_texture *texture, const ftex_texture *blocks,
                             ftex_draft *draft, ftex_error *error)
{
    bool written = true;
    for (uint32_t level = 0; written && level < texture->mip_count; level++) {
        const uint64_t size = padded_bytes(texture, level) * surfaces_counted(texture);
        const size_t pitch = (size_t)ftex_round_up(row_bytes(texture, level), WORD);
        uint8_t word[WORD];
        ftex_store_word(word, (uint32_t)size, texture->map.is_big_endian);
        written = size <= UINT32_MAX ? ftex_draft_add(draft, word, WORD, error)
                                     : FTEX_FAIL(error, "a .ktx file's mip must be under 4 GiB");
        for (uint32_t i = level; written && i < ftex_surface_count(texture);
             i += texture->mip_count)
            written = ftex_append_rows(texture, blocks, i, pitch, swap_bytes, draft, error);
    }
    return written;
}

/* Only a level that was too long has another size now. */
void ftex_ktx1_set_level(const ftex_texture *texture, uint8_t *file, uint32_t level,
                         ftex_byte_range range)
{
    (void)level;
    uint8_t *word = file + range.offset;
    if (ftex_load_word(word, texture->map.is_big_endian) > range.size - WORD)
        ftex_store_word(word, (uint32_t)(range.size - WORD), texture->map.is_big_endian);
}
