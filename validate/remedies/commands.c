#include "validate/remedies/commands.h"

#include "support/base/path.h"
#include "support/base/text.h"

/* nvcompress writes a legacy DDS header and plain channels, so it can make only such a file again.
 */
static bool has_nvcompress_header(const ftex_case *known)
{
    const ftex_texture *texture = known->texture;
    return texture && known->remedy->format == texture->format &&
           ftex_path_ends_with(known->context->name, ".dds") &&
           !texture->traits.states_color_space && !texture->traits.premultiplied &&
           !texture->traits.layout && !texture->traits.role;
}

/* The image must be seen to hold all that the texture does, alpha included, and be a PNG: it reads
 * no BMP, and misreads a grey TGA. */
static bool nvcompress_reads_source(const ftex_case *known)
{
    const ftex_source_match *match = &known->verdict->source.match;
    return ftex_fits_remedy(known, known->source_size) &&
           ftex_source_is(known->verdict, FTEX_SOURCE_MATCHES) && !match->is_bottom_up &&
           !match->is_premultiplied && ftex_path_ends_with(known->context->source.path, ".png");
}

char *ftex_nvcompress_command(const ftex_case *known)
{
    const ftex_remedy *remedy = known->remedy;
    if (!has_nvcompress_header(known) || !nvcompress_reads_source(known) ||
        known->verdict->identity.role == FTEX_ROLE_NORMAL)
        return NULL;
    const ftex_codec codec = remedy->format->codec;
    const bool has_alpha = known->source_size.has_alpha;
    const char *flag = codec == FTEX_BC1 && !has_alpha  ? "-bc1"
                       : codec == FTEX_BC2 && has_alpha ? "-bc2"
                       : codec == FTEX_BC3 && has_alpha ? "-bc3"
                                                        : NULL;
    const bool has_all_mips =
        remedy->mip_count == ftex_full_mip_count(remedy->width, remedy->height);
    if (!flag || (!has_all_mips && remedy->mip_count > 1))
        return NULL;
    return FTEX_COMMAND("nvcompress ## @ @", flag, has_all_mips ? "" : " -nomips",
                        known->context->source.path, known->context->name);
}

char *ftex_copy_command(const ftex_case *known)
{
    const ftex_context *context = known->context;
    const bool is_image = known->texture && known->texture->traits.is_image;
    const bool is_flipped = known->remedy->asked == FTEX_REMEDY_INVERT_GREEN ||
                            ftex_source_differs_by(known->verdict, FTEX_CAUSE_GREEN_FLIPPED);
    if (!is_flipped || context->storage != FTEX_OWN_FILE)
        return NULL;
    const char *image = is_image ? context->name : context->source.path;
    char *copy = ftex_path_with_extension(image, ".corrected.png");
    char *command = FTEX_COMMAND("ftex-dump --invert-green --out @ @", copy, image);
    free(copy);
    return command;
}

bool ftex_fits_remedy(const ftex_case *known, ftex_image_size size)
{
    return known->fitness == FTEX_SOURCE_TRUSTED && size.width == known->remedy->width &&
           size.height == known->remedy->height;
}
