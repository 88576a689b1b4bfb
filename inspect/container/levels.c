#include "inspect/container/levels.h"

#include <inttypes.h>

#include "support/base/text.h"

/* Far beyond any file, yet small enough that a table's worth of them cannot wrap. */
static const uint64_t endless = UINT64_C(1) << 56;

ftex_defect ftex_level_defect(ftex_defect_kind kind, const ftex_level_table *table, uint32_t level,
                              size_t at, uint64_t found, uint64_t expected)
{
    size_t offset = table->entries_at + level * table->entry_size + at;
    return (ftex_defect){kind, (int)level, offset, found, expected, NULL, NULL};
}

static uint32_t level_stored_at(const ftex_level_table *table, uint32_t place)
{
    return table->smallest_first ? table->count - 1 - place : place;
}

/* Where a level starts in a well-made file. */
static uint64_t proper_offset(const ftex_level_table *table, uint32_t level)
{
    uint64_t offset = ftex_round_up(table->data_at, table->alignment);
    for (uint32_t place = 0; level_stored_at(table, place) != level; place++) {
        uint64_t needed = table->levels[level_stored_at(table, place)].needed;
        offset = ftex_round_up(offset + FTEX_MIN(needed, endless), table->alignment);
    }
    return offset;
}

static ftex_defect offset_defect(ftex_defect_kind kind, const ftex_level_table *table,
                                 uint32_t level)
{
    return ftex_level_defect(kind, table, level, 0, table->levels[level].offset,
                             proper_offset(table, level));
}

/* Returns how many levels follow each other without a gap, and where those end. */
static uint32_t count_contiguous(const ftex_level_table *table, uint64_t *end)
{
    *end = table->data_at;
    for (uint32_t place = 0; place < table->count; place++) {
        const ftex_level *entry = &table->levels[level_stored_at(table, place)];
        if (entry->offset != ftex_round_up(*end, table->alignment))
            return place;
        *end = entry->offset + FTEX_MIN(entry->size, endless);
    }
    return table->count;
}

static bool check_size(ftex_texture *texture, const ftex_level_table *table, uint32_t level)
{
    const ftex_level *entry = &table->levels[level];
    if (entry->size == entry->needed)
        return true;
    bool enough = entry->size > entry->needed;
    ftex_defect defect =
        ftex_level_defect(enough ? FTEX_DEFECT_MIP_LAYOUT : FTEX_DEFECT_MIP_SIZE, table, level,
                          table->size_at, entry->size, entry->needed);
    defect.cause = entry->size_cause;
    ftex_add_defect(texture, defect,
                    "mip %" PRIu32 "'s length at byte %" PRIu64 " is %s bytes, expected %s for "
                    "%" PRIu32 "x%" PRIu32,
                    level, defect.offset, ftex_grouped(entry->size).text,
                    ftex_grouped(entry->needed).text, ftex_mip_side(texture->width, level),
                    ftex_mip_side(texture->height, level));
    return enough;
}

static bool ends_inside(const ftex_texture *texture, const ftex_level *entry)
{
    return entry->offset <= texture->file.size && entry->size <= texture->file.size - entry->offset;
}

static const char *misplacement(const ftex_texture *texture, const ftex_level_table *table,
                                const ftex_level *entry)
{
    bool after_table = entry->offset >= table->entries_at + table->count * table->entry_size;
    if (entry->offset < table->data_at)
        return entry->offset < table->entries_at || after_table ? "lies inside the header"
                                                                : "lies inside the mip table";
    if (entry->offset % table->alignment)
        return "is not aligned to its blocks";
    return ends_inside(texture, entry) ? NULL : "runs past the end of the file";
}

static bool check_range(ftex_texture *texture, const ftex_level_table *table, uint32_t level)
{
    const ftex_level *entry = &table->levels[level];
    const char *fault = misplacement(texture, table, entry);
    if (!fault)
        return true;
    ftex_defect defect = offset_defect(FTEX_DEFECT_MIP_OFFSET, table, level);
    if (level == level_stored_at(table, 0) && entry->offset == 0)
        defect.cause = "the offsets count from the first block, not from the start of the file";
    ftex_add_defect(texture, defect,
                    "mip %" PRIu32 " %s: its offset at byte %" PRIu64 " is %s with a length of %s, "
                    "expected %s with a length of %s",
                    level, fault, defect.offset, ftex_grouped(entry->offset).text,
                    ftex_grouped(entry->size).text, ftex_grouped(defect.expected).text,
                    ftex_grouped(entry->needed).text);
    return false;
}

static void check_overlaps(ftex_texture *texture, ftex_level_table *table)
{
    for (uint32_t level = 1; level < table->count; level++)
        for (uint32_t other = 0; other < level; other++) {
            const ftex_level *a = &table->levels[level], *b = &table->levels[other];
            if (!a->sound || !b->sound || a->offset >= b->offset + b->needed ||
                b->offset >= a->offset + a->needed)
                continue;
            /* Blame the one that is out of place. */
            uint32_t moved = a->offset == proper_offset(table, level) ? other : level;
            ftex_defect defect = offset_defect(FTEX_DEFECT_MIP_OVERLAP, table, moved);
            ftex_add_defect(texture, defect,
                            "mip %" PRIu32 " shares bytes with mip %" PRIu32 ": its offset at byte "
                            "%" PRIu64 " is %s, expected %s",
                            moved, level + other - moved, defect.offset,
                            ftex_grouped(defect.found).text, ftex_grouped(defect.expected).text);
            table->levels[moved].sound = false;
        }
}

void ftex_check_levels(ftex_texture *texture, ftex_level_table *table)
{
    uint64_t end;
    bool cut_short = count_contiguous(table, &end) == table->count &&
                     !ftex_expect_bytes(texture, end, "its blocks");
    for (uint32_t level = 0; level < table->count; level++) {
        ftex_level *entry = &table->levels[level];
        bool enough = check_size(texture, table, level);
        bool inside = cut_short ? ends_inside(texture, entry) : check_range(texture, table, level);
        entry->sound = enough && inside;
    }
    check_overlaps(texture, table);
    texture->map = (ftex_file_map){.header_size = table->data_at,
                                   .part_count = table->count,
                                   .alignment = table->alignment,
                                   .smallest_first = table->smallest_first};
    for (uint32_t level = 0; level < table->count; level++)
        texture->map.parts[level] =
            (ftex_byte_range){table->levels[level].offset, table->levels[level].needed};
}

void ftex_check_packing(ftex_texture *texture, const ftex_level_table *table)
{
    uint64_t end;
    uint32_t packed = count_contiguous(table, &end);
    if (packed == table->count) {
        ftex_check_trailing_bytes(texture, end);
        return;
    }
    uint32_t level = level_stored_at(table, packed);
    ftex_defect defect = offset_defect(FTEX_DEFECT_MIP_LAYOUT, table, level);
    ftex_add_defect(texture, defect,
                    "the mips are not packed in order: mip %" PRIu32 "'s offset at byte %" PRIu64
                    " is %s, expected %s",
                    level, defect.offset, ftex_grouped(defect.found).text,
                    ftex_grouped(defect.expected).text);
}
