/* The commands that make a .ftex, and the cures that outlast the pipeline's next run. */
#include <string.h>

#include "project/forge/forge.h"
#include "support/base/path.h"
#include "support/os/output.h"
#include "validate/remedies/commands.h"

#define NORMAL_MAP_FLAGS " -normal_map -separate_rg_to_color_alpha"
#define RUN_AGAIN "run the pipeline and forge_texture_tool again"

/* Whether the pipeline's copy and .ktx2 may show something other than the master does now. */
static bool is_behind_master(const ftex_case *known)
{
    const ftex_forge_facts *facts = ftex_forge_facts_of(known->context);
    const ftex_verdict *verdict = known->verdict;
    if (!facts->pipeline)
        return false;
    return facts->intermediate_state == FTEX_INTERMEDIATE_STALE ||
           (known->texture && ftex_source_is(verdict, FTEX_SOURCE_DIFFERS) &&
            !ftex_source_differs_by(verdict, FTEX_CAUSE_Y_LOST) &&
            !ftex_source_differs_by(verdict, FTEX_CAUSE_Y_FROM_ALPHA) &&
            known->remedy->format == known->texture->format);
}

static bool needs_only_transcoding(const ftex_case *known)
{
    const ftex_forge_facts *facts = ftex_forge_facts_of(known->context);
    const ftex_intermediate *ktx2 = facts->intermediate;
    const ftex_remedy *remedy = known->remedy;
    return !known->texture && ktx2 && ktx2->is_basis && !facts->intermediate_state &&
           ktx2->width == remedy->width && ktx2->height == remedy->height &&
           ktx2->mip_count == remedy->mip_count &&
           !(remedy->format->codec == FTEX_BC5 && ftex_lacks_normal_map_flags(ktx2));
}

/* NULL where the flags would be a guess, or would ruin what is not a normal map. */
static const char *flags_for(const ftex_case *known)
{
    const bool is_normal = known->verdict->identity.role == FTEX_ROLE_NORMAL;
    if (known->remedy->format->codec == FTEX_BC5)
        return is_normal ? NORMAL_MAP_FLAGS : NULL;
    return is_normal ? " -normal_map" : "";
}

static bool basisu_takes(const ftex_case *known, const char *image, ftex_image_size size)
{
    static const char *const readable[] = {".png", ".tga", ".jpg", ".jpeg"};
    for (size_t i = 0; ftex_fits_remedy(known, size) && i < FTEX_COUNT(readable); i++)
        if (ftex_path_ends_with(image, readable[i]))
            return true;
    return false;
}

/* A .ktx2 that no sidecar names may be other art under the same stem. */
static bool may_write_intermediate(const ftex_forge_facts *facts)
{
    const ftex_asset *ktx2 = facts->ktx2;
    return !ktx2 || (!ktx2->is_link && !ftex_obstacle_to_replacing(facts->intermediate_path) &&
                     (ktx2->described_by || ftex_intermediate_shows_source(facts->description)));
}

static char *basisu_command(const ftex_case *known)
{
    const ftex_forge_facts *facts = ftex_forge_facts_of(known->context);
    const char *image = known->context->source.path;
    if (!image || !basisu_takes(known, image, known->source_size))
        image = facts->copy && !is_behind_master(known) &&
                        basisu_takes(known, facts->copy, ftex_size_of_image(facts->copy))
                    ? facts->copy
                    : NULL;
    const ftex_remedy *remedy = known->remedy;
    const bool has_all_mips =
        remedy->mip_count == ftex_full_mip_count(remedy->width, remedy->height);
    const char *flags = flags_for(known), *ktx2 = facts->intermediate_path;
    if (!image || !flags || (!has_all_mips && remedy->mip_count > 1) ||
        !may_write_intermediate(facts))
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

char *ftex_forge_command(const ftex_case *known)
{
    const char *ktx2 = ftex_forge_facts_of(known->context)->intermediate_path;
    const char *ftex = known->context->name;
    /* What is no texture at all may be an image under the wrong name, and its only copy. */
    if ((known->texture && !known->texture->container) || !ktx2 || !known->remedy->format->ftex ||
        !ftex_path_ends_with(ftex, ".ftex"))
        return NULL;
    char *first = needs_only_transcoding(known) ? ftex_copy("") : basisu_command(known);
    char *command = first ? FTEX_COMMAND("#forge_texture_tool @ @ #", first, ktx2, ftex,
                                         known->remedy->format->name)
                          : NULL;
    free(first);
    return command;
}

bool ftex_is_pipelines_normal_map(const char *path)
{
    const char *name = ftex_path_name(path);
    char *stem = ftex_fold_case(name, (size_t)(ftex_path_extension(name) - name));
    const bool is_normal =
        strstr(stem, "_norm") || strstr(stem, "_nrm") || strstr(stem, "normal_map");
    free(stem);
    return is_normal;
}

/* What made the pipeline pick the wrong flags. A texture with no role is no normal map. */
typedef struct wrong_flags {
    bool are_wrong, by_setting, by_name;
} wrong_flags;

static wrong_flags find_wrong_flags(const ftex_context *context, ftex_role role)
{
    const ftex_forge_facts *facts = ftex_forge_facts_of(context);
    const bool is_normal = role == FTEX_ROLE_NORMAL;
    if (!facts->stated->states_normal_map || facts->stated->normal_map == is_normal)
        return (wrong_flags){0};
    const char *master = context->source.path ? context->source.path : context->name;
    const bool by_name = ftex_is_pipelines_normal_map(master) != is_normal;
    /* Where its pipeline.toml is not at hand, nothing else explains a right name. */
    const bool by_setting = facts->pipeline ? facts->pipeline->states_normal_map &&
                                                  facts->pipeline->normal_map != is_normal
                                            : !by_name;
    return (wrong_flags){true, by_setting, by_name};
}

const char *ftex_why_flags_are_wrong(const ftex_context *context, ftex_role role)
{
    const wrong_flags flags = find_wrong_flags(context, role);
    return flags.by_setting ? "normal_map under [texture] picks the flags for every image alike"
           : flags.by_name  ? "the pipeline picks the flags by file name: only _normal, _normals, "
                              "_nrm, _norm and normal_map mean a normal map"
                            : NULL;
}

char *ftex_cure_for_flags(const ftex_context *context, ftex_role role)
{
    const ftex_forge_facts *facts = ftex_forge_facts_of(context);
    const wrong_flags flags = find_wrong_flags(context, role);
    if (!flags.are_wrong)
        return NULL;
    ftex_text cure = {0};
    if (flags.by_setting)
        ftex_text_printf(&cure, "remove normal_map = %s from [texture] in %s%s",
                         role == FTEX_ROLE_NORMAL ? "false" : "true",
                         facts->pipeline ? facts->pipeline_path : "pipeline.toml",
                         flags.by_name ? ", and " : "; then ");
    if (flags.by_name)
        ftex_text_printf(
            &cure, "rename %s%s so that %s; then delete its old outputs, and " RUN_AGAIN,
            context->source.path ? context->source.path : "its master",
            facts->description->asset->linked_by.count ? ", in its materials too," : "",
            role == FTEX_ROLE_NORMAL ? "its stem ends in _normal"
                                     : "it has no _norm, _nrm or normal_map in it");
    else
        ftex_text_add(&cure, RUN_AGAIN);
    return cure.data;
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

static bool is_unaligned(const ftex_case *known)
{
    const ftex_texture *texture = known->texture;
    const ftex_remedy *remedy = known->remedy;
    return texture && texture->mip_count && (texture->width % 4 || texture->height % 4) &&
           texture->width <= remedy->width &&
           (texture->width != remedy->width || texture->height != remedy->height);
}

/* Changing max_size would resize every other texture too, so it is the master that grows: by the
 * fewest texels that give whole blocks once it is shrunk. */
static char *cure_for_alignment(const ftex_case *known, const ftex_forge_facts *facts)
{
    ftex_image_size master = known->source_size;
    uint32_t max_size = facts->stated->max_size;
    if (!max_size && master.width > known->texture->width)
        max_size = FTEX_MAX(known->texture->width, known->texture->height);
    for (unsigned tries = 0; max_size % 4 == 0 && master.width && tries < FTEX_MAX_SIDE; tries++) {
        const ftex_image_size shrunk = ftex_forge_shrunk(master, max_size);
        if (shrunk.width % 4 == 0 && shrunk.height % 4 == 0)
            return ftex_sprintf("stretch %s to %ux%u, which max_size makes %ux%u; then " RUN_AGAIN,
                                known->context->source.path, (unsigned)master.width,
                                (unsigned)master.height, (unsigned)shrunk.width,
                                (unsigned)shrunk.height);
        master.width += shrunk.width % 4 != 0;
        master.height += shrunk.height % 4 != 0;
    }
    return ftex_sprintf("set max_size to a multiple of 4 under [texture] in %s; then " RUN_AGAIN,
                        facts->pipeline_path);
}

/* The pipeline converts such a master with Pillow, which turns every value over 255 white. */
static bool is_16_bit_grey_png(const ftex_input *image)
{
    enum { DEPTH_AT = 24, COLOR_TYPE_AT, GREY = 0 };
    uint8_t head[COLOR_TYPE_AT + 1];
    ftex_error ignored;
    return ftex_input_read(image, 0, head, sizeof head, &ignored) && !memcmp(head, "\x89PNG", 4) &&
           head[DEPTH_AT] == 16 && head[COLOR_TYPE_AT] == GREY;
}

static char *cure_for_encoding(const ftex_case *known, const ftex_forge_facts *facts)
{
    const char *master = facts->pipeline ? known->context->source.path : NULL;
    if (master && is_unaligned(known))
        return cure_for_alignment(known, facts);
    if (master && is_behind_master(known) && is_16_bit_grey_png(&facts->description->source_bytes))
        return ftex_sprintf("save %s with 8 bits per channel, since the pipeline turns 16-bit grey "
                            "white; then " RUN_AGAIN,
                            master);
    char *cure = ftex_cure_for_flags(known->context, known->verdict->identity.role);
    if (cure)
        return cure;
    if (is_behind_master(known))
        return ftex_copy("run the pipeline again, and then forge_texture_tool");
    const ftex_intermediate *itself = ftex_intermediate_in(facts->description->asset);
    return itself && itself->is_basis && known->verdict->identity.role == FTEX_ROLE_NORMAL &&
                   ftex_lacks_normal_map_flags(itself)
               ? ftex_copy("give basisu" NORMAL_MAP_FLAGS " from now on")
               : NULL;
}

/* Only the sidecar, and so the master's name, says that it is a normal map. */
static char *cure_for_misleading_name(const ftex_context *context)
{
    char *cure = ftex_cure_for_flags(context, FTEX_ROLE_COLOR);
    char *hedged = cure ? ftex_sprintf("if it is meant as colour or data, %s", cure) : NULL;
    free(cure);
    return hedged;
}

char *ftex_forge_lasting_cure(const ftex_case *known)
{
    const ftex_forge_facts *facts = ftex_forge_facts_of(known->context);
    const ftex_remedy *remedy = known->remedy;
    if (known->finding->rule->number == FTEX_RULE_NOT_A_NORMAL_MAP &&
        known->verdict->identity.role_from == FTEX_FROM_SETTINGS)
        return cure_for_misleading_name(known->context);
    if (remedy->needs_a_person)
        return NULL;
    if (remedy->kind == FTEX_REMEDY_RETAG && facts->sidecar &&
        known->context->storage != FTEX_BUILD_STEP && remedy->format->ftex)
        return ftex_sprintf("give forge_texture_tool %s from now on", remedy->format->name);
    return remedy->kind == FTEX_REMEDY_ENCODE ? cure_for_encoding(known, facts) : NULL;
}
