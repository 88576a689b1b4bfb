#include "inspect/container/container.h"

#include <inttypes.h>

#include "support/base/path.h"
#include "support/base/text.h"

extern const ftex_container ftex_container_ftex, ftex_container_dds, ftex_container_ktx2,
    ftex_container_ktx1;

const ftex_container *const ftex_containers[] = {&ftex_container_ftex, &ftex_container_dds,
                                                 &ftex_container_ktx2, &ftex_container_ktx1};
const size_t ftex_container_count = FTEX_COUNT(ftex_containers);

const ftex_container *ftex_container_for_name(const char *name)
{
    for (size_t i = 0; i < ftex_container_count; i++)
        if (ftex_path_ends_with(name, ftex_containers[i]->extension))
            return ftex_containers[i];
    return NULL;
}

ftex_footprint ftex_footprint_of(const ftex_format *format)
{
    return (ftex_footprint){ftex_block_width(format), ftex_block_height(format), 1,
                            format->block_bytes};
}

uint64_t ftex_level_bytes(const ftex_texture *texture, ftex_footprint block, uint32_t depth,
                          uint32_t level)
{
    return ftex_divide_up(ftex_mip_side(texture->width, level), block.width) *
           ftex_divide_up(ftex_mip_side(texture->height, level), block.height) *
           ftex_divide_up(ftex_mip_side(depth, level), block.depth) * block.bytes;
}

void ftex_set_undecodable(ftex_texture *texture, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(texture->undecodable_name, sizeof texture->undecodable_name, format, arguments);
    va_end(arguments);
    texture->undecodable = texture->undecodable_name;
    texture->format = NULL;
}

uint64_t ftex_total_bytes(const ftex_texture *texture, ftex_footprint block)
{
    uint64_t bytes = 0;
    for (uint32_t level = 0; level < texture->mip_count; level++)
        bytes += ftex_level_bytes(texture, block, texture->depth, level);
    return bytes * ftex_chain_count(texture);
}

ftex_defect ftex_word_defect(ftex_defect_kind kind, const ftex_head *head, size_t offset,
                             uint64_t expected)
{
    return (ftex_defect){kind,     FTEX_NO_MIP, offset, ftex_head_word(head, offset),
                         expected, NULL,        NULL};
}

void ftex_add_defect(ftex_texture *texture, ftex_defect defect, const char *format, ...)
{
    for (size_t i = 0; i < texture->defect_count && defect.mip != FTEX_NO_MIP; i++)
        if (texture->defects[i].kind == defect.kind && texture->defects[i].mip != FTEX_NO_MIP)
            return;
    va_list arguments;
    va_start(arguments, format);
    defect.message = ftex_vsprintf(format, arguments);
    va_end(arguments);
    FTEX_PUSH(texture->defects, texture->defect_count, defect);
}

bool ftex_expect_field(ftex_texture *texture, ftex_defect field, const char *what)
{
    if (field.found == field.expected)
        return true;
    ftex_add_defect(texture, field, "%s at byte %" PRIu64 " is %" PRIu64 ", expected %" PRIu64,
                    what, field.offset, field.found, field.expected);
    return false;
}

bool ftex_expect_word(ftex_texture *texture, const ftex_head *head, size_t offset,
                      uint32_t expected, const char *what)
{
    return ftex_expect_field(
        texture, ftex_word_defect(FTEX_DEFECT_BAD_HEADER, head, offset, expected), what);
}

bool ftex_expect_bytes(ftex_texture *texture, uint64_t needed, const char *what)
{
    uint64_t size = texture->file.size;
    if (size >= needed)
        return true;
    ftex_defect defect = {FTEX_DEFECT_TRUNCATED, FTEX_NO_MIP, size, size, needed, NULL, NULL};
    if (size == 0)
        ftex_add_defect(texture, defect, "the file is empty, expected at least %s bytes",
                        ftex_grouped(needed).text);
    else
        ftex_add_defect(texture, defect, "the file ends at byte %s, inside %s; expected %s bytes",
                        ftex_grouped(size).text, what, ftex_grouped(needed).text);
    return false;
}

void ftex_check_trailing_bytes(ftex_texture *texture, uint64_t end)
{
    uint64_t size = texture->file.size;
    if (size > end)
        ftex_add_defect(
            texture, (ftex_defect){FTEX_DEFECT_MIP_LAYOUT, FTEX_NO_MIP, end, size, end, NULL, NULL},
            "%s unused byte%s after the last mip: the file is %s bytes, expected %s",
            ftex_grouped(size - end).text, ftex_plural(size - end), ftex_grouped(size).text,
            ftex_grouped(end).text);
}

bool ftex_check_layers(ftex_texture *texture, const char *what, uint32_t count, uint64_t offset)
{
    if (count <= FTEX_MAX_LAYERS)
        return true;
    ftex_defect defect = {FTEX_DEFECT_TOO_LARGE, FTEX_NO_MIP, offset, count,
                          FTEX_MAX_LAYERS,       NULL,        NULL};
    ftex_add_defect(texture, defect, "%s at byte %" PRIu64 " is %" PRIu32 ", expected at most %d",
                    what, offset, count, FTEX_MAX_LAYERS);
    return false;
}

static bool check_side(ftex_texture *texture, const char *name, uint32_t side, uint64_t at)
{
    if (side > 0 && side <= FTEX_MAX_SIDE)
        return true;
    ftex_defect defect = {.kind = side ? FTEX_DEFECT_TOO_LARGE : FTEX_DEFECT_BAD_HEADER,
                          .mip = FTEX_NO_MIP,
                          .offset = at,
                          .found = side,
                          .expected = side ? FTEX_MAX_SIDE : 1};
    ftex_add_defect(texture, defect, "the %s at byte %" PRIu64 " is %" PRIu32 ", expected 1 to %d",
                    name, at, side, FTEX_MAX_SIDE);
    return false;
}

bool ftex_check_extent(ftex_texture *texture, uint64_t width_at, uint64_t height_at)
{
    bool width_fits = check_side(texture, "width", texture->width, width_at);
    return check_side(texture, "height", texture->height, height_at) && width_fits;
}

void ftex_check_block_alignment(ftex_texture *texture, uint64_t width_at, uint64_t height_at)
{
    uint32_t width = texture->width, height = texture->height;
    if (width % 4 == 0 && height % 4 == 0)
        return;
    uint32_t side = width % 4 ? width : height;
    ftex_defect defect = {.kind = FTEX_DEFECT_BLOCK_ALIGNMENT,
                          .mip = FTEX_NO_MIP,
                          .offset = width % 4 ? width_at : height_at,
                          .found = side,
                          .expected = ftex_round_up(side, 4)};
    ftex_add_defect(texture, defect,
                    "the size at byte %" PRIu64 " is %" PRIu32 "x%" PRIu32
                    ", expected multiples of 4 such as %" PRIu64 "x%" PRIu64,
                    defect.offset, width, height, ftex_round_up(width, 4),
                    ftex_round_up(height, 4));
}

void ftex_check_shape(ftex_texture *texture, uint32_t faces, uint32_t depth, uint64_t width_at,
                      uint64_t height_at)
{
    if (faces == 6)
        ftex_expect_field(texture,
                          (ftex_defect){FTEX_DEFECT_BAD_HEADER, FTEX_NO_MIP, height_at,
                                        texture->height, texture->width, NULL, NULL},
                          "the cube's height");
    texture->depth = depth;
    if (depth > 1 && texture->format)
        ftex_set_undecodable(texture, "a volume of %s", texture->format->name);
    if (texture->format && ftex_is_compressed(texture->format))
        ftex_check_block_alignment(texture, width_at, height_at);
}

bool ftex_check_mip_count(ftex_texture *texture, ftex_defect_kind kind, uint32_t count,
                          uint32_t full, uint64_t offset)
{
    if (count > 0 && count <= full)
        return true;
    const char *cause = count == full + 1 ? "the writer counted one level past 1x1" : NULL;
    ftex_add_defect(texture, (ftex_defect){kind, FTEX_NO_MIP, offset, count, full, NULL, cause},
                    "the mip count at byte %" PRIu64 " is %" PRIu32 ", expected 1 to %" PRIu32,
                    offset, count, full);
    return false;
}

static void set_surfaces(ftex_texture *texture, ftex_surface *surfaces, uint32_t mips,
                         uint32_t layers, uint32_t faces)
{
    texture->mip_count = mips;
    texture->layer_count = layers;
    texture->face_count = faces;
    texture->surfaces = surfaces;
    for (size_t i = 0; i < ftex_surface_count(texture); i++)
        texture->surfaces[i] = (ftex_surface){.width = ftex_mip_side(texture->width, i % mips),
                                              .height = ftex_mip_side(texture->height, i % mips),
                                              .input = &texture->file};
}

bool ftex_try_make_surfaces(ftex_texture *texture, uint32_t mips, uint32_t layers, uint32_t faces,
                            ftex_error *error)
{
    ftex_surface *surfaces = ftex_try_alloc(sizeof *surfaces * mips * layers * faces, error);
    if (surfaces)
        set_surfaces(texture, surfaces, mips, layers, faces);
    return surfaces;
}

void ftex_make_surfaces(ftex_texture *texture, uint32_t mips, uint32_t layers, uint32_t faces)
{
    set_surfaces(texture, ftex_alloc(sizeof(ftex_surface) * mips * layers * faces), mips, layers,
                 faces);
}

/* Git's LF-to-CRLF conversion leaves no bare LF, which chance does once in 256 per LF. It shifts
 * every later block, so none can be trusted. (Its reverse drops bytes: a truncated file.) */
bool ftex_check_line_ends(ftex_texture *texture, uint64_t proper_size, ftex_error *error)
{
    enum { CHUNK = 1 << 16, ENOUGH_LINES = 4 };
    uint64_t pairs = 0, bare = 0, size = texture->file.size;
    if (texture->defect_count == 0 || size <= proper_size)
        return true;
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
    /* A flat texture may repeat CR LF by chance, but then the pairs far outnumber the excess. */
    uint64_t excess = size - proper_size;
    if (bare > 0 || (pairs != excess && (pairs < ENOUGH_LINES || pairs > 2 * excess)))
        return read;

    while (texture->defect_count > 0)
        free(texture->defects[--texture->defect_count].message);
    for (uint32_t i = 0; i < ftex_surface_count(texture); i++)
        texture->surfaces[i].sound = false;
    const char *cause =
        "its line ends were rewritten, as a blanket `text` rule in .gitattributes does";
    ftex_add_defect(texture,
                    (ftex_defect){FTEX_DEFECT_MIP_OFFSET, FTEX_NO_MIP, size - pairs, size,
                                  size - pairs, NULL, cause},
                    "a CR stands before each of the %s LF bytes, which shifts the blocks: the "
                    "file is %s bytes, expected about %s",
                    ftex_grouped(pairs).text, ftex_grouped(size).text,
                    ftex_grouped(size - pairs).text);
    return read;
}

bool ftex_require_top_left(const ftex_traits *traits, const char *container, ftex_error *error)
{
    return (!traits->bottom_up && !traits->right_to_left) ||
           FTEX_FAIL(error, "a %s file cannot say that the texels are stored %s", container,
                     traits->bottom_up ? "bottom row first" : "from right to left");
}

bool ftex_refuse_format(const ftex_format *format, const char *container, ftex_error *error)
{
    for (size_t i = 0; i < ftex_format_count; i++) {
        const ftex_format *other = &ftex_formats[i];
        if (other->codec == format->codec && other->channels == 4 && other->srgb == format->srgb &&
            other->is_signed == format->is_signed && other->dxgi && other != format)
            return FTEX_FAIL(error,
                             "a %s file cannot hold %s; --as %s keeps its bytes, but gives them an "
                             "alpha channel",
                             container, format->name, other->name);
    }
    return FTEX_FAIL(error, "a %s file cannot hold %s", container, format->name);
}

const char *ftex_layout_swizzle(ftex_layout layout)
{
    return layout == FTEX_LAYOUT_DXT5NM ? "ag01" : layout == FTEX_LAYOUT_RXGB ? "agb1" : NULL;
}

void ftex_pack_surfaces(ftex_texture *texture, uint64_t start)
{
    for (uint32_t i = 0; i < ftex_surface_count(texture); i++) {
        texture->surfaces[i].offset = start;
        start += texture->surfaces[i].size;
    }
}
