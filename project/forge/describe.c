/* Turns what has been gathered about a file into the values that the judge takes. */
#include <string.h>

#include "inspect/image/image.h"
#include "project/forge/forge.h"
#include "support/base/path.h"

static const ftex_asset *sidecar_of(const ftex_asset *asset)
{
    return ftex_is_sidecar(asset) ? asset : asset->described_by;
}

const ftex_asset *ftex_forge_image_of(const ftex_asset *asset, bool *is_ambiguous)
{
    const ftex_asset *sidecar = sidecar_of(asset), *image = ftex_sidecar_in(sidecar)->image;
    *is_ambiguous = false;
    if (image)
        return image;
    const ftex_link *first = NULL;
    for (size_t i = 0; i < asset->linked_by.count; i++) {
        const ftex_link *link = asset->linked_by.items[i];
        if (link->file && link->file->kind == FTEX_ASSET_IMAGE &&
            (!sidecar || link->via == sidecar) &&
            (!first || ftex_compare_speakers(link->holder, first->holder) < 0))
            first = link;
    }
    return first ? first->file : ftex_image_beside(sidecar ? sidecar : asset, is_ambiguous);
}

/* An RGB normal map renders correctly as BC7 too, and the .ftex shows if that is what is made. */
ftex_import ftex_forge_transcoding(const ftex_asset *asset)
{
    ftex_texture *made = ftex_asset_header(ftex_asset_sibling(asset, ".ftex"));
    const bool is_bc7 = made && made->format && made->format->codec == FTEX_BC7;
    ftex_texture_close(made);
    return (ftex_import){.takes_y_from_alpha = !is_bc7, .ignores_srgb_tag = true};
}

ftex_image_size ftex_size_of_image(const char *path)
{
    ftex_input input = {0};
    ftex_image image;
    ftex_error ignored;
    bool read = path && ftex_input_open_unread(&input, path, &ignored) &&
                ftex_image_describe(&image, &input, path, &ignored);
    ftex_input_close(&input);
    return read ? (ftex_image_size){image.width, image.height, image.has_alpha}
                : (ftex_image_size){0};
}

/* A .fmat is made from a model, and is what the engine reads. It does not say what is cut out. */
static void let_fmat_outrank_models(ftex_description *description)
{
    ftex_use *uses = description->uses;
    if (!description->use_count || uses[0].target != &ftex_forge_target)
        return;
    size_t kept = 0;
    for (size_t i = 0; i < description->use_count; i++) {
        uses[0].alpha_cutoff = FTEX_MAX(uses[0].alpha_cutoff, uses[i].alpha_cutoff);
        uses[0].shows_alpha |= uses[i].shows_alpha;
        if (uses[i].target == &ftex_forge_target)
            uses[kept++] = uses[i];
    }
    description->use_count = kept;
}

/* The flag says what the image is only if the pipeline has not given it to every image alike. */
static bool sidecar_tells_role(const ftex_forge_facts *facts)
{
    if (!facts->stated->normal_map || ftex_is_pipelines_normal_map(facts->sidecar->name))
        return facts->stated->normal_map;
    const ftex_role by_name = ftex_hint_of_name(facts->description->context.name).role;
    return !(facts->pipeline && facts->pipeline->states_normal_map) &&
           (!by_name || by_name == FTEX_ROLE_NORMAL);
}

static bool is_jpeg_name(const char *name)
{
    return name && (ftex_path_ends_with(name, ".jpg") || ftex_path_ends_with(name, ".jpeg"));
}

/* Where there is no texture yet, none can be lost to a wrong guess at its image. */
static bool is_image_declared(const ftex_forge_facts *facts)
{
    const ftex_sidecar *stated = facts->stated;
    return stated->declares_image ||
           (facts->description->missing && !stated->source && !stated->output);
}

static void add_source(const ftex_asset *asset, ftex_forge_facts *facts)
{
    ftex_description *description = facts->description;
    const ftex_mapped_source *master = &asset->mapped;
    const bool has_master = master->image || master->is_ambiguous;
    bool is_ambiguous;
    const ftex_asset *beside = ftex_forge_image_of(asset, &is_ambiguous);
    if (has_master)
        ftex_set_source(description, master->image, true, master->is_ambiguous);
    else
        ftex_set_source(description, beside, is_image_declared(facts), is_ambiguous);
    facts->copy = ftex_keep_path(description, has_master ? beside : NULL);
    facts->pipeline = master->settings ? master->settings->parsed : NULL;
    facts->pipeline_path = ftex_keep_path(description, master->settings);

    ftex_source *source = &description->context.source.image;
    source->is_known = true;
    source->is_only_input = facts->sidecar;
    source->earlier_codec = facts->stated->is_etc1s ? &ftex_codecs[FTEX_ETC1S] : NULL;
    /* The encoder may have been given a JPEG copy, which need not be shipped. */
    const char *copy = facts->stated->output ? facts->stated->output
                       : facts->copy         ? beside->name
                                             : NULL;
    source->is_via_jpeg = is_jpeg_name(copy) && description->source &&
                          (facts->pipeline || strcmp(description->source->name, copy) != 0);
}

static void add_intermediate(const ftex_asset *ktx2, ftex_forge_facts *facts)
{
    ftex_description *description = facts->description;
    facts->ktx2 = ktx2;
    facts->intermediate = ftex_intermediate_in(ktx2);
    facts->intermediate_path =
        ktx2 ? ftex_keep_path(description, facts->intermediate ? ktx2 : NULL)
             : ftex_keep(description, ftex_path_with_extension(description->context.name, ".ktx2"));
}

/* For a .ftex that does not state its size, and whose sidecar does not. */
static void expect_size(const ftex_forge_facts *facts)
{
    ftex_expected_shape *expected = &facts->description->context.expected;
    const ftex_intermediate *ktx2 = facts->intermediate;
    if (expected->width)
        return;
    const ftex_image_size size =
        ktx2 && ktx2->mip_count ? (ftex_image_size){.width = ktx2->width, .height = ktx2->height}
                                : ftex_size_of_image(facts->pipeline ? facts->copy : NULL);
    expected->width = size.width;
    expected->height = size.height;
}

/* A sidecar whose .ftex is missing is described as that .ftex. */
static void describe_missing(const ftex_asset *sidecar, ftex_forge_facts *facts)
{
    ftex_description *description = facts->description;
    char *name =
        ftex_path_with_extension(ftex_path_without_dot(facts->stated->compressed_file), ".ftex");
    description->context.name =
        ftex_keep(description, ftex_path_join(sidecar->folder->shown, name));
    description->missing = ftex_keep(description, name);
    add_source(sidecar, facts);
    add_intermediate(facts->stated->encoded, facts);
    expect_size(facts);
    const ftex_intermediate *ktx2 = facts->intermediate;
    description->suspect = ktx2 ? facts->stated->encoded : NULL;
    /* The pipeline asks for linear values only for a normal map. */
    if (!description->use_count && !facts->stated->normal_map && ktx2 && ktx2->is_basis &&
        !ftex_lacks_normal_map_flags(ktx2))
        ftex_add_use(description,
                     (ftex_use){.file = facts->intermediate_path, .role = FTEX_ROLE_NORMAL});
}

static void describe_texture(const ftex_asset *asset, ftex_forge_facts *facts)
{
    ftex_description *description = facts->description;
    const ftex_texture *texture = description->texture;
    add_source(asset, facts);
    if (asset->is_build_step) {
        description->context.target = &ftex_forge_intermediate_target;
        description->context.import = ftex_forge_transcoding(asset);
        if (facts->sidecar)
            ftex_add_linked_uses(description, facts->sidecar);
        return;
    }
    add_intermediate(ftex_asset_sibling(asset, ".ktx2"), facts);
    if (texture && !texture->mip_count && (facts->intermediate || !texture->container))
        expect_size(facts);
}

static void check(const ftex_evidence *evidence, ftex_findings *findings)
{
    if (evidence->texture)
        ftex_apply_rule_group(&ftex_forge_rules, FTEX_EACH_TEXTURE, evidence, findings);
    else
        ftex_check_sidecar(evidence, findings);
}

static void describe_own(const ftex_asset *asset, ftex_description *description)
{
    static const ftex_project_hooks hooks = {check, ftex_forge_command, ftex_forge_lasting_cure};
    ftex_context *context = &description->context;
    const ftex_asset *sidecar = sidecar_of(asset);
    const ftex_sidecar *stated = ftex_sidecar_in(sidecar);
    ftex_forge_facts *facts = description->detail = ftex_alloc(sizeof *facts);
    *facts = (ftex_forge_facts){.description = description,
                                .stated = stated,
                                .sidecar = sidecar,
                                .sidecar_path = ftex_keep_path(description, sidecar)};
    context->hooks = &hooks;
    context->target = &ftex_forge_target;
    context->expected = (ftex_expected_shape){stated->width, stated->height, stated->wants_no_mips};
    if (asset != sidecar)
        describe_texture(asset, facts);
    else if (stated->compressed_file && !stated->texture)
        describe_missing(sidecar, facts);
    if (sidecar_tells_role(facts))
        ftex_add_use(description,
                     (ftex_use){.file = facts->sidecar_path, .role = FTEX_ROLE_NORMAL});
}

static void check_holder(const ftex_evidence *evidence, ftex_findings *findings)
{
    ftex_description *description = (ftex_description *)evidence->context->facts;
    description->asset->reader->check(description->asset, description, findings);
    ftex_check_slots_via_sidecars(description, findings);
}

static bool leads_to_sidecar(const ftex_asset *file)
{
    for (size_t i = 0; i < file->links.count; i++)
        if (file->links.items[i]->via)
            return true;
    return false;
}

void ftex_forge_describe(const ftex_asset *asset, ftex_description *description)
{
    static const ftex_project_hooks holder_hooks = {.check = check_holder};
    if (description->is_embedded)
        return;
    if (ftex_is_sidecar(asset) || asset->is_build_step || ftex_has_suffix(asset, ".ftex"))
        describe_own(asset, description);
    else if (ftex_is_fmat(asset) || (asset->kind == FTEX_ASSET_IMAGE && asset->described_by))
        description->context.target = &ftex_forge_target;
    if (leads_to_sidecar(asset))
        description->context.hooks = &holder_hooks;
    let_fmat_outrank_models(description);
}
