/* The engine's .ftex file. docs/formats.md has its layout and what the engine accepts. */
#include <inttypes.h>

#include "inspect/container/levels.h"
#include "inspect/container/writing.h"

enum { VERSION_AT = 4, FORMAT_AT = 8, WIDTH_AT = 12, HEIGHT_AT = 16, MIPS_AT = 20 };
enum { RESERVED_AT = 24, HEADER_SIZE = 32 };

/* Each mip's entry in the table, which starts with its offset. */
enum { ENTRY_SIZE_AT = 4, ENTRY_WIDTH_AT = 8, ENTRY_HEIGHT_AT = 12, ENTRY_SIZE = 16 };

enum { VERSION = 1, ENGINE_MAX_MIPS = 32 };

/* Of each format that it holds, so the table is checked even under a wrong number. */
static const ftex_footprint block = {4, 4, 1, 16, false};

static size_t entry_at(uint32_t level)
{
    return HEADER_SIZE + (size_t)level * ENTRY_SIZE;
}

/* Two other engines use the same magic number. */
static bool name_other_engine(ftex_texture *texture, const ftex_head *head)
{
    const uint32_t fox_version = 0x4001EB85; /* 2.03 as a float */
    bool fox = ftex_head_word(head, VERSION_AT) == fox_version;
    bool independence_war = ftex_head_word(head, FORMAT_AT) > 3 && ftex_head_word(head, 20) == 1 &&
                            ftex_head_word(head, 24) <= 1 && ftex_head_word(head, 28) == 32;
    if (!fox && !independence_war)
        return false;
    size_t at = fox ? VERSION_AT : 28;
    ftex_defect defect = ftex_word_defect(FTEX_DEFECT_WRONG_FILE_TYPE, head, at, fox ? VERSION : 0);
    ftex_add_defect(texture, defect,
                    "this is %s texture, which shares the FTEX magic number: the word at byte %zu "
                    "is 0x%" PRIX64 ", expected %" PRIu64,
                    fox ? "a Fox Engine" : "an Independence War 2", at, defect.found,
                    defect.expected);
    texture->container = NULL;
    return true;
}

static void read_format(ftex_texture *texture, const ftex_head *head)
{
    uint32_t code = ftex_head_word(head, FORMAT_AT);
    for (size_t i = 0; i < ftex_format_count && code; i++)
        if (ftex_formats[i].ftex == code)
            texture->format = &ftex_formats[i];
    if (!texture->format)
        ftex_add_defect(texture, ftex_word_defect(FTEX_DEFECT_BAD_HEADER, head, FORMAT_AT, 1),
                        "the format at byte %d is %" PRIu32
                        ", expected 1 (bc7_srgb), 2 (bc7_unorm) or 3 (bc5_unorm)",
                        FORMAT_AT, code);
    else if (texture->format->codec == FTEX_BC5)
        texture->traits.role = FTEX_ROLE_NORMAL;
}

/* Returns how many entries the table has, or 0 if that cannot be told. */
static uint32_t check_mip_count(ftex_texture *texture, const ftex_head *head, bool extent_fits)
{
    uint32_t count = ftex_head_word(head, MIPS_AT);
    uint32_t full =
        extent_fits ? ftex_full_mip_count(texture->width, texture->height) : ENGINE_MAX_MIPS;
    if (ftex_check_mip_count(texture, FTEX_DEFECT_BAD_HEADER, count, full, MIPS_AT) &&
        count < full && extent_fits) {
        ftex_defect defect =
            ftex_word_defect(FTEX_DEFECT_MIP_CHAIN_INCOMPLETE, head, MIPS_AT, full);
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
    uint32_t width = ftex_head_word(head, entry_at(level) + ENTRY_WIDTH_AT);
    uint32_t height = ftex_head_word(head, entry_at(level) + ENTRY_HEIGHT_AT);
    if (width == mip->width && height == mip->height)
        return;
    bool in_width = width != mip->width;
    size_t at = entry_at(level) + (in_width ? ENTRY_WIDTH_AT : ENTRY_HEIGHT_AT);
    ftex_defect defect =
        ftex_word_defect(FTEX_DEFECT_MIP_DIMENSIONS, head, at, in_width ? mip->width : mip->height);
    defect.mip = (int)level;
    if (defect.found == 0)
        defect.cause = "the writer halved the sides without clamping them to 1";
    else if (defect.found == ftex_round_up(defect.expected, block.width))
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
    if (mip->size ==
        (uint64_t)(mip->width / block.width) * (mip->height / block.height) * block.bytes)
        return "the writer rounded the block count down, not up";
    return NULL;
}

/* Returns the size that a well-made file with these mips has. */
static uint64_t read_table(ftex_texture *texture, const ftex_head *head, uint32_t entries)
{
    uint32_t full = ftex_full_mip_count(texture->width, texture->height);
    ftex_make_surfaces(texture, FTEX_MIN(entries, full), 1, 1);
    ftex_level_table table = {.count = texture->mip_count,
                              .entries_at = HEADER_SIZE,
                              .entry_size = ENTRY_SIZE,
                              .size_at = ENTRY_SIZE_AT,
                              .data_at = entry_at(entries),
                              .alignment = 1};
    uint64_t proper_size = table.data_at;
    size_t header_defects = texture->defect_count;
    for (uint32_t level = 0; level < table.count; level++) {
        ftex_surface *mip = &texture->surfaces[level];
        mip->offset = mip->start = ftex_head_word(head, entry_at(level));
        mip->size = ftex_head_word(head, entry_at(level) + ENTRY_SIZE_AT);
        uint64_t needed = ftex_level_bytes(texture, level);
        table.levels[level] = (ftex_level){.offset = mip->offset,
                                           .size = mip->size,
                                           .needed = needed,
                                           .size_cause = size_formula(mip, level)};
        proper_size += needed;
        check_dimensions(texture, head, level);
    }
    ftex_check_levels(texture, &table);
    for (uint32_t level = 0; level < table.count; level++)
        texture->surfaces[level].sound = table.levels[level].sound && texture->format;
    if (texture->defect_count == header_defects && entries <= full)
        ftex_check_packing(texture, &table);
    return proper_size;
}

static bool parse(ftex_texture *texture, const ftex_head *head, ftex_error *error)
{
    if (name_other_engine(texture, head))
        return true;
    texture->traits = (ftex_traits){.layout = FTEX_LAYOUT_RG, .states_color_space = true};
    texture->block = block;
    if (!ftex_expect_bytes(texture, HEADER_SIZE, "the header"))
        return true;
    ftex_expect_word(texture, head, VERSION_AT, VERSION, "the version");
    read_format(texture, head);
    texture->width = ftex_head_word(head, WIDTH_AT);
    texture->height = ftex_head_word(head, HEIGHT_AT);
    bool extent_fits = ftex_check_extent(texture, WIDTH_AT, HEIGHT_AT);
    if (extent_fits)
        ftex_check_shape(texture, (ftex_shape){0}, WIDTH_AT, HEIGHT_AT);
    uint32_t entries = check_mip_count(texture, head, extent_fits);
    for (size_t at = RESERVED_AT; at < HEADER_SIZE; at += 4)
        ftex_expect_field(texture, ftex_word_defect(FTEX_DEFECT_RESERVED_FIELD, head, at, 0),
                          "the reserved word");

    uint64_t proper_size = 0;
    /* After a wrong count, the table's real length shows only in where the blocks begin. */
    bool count_fits = entries <= ftex_full_mip_count(texture->width, texture->height);
    if (extent_fits && entries &&
        (count_fits || ftex_head_word(head, HEADER_SIZE) == entry_at(entries)) &&
        ftex_expect_bytes(texture, entry_at(entries), "the mip table"))
        proper_size = read_table(texture, head, entries);
    return ftex_check_line_ends(texture, proper_size, error);
}

static bool can_name(const ftex_format *format, ftex_error *error)
{
    return format->ftex ||
           FTEX_FAIL(error, "a .ftex file holds bc5_unorm, bc7_unorm or bc7_srgb, not %s",
                     format->name);
}

static size_t set_count(ftex_head *head, ftex_count count)
{
    if (count.of_layers)
        return 0;
    ftex_set_head_word(head, MIPS_AT, count.value);
    return MIPS_AT;
}

static void set_level(const ftex_texture *texture, uint8_t *file, uint32_t level,
                      ftex_byte_range range)
{
    uint8_t *entry = file + entry_at(level);
    ftex_store_le32(entry, (uint32_t)range.offset);
    ftex_store_le32(entry + ENTRY_SIZE_AT, (uint32_t)range.size);
    ftex_store_le32(entry + ENTRY_WIDTH_AT, texture->surfaces[level].width);
    ftex_store_le32(entry + ENTRY_HEIGHT_AT, texture->surfaces[level].height);
}

static bool wrap(ftex_texture *texture, ftex_head *head, ftex_error *error)
{
    if (!can_name(texture->format, error) || !ftex_require_one_chain(texture, ".ftex", error) ||
        !ftex_require_plain_texels(&texture->traits, ".ftex", error) ||
        !ftex_require_color_space(texture, ".ftex", error) ||
        !ftex_require_top_left(&texture->traits, ".ftex", error))
        return false;
    ftex_set_head_word(head, VERSION_AT, VERSION);
    ftex_set_head_word(head, FORMAT_AT, texture->format->ftex);
    ftex_set_head_word(head, WIDTH_AT, texture->width);
    ftex_set_head_word(head, HEIGHT_AT, texture->height);
    ftex_set_head_word(head, MIPS_AT, texture->mip_count);
    head->size = entry_at(texture->mip_count);
    ftex_byte_range range = {head->size, 0};
    for (uint32_t level = 0; level < texture->mip_count; level++) {
        range = (ftex_byte_range){range.offset + range.size, texture->surfaces[level].size};
        set_level(texture, head->bytes, level, range);
    }
    return true;
}

static bool retag(const ftex_texture *texture, const ftex_format *format, ftex_draft *header,
                  ftex_error *error)
{
    (void)texture;
    ftex_store_le32(header->bytes + FORMAT_AT, format->ftex);
    return can_name(format, error);
}

const ftex_container ftex_container_ftex = {
    .extension = ".ftex",
    .magic = "FTEX",
    .magic_size = 4,
    .states_only_shape = true,
    .parse = parse,
    .wrap = wrap,
    .retag = retag,
    .set_count = set_count,
    .set_level = set_level,
};
