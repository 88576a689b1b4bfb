/* A loader of glTF 2.0: a PNG or JPEG of a model, or an image of KHR_texture_basisu. */
#include <string.h>

#include "project/targets.h"
#include "support/base/text.h"
#include "validate/demands.h"

static const char *breach_of_basisu(const ftex_texture *texture)
{
    const ftex_traits *traits = &texture->traits;
    const ftex_ktx2_facts *ktx2 = &texture->ktx2;
    if (!ftex_is_basis(texture))
        return "neither ETC1S nor UASTC";
    if (texture->is_array || texture->face_count > 1 || texture->depth)
        return "an array, a cube or a volume";
    if (texture->basis.uastc && ktx2->scheme != FTEX_SCHEME_NONE &&
        ktx2->scheme != FTEX_SCHEME_ZSTANDARD)
        return "supercompressed with something other than Zstandard";
    if (texture->basis.uastc && ktx2->channel_ids[0] == FTEX_UASTC_RRRG)
        return "UASTC with the channels RRRG";
    if (traits->swizzle[0] && strcmp(traits->swizzle, "rgba") != 0)
        return "swizzled by KTXswizzle";
    if (traits->bottom_up || traits->right_to_left)
        return "not stored from the top left";
    return NULL;
}

/* A loader may give such a file one channel, or two with the second in alpha. */
static bool is_marked_red(const ftex_texture *texture)
{
    return texture->ktx2.channel_ids[0] == (texture->basis.etc1s ? FTEX_ETC1S_RRR : FTEX_UASTC_RRR);
}

static const ftex_use *use_beyond_red(const ftex_context *context)
{
    for (size_t i = 0; i < context->use_count; i++)
        if (context->uses[i].reads & (FTEX_READS_GREEN | FTEX_READS_BLUE))
            return &context->uses[i];
    return NULL;
}

static char *refusal(const ftex_texture *texture, const ftex_context *context)
{
    if (texture->traits.is_image)
        return NULL;
    const char *breach = breach_of_basisu(texture);
    if (breach)
        return ftex_sprintf("it is %s, which KHR_texture_basisu does not allow", breach);
    const ftex_use *use = is_marked_red(texture) ? use_beyond_red(context) : NULL;
    return use ? ftex_sprintf("its channels are marked %s, but %s reads green or blue, for which "
                              "KHR_texture_basisu wants RGB",
                              texture->ktx2.channel_ids[1] == FTEX_ETC1S_GGG ? "RRR and GGG"
                                                                             : "RRR",
                              use->slot)
               : NULL;
}

/* Encoders write BT.709 primaries even for data, and no loader minds. */
static const char *quirk(const ftex_texture *texture, const ftex_context *context)
{
    const ftex_ktx2_facts *ktx2 = &texture->ktx2;
    if (!ftex_is_basis(texture))
        return NULL;
    if (ktx2->transfer != FTEX_TRANSFER_LINEAR && ktx2->transfer != FTEX_TRANSFER_SRGB)
        return "its transfer function is neither sRGB nor linear, which glTF loaders assume";
    const bool is_color =
        ktx2->transfer == FTEX_TRANSFER_SRGB && ftex_slot_with_role(context, FTEX_ROLE_COLOR);
    if (ktx2->primaries != FTEX_PRIMARIES_BT709 && (ktx2->primaries || is_color))
        return "its colour primaries are not BT.709, which glTF loaders assume";
    return texture->traits.premultiplied
               ? "it is flagged as premultiplied, which glTF loaders do not expect"
               : NULL;
}

static const ftex_format *format_for(ftex_role role)
{
    return role ? ftex_format_named(role == FTEX_ROLE_COLOR ? "uastc_srgb" : "uastc_unorm") : NULL;
}

const ftex_target ftex_gltf_target = {
    .name = "gltf",
    .strictness = 1,
    .severity = {[FTEX_LINEAR_COLOR] = FTEX_ERROR,
                 [FTEX_SRGB_DATA] = FTEX_ERROR,
                 [FTEX_UNALIGNED] = FTEX_ERROR,
                 [FTEX_SLIGHT_DRIFT] = FTEX_NOTE,
                 [FTEX_TRAILING_BYTES] = FTEX_NOTE,
                 [FTEX_WRONG_Z] = FTEX_WARNING,
                 [FTEX_OBJECT_SPACE] = FTEX_ERROR,
                 [FTEX_MISSING_Z] = FTEX_ERROR,
                 [FTEX_LONG_VECTORS] = FTEX_NOTE,
                 [FTEX_NAMED_CHANNELS] = FTEX_ERROR,
                 [FTEX_ODD_MIPS] = FTEX_WARNING,
                 [FTEX_BLURRED_MIPS] = FTEX_NOTE,
                 [FTEX_PICTURE_MIPS] = FTEX_ERROR,
                 [FTEX_SMALL_MIP_SPOTS] = FTEX_ERROR},
    .convention = FTEX_OPENGL,
    .causes =
        {[FTEX_WROTE_TWO_CHANNELS_AS_RGB] =
             "likely encoded in a two-channel normal mode, but glTF reads red, green and blue"},
    .if_unaligned = "it breaks KHR_texture_basisu, and Direct3D and WebGPU will refuse it",
    .refusal = refusal,
    .quirk = quirk,
    .format_for = format_for,
};
