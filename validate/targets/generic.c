/* A loader of which nothing is known. Only what is wrong under every loader is an error. */
#include "support/base/path.h"
#include "validate/targets/target.h"

/* nvcompress writes a legacy DDS header and plain channels, so it can make only such a file again.
 * The image must be seen to hold all that the texture does, alpha included, and be a PNG: it reads
 * no BMP, and misreads a grey TGA. */
static char *encode_command(const ftex_case *known)
{
    const ftex_texture *texture = known->texture;
    const ftex_remedy *remedy = known->remedy;
    const ftex_verdict *verdict = known->verdict;
    const ftex_origin *origin = &known->context->origin;
    if (!texture || remedy->format != texture->format ||
        !ftex_path_ends_with(known->context->name, ".dds") || texture->traits.states_color_space ||
        texture->traits.premultiplied || texture->traits.layout || texture->traits.role ||
        !ftex_fits_remedy(known, origin->size) || !verdict->has_source ||
        verdict->source.verdict != FTEX_SOURCE_MATCHES || verdict->source.is_bottom_up ||
        verdict->source.is_premultiplied || !ftex_path_ends_with(origin->path, ".png") ||
        verdict->identity.role == FTEX_ROLE_NORMAL)
        return NULL;
    ftex_codec codec = remedy->format->codec;
    const char *flag = codec == FTEX_BC1 && !origin->size.has_alpha  ? "-bc1"
                       : codec == FTEX_BC2 && origin->size.has_alpha ? "-bc2"
                       : codec == FTEX_BC3 && origin->size.has_alpha ? "-bc3"
                                                                     : NULL;
    bool has_all_mips = remedy->mip_count == ftex_full_mip_count(remedy->width, remedy->height);
    if (!flag || (!has_all_mips && remedy->mip_count > 1))
        return NULL;
    return FTEX_COMMAND("nvcompress ## @ @", flag, has_all_mips ? "" : " -nomips", origin->path,
                        known->context->name);
}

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
                 [FTEX_BLURRED_MIPS] = FTEX_NOTE},
    .allows_xy_in_alpha = true,
    .encodes_height_maps = true,
    .if_unaligned = "Direct3D and WebGPU will refuse it, though OpenGL, Vulkan and Metal will not",
    .encode_command = encode_command,
};
