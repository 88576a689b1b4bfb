/* The forge engine, which loads .ftex files. */
#include <string.h>

#include "project/forge/forge.h"
#include "support/base/path.h"

static char *if_missing(uint32_t width, uint32_t height)
{
    if (!width || !height)
        return ftex_copy("the engine falls back to the uncompressed image, at four times the VRAM");
    const ftex_format *blocks = ftex_format_named("bc7_unorm");
    uint64_t compressed = 0;
    for (uint32_t level = 0; level < ftex_full_mip_count(width, height); level++)
        compressed +=
            ftex_surface_bytes(blocks, ftex_mip_side(width, level), ftex_mip_side(height, level));
    return ftex_sprintf("the engine falls back to the uncompressed image: %s of VRAM instead of %s",
                        ftex_byte_size(ftex_rgba8_vram(width, height)).text,
                        ftex_byte_size(compressed).text);
}

static bool is_ftex(const ftex_texture *texture)
{
    return strcmp(texture->container, "ftex") == 0;
}

static char *refusal(const ftex_texture *texture, const ftex_context *context)
{
    (void)context;
    return is_ftex(texture) || texture->traits.is_image
               ? NULL
               : ftex_sprintf("it is a .%s file, and the engine loads only .ftex files and images",
                              texture->container);
}

static const ftex_format *format_for(ftex_role role)
{
    static const char *const names[] = {[FTEX_ROLE_NORMAL] = "bc5_unorm",
                                        [FTEX_ROLE_COLOR] = "bc7_srgb",
                                        [FTEX_ROLE_DATA] = "bc7_unorm"};
    return role ? ftex_format_named(names[role]) : NULL;
}

const ftex_target *ftex_target_of_file(const ftex_texture *texture, const char *name)
{
    const bool is_forges =
        texture && texture->container ? is_ftex(texture) : ftex_path_ends_with(name, ".ftex");
    return is_forges ? &ftex_forge_target : NULL;
}

#define FORGE                                                                                      \
    .name = "forge", .strictness = 2, .convention = FTEX_OPENGL,                                   \
    .causes = {[FTEX_TOOK_Y_FROM_ALPHA] =                                                          \
                   "likely encoded without -separate_rg_to_color_alpha, so BC5 took Y from alpha", \
               [FTEX_WROTE_TWO_CHANNELS_AS_RGB] =                                                  \
                   "likely encoded with -separate_rg_to_color_alpha, "                             \
                   "which is for BC5, and then written as BC7",                                    \
               [FTEX_FILTERED_AS_SRGB] =                                                           \
                   "likely encoded without -normal_map, so the mips were filtered as sRGB",        \
               [FTEX_FLIPPED_ROWS] = "likely encoded with basisu's -y_flip"},                      \
    .severity[FTEX_UNALIGNED] = FTEX_ERROR, .severity[FTEX_SLIGHT_DRIFT] = FTEX_WARNING,           \
    .severity[FTEX_OBJECT_SPACE] = FTEX_ERROR, .severity[FTEX_LONG_VECTORS] = FTEX_WARNING,        \
    .severity[FTEX_NAMED_CHANNELS] = FTEX_ERROR, .severity[FTEX_ODD_MIPS] = FTEX_ERROR,            \
    .severity[FTEX_BLURRED_MIPS] = FTEX_ERROR, .severity[FTEX_PICTURE_MIPS] = FTEX_ERROR,          \
    .severity[FTEX_SMALL_MIP_SPOTS] = FTEX_ERROR,                                                  \
    .if_unaligned = "it will be black or crash on Direct3D 12 and WebGPU"

const ftex_target ftex_forge_target = {
    FORGE,
    .severity[FTEX_LINEAR_COLOR] = FTEX_ERROR,
    .severity[FTEX_SRGB_DATA] = FTEX_ERROR,
    .severity[FTEX_TRAILING_BYTES] = FTEX_WARNING,
    .severity[FTEX_WRONG_Z] = FTEX_NOTE, /* the shader rebuilds Z */
    .refusal = refusal,
    .if_missing = if_missing,
    .format_for = format_for,
};

/* Its colour space is not passed on: forge_texture_tool is told the format. */
const ftex_target ftex_forge_intermediate_target = {
    FORGE,
    .severity[FTEX_TRAILING_BYTES] = FTEX_NOTE,
    .allows_xy_in_alpha = true,
    .format_for = format_for,
};
