#include "validate/plan.h"

#include <string.h>

#include "support/base/path.h"
#include "support/cli/process.h"

/* Takes over both strings. */
static ftex_config_file *load_config(ftex_plan *plan, char *path, char *folder)
{
    ftex_config_file *file = ftex_alloc(sizeof *file);
    *file = (ftex_config_file){.path = path, .folder = folder};
    ftex_fault fault = {0};
    if (!ftex_parse_file(path, ftex_parse_config, &file->config, &fault))
        ftex_usage_error("%s: %s", path, fault.error.message);
    FTEX_PUSH(plan->configs, plan->config_count, file);
    ftex_table_put(&plan->configs_by_folder, folder, file);
    return file;
}

static const ftex_config_file *config_for(ftex_plan *plan, const ftex_folder *folder)
{
    if (plan->settings->config)
        return plan->configs[0];
    const ftex_folder *home = folder->configured;
    if (!home)
        return NULL;
    const ftex_config_file *known = ftex_table_get(&plan->configs_by_folder, home->absolute);
    return known ? known
                 : load_config(plan, ftex_path_join(home->shown, FTEX_CONFIG_NAME),
                               ftex_copy(home->absolute));
}

static bool is_configured_out(void *context, const char *path)
{
    ftex_plan *plan = context;
    const ftex_folder *folder = ftex_tree_folder_of(&plan->tree, path);
    const ftex_config_file *file = config_for(plan, folder);
    if (!file || !file->config.excludes.count)
        return false;
    char *relative = ftex_folder_path_from(file->folder, folder, ftex_path_name(path));
    bool excluded = ftex_config_excludes(&file->config, relative);
    free(relative);
    return excluded;
}

static bool list_folder(void *context, const char *folder, ftex_entry_visitor *visit, void *visited,
                        ftex_error *error)
{
    ftex_plan *plan = context;
    return ftex_tree_list(&plan->tree, folder, visit, visited, error);
}

static bool is_reported_on(const char *name)
{
    return ftex_asset_kind_of(name) >= FTEX_ASSET_TEXTURE;
}

static void add_job(ftex_plan *plan, ftex_asset *asset, char *path, const ftex_found *found)
{
    asset->marked = true;
    FTEX_PUSH(plan->jobs, plan->job_count,
              (ftex_job){asset, path, config_for(plan, asset->folder), found, true});
}

/* Adds a file that a found one leads to, unless it is excluded or there already. */
static void add_related(ftex_plan *plan, ftex_asset *asset, const ftex_found *found)
{
    if (!asset || asset->marked)
        return;
    asset->marked = true;
    char *path = ftex_asset_path(asset);
    size_t root = (size_t)(found->relative - found->path);
    const char *relative = strncmp(path, found->path, root) == 0 ? path + root : path;
    if (ftex_search_excludes(&plan->search, &plan->settings->arguments.excludes, path, relative))
        free(path);
    else
        add_job(plan, asset, path, found);
}

static void add_through_sidecar(ftex_plan *plan, ftex_asset *sidecar, const ftex_found *found)
{
    if (!sidecar)
        return;
    const ftex_facts *facts = ftex_facts_of(sidecar);
    add_related(plan, sidecar, found);
    add_related(plan, facts->texture ? facts->texture : ftex_asset_sibling(sidecar, ".ftex"),
                found);
}

/* Naming a sidecar, material, image or intermediate file stands for the textures it leads to. */
static void add_led_to(ftex_plan *plan, ftex_asset *asset, const ftex_found *found)
{
    const ftex_facts *facts = ftex_facts_of(asset);
    for (size_t i = 0; i < facts->material.slot_count; i++) {
        add_related(plan, facts->links[i].sidecar, found);
        add_related(plan, facts->links[i].texture, found);
    }
    if (asset->kind == FTEX_ASSET_SIDECAR) {
        add_through_sidecar(plan, asset, found);
    } else if (asset->kind == FTEX_ASSET_IMAGE) {
        add_through_sidecar(plan, ftex_asset_sibling(asset, FTEX_SIDECAR_SUFFIX), found);
        for (ftex_asset *other = asset->namesake; other != asset; other = other->namesake)
            if (other->kind == FTEX_ASSET_TEXTURE && ftex_same_stem(asset, other))
                add_related(plan, other, found);
    } else if (ftex_is_intermediate(asset)) {
        add_through_sidecar(plan, facts->described_by, found);
        add_related(plan, ftex_asset_sibling(asset, FTEX_SIDECAR_SUFFIX), found);
        add_related(plan, ftex_asset_sibling(asset, ".ftex"), found);
    }
}

/* A material that cannot be read may have had a say. One far above, outside any project, is more
 * likely a stray download. */
static void add_broken_materials(ftex_plan *plan, ftex_folder *folder, const ftex_found *found)
{
    for (; folder && !folder->marked; folder = folder->has_root ? folder->above : NULL) {
        folder->marked = true;
        ftex_assets broken = {0};
        for (size_t i = 0; i < folder->asset_count; i++)
            if (ftex_is_material(folder->assets[i]) && ftex_facts_of(folder->assets[i])->fault)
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

static void add_jobs(ftex_plan *plan)
{
    const ftex_found *files = plan->search.files;
    ftex_assets assets = {0};
    for (size_t i = 0; i < plan->search.count; i++) {
        ftex_asset *asset = ftex_tree_asset(&plan->tree, files[i].path);
        ftex_assets_add(&assets, asset);
        if (!asset->marked && asset->kind != FTEX_ASSET_IMAGE)
            add_job(plan, asset, files[i].path, &files[i]);
    }
    ftex_project_gather(&plan->tree, &assets);

    size_t found_count = plan->job_count;
    for (size_t i = 0; i < assets.count; i++)
        if (files[i].named)
            add_led_to(plan, assets.items[i], &files[i]);
    free(assets.items);
    gather_from(plan, found_count);

    size_t led_count = plan->job_count;
    for (size_t i = 0; i < led_count; i++)
        if (plan->jobs[i].asset->kind == FTEX_ASSET_TEXTURE)
            add_leading_to(plan, plan->jobs[i].asset, plan->jobs[i].found);
    gather_from(plan, led_count);
}

void ftex_plan_make(ftex_plan *plan, const ftex_settings *settings)
{
    *plan = (ftex_plan){
        .settings = settings,
        .search = {.leaves_out = is_configured_out, .list = list_folder, .context = plan}};
    if (settings->config)
        load_config(plan, ftex_copy(settings->config),
                    ftex_tree_absolute_folder(&plan->tree, settings->config));
    const ftex_arguments *arguments = &settings->arguments;
    for (size_t i = 0; i < arguments->paths.count; i++)
        ftex_search_add(&plan->search, arguments->paths.items[i], is_reported_on,
                        &arguments->excludes);
    add_jobs(plan);
    for (size_t i = 0; settings->shard_count > 1 && i < plan->job_count; i++)
        plan->jobs[i].in_shard =
            ftex_job_hash(plan, &plan->jobs[i]) % settings->shard_count == settings->shard;
}

void ftex_plan_free(ftex_plan *plan)
{
    for (size_t i = 0; i < plan->job_count; i++)
        if (plan->jobs[i].path != plan->jobs[i].found->path)
            free(plan->jobs[i].path);
    free(plan->jobs);
    for (size_t i = 0; i < plan->config_count; i++) {
        ftex_config_free(&plan->configs[i]->config);
        free(plan->configs[i]->path);
        free(plan->configs[i]->folder);
        free(plan->configs[i]);
    }
    free(plan->configs);
    ftex_table_free(&plan->configs_by_folder);
    ftex_search_free(&plan->search);
    ftex_project_free(&plan->tree);
}

static ftex_role_claim role_of_awaited_texture(const ftex_job *job)
{
    const ftex_facts *facts = ftex_facts_of(job->asset);
    if (!facts->sidecar.compressed_file || facts->texture)
        return (ftex_role_claim){0};
    char *name =
        ftex_path_with_extension(ftex_path_without_dot(facts->sidecar.compressed_file), ".ftex");
    char *path = ftex_folder_path_from(job->config->folder, job->asset->folder, name);
    ftex_policy policy = ftex_config_policy(&job->config->config, path);
    free(policy.rules);
    free(path);
    free(name);
    return policy.role;
}

ftex_policy ftex_job_policy(const ftex_plan *plan, const ftex_job *job)
{
    ftex_policy policy = {0};
    if (job->config) {
        char *path = ftex_asset_path_from(job->config->folder, job->asset);
        policy = ftex_config_policy(&job->config->config, path);
        free(path);
        if (!policy.role.role)
            policy.role = role_of_awaited_texture(job);
    }
    ftex_policy_merge(&policy, &plan->settings->policy);
    return policy;
}

uint64_t ftex_job_hash(const ftex_plan *plan, const ftex_job *job)
{
    char *path = ftex_asset_path_from(plan->tree.working_folder, job->asset);
    uint64_t hash = ftex_hash(path);
    free(path);
    return hash;
}

ftex_texture *ftex_job_open(const ftex_job *job, ftex_error *error)
{
    ftex_texture *texture = NULL;
    if (job->asset->kind <= FTEX_ASSET_TEXTURE) {
        texture = ftex_texture_open(job->path, error);
        if (!texture || texture->format || !ftex_may_be_intermediate(job->asset))
            return texture;
    }
    ftex_texture_close(texture);
    error->message[0] = '\0';
    return NULL;
}
