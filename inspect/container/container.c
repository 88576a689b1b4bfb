#include "inspect/container/container.h"

#include <inttypes.h>

#include "support/text.h"

extern const ftex_container ftex_container_ftex;

const ftex_container *const ftex_containers[] = {&ftex_container_ftex};
const size_t ftex_container_count = FTEX_COUNT(ftex_containers);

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

void ftex_make_surfaces(ftex_texture *texture, uint32_t mips, uint32_t layers, uint32_t faces)
{
    size_t count = (size_t)mips * layers * faces;
    texture->mip_count = mips;
    texture->layer_count = layers;
    texture->face_count = faces;
    texture->surfaces = ftex_alloc_zeroed(count, sizeof *texture->surfaces);
    for (size_t i = 0; i < count; i++)
        texture->surfaces[i] = (ftex_surface){.width = ftex_mip_side(texture->width, i % mips),
                                              .height = ftex_mip_side(texture->height, i % mips),
                                              .input = &texture->file};
}
