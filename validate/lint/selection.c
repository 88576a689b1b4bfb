#include "validate/lint/selection.h"

#include <string.h>

#include "inspect/image/image.h"
#include "support/base/path.h"
#include "support/cli/standard_input.h"
#include "validate/lint/configs.h"

static bool is_excluded(const ftex_plan *plan, const char *path, const ftex_found *found)
{
    size_t root = found->named ? 0 : (size_t)(found->relative - found->path);
    const char *relative = strncmp(path, found->path, root) == 0 ? path + root : path;
    return ftex_search_excludes(&plan->search, &plan->options->arguments.excludes, path, relative);
}

static void add_job(ftex_plan *plan, ftex_asset *listed, char *path, const ftex_found *found)
{
    ftex_asset *asset = ftex_tree_real_asset(&plan->tree, listed);
    asset->marked = true;
    char *own_path = asset != listed ? ftex_asset_path(asset) : NULL;
    FTEX_PUSH(plan->jobs, plan->job_count,
              (ftex_job){.asset = asset,
                         .listed = listed,
                         .path = path,
                         .config = ftex_config_for(plan, listed->folder),
                         .found = found,
                         .is_named = found->named && path == found->path,
                         .is_excluded_by_own_name = own_path && is_excluded(plan, own_path, found),
                         .in_shard = true});
    free(own_path);
}

static ftex_stated_mappings mappings_for(ftex_plan *plan, const ftex_asset *asset)
{
    const ftex_config_file *file = ftex_config_for(plan, asset->folder);
    return file ? (ftex_stated_mappings){file->folder, file->config.mappings,
                                         file->config.mapping_count}
                : (ftex_stated_mappings){0};
}

/* Adds a file that a found one leads to, unless it is excluded or there already. */
static void add_related(ftex_plan *plan, ftex_asset *asset, const ftex_found *found)
{
    if (!asset || asset->marked)
        return;
    asset->marked = true;
    char *path = ftex_asset_path(asset);
    if (is_excluded(plan, path, found))
        free(path);
    else
        add_job(plan, asset, path, found);
}

/* The texture that a sidecar leads to, or would if it were right, or else its .ktx2; or NULL. */
static ftex_asset *texture_of(const ftex_asset *sidecar)
{
    const ftex_facts *facts = ftex_facts_of(sidecar);
    ftex_asset *texture = facts->texture ? facts->texture : ftex_asset_sibling(sidecar, ".ftex");
    return texture ? texture : facts->encoded;
}

static void add_through_sidecar(ftex_plan *plan, ftex_asset *sidecar, const ftex_found *found)
{
    if (!sidecar)
        return;
    add_related(plan, sidecar, found);
    add_related(plan, texture_of(sidecar), found);
}

static bool is_known_as_normal_map(ftex_plan *plan, ftex_asset *image)
{
    const ftex_config_file *file = ftex_config_for(plan, image->folder);
    ftex_role role = FTEX_ROLE_UNKNOWN;
    if (file) {
        char *path = ftex_asset_path_from(file->folder, image);
        ftex_settings settings = ftex_config_settings(&file->config, path);
        role = settings.role.role;
        free(settings.rules);
        free(path);
    }
    const ftex_asset *role_file;
    role = role ? role : ftex_project_role(image, NULL, &role_file).role;
    return (role ? role : ftex_hint_of_name(image->name).role) == FTEX_ROLE_NORMAL;
}

/* An image stands for the textures made from it. Only if there are none is it
 * linted itself, so that its fault is reported once. It is the found file, or a slot led to it. */
static void add_image(ftex_plan *plan, ftex_asset *image, bool is_found, const ftex_found *found)
{
    bool is_named = is_found && found->named;
    bool is_wanted =
        !image->marked && !found->is_excluded && (is_named || is_known_as_normal_map(plan, image));
    ftex_stated_mappings mappings = mappings_for(plan, image);
    if (!is_wanted && !is_named && !mappings.count && !plan->tree.pipeline_count)
        return;
    ftex_assets made = {0};
    ftex_add_made_from(&plan->tree, image, &mappings, &made);
    ftex_project_gather(&plan->tree, &made);
    bool has_texture = false;
    for (size_t i = 0; i < made.count; i++) {
        ftex_asset *texture =
            made.items[i]->kind == FTEX_ASSET_SIDECAR ? texture_of(made.items[i]) : made.items[i];
        has_texture |= texture != NULL;
        add_related(plan, made.items[i], found);
        add_related(plan, texture, found);
    }
    free(made.items);
    /* A model loads the very image that it names, whatever else has been made from it. */
    const ftex_link *link = ftex_facts_of(image)->named_by;
    has_texture &= !link || link->texture || link->slot->is_fallback;
    if (!is_wanted || has_texture || !ftex_is_image_name(image->name) ||
        (!is_named && (ftex_is_mip_copy(&plan->tree, image) ||
                       ftex_find_master(&plan->tree, image, &mappings).source)))
        return;
    size_t before = plan->job_count;
    if (is_found)
        add_job(plan, image, found->path, found);
    else
        add_related(plan, image, found);
    if (plan->job_count > before)
        plan->jobs[before].has_sidecar = made.count > 0;
}

/* A sidecar, material, image or intermediate file stands for the textures that it leads to. */
static void add_led_to(ftex_plan *plan, ftex_asset *asset, const ftex_found *found)
{
    const ftex_facts *facts = ftex_facts_of(asset);
    for (size_t i = 0; i < facts->material.slot_count; i++) {
        const ftex_link *link = &facts->links[i];
        add_through_sidecar(plan, link->sidecar, found);
        add_related(plan, link->texture, found);
        if (link->file && link->file->kind == FTEX_ASSET_IMAGE && !link->texture)
            add_image(plan, link->file, false, found);
        if (link->file && !link->file->kind &&
            (link->slot->role == FTEX_ROLE_NORMAL || !ftex_link_names_image(link)))
            add_related(plan, link->file, found);
    }
    if (asset->kind == FTEX_ASSET_SIDECAR) {
        add_through_sidecar(plan, asset, found);
    } else if (asset->kind == FTEX_ASSET_IMAGE) {
        add_image(plan, asset, true, found);
    } else if (found->named && ftex_is_intermediate(asset)) {
        add_through_sidecar(plan, facts->described_by, found);
        add_related(plan, ftex_asset_sibling(asset, FTEX_SIDECAR_SUFFIX), found);
        add_related(plan, ftex_asset_sibling(asset, ".ftex"), found);
    }
}

/* A material or pipeline.toml that cannot be read may have had a say. One far above, outside any
 * project, is more likely a stray download. */
static void add_broken_materials(ftex_plan *plan, ftex_folder *own, const ftex_found *found)
{
    for (ftex_folder *folder = own; folder && !folder->marked;
         folder = folder->top && folder->top != folder ? folder->above : NULL) {
        folder->marked = true;
        bool counts_materials = folder == own || folder->repository || folder->configured;
        ftex_assets broken = {0};
        for (size_t i = 0; i < folder->asset_count; i++)
            if ((ftex_is_material(folder->assets[i])
                     ? counts_materials
                     : folder->assets[i]->kind == FTEX_ASSET_PIPELINE) &&
                ftex_facts_of(folder->assets[i])->refusal)
                ftex_assets_add(&broken, folder->assets[i]);
        ftex_assets_sort(&broken);
        for (size_t i = 0; i < broken.count; i++)
            add_related(plan, broken.items[i], found);
        free(broken.items);
    }
}

/* Adds the files whose faults keep the engine from a texture, so that it fails when linted alone.
 */
static void add_leading_to(ftex_plan *plan, ftex_asset *texture, const ftex_found *found)
{
    const ftex_facts *facts = ftex_facts_of(texture);
    if (ftex_path_ends_with(texture->name, ".ftex")) {
        add_related(plan, facts->described_by, found);
        add_related(plan, ftex_asset_sibling(texture, FTEX_SIDECAR_SUFFIX), found);
    }
    if (facts->misspelled_by.count)
        ftex_assets_sort(&texture->facts->misspelled_by);
    for (size_t i = 0; i < facts->misspelled_by.count; i++)
        add_related(plan, facts->misspelled_by.items[i], found);
    add_broken_materials(plan, texture->folder, found);
}

static void gather_from(ftex_plan *plan, size_t first_job)
{
    ftex_assets assets = {0};
    for (size_t i = first_job; i < plan->job_count; i++)
        ftex_assets_add(&assets, plan->jobs[i].asset);
    ftex_project_gather(&plan->tree, &assets);
    free(assets.items);
}

void ftex_select_jobs(ftex_plan *plan)
{
    const ftex_found *files = plan->search.files;
    ftex_assets assets = ftex_tree_assets(&plan->tree, &plan->search), on_disk = {0};
    for (size_t i = 0; i < plan->search.count; i++) {
        ftex_asset *listed = assets.items[i], *asset = ftex_tree_real_asset(&plan->tree, listed);
        assets.items[i] = asset;
        if (asset->kind != FTEX_ASSET_PIPELINE && !ftex_is_standard_input(files[i].path))
            ftex_assets_add(&on_disk, asset);
        if (!asset->marked && asset->kind != FTEX_ASSET_IMAGE && asset->kind != FTEX_ASSET_PIPELINE)
            add_job(plan, listed, files[i].path, &files[i]);
    }
    ftex_project_gather(&plan->tree, &on_disk);
    free(on_disk.items);

    size_t found_count = plan->job_count;
    for (size_t i = 0; i < assets.count; i++)
        add_led_to(plan, assets.items[i], &files[i]);
    free(assets.items);
    gather_from(plan, found_count);

    size_t led_count = plan->job_count;
    for (size_t i = 0; i < led_count; i++)
        if (plan->jobs[i].asset->kind == FTEX_ASSET_TEXTURE)
            add_leading_to(plan, plan->jobs[i].asset, plan->jobs[i].found);
    gather_from(plan, led_count);

    for (ftex_job *job = plan->jobs; job && job < plan->jobs + plan->job_count; job++)
        if (job->asset->kind == FTEX_ASSET_TEXTURE ||
            (job->asset->kind == FTEX_ASSET_SIDECAR && !ftex_facts_of(job->asset)->texture)) {
            ftex_stated_mappings mappings = mappings_for(plan, job->listed);
            job->master = ftex_find_master(&plan->tree, job->asset, &mappings);
        }
}

bool ftex_job_is_passed_over(const ftex_job *job)
{
    const ftex_asset *asset = job->asset;
    return asset->kind == FTEX_ASSET_TEXTURE && !job->is_named &&
           (ftex_facts_of(ftex_facts_of(asset)->described_by)->texture ||
            ftex_asset_sibling(asset, ".ftex")) &&
           ftex_is_intermediate(asset);
}
