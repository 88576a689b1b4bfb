/* A loader of glTF 2.0: a PNG or JPEG of a model, or an image of KHR_texture_basisu. */
#include <string.h>

#include "project/targets.h"
#include "support/base/text.h"
#include "validate/context.h"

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

static char *refusal(const ftex_texture *texture, const ftex_context *context)
{
    (void)context;
    const char *breach = texture->traits.is_image ? NULL : breach_of_basisu(texture);
    return breach ? ftex_sprintf("it is %s, which KHR_texture_basisu does not allow", breach)
                  : NULL;
}

/* Loaders go by the transfer function alone, and encoders write BT.709 primaries even for data. */
static const char *quirk(const ftex_texture *texture, const ftex_context *context)
{
    (void)context;
    if (!ftex_is_basis(texture))
        return NULL;
    if (texture->ktx2.primaries > FTEX_PRIMARIES_BT709)
        return "its colour primaries are not BT.709, which glTF loaders assume";
    return texture->traits.premultiplied
               ? "it is flagged as premultiplied, which glTF loaders do not expect"
               : NULL;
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
                 [FTEX_MISSING_Z] = FTEX_WARNING,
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
};
