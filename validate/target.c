#include "validate/target.h"

#include "support/base/text.h"
#include "validate/remedies/commands.h"

const ftex_target ftex_generic_target = {
    .name = "generic",
    .severity = {[FTEX_LINEAR_COLOR] = FTEX_NOTE, /* many loaders go by the slot */
                 [FTEX_SRGB_DATA] = FTEX_ERROR,
                 [FTEX_UNALIGNED] = FTEX_WARNING,
                 [FTEX_SLIGHT_DRIFT] = FTEX_NOTE,
                 [FTEX_TRAILING_BYTES] = FTEX_NOTE,
                 [FTEX_WRONG_Z] = FTEX_WARNING,
                 [FTEX_OBJECT_SPACE] = FTEX_NOTE,
                 [FTEX_LONG_VECTORS] = FTEX_NOTE,
                 [FTEX_NAMED_CHANNELS] = FTEX_NOTE,
                 [FTEX_ODD_MIPS] = FTEX_WARNING,
                 [FTEX_BLURRED_MIPS] = FTEX_NOTE,
                 [FTEX_PICTURE_MIPS] = FTEX_WARNING,
                 [FTEX_SMALL_MIP_SPOTS] = FTEX_NOTE},
    .allows_xy_in_alpha = true,
    .encodes_height_maps = true,
    .if_unaligned = "Direct3D and WebGPU will refuse it, though OpenGL, Vulkan and Metal will not",
    .encode_command = ftex_nvcompress_command,
};

const ftex_format *ftex_format_for(const ftex_target *target, ftex_role role)
{
    static const char *const usual[] = {[FTEX_ROLE_NORMAL] = "bc5_unorm",
                                        [FTEX_ROLE_COLOR] = "bc7_srgb",
                                        [FTEX_ROLE_DATA] = "bc7_unorm"};
    return target->format_for ? target->format_for(role) : ftex_format_named(usual[role]);
}

char *ftex_if_missing(const ftex_target *target, uint32_t width, uint32_t height)
{
    return target->if_missing ? target->if_missing(width, height) : ftex_copy("it will not load");
}
