/* The forge engine, which loads .ftex files, and its pipeline: basisu makes a .ktx2 from an image,
 * and forge_texture_tool a .ftex from that. */
#include "project/forge/forge.h"

#include <string.h>

#include "inspect/project/tree.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "validate/remedies/commands.h"
#include "validate/rules/evidence.h"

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

/* Whether the pipeline's copy and .ktx2 may show something other than the master does now. */
static bool is_behind_master(const ftex_case *known)
{
    const ftex_source_match *source = &known->verdict->source.match;
    const ftex_texture *texture = known->texture;
    if (ftex_forge(known->context)->intermediate_state == FTEX_INTERMEDIATE_STALE)
        return ftex_forge(known->context)->pipeline;
    return ftex_forge(known->context)->pipeline && known->verdict->source.was_compared && texture &&
           source->verdict == FTEX_SOURCE_DIFFERS && source->cause != FTEX_CAUSE_Y_LOST &&
           source->cause != FTEX_CAUSE_Y_FROM_ALPHA && known->remedy->format == texture->format;
}

bool ftex_forge_lacks_flags(const ftex_texture *intermediate)
{
    return intermediate->basis.srgb || intermediate->basis.lacks_alpha;
}

static bool needs_only_transcoding(const ftex_case *known)
{
    const ftex_texture *ktx2 = ftex_forge(known->context)->intermediate;
    const ftex_remedy *remedy = known->remedy;
    return !known->texture && ktx2 && ftex_is_basis(ktx2) &&
           !ftex_forge(known->context)->intermediate_state && ktx2->width == remedy->width &&
           ktx2->height == remedy->height && ktx2->mip_count == remedy->mip_count &&
           !(remedy->format->codec == FTEX_BC5 && ftex_forge_lacks_flags(ktx2));
}

/* NULL where the flags would be a guess, or would ruin what is not a normal map. */
static const char *flags_for(const ftex_case *known)
{
    bool is_normal = known->verdict->identity.role == FTEX_ROLE_NORMAL;
    if (known->remedy->format->codec == FTEX_BC5)
        return is_normal ? " -normal_map -separate_rg_to_color_alpha" : NULL;
    return is_normal ? " -normal_map" : "";
}

/* Its later versions read no BMP. */
static bool basisu_takes(const ftex_case *known, const char *image, ftex_image_size size)
{
    return ftex_fits_remedy(known, size) && !ftex_path_ends_with(image, ".bmp");
}

static char *basisu_command(const ftex_case *known)
{
    const ftex_forge_facts *facts = ftex_forge(known->context);
    const char *source = known->context->source.path;
    const ftex_remedy *remedy = known->remedy;
    const char *image =
        basisu_takes(known, source, known->source_size) ? source
        : basisu_takes(known, facts->copy, facts->copy_size) && !is_behind_master(known)
            ? facts->copy
            : NULL;
    bool has_all_mips = remedy->mip_count == ftex_full_mip_count(remedy->width, remedy->height);
    const char *flags = flags_for(known), *ktx2 = ftex_forge(known->context)->intermediate_path;
    if (!image || !flags || (!has_all_mips && remedy->mip_count > 1))
        return NULL;
    /* basisu names its output after its input, and puts it in the working folder. */
    char *usual = ftex_path_with_extension(ftex_path_name(image), ".ktx2");
    char *folder = ftex_path_folder(ktx2);
    char *output = strcmp(usual, ftex_path_name(ktx2)) != 0 ? FTEX_COMMAND(" -output_file @", ktx2)
                   : folder[0] ? FTEX_COMMAND(" -output_path @", folder)
                               : ftex_copy("");
    char *command = FTEX_COMMAND("basisu -uastc -ktx2## -file @# && ",
                                 has_all_mips ? " -mipmap" : "", flags, image, output);
    free(usual);
    free(folder);
    free(output);
    return command;
}

static char *encode_command(const ftex_case *known)
{
    const ftex_context *context = known->context;
    /* What is no texture at all may be an image under the wrong name, and its only copy. */
    if ((known->texture && !known->texture->container) || !ftex_forge(context)->intermediate_path ||
        !known->remedy->format->ftex || !ftex_path_ends_with(context->name, ".ftex"))
        return NULL;
    char *first = needs_only_transcoding(known) ? ftex_copy("") : basisu_command(known);
    char *command = first ? FTEX_COMMAND("#forge_texture_tool @ @ #", first,
                                         ftex_forge(context)->intermediate_path, context->name,
                                         known->remedy->format->name)
                          : NULL;
    free(first);
    return command;
}

static bool pipeline_takes_for_normal_map(const char *path)
{
    const char *name = ftex_path_name(path);
    char *stem = ftex_fold_case(name, (size_t)(ftex_path_extension(name) - name));
    bool is_normal = strstr(stem, "_norm") || strstr(stem, "_nrm") || strstr(stem, "normal_map");
    free(stem);
    return is_normal;
}

char *ftex_forge_rename_cure(const ftex_context *context, ftex_role role)
{
    const char *master = context->source.path ? context->source.path : context->name;
    bool is_normal = role == FTEX_ROLE_NORMAL;
    if (!role || !ftex_forge(context)->sidecar ||
        !ftex_forge(context)->sidecar->states_normal_map ||
        ftex_forge(context)->sidecar->normal_map == is_normal ||
        pipeline_takes_for_normal_map(master) == is_normal)
        return NULL;
    return ftex_sprintf("rename %s so that %s, since the pipeline picks basisu's flags by name; "
                        "then run the pipeline and forge_texture_tool again",
                        context->source.path ? master : "its master",
                        is_normal ? "its stem ends in _normal"
                                  : "it has no _norm, _nrm or normal_map in it");
}

ftex_image_size ftex_forge_shrunk(ftex_image_size master, uint32_t max_size)
{
    enum { DEFAULT_MAX_SIZE = 2048 };
    double scale =
        (double)(max_size ? max_size : DEFAULT_MAX_SIZE) / FTEX_MAX(master.width, master.height);
    if (scale >= 1)
        return master;
    return (ftex_image_size){.width = FTEX_MAX((uint32_t)(master.width * scale), 1),
                             .height = FTEX_MAX((uint32_t)(master.height * scale), 1)};
}

/* Changing max_size would resize every other texture too, so it is the master that grows: by the
 * fewest texels that give whole blocks once it is shrunk. */
static char *alignment_cure(const ftex_case *known)
{
    const ftex_context *context = known->context;
    const ftex_texture *texture = known->texture;
    ftex_image_size master = known->source_size;
    uint32_t max_size = ftex_forge(context)->sidecar ? ftex_forge(context)->sidecar->max_size : 0;
    if (!max_size && master.width > texture->width)
        max_size = FTEX_MAX(texture->width, texture->height);
    for (unsigned tries = 0; max_size % 4 == 0 && master.width && tries < FTEX_MAX_SIDE; tries++) {
        ftex_image_size shrunk = ftex_forge_shrunk(master, max_size);
        if (shrunk.width % 4 == 0 && shrunk.height % 4 == 0)
            return ftex_sprintf("stretch %s to %ux%u, which max_size makes %ux%u; then run the "
                                "pipeline and forge_texture_tool",
                                context->source.path, (unsigned)master.width,
                                (unsigned)master.height, (unsigned)shrunk.width,
                                (unsigned)shrunk.height);
        master.width += shrunk.width % 4 != 0;
        master.height += shrunk.height % 4 != 0;
    }
    return ftex_sprintf(
        "set max_size to a multiple of 4 under [texture] in %s, and run the pipeline "
        "and forge_texture_tool",
        ftex_forge(context)->pipeline);
}

static char *lasting_cure(const ftex_case *known)
{
    const ftex_context *context = known->context;
    if (known->finding->rule->number == FTEX_RULE_NOT_A_NORMAL_MAP &&
        known->verdict->identity.role_from == FTEX_FROM_SIDECAR)
        return ftex_forge_rename_cure(context, FTEX_ROLE_COLOR);
    if (known->remedy->needs_a_person)
        return NULL;
    const ftex_texture *texture = known->texture;
    if (known->remedy->kind == FTEX_REMEDY_RETAG && ftex_forge(known->context)->sidecar &&
        context->storage != FTEX_BUILD_STEP && known->remedy->format->ftex)
        return ftex_sprintf("give forge_texture_tool %s from now on", known->remedy->format->name);
    if (known->remedy->kind != FTEX_REMEDY_ENCODE)
        return NULL;
    if (ftex_forge(context)->pipeline && context->source.path && texture && texture->mip_count &&
        (texture->width % 4 || texture->height % 4) && texture->width <= known->remedy->width &&
        (texture->width != known->remedy->width || texture->height != known->remedy->height))
        return alignment_cure(known);
    char *rename = ftex_forge_rename_cure(known->context, known->verdict->identity.role);
    if (rename || !is_behind_master(known))
        return rename;
    return ftex_copy("run the pipeline again, and then forge_texture_tool");
}

/* An RGB normal map renders correctly as BC7 too, and the .ftex shows if that is what is made. */
ftex_import ftex_forge_transcoding(const ftex_asset *asset)
{
    ftex_texture *made = ftex_asset_header(ftex_asset_sibling(asset, ".ftex"));
    const bool is_bc7 = made && made->format && made->format->codec == FTEX_BC7;
    ftex_texture_close(made);
    return (ftex_import){.takes_y_from_alpha = !is_bc7, .ignores_srgb_tag = true};
}

extern const ftex_rule_group ftex_sidecar_rules, ftex_material_rules, ftex_link_rules;

static void check(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_scope scope = evidence->texture ? FTEX_EACH_TEXTURE : FTEX_EACH_PROJECT_FILE;
    ftex_apply_rule_group(&ftex_sidecar_rules, scope, evidence, findings);
    ftex_apply_rule_group(&ftex_material_rules, scope, evidence, findings);
    ftex_apply_rule_group(&ftex_link_rules, scope, evidence, findings);
}

static char *command_of_project(const ftex_case *known)
{
    const ftex_target *target = known->verdict->demands.target;
    return target == &ftex_forge_target ? encode_command(known)
           : target->encode_command     ? target->encode_command(known)
                                        : NULL;
}

static char *cure_of_project(const ftex_case *known)
{
    const ftex_target *target = known->verdict->demands.target;
    return target == &ftex_forge_target || target == &ftex_forge_intermediate_target
               ? lasting_cure(known)
               : NULL;
}

const ftex_project_hooks ftex_forge_hooks = {check, command_of_project, cure_of_project};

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
    .if_unaligned = "it will be black or crash on Direct3D 12 and WebGPU"

const ftex_target ftex_forge_target = {
    FORGE,
    .severity = {[FTEX_LINEAR_COLOR] = FTEX_ERROR,
                 [FTEX_SRGB_DATA] = FTEX_ERROR,
                 [FTEX_UNALIGNED] = FTEX_ERROR,
                 [FTEX_SLIGHT_DRIFT] = FTEX_WARNING,
                 [FTEX_TRAILING_BYTES] = FTEX_WARNING,
                 [FTEX_WRONG_Z] = FTEX_NOTE, /* the shader rebuilds Z */
                 [FTEX_OBJECT_SPACE] = FTEX_ERROR,
                 [FTEX_LONG_VECTORS] = FTEX_WARNING,
                 [FTEX_NAMED_CHANNELS] = FTEX_ERROR,
                 [FTEX_ODD_MIPS] = FTEX_ERROR,
                 [FTEX_BLURRED_MIPS] = FTEX_ERROR,
                 [FTEX_PICTURE_MIPS] = FTEX_ERROR,
                 [FTEX_SMALL_MIP_SPOTS] = FTEX_ERROR},
    .refusal = refusal,
    .if_missing = if_missing,
    .format_for = format_for,
};

/* Its colour space is not passed on: forge_texture_tool is told the format. */
const ftex_target ftex_forge_intermediate_target = {
    FORGE,
    .severity = {[FTEX_UNALIGNED] = FTEX_ERROR,
                 [FTEX_SLIGHT_DRIFT] = FTEX_WARNING,
                 [FTEX_TRAILING_BYTES] = FTEX_NOTE,
                 [FTEX_OBJECT_SPACE] = FTEX_ERROR,
                 [FTEX_LONG_VECTORS] = FTEX_WARNING,
                 [FTEX_NAMED_CHANNELS] = FTEX_ERROR,
                 [FTEX_ODD_MIPS] = FTEX_ERROR,
                 [FTEX_BLURRED_MIPS] = FTEX_ERROR,
                 [FTEX_PICTURE_MIPS] = FTEX_ERROR,
                 [FTEX_SMALL_MIP_SPOTS] = FTEX_ERROR},
    .allows_xy_in_alpha = true,
};
