/* No rewrite of a file of any container may damage it, or lose a surface. */
#include "inspect/container/rewrite.h"
#include "tests/fuzz/fuzzing.h"

enum { MOST_BYTES = 1 << 20 };

static void check(const ftex_texture *before, ftex_input file)
{
    ftex_error error;
    ftex_texture *after = ftex_texture_parse(file, "", &error);
    if (!after || ftex_texture_damage(after) ||
        ftex_surface_count(after) < ftex_surface_count(before))
        abort();
    ftex_texture_close(after);
}

static void change_blocks(const ftex_texture *texture)
{
    const ftex_format *format = texture->format;
    const ftex_format *tags[] = {ftex_format_retagged(format, !format->srgb, false),
                                 ftex_format_retagged(format, false, !format->is_signed),
                                 ftex_format_named("bc5_unorm"), ftex_format_named("bc7_srgb")};
    ftex_input file;
    ftex_error error;
    for (size_t i = 0; i < FTEX_COUNT(tags); i++)
        if (tags[i] && ftex_retag(texture, tags[i], &file, &error))
            check(texture, file);
    if (!texture->basis.etc1s && ftex_replace_blocks(texture, texture, &file, &error))
        check(texture, file);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const ftex_defect_kind kinds[] = {FTEX_DEFECT_MIP_LAYOUT, FTEX_DEFECT_HEADER_QUIRK,
                                             FTEX_DEFECT_RESERVED_FIELD};
    ftex_error error;
    ftex_texture *texture = ftex_texture_parse(fuzz_input(bytes, size), "", &error);
    if (texture && !ftex_texture_damage(texture) && ftex_texture_vram(texture) <= MOST_BYTES) {
        ftex_input file;
        for (size_t i = 0; i < FTEX_COUNT(kinds); i++)
            if (ftex_find_defect(texture, kinds[i]) &&
                ftex_rewrap(texture, kinds[i], &file, &error))
                check(texture, file);
        if (texture->format)
            change_blocks(texture);
    }
    ftex_texture_close(texture);
    return 0;
}
