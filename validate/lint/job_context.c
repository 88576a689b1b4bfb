#include "validate/lint/job_context.h"

#include <string.h>

#include "inspect/image/image.h"
#include "inspect/image/load.h"
#include "support/base/path.h"
#include "support/cli/standard_input.h"
#include "validate/lint/configs.h"
#include "validate/targets/forge.h"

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
    *made = (ftex_job_context){.settings = ftex_job_settings(plan, job)};
    made->context = (ftex_context){.name = job->path,
                                   .is_embedded = ftex_is_standard_input(job->path),
                                   .has_convention = made->settings.has_convention,
                                   .convention = made->settings.convention,
                                   .limits = made->settings.limits,
                                   .ignores_sources = plan->options->no_sources,
                                   .origin.source.budget = plan->image_memory};
}

/* The user outranks the project, whose slots still tell which channels are read. */
static void set_role(ftex_job_context *made, const ftex_job *job, ftex_role_claim claim,
                     const char *role_file)
{
    ftex_role_claim stated = made->settings.role;
    stated.last_channel = stated.role == claim.role ? claim.last_channel : 0;
    made->context.role = stated.role ? stated : claim;
    made->context.role_file = stated.from == FTEX_FROM_CONFIG ? job->config->path : role_file;
}

static void add_uses(ftex_job_context *made, const ftex_job *job, const ftex_format *format)
{
    const ftex_asset *role_file, *used = ftex_stand_in(job->asset);
    ftex_role_claim claim = ftex_project_role(job->asset, format, &role_file);
    set_role(made, job, claim, path_of(made, role_file));
    made->context.alpha_cutoff = ftex_facts_of(used)->alpha_cutoff;
    for (ftex_role role = 0; role <= FTEX_ROLE_DATA; role++) {
        const ftex_link *link = ftex_use_as(used, role);
        if (link)
            made->context.uses[role] = (ftex_use){link->slot->name, path_of(made, link->material)};
    }
}

static bool is_jpeg_name(const char *name)
{
    return name && (ftex_path_ends_with(name, ".jpg") || ftex_path_ends_with(name, ".jpeg"));
}

/* Whether the encoder was given a JPEG copy, which need not be shipped, of the image compared. */
static bool is_via_jpeg(const ftex_context *context, ftex_lineage lineage)
{
    const char *copy = context->sidecar ? context->sidecar->output : NULL;
    copy = copy || !lineage.copy ? copy : lineage.copy->name;
    return is_jpeg_name(copy) && lineage.source &&
           (lineage.pipeline || strcmp(lineage.source->name, copy) != 0);
}

static void add_origin(ftex_job_context *made, const ftex_job *job)
{
    ftex_lineage lineage = ftex_lineage_of(job->asset, job->master);
    ftex_origin *origin = &made->context.origin;
    origin->path = origin->source.name = path_of(made, lineage.source);
    origin->copy = path_of(made, lineage.copy);
    origin->pipeline = path_of(made, lineage.pipeline);
    origin->source.is_known = lineage.is_known;
    origin->source.is_only_input = made->context.sidecar;
    origin->source.is_via_jpeg = is_via_jpeg(&made->context, lineage);
    if (made->context.ignores_sources)
        return;
    ftex_error error;
    if (lineage.is_ambiguous)
        origin->trouble = "several images share its name";
    else if (origin->path && ftex_input_open(&made->source_image, origin->path, &error))
        origin->source.image = &made->source_image;
    else if (origin->path && ftex_error_is_out_of_memory(&error))
        made->failure = error;
    else if (origin->path)
        origin->trouble = keep(made, ftex_copy(error.message));
}

static void add_intermediate(ftex_job_context *made, const ftex_asset *ktx2)
{
    if (ktx2 && !ftex_is_intermediate(ktx2))
        return;
    made->context.intermediate = made->intermediate = ftex_asset_header(ktx2);
    made->context.intermediate_path =
        ktx2 ? path_of(made, ktx2)
             : keep(made, ftex_path_with_extension(made->context.name, ".ktx2"));
}

/* It has findings of its own; this only decides whether to advise transcoding it. */
static ftex_intermediate_state state_of_intermediate(const ftex_context *awaited)
{
    ftex_context context = {.name = awaited->intermediate_path,
                            .target = &ftex_forge_intermediate_target,
                            .is_intermediate = true,
                            .role = awaited->role,
                            .has_convention = true,
                            .origin = awaited->origin,
                            .asset = awaited->asset};
    ftex_error ignored;
    ftex_texture *ktx2 = ftex_texture_open(context.name, &ignored);
    if (!ktx2)
        return FTEX_INTERMEDIATE_FAULTY;
    ftex_forge_view_as_transcoded(ktx2, &context);
    ftex_verdict verdict;
    bool is_faulty = !ftex_check_texture(ktx2, &context, &verdict, &ignored), is_stale = false;
    ftex_resolve(&verdict.findings, &(ftex_policy){0});
    const ftex_rule *stale = ftex_rule_named("source-mismatch");
    for (size_t i = 0; i < verdict.findings.count; i++)
        if (verdict.findings.items[i].severity == FTEX_ERROR)
            *(verdict.findings.items[i].rule == stale ? &is_stale : &is_faulty) = true;
    ftex_findings_free(&verdict.findings);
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
    const ftex_texture *ktx2 = context->intermediate;
    /* The pipeline asks for linear values only for a normal map. */
    if (!context->role.role && ktx2 && ftex_is_basis(ktx2) && !ktx2->basis.srgb &&
        !ktx2->basis.lacks_alpha)
        context->role = (ftex_role_claim){.role = FTEX_ROLE_NORMAL, .from = FTEX_FROM_FORMAT};
    if (!context->role.role)
        context->role = (ftex_role_claim){.role = ftex_hint_of_name(context->name).role,
                                          .from = FTEX_FROM_NAME};
    if (ktx2)
        context->intermediate_state = state_of_intermediate(context);
}

void ftex_job_context_make(ftex_job_context *made, const ftex_plan *plan, const ftex_job *job,
                           const ftex_format *format)
{
    const ftex_asset *asset = job->asset, *sidecar = ftex_sidecar_of(asset);
    ftex_context *context = &made->context;
    start(made, plan, job);
    context->asset = asset;
    context->refusal = ftex_facts_of(asset)->refusal;
    context->is_intermediate = ftex_is_intermediate(asset);
    context->target = target_of(job, context->is_intermediate);
    if (asset->kind > FTEX_ASSET_SIDECAR)
        return;
    bool is_ftex = ftex_path_ends_with(asset->name, ".ftex");
    if (sidecar && (is_ftex || context->is_intermediate || sidecar == asset)) {
        context->sidecar = &ftex_facts_of(sidecar)->sidecar;
        context->sidecar_path = path_of(made, sidecar);
    }
    add_uses(made, job, format);
    if (asset->kind == FTEX_ASSET_SIDECAR)
        describe_awaited(made, job);
    else if (asset->kind != FTEX_ASSET_IMAGE)
        add_origin(made, job);
    if (is_ftex)
        add_intermediate(made, ftex_asset_sibling(asset, ".ktx2"));
}

void ftex_job_context_make_embedded(ftex_job_context *made, const ftex_plan *plan,
                                    const ftex_job *job, const ftex_model_image *image,
                                    const ftex_format *format)
{
    ftex_context *context = &made->context;
    start(made, plan, job);
    context->name = image->name ? image->name : "";
    context->is_embedded = true;
    context->target = &ftex_generic_target;
    context->alpha_cutoff = image->alpha_cutoff;
    set_role(made, job, ftex_model_image_role(image, format), job->path);
    for (size_t role = 0; role < FTEX_ROLES; role++)
        if (image->uses[role]) {
            context->uses[role] = (ftex_use){image->uses[role]->name, job->path};
            context->target = target_of_slot(image->uses[role], image->is_plain);
        }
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

void ftex_job_context_add_sizes(ftex_job_context *made)
{
    ftex_origin *origin = &made->context.origin;
    origin->size = size_of_image(origin->path);
    origin->copy_size = size_of_image(origin->copy);
}

bool ftex_job_context_hold_source(ftex_job_context *made, ftex_error *error)
{
    ftex_source *source = &made->context.origin.source;
    if (!source->image || source->pixels)
        return true;
    const ftex_input file = ftex_input_alias(source->image);
    if (source->budget) {
        made->budget = source->budget;
        made->source_cost = ftex_load_cost(&file, source->name);
        ftex_budget_take(made->budget, made->source_cost);
        source->budget = NULL; /* whoever waited for more while holding this could wait for ever */
    }
    source->pixels = made->source_pixels = ftex_load(file, source->name, error);
    return source->pixels;
}

void ftex_job_context_free(ftex_job_context *made)
{
    free(made->settings.rules);
    ftex_strings_free(&made->strings);
    ftex_texture_close(made->source_pixels);
    ftex_budget_return(made->budget, made->source_cost);
    ftex_input_close(&made->source_image);
    ftex_texture_close(made->intermediate);
}
