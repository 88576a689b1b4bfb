/* The engine's .ftex file. docs/formats.md has its layout and what the engine accepts. */
#include <inttypes.h>

#include "inspect/container/container.h"
#include "support/text.h"

enum { VERSION_AT = 4, FORMAT_AT = 8, WIDTH_AT = 12, HEIGHT_AT = 16, MIPS_AT = 20 };
enum { RESERVED_AT = 24, HEADER_SIZE = 32 };
enum { ENTRY_SIZE_AT = 4, ENTRY_WIDTH_AT = 8, ENTRY_HEIGHT_AT = 12, ENTRY_SIZE = 16 };
enum { VERSION = 1, ENGINE_MAX_MIPS = 32, BLOCK_BYTES = 16 };

static const char line_ends_rewritten[] =
    "its line ends were rewritten, as a blanket `text` rule in .gitattributes does";

static uint32_t field(const ftex_head *head, size_t offset)
{
    return ftex_load_le32(head->bytes + offset);
}

static size_t entry_at(uint32_t level)
{
    return HEADER_SIZE + (size_t)level * ENTRY_SIZE;
}

static uint64_t needed_bytes(const ftex_surface *mip)
{
    return ftex_divide_up(mip->width, 4) * ftex_divide_up(mip->height, 4) * BLOCK_BYTES;
}

/* Two other engines use the same magic number. */
static bool name_other_engine(ftex_texture *texture, const ftex_head *head)
{
    const uint32_t fox_version = 0x4001EB85; /* 2.03 as a float */
    bool fox = field(head, VERSION_AT) == fox_version;
    bool independence_war = field(head, FORMAT_AT) > 3 && field(head, 20) == 1 &&
                            field(head, 24) <= 1 && field(head, 28) == 32;
    if (!fox && !independence_war)
        return false;
    size_t at = fox ? VERSION_AT : 28;
    ftex_defect defect = {.kind = FTEX_DEFECT_WRONG_FILE_TYPE,
                          .mip = FTEX_NO_MIP,
                          .offset = at,
                          .found = field(head, at),
                          .expected = fox ? VERSION : 0};
    ftex_add_defect(texture, defect,
                    "this is %s texture, which shares the FTEX magic number: the word at byte %zu "
                    "is 0x%" PRIX64 ", expected %" PRIu64,
                    fox ? "a Fox Engine" : "an Independence War 2", at, defect.found,
                    defect.expected);
    texture->container = NULL;
    return true;
}

static ftex_defect header_field(ftex_defect_kind kind, const ftex_head *head, size_t offset,
                                uint64_t expected)
{
    return (ftex_defect){kind, FTEX_NO_MIP, offset, field(head, offset), expected, NULL, NULL};
}

static ftex_defect entry_field(ftex_defect_kind kind, const ftex_head *head, uint32_t level,
                               size_t offset, uint64_t expected)
{
    ftex_defect defect = header_field(kind, head, entry_at(level) + offset, expected);
    defect.mip = (int)level;
    return defect;
}

static void read_format(ftex_texture *texture, const ftex_head *head)
{
    uint32_t code = field(head, FORMAT_AT);
    for (size_t i = 0; i < ftex_format_count && code; i++)
        if (ftex_formats[i].ftex == code)
            texture->format = &ftex_formats[i];
    if (!texture->format)
        ftex_add_defect(texture, header_field(FTEX_DEFECT_BAD_HEADER, head, FORMAT_AT, 1),
                        "the format at byte %d is %" PRIu32
                        ", expected 1 (bc7_srgb), 2 (bc7_unorm) or 3 (bc5_unorm)",
                        FORMAT_AT, code);
    else if (texture->format->codec == FTEX_BC5)
        texture->traits.role = FTEX_ROLE_NORMAL;
}

/* Returns how many entries the table has, or 0 if that cannot be told. */
static uint32_t check_mip_count(ftex_texture *texture, const ftex_head *head, bool extent_fits)
{
    uint32_t count = field(head, MIPS_AT);
    uint32_t full =
        extent_fits ? ftex_full_mip_count(texture->width, texture->height) : ENGINE_MAX_MIPS;
    ftex_defect defect = header_field(FTEX_DEFECT_BAD_HEADER, head, MIPS_AT, full);
    if (count == 0 || count > full) {
        defect.cause = count == full + 1 ? "the writer counted one level past 1x1" : NULL;
        ftex_add_defect(texture, defect,
                        "the mip count at byte %d is %" PRIu32 ", expected 1 to %" PRIu32, MIPS_AT,
                        count, full);
    } else if (count < full && extent_fits) {
        defect.kind = FTEX_DEFECT_MIP_CHAIN_INCOMPLETE;
        defect.cause = count == 1 ? "encoded without -mipmap" : NULL;
        ftex_add_defect(texture, defect,
                        "the chain stops at %" PRIu32 "x%" PRIu32 ": the mip count at byte %d is "
                        "%" PRIu32 ", expected %" PRIu32,
                        ftex_mip_side(texture->width, count - 1),
                        ftex_mip_side(texture->height, count - 1), MIPS_AT, count, full);
    }
    return count <= ENGINE_MAX_MIPS ? count : 0;
}

static void check_dimensions(ftex_texture *texture, const ftex_head *head, uint32_t level)
{
    const ftex_surface *mip = &texture->surfaces[level];
    uint32_t width = field(head, entry_at(level) + ENTRY_WIDTH_AT);
    uint32_t height = field(head, entry_at(level) + ENTRY_HEIGHT_AT);
    if (width == mip->width && height == mip->height)
        return;
    bool in_width = width != mip->width;
    ftex_defect defect = entry_field(FTEX_DEFECT_MIP_DIMENSIONS, head, level,
                                     in_width ? ENTRY_WIDTH_AT : ENTRY_HEIGHT_AT,
                                     in_width ? mip->width : mip->height);
    if (defect.found == 0)
        defect.cause = "the writer halved the sides without clamping them to 1";
    else if (defect.found == ftex_round_up(defect.expected, 4))
        defect.cause = "the writer rounded the sides up to whole blocks";
    ftex_add_defect(texture, defect,
                    "mip %" PRIu32 "'s size at byte %" PRIu64 " is %" PRIu32 "x%" PRIu32
                    ", expected %" PRIu32 "x%" PRIu32,
                    level, defect.offset, width, height, mip->width, mip->height);
}

static const char *size_formula(const ftex_surface *mip, uint32_t level)
{
    if (mip->size == (uint64_t)mip->width * mip->height)
        return "the writer counted texels, not whole 4x4 blocks";
    if (level > 0 && mip->size == mip[-1].size / 4)
        return "the writer took a quarter of the level above";
    if (mip->size == (uint64_t)(mip->width / 4) * (mip->height / 4) * BLOCK_BYTES)
        return "the writer rounded the block count down, not up";
    return NULL;
}

static bool check_size(ftex_texture *texture, const ftex_head *head, uint32_t level)
{
    const ftex_surface *mip = &texture->surfaces[level];
    uint64_t needed = needed_bytes(mip);
    if (mip->size == needed)
        return true;
    bool enough = mip->size > needed;
    ftex_defect defect = entry_field(enough ? FTEX_DEFECT_MIP_LAYOUT : FTEX_DEFECT_MIP_SIZE, head,
                                     level, ENTRY_SIZE_AT, needed);
    defect.cause = size_formula(mip, level);
    ftex_add_defect(texture, defect,
                    "mip %" PRIu32 "'s length at byte %" PRIu64 " is %s bytes, expected %s for "
                    "%" PRIu32 "x%" PRIu32,
                    level, defect.offset, ftex_grouped(mip->size).text, ftex_grouped(needed).text,
                    mip->width, mip->height);
    return enough;
}

/* Where a level starts in a well-made file. */
static uint64_t proper_offset(const ftex_texture *texture, uint32_t entries, uint32_t level)
{
    uint64_t offset = entry_at(entries);
    for (uint32_t i = 0; i < level; i++)
        offset += needed_bytes(&texture->surfaces[i]);
    return offset;
}

static bool check_range(ftex_texture *texture, const ftex_head *head, uint32_t entries,
                        uint32_t level)
{
    const ftex_surface *mip = &texture->surfaces[level];
    bool too_early = mip->offset < entry_at(entries);
    if (!too_early && mip->offset + mip->size <= texture->file.size)
        return true;
    ftex_defect defect =
        entry_field(FTEX_DEFECT_MIP_OFFSET, head, level, 0, proper_offset(texture, entries, level));
    const char *where = !too_early                  ? "runs past the end of the file"
                        : mip->offset < HEADER_SIZE ? "lies inside the header"
                                                    : "lies inside the mip table";
    if (level == 0 && mip->offset == 0)
        defect.cause = "the offsets count from the first block, not from the start of the file";
    ftex_add_defect(texture, defect,
                    "mip %" PRIu32 " %s: its offset at byte %" PRIu64 " is %s with a length of %s, "
                    "expected %s with a length of %s",
                    level, where, defect.offset, ftex_grouped(mip->offset).text,
                    ftex_grouped(mip->size).text, ftex_grouped(defect.expected).text,
                    ftex_grouped(needed_bytes(mip)).text);
    return false;
}

static void check_overlaps(ftex_texture *texture, const ftex_head *head, uint32_t entries)
{
    ftex_surface *mips = texture->surfaces;
    for (uint32_t level = 1; level < texture->mip_count; level++)
        for (uint32_t other = 0; other < level; other++) {
            ftex_surface *a = &mips[level], *b = &mips[other];
            if (!a->sound || !b->sound || a->offset >= b->offset + needed_bytes(b) ||
                b->offset >= a->offset + needed_bytes(a))
                continue;
            /* Blame the one that is out of place. */
            uint32_t moved = a->offset == proper_offset(texture, entries, level) ? other : level;
            ftex_defect defect = entry_field(FTEX_DEFECT_MIP_OVERLAP, head, moved, 0,
                                             proper_offset(texture, entries, moved));
            ftex_add_defect(texture, defect,
                            "mip %" PRIu32 " shares bytes with mip %" PRIu32 ": its offset at byte "
                            "%" PRIu64 " is %s, expected %s",
                            moved, level + other - moved, defect.offset,
                            ftex_grouped(defect.found).text, ftex_grouped(defect.expected).text);
            mips[moved].sound = false;
        }
}

/* Gaps, order and trailing bytes. */
static void check_packing(ftex_texture *texture, const ftex_head *head, uint32_t entries)
{
    uint64_t end = entry_at(entries);
    for (uint32_t level = 0; level < texture->mip_count; level++) {
        const ftex_surface *mip = &texture->surfaces[level];
        if (mip->offset != end) {
            ftex_add_defect(texture, entry_field(FTEX_DEFECT_MIP_LAYOUT, head, level, 0, end),
                            "the mips are not packed in order: mip %" PRIu32
                            "'s offset at byte %zu is %s, expected %s",
                            level, entry_at(level), ftex_grouped(mip->offset).text,
                            ftex_grouped(end).text);
            return;
        }
        end += mip->size;
    }
    uint64_t size = texture->file.size;
    if (size > end)
        ftex_add_defect(
            texture, (ftex_defect){FTEX_DEFECT_MIP_LAYOUT, FTEX_NO_MIP, end, size, end, NULL, NULL},
            "%s unused byte%s after the last mip: the file is %s bytes, expected %s",
            ftex_grouped(size - end).text, ftex_plural(size - end), ftex_grouped(size).text,
            ftex_grouped(end).text);
}

static void read_table(ftex_texture *texture, const ftex_head *head, uint32_t entries)
{
    uint32_t full = ftex_full_mip_count(texture->width, texture->height);
    ftex_make_surfaces(texture, FTEX_MIN(entries, full), 1, 1);
    bool contiguous = true;
    uint64_t end = entry_at(entries);
    for (uint32_t level = 0; level < texture->mip_count; level++) {
        ftex_surface *mip = &texture->surfaces[level];
        mip->offset = mip->start = field(head, entry_at(level));
        mip->size = field(head, entry_at(level) + ENTRY_SIZE_AT);
        contiguous &= mip->offset == end;
        end += mip->size;
    }

    size_t header_defects = texture->defect_count;
    bool cut_short = contiguous && !ftex_expect_bytes(texture, end, "its blocks");
    for (uint32_t level = 0; level < texture->mip_count; level++) {
        ftex_surface *mip = &texture->surfaces[level];
        check_dimensions(texture, head, level);
        bool enough = check_size(texture, head, level);
        bool inside = cut_short ? mip->offset + mip->size <= texture->file.size
                                : check_range(texture, head, entries, level);
        mip->sound = enough && inside && texture->format;
    }
    check_overlaps(texture, head, entries);
    /* Beside another fault of the table, loose packing is only a symptom. */
    if (texture->defect_count == header_defects && entries <= full)
        check_packing(texture, head, entries);
}

/* Git's LF-to-CRLF conversion leaves no bare LF, which chance does once in 256 per LF. It shifts
 * every later block, so none can be trusted. (Its reverse drops bytes: a truncated file.) */
static bool check_line_ends(ftex_texture *texture, ftex_error *error)
{
    enum { CHUNK = 1 << 16, ENOUGH_LINES = 4 };
    uint64_t pairs = 0, bare = 0, size = texture->file.size;
    uint8_t previous = 0;
    ftex_buffer buffer = {0};
    bool read = true;
    for (uint64_t at = 0; read && at < size && bare == 0; at += CHUNK) {
        size_t count = (size_t)FTEX_MIN(size - at, CHUNK);
        const uint8_t *bytes = ftex_input_view(&texture->file, at, count, &buffer, error);
        read = bytes;
        for (size_t i = 0; read && i < count; previous = bytes[i++]) {
            pairs += bytes[i] == '\n' && previous == '\r';
            bare += bytes[i] == '\n' && previous != '\r';
        }
    }
    free(buffer.data);
    if (bare > 0 || pairs < ENOUGH_LINES)
        return read;

    while (texture->defect_count > 0)
        free(texture->defects[--texture->defect_count].message);
    for (uint32_t level = 0; level < texture->mip_count; level++)
        texture->surfaces[level].sound = false;
    ftex_add_defect(texture,
                    (ftex_defect){FTEX_DEFECT_MIP_OFFSET, FTEX_NO_MIP, size - pairs, size,
                                  size - pairs, NULL, line_ends_rewritten},
                    "a CR stands before each of the %s LF bytes, which shifts the blocks: the "
                    "file is %s bytes, expected about %s",
                    ftex_grouped(pairs).text, ftex_grouped(size).text,
                    ftex_grouped(size - pairs).text);
    return read;
}

static bool parse(ftex_texture *texture, const ftex_head *head, ftex_error *error)
{
    if (name_other_engine(texture, head))
        return true;
    texture->traits = (ftex_traits){.layout = FTEX_LAYOUT_RG,
                                    .convention = FTEX_OPENGL,
                                    .states_color_space = true,
                                    .made_by_pipeline = true};
    if (!ftex_expect_bytes(texture, HEADER_SIZE, "the header"))
        return true;
    ftex_expect_field(texture, header_field(FTEX_DEFECT_BAD_HEADER, head, VERSION_AT, VERSION),
                      "the version");
    read_format(texture, head);
    texture->width = field(head, WIDTH_AT);
    texture->height = field(head, HEIGHT_AT);
    bool extent_fits = ftex_check_extent(texture, WIDTH_AT, HEIGHT_AT);
    if (extent_fits)
        ftex_check_block_alignment(texture, WIDTH_AT, HEIGHT_AT);
    uint32_t entries = check_mip_count(texture, head, extent_fits);
    for (size_t at = RESERVED_AT; at < HEADER_SIZE; at += 4)
        ftex_expect_field(texture, header_field(FTEX_DEFECT_RESERVED_FIELD, head, at, 0),
                          "the reserved word");

    /* After a wrong count, the table's real length shows only in where the blocks begin. */
    bool count_fits = entries <= ftex_full_mip_count(texture->width, texture->height);
    if (extent_fits && entries && (count_fits || field(head, HEADER_SIZE) == entry_at(entries)) &&
        ftex_expect_bytes(texture, entry_at(entries), "the mip table"))
        read_table(texture, head, entries);

    bool right_length = texture->mip_count > 0 &&
                        texture->file.size <= proper_offset(texture, entries, texture->mip_count);
    return right_length || texture->defect_count == 0 || check_line_ends(texture, error);
}

const ftex_container ftex_container_ftex = {".ftex", "FTEX", 4, parse};
