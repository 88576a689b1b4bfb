/* The engine's .ftex file. docs/formats.md has its layout and what the engine accepts. */
#include <inttypes.h>

#include "inspect/container/ftex_fields.h"
#include "inspect/container/levels.h"

enum { VERSION = 1, ENGINE_MAX_MIPS = 32, BLOCK_BYTES = 16 };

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
    ftex_defect defect = {.kind = FTEX_DEFECT_WRONG_FILE_TYPE,
                          .mip = FTEX_NO_MIP,
                          .offset = at,
                          .found = ftex_head_word(head, at),
                          .expected = fox ? VERSION : 0};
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
        uint64_t needed =
            ftex_level_bytes(texture, (ftex_footprint){4, 4, 1, BLOCK_BYTES}, 1, level);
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
    texture->traits = (ftex_traits){.layout = FTEX_LAYOUT_RG,

                                    .states_color_space = true};
    if (!ftex_expect_bytes(texture, HEADER_SIZE, "the header"))
        return true;
    ftex_expect_word(texture, head, VERSION_AT, VERSION, "the version");
    read_format(texture, head);
    texture->width = ftex_head_word(head, WIDTH_AT);
    texture->height = ftex_head_word(head, HEIGHT_AT);
    bool extent_fits = ftex_check_extent(texture, WIDTH_AT, HEIGHT_AT);
    if (extent_fits)
        ftex_check_block_alignment(texture, WIDTH_AT, HEIGHT_AT);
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

static bool can_hold(const ftex_texture *texture, ftex_error *error)
{
    const ftex_traits *traits = &texture->traits;
    if (!texture->format->ftex)
        return FTEX_FAIL(error, "a .ftex file holds bc5_unorm, bc7_unorm or bc7_srgb, not %s",
                         texture->format->name);
    if (ftex_chain_count(texture) > 1)
        return FTEX_FAIL(error, "a .ftex file cannot hold %s",
                         texture->face_count > 1 ? "a cube map" : "an array");
    if (traits->swizzle[0])
        return FTEX_FAIL(error, "a .ftex file cannot hold the swizzle %s", traits->swizzle);
    if (traits->premultiplied)
        return FTEX_FAIL(error, "a .ftex file cannot say that alpha is premultiplied");
    if (!traits->states_color_space && texture->format->codec == FTEX_BC7)
        return FTEX_FAIL(error, "a .ftex file must state a colour space, and the input has none: "
                                "add --as bc7_srgb or --as bc7_unorm");
    return ftex_require_top_left(traits, ".ftex", error);
}

static bool wrap(ftex_texture *texture, ftex_head *head, ftex_error *error)
{
    if (!can_hold(texture, error))
        return false;
    ftex_set_head_word(head, VERSION_AT, VERSION);
    ftex_set_head_word(head, FORMAT_AT, texture->format->ftex);
    ftex_set_head_word(head, WIDTH_AT, texture->width);
    ftex_set_head_word(head, HEIGHT_AT, texture->height);
    ftex_set_head_word(head, MIPS_AT, texture->mip_count);
    head->size = entry_at(texture->mip_count);
    ftex_pack_surfaces(texture, head->size);
    for (uint32_t level = 0; level < texture->mip_count; level++) {
        const ftex_surface *mip = &texture->surfaces[level];
        ftex_set_head_word(head, entry_at(level), (uint32_t)mip->offset);
        ftex_set_head_word(head, entry_at(level) + ENTRY_SIZE_AT, (uint32_t)mip->size);
        ftex_set_head_word(head, entry_at(level) + ENTRY_WIDTH_AT, mip->width);
        ftex_set_head_word(head, entry_at(level) + ENTRY_HEIGHT_AT, mip->height);
    }
    return true;
}

const ftex_container ftex_container_ftex = {".ftex", "FTEX", 4, parse, wrap};
