#include "inspect/container/container.h"

#include <inttypes.h>
#include <string.h>

#include "support/base/path.h"
#include "support/base/text.h"

extern const ftex_container ftex_container_ftex, ftex_container_dds, ftex_container_ktx2,
    ftex_container_ktx1, ftex_container_astc;

const ftex_container *const ftex_containers[] = {&ftex_container_ftex, &ftex_container_dds,
                                                 &ftex_container_ktx2, &ftex_container_ktx1,
                                                 &ftex_container_astc};
const size_t ftex_container_count = FTEX_COUNT(ftex_containers);

const ftex_container *ftex_container_for_name(const char *name)
{
    for (size_t i = 0; i < ftex_container_count; i++)
        if (ftex_path_ends_with(name, ftex_containers[i]->extension))
            return ftex_containers[i];
    return NULL;
}

const ftex_container *ftex_container_of(const ftex_texture *texture)
{
    for (size_t i = 0; texture->container && i < ftex_container_count; i++)
        if (strcmp(texture->container, ftex_containers[i]->extension + 1) == 0)
            return ftex_containers[i];
    return NULL;
}

void ftex_set_format(ftex_texture *texture, const ftex_format *format)
{
    texture->format = format;
    if (format)
        texture->block = (ftex_footprint){ftex_block_width(format), ftex_block_height(format), 1,
                                          format->block_bytes, ftex_codec_of(format)->any_size};
}

uint64_t ftex_level_bytes(const ftex_texture *texture, uint32_t level)
{
    const ftex_footprint block = texture->block;
    return ftex_divide_up(ftex_mip_side(texture->width, level), block.width) *
           ftex_divide_up(ftex_mip_side(texture->height, level), block.height) *
           ftex_divide_up(ftex_mip_side(texture->depth, level), block.depth) * block.bytes;
}

void ftex_set_undecodable(ftex_texture *texture, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(texture->undecodable_name, sizeof texture->undecodable_name, format, arguments);
    va_end(arguments);
    texture->undecodable = texture->undecodable_name;
    texture->undecodable_is_srgb |= texture->format && texture->format->srgb;
    texture->format = NULL;
}

uint64_t ftex_total_bytes(const ftex_texture *texture)
{
    uint64_t bytes = 0;
    for (uint32_t level = 0; level < texture->mip_count; level++)
        bytes += ftex_level_bytes(texture, level);
    return bytes * ftex_chain_count(texture);
}

ftex_defect ftex_word_defect(ftex_defect_kind kind, const ftex_head *head, size_t offset,
                             uint64_t expected)
{
    return ftex_defect_at(kind, offset, ftex_head_word(head, offset), expected);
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

void ftex_remove_defects(ftex_texture *texture, ftex_defect_kind kind)
{
    size_t kept = 0;
    for (size_t i = 0; i < texture->defect_count; i++)
        if (texture->defects[i].kind == kind)
            free(texture->defects[i].message);
        else
            texture->defects[kept++] = texture->defects[i];
    texture->defect_count = kept;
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
    ftex_defect defect = ftex_defect_at(FTEX_DEFECT_TRUNCATED, size, size, needed);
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
        ftex_add_defect(texture, ftex_defect_at(FTEX_DEFECT_MIP_LAYOUT, end, size, end),
                        "%s unused byte%s after the last mip: the file is %s bytes, expected %s",
                        ftex_grouped(size - end).text, ftex_plural(size - end),
                        ftex_grouped(size).text, ftex_grouped(end).text);
}

bool ftex_check_layers(ftex_texture *texture, const char *what, uint32_t count, uint64_t offset)
{
    if (count <= FTEX_MAX_LAYERS)
        return true;
    ftex_defect defect = ftex_defect_at(FTEX_DEFECT_TOO_LARGE, offset, count, FTEX_MAX_LAYERS);
    ftex_add_defect(texture, defect, "%s at byte %" PRIu64 " is %" PRIu32 ", expected at most %d",
                    what, offset, count, FTEX_MAX_LAYERS);
    return false;
}

static bool check_side(ftex_texture *texture, const char *name, uint32_t side, uint64_t at)
{
    if (side > 0 && side <= FTEX_MAX_SIDE)
        return true;
    ftex_defect defect = side ? ftex_defect_at(FTEX_DEFECT_TOO_LARGE, at, side, FTEX_MAX_SIDE)
                              : ftex_defect_at(FTEX_DEFECT_BAD_HEADER, at, side, 1);
    ftex_add_defect(texture, defect, "the %s at byte %" PRIu64 " is %" PRIu32 ", expected 1 to %d",
                    name, at, side, FTEX_MAX_SIDE);
    return false;
}

bool ftex_check_extent(ftex_texture *texture, uint64_t width_at, uint64_t height_at)
{
    bool width_fits = check_side(texture, "width", texture->width, width_at);
    return check_side(texture, "height", texture->height, height_at) && width_fits;
}

static void check_block_alignment(ftex_texture *texture, uint64_t width_at, uint64_t height_at)
{
    const uint32_t width = texture->width, height = texture->height;
    const uint64_t whole_width = ftex_round_up(width, texture->block.width),
                   whole_height = ftex_round_up(height, texture->block.height);
    if (whole_width == width && whole_height == height)
        return;
    const ftex_defect defect =
        whole_width != width
            ? ftex_defect_at(FTEX_DEFECT_BLOCK_ALIGNMENT, width_at, width, whole_width)
            : ftex_defect_at(FTEX_DEFECT_BLOCK_ALIGNMENT, height_at, height, whole_height);
    ftex_add_defect(texture, defect,
                    "the size at byte %" PRIu64 " is %" PRIu32 "x%" PRIu32
                    ", expected multiples of %" PRIu32 " such as %" PRIu64 "x%" PRIu64,
                    defect.offset, width, height, texture->block.width, whole_width, whole_height);
}

void ftex_check_shape(ftex_texture *texture, ftex_shape shape, uint64_t width_at,
                      uint64_t height_at)
{
    if (shape.faces == 6)
        ftex_expect_field(
            texture,
            ftex_defect_at(FTEX_DEFECT_BAD_HEADER, height_at, texture->height, texture->width),
            "the cube's height");
    texture->depth = shape.depth;
    if (shape.depth > 1 && texture->format)
        ftex_set_undecodable(texture, "a volume of %s", texture->format->name);
    if (texture->block.height > 1 && texture->block.bytes && !texture->block.any_size)
        check_block_alignment(texture, width_at, height_at);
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

uint64_t ftex_place_in_order(ftex_texture *texture, uint64_t header_size)
{
    uint64_t end = header_size;
    for (uint32_t i = 0; i < ftex_surface_count(texture); i++) {
        ftex_surface *surface = &texture->surfaces[i];
        surface->offset = surface->start = end;
        surface->size = ftex_level_bytes(texture, i % texture->mip_count);
        end += surface->size;
        surface->sound = texture->format && end <= texture->file.size;
    }
    texture->map = (ftex_file_map){.header_size = header_size,
                                   .parts = {{header_size, end - header_size}},
                                   .part_count = 1,
                                   .alignment = 1};
    texture->undecodable_vram = end - header_size;
    return end;
}

/* Git's LF-to-CRLF conversion leaves no bare LF, which chance does once in 256 per LF. It shifts
 * every later block, so none can be trusted. (Its reverse drops bytes: a truncated file.) */
bool ftex_check_line_ends(ftex_texture *texture, uint64_t proper_size, ftex_error *error)
{
    enum { CHUNK = 1 << 16, ENOUGH_LINES = 4 };
    uint64_t pairs = 0, bare = 0, size = texture->file.size;
    if (texture->defect_count == 0 || texture->header_only || size <= proper_size)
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
