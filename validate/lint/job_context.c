#include "validate/lint/job_context.h"

#include <string.h>

#include "inspect/image/image.h"
#include "support/base/path.h"
#include "support/cli/standard_input.h"
#include "validate/lint/configs.h"

static const char *keep(ftex_job_context *made, char *string)
{
    ftex_strings_adopt(&made->strings, string);
    return string;
}

static const char *path_of(ftex_job_context *made, const ftex_asset *asset)
{
    return asset ? keep(made, ftex_asset_path(asset)) : NULL;
}

static const ftex_target *target_of_slot(const ftex_slot *slot, bool is_image)
{
    return ftex_slot_follows_gltf(slot, is_image) ? &ftex_gltf_target : &ftex_generic_target;
}

/* NULL if the container decides. */
static const ftex_target *target_of(const ftex_job *job, bool is_intermediate)
{
    const ftex_asset *asset = job->asset;
    const ftex_link *link = ftex_facts_of(asset)->named_by;
    if (is_intermediate)
        return &ftex_forge_intermediate_target;
    if (asset->kind == FTEX_ASSET_GLTF)
        return &ftex_gltf_target;
    if (asset->kind >= FTEX_ASSET_SIDECAR || job->has_sidecar ||
        ftex_path_ends_with(asset->name, ".ftex") ||
        (link && link->material->kind == FTEX_ASSET_FMAT))
        return &ftex_forge_target;
    return link ? target_of_slot(link->slot, ftex_link_names_image(link)) : NULL;
}

static void start(ftex_job_context *made, const ftex_plan *plan, const ftex_job *job)
{
    *made = (ftex_job_context){
        .context = {.name = job->path,
                    .storage = ftex_is_standard_input(job->path) ? FTEX_UNWRITABLE : FTEX_OWN_FILE,
                    .uses = made->uses,
                    .source = {.image.budget = plan->image_memory, .held = &made->held},
                    .policy = {.settings = ftex_job_settings(plan, job),
                               .config = job->config ? job->config->path : NULL,
                               .ignores_sources = plan->options->no_sources},
                    .hooks = &ftex_forge_hooks,
                    .facts = &made->facts}};
}

static void add_slot(ftex_job_context *made, const ftex_slot *slot, const char *file,
                     unsigned last_channel, double alpha_cutoff)
{
    made->uses[made->context.use_count++] = (ftex_use){.file = file,
                                                       .slot = slot->name,
                                                       .role = slot->role,
                                                       .reads = (uint8_t)(1U << last_channel),
                                                       .alpha_cutoff = alpha_cutoff};
}

static void add_uses(ftex_job_context *made, const ftex_job *job)
{
    const ftex_asset *used = ftex_stand_in(job->asset), *sidecar = ftex_sidecar_of(job->asset);
    const ftex_facts *facts = ftex_facts_of(used);
    for (ftex_role role = 0; role <= FTEX_ROLE_DATA; role++) {
        const ftex_link *link = ftex_use_as(used, role);
        if (link)
            add_slot(made, link->slot, path_of(made, link->material), facts->last_channel,
                     facts->alpha_cutoff);
    }
    if (ftex_facts_of(sidecar)->sidecar.normal_map)
        made->uses[made->context.use_count++] =
            (ftex_use){.file = path_of(made, sidecar), .role = FTEX_ROLE_NORMAL};
}

static bool is_jpeg_name(const char *name)
{
    return name && (ftex_path_ends_with(name, ".jpg") || ftex_path_ends_with(name, ".jpeg"));
}

/* Whether the encoder was given a JPEG copy, which need not be shipped, of the image compared. */
static bool is_via_jpeg(const ftex_context *context, ftex_lineage lineage)
{
    const char *copy = ftex_forge(context)->sidecar ? ftex_forge(context)->sidecar->output : NULL;
    copy = copy || !lineage.copy ? copy : lineage.copy->name;
    return is_jpeg_name(copy) && lineage.source &&
           (lineage.pipeline || strcmp(lineage.source->name, copy) != 0);
}

static void open_source(ftex_job_context *made)
{
    ftex_given_source *source = &made->context.source;
    ftex_error error;
    if (!source->path || source->image.image || source->trouble)
        return;
    if (ftex_input_open(&made->source_image, source->path, &error))
        source->image.image = &made->source_image;
    else if (ftex_error_is_out_of_memory(&error))
        made->failure = error;
    else
        source->trouble = keep(made, ftex_copy(error.message));
}

static void add_origin(ftex_job_context *made, const ftex_job *job)
{
    ftex_lineage lineage = ftex_lineage_of(job->asset, job->master);
    ftex_given_source *source = &made->context.source;
    source->path = source->image.name = path_of(made, lineage.source);
    made->facts.copy = path_of(made, lineage.copy);
    made->facts.pipeline = path_of(made, lineage.pipeline);
    source->is_declared = job->master.is_known || made->facts.sidecar;
    source->image.is_known = lineage.is_known;
    source->image.is_only_input = made->facts.sidecar;
    source->image.is_via_jpeg = is_via_jpeg(&made->context, lineage);
    if (lineage.is_ambiguous)
        source->trouble = "several images share its name";
    else if (!made->context.policy.ignores_sources)
        open_source(made);
}

static ftex_image_size size_of_image(const char *path)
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

static void add_intermediate(ftex_job_context *made, const ftex_asset *ktx2)
{
    if (ktx2 && !ftex_is_intermediate(ktx2))
        return;
    made->facts.intermediate = made->intermediate = ftex_asset_header(ktx2);
    made->facts.intermediate_path =
        ktx2 ? path_of(made, ktx2)
             : keep(made, ftex_path_with_extension(made->context.name, ".ktx2"));
}

/* For a .ftex that does not state its size, and whose sidecar does not. */
static void expect_size(ftex_job_context *made)
{
    const ftex_texture *ktx2 = made->intermediate;
    const ftex_image_size size =
        ktx2 && ktx2->mip_count ? (ftex_image_size){.width = ktx2->width, .height = ktx2->height}
                                : size_of_image(made->facts.pipeline ? made->facts.copy : NULL);
    if (made->context.expected.width)
        return;
    made->context.expected.width = size.width;
    made->context.expected.height = size.height;
}

/* It has findings of its own; this only decides whether to advise transcoding it. */
static ftex_intermediate_state state_of_intermediate(const ftex_context *awaited)
{
    ftex_context context = {
        .name = ftex_forge(awaited)->intermediate_path,
        .target = &ftex_forge_intermediate_target,
        .uses = awaited->uses,
        .use_count = awaited->use_count,
        .import = ftex_forge_transcoding(ftex_forge(awaited)->asset),
        .source = awaited->source,
        .policy = {.settings = {.role = awaited->policy.settings.role, .has_convention = true},
                   .ignores_sources = awaited->policy.ignores_sources}};
    ftex_error ignored;
    ftex_texture *ktx2 = ftex_texture_open(context.name, &ignored);
    if (!ktx2)
        return FTEX_INTERMEDIATE_FAULTY;
    ftex_verdict verdict;
    bool is_faulty = !ftex_judge_texture(ktx2, &context, &verdict, &ignored), is_stale = false;
    for (size_t i = 0; i < verdict.findings.count; i++)
        if (verdict.findings.items[i].severity == FTEX_ERROR)
            *(verdict.findings.items[i].rule->number == FTEX_RULE_SOURCE_MISMATCH ? &is_stale
                                                                                  : &is_faulty) =
                true;
    ftex_verdict_free(&verdict);
    ftex_texture_close(ktx2);
    return is_faulty  ? FTEX_INTERMEDIATE_FAULTY
           : is_stale ? FTEX_INTERMEDIATE_STALE
                      : FTEX_INTERMEDIATE_SOUND;
}

/* The texture that a sidecar waits for has the role that its name, or its .ktx2, would give it. */
static void describe_awaited(ftex_job_context *made, const ftex_job *job)
{
    ftex_context *context = &made->context;
    const ftex_facts *facts = ftex_facts_of(job->asset);
    if (!facts->sidecar.compressed_file || facts->texture)
        return;
    char *name =
        ftex_path_with_extension(ftex_path_without_dot(facts->sidecar.compressed_file), ".ftex");
    context->name = keep(made, ftex_path_join(job->asset->folder->shown, name));
    free(name);
    add_origin(made, job);
    add_intermediate(made, facts->encoded);
    expect_size(made);
    const ftex_texture *ktx2 = made->intermediate;
    /* The pipeline asks for linear values only for a normal map. */
    if (!context->use_count && ktx2 && ftex_is_basis(ktx2) && !ktx2->basis.srgb &&
        !ktx2->basis.lacks_alpha)
        made->uses[context->use_count++] =
            (ftex_use){.file = made->facts.intermediate_path, .role = FTEX_ROLE_NORMAL};
    if (ktx2)
        made->facts.intermediate_state = state_of_intermediate(context);
}

static void set_refusal(ftex_job_context *made, const ftex_refusal *refusal)
{
    made->facts.refusal = refusal;
    if (refusal && refusal->kind == FTEX_REFUSED_UNREADABLE)
        made->failure = refusal->error;
}

void ftex_job_context_make(ftex_job_context *made, const ftex_plan *plan, const ftex_job *job,
                           const ftex_texture *texture)
{
    const ftex_asset *asset = job->asset, *sidecar = ftex_sidecar_of(asset);
    ftex_context *context = &made->context;
    start(made, plan, job);
    made->facts.asset = asset;
    set_refusal(made, ftex_facts_of(asset)->refusal);
    const bool is_intermediate = ftex_is_intermediate(asset);
    if (is_intermediate) {
        context->storage = FTEX_BUILD_STEP;
        context->import = ftex_forge_transcoding(asset);
    }
    context->target = target_of(job, is_intermediate);
    context->target = context->target ? context->target : ftex_target_of_file(texture, job->path);
    if (asset->kind > FTEX_ASSET_SIDECAR)
        return;
    bool is_ftex = ftex_path_ends_with(asset->name, ".ftex");
    if (sidecar && (is_ftex || is_intermediate || sidecar == asset)) {
        const ftex_sidecar *stated = made->facts.sidecar = &ftex_facts_of(sidecar)->sidecar;
        made->facts.sidecar_path = path_of(made, sidecar);
        context->expected =
            (ftex_expected_shape){stated->width, stated->height, stated->wants_no_mips};
    }
    add_uses(made, job);
    if (asset->kind == FTEX_ASSET_SIDECAR)
        describe_awaited(made, job);
    else if (asset->kind != FTEX_ASSET_IMAGE && !texture->traits.is_image)
        add_origin(made, job);
    if (is_ftex)
        add_intermediate(made, ftex_asset_sibling(asset, ".ktx2"));
    if (is_ftex && !texture->mip_count && (made->intermediate || !texture->container))
        expect_size(made);
}

void ftex_job_context_make_embedded(ftex_job_context *made, const ftex_plan *plan,
                                    const ftex_job *job, const ftex_model_image *image,
                                    const ftex_refusal *refusal)
{
    ftex_context *context = &made->context;
    start(made, plan, job);
    set_refusal(made, refusal);
    context->name = image->name ? image->name : "";
    context->storage = FTEX_UNWRITABLE;
    for (size_t role = 0; role < FTEX_ROLES; role++)
        if (image->uses[role]) {
            add_slot(made, image->uses[role], job->path, image->last_channel, image->alpha_cutoff);
            context->target = target_of_slot(image->uses[role], image->is_plain);
        }
}

void ftex_job_context_add_source(ftex_job_context *made)
{
    open_source(made);
    made->facts.copy_size = size_of_image(made->facts.copy);
}

void ftex_job_context_free(ftex_job_context *made)
{
    free(made->context.policy.settings.rules);
    ftex_strings_free(&made->strings);
    ftex_held_image_free(&made->held);
    ftex_input_close(&made->source_image);
    ftex_texture_close(made->intermediate);
}
