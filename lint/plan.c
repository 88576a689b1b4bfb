#include "lint/plan.h"

#include <string.h>

#include "lint/configs.h"
#include "lint/copies.h"
#include "lint/selection.h"
#include "project/names.h"
#include "support/base/path.h"
#include "support/cli/standard_input.h"

static bool is_configured_out(void *context, const char *path)
{
    ftex_plan *plan = context;
    const ftex_folder *folder = ftex_tree_folder_of(plan->tree, path);
    const ftex_config_file *file = ftex_config_for(plan, folder);
    if (!file || !file->config.excludes.count)
        return false;
    char *relative = ftex_folder_path_from(file->folder, folder, ftex_path_name(path));
    bool excluded = ftex_config_excludes(&file->config, relative);
    free(relative);
    return excluded;
}

static bool take_note(void *context, const char *folder, void *digested)
{
    ftex_plan *plan = context;
    return !ftex_tree_take_note(plan->tree, folder, digested)->is_left_out;
}

static bool is_wanted(const char *name)
{
    const ftex_name_meaning meaning = ftex_meaning_of(name);
    return meaning.type ? meaning.type->parse != NULL : meaning.kind != FTEX_ASSET_OTHER;
}

static bool is_image_name(const char *name)
{
    return ftex_asset_kind_of(name) == FTEX_ASSET_IMAGE;
}

/* Owned, or NULL. */
static char *folder_that_file_stands_for(ftex_plan *plan, const char *path)
{
    const ftex_file_type *type = ftex_meaning_of(ftex_path_name(path)).type;
    ftex_asset *file = type && type->stands_for ? ftex_tree_asset(plan->tree, path) : NULL;
    if (!file || !file->type)
        return NULL;
    ftex_read_files(&(ftex_assets){&file, 1});
    if (file->refusal)
        return NULL;
    char *way = file->type->stands_for(file), *start = ftex_path_folder(path);
    char *folder = strcmp(way, "..") == 0            ? ftex_path_parent(start)
                   : ftex_path_is_absolute(way)      ? ftex_copy(way)
                   : way[0] && strcmp(way, ".") != 0 ? ftex_path_join(start, way)
                                                     : ftex_copy(start);
    free(start);
    free(way);
    if (folder[0])
        return folder;
    free(folder);
    return ftex_copy(".");
}

static void search_path(ftex_plan *plan, const char *path)
{
    const ftex_strings *excludes = &plan->options->arguments.excludes;
    const size_t before = plan->search.count;
    ftex_search_add(&plan->search, path, is_wanted, excludes);
    const bool is_file = plan->search.count > before && plan->search.files[before].named;
    char *folder = is_file ? folder_that_file_stands_for(plan, path) : NULL;
    ftex_file_info info;
    ftex_error ignored;
    if (folder && ftex_store_stat(folder, &info, &ignored))
        ftex_search_add(&plan->search, folder, is_wanted, excludes);
    free(folder);
}

static ftex_stated_mappings stated_mappings(void *plan, const ftex_folder *folder)
{
    const ftex_config_file *file = ftex_config_for(plan, folder);
    return file ? (ftex_stated_mappings){file->folder, file->config.mappings,
                                         file->config.mapping_count}
                : (ftex_stated_mappings){0};
}

static void require_folder(ftex_plan *plan, const ftex_config_file *file, const char *key,
                           const char *folder)
{
    if (!ftex_mapped_folder_exists(plan->tree, file->folder, folder))
        ftex_strings_adopt(&plan->search.problems,
                           ftex_sprintf("%s: %s \"%s\" does not exist; correct it, or give "
                                        "--no-sources",
                                        file->path, key, folder));
}

/* After a typing slip, no texture would be compared with its source, and the run would pass. */
static void require_mapped_folders(ftex_plan *plan)
{
    ftex_list_absent_sources(plan->tree, &plan->search.problems);
    for (size_t i = 0; i < plan->config_count; i++) {
        const ftex_config_file *file = plan->configs[i];
        for (size_t j = 0; j < file->config.mapping_count; j++) {
            require_folder(plan, file, "source_dir", file->config.mappings[j].source_dir);
            require_folder(plan, file, "output_dir", file->config.mappings[j].output_dir);
        }
    }
}

static const char *assumed_project(const ftex_plan *plan)
{
    for (const ftex_job *job = plan->jobs; job && job < plan->jobs + plan->job_count; job++) {
        const ftex_folder *folder = job->asset->folder;
        if (!folder->repository && !folder->engine && !ftex_is_standard_input(job->path))
            return (folder->top ? folder->top : folder)->absolute;
    }
    return NULL;
}

/* For an entry of an archive, the folder that holds the archive. */
static const ftex_folder *folder_on_disk(const ftex_plan *plan, const ftex_job *job)
{
    const ftex_folder *folder = job->listed->folder;
    return folder->archive ? ftex_tree_folder_of_archive(plan->tree, folder) : folder;
}

static const ftex_config_file *config_of_all(ftex_plan *plan)
{
    const ftex_folder *common = plan->job_count ? folder_on_disk(plan, plan->jobs) : NULL;
    for (size_t i = 1; common && i < plan->job_count; i++) {
        const ftex_folder *folder = folder_on_disk(plan, &plan->jobs[i]);
        while (common->above && !ftex_folder_covers(common, folder))
            common = common->above;
    }
    return common ? ftex_config_for(plan, common) : NULL;
}

static void list_linked_files(ftex_plan *plan)
{
    for (ftex_job *job = plan->jobs; job && job < plan->jobs + plan->job_count; job++)
        if (job->asset->is_link && job->asset->linked_by.count) {
            char *absolute = ftex_path_join(job->asset->folder->absolute, job->asset->name);
            ftex_table_put(&plan->linked_files, ftex_tree_real_path(plan->tree, absolute), job);
            free(absolute);
        }
}

void ftex_plan_make(ftex_plan *plan, const ftex_lint_options *options)
{
    *plan = (ftex_plan){.options = options,
                        .image_memory = ftex_alloc(sizeof(ftex_budget)),
                        .tree = ftex_project_new(),
                        .search = {.leaves_out = is_configured_out,
                                   .digest = ftex_tree_digest,
                                   .take_note = take_note,
                                   .context = plan,
                                   .leads_to_others = is_image_name,
                                   .enters_bundles = true,
                                   .lists_refused_archives = true,
                                   .takes_standard_input = true}};
    *plan->image_memory = (ftex_budget)FTEX_BUDGET_INIT;
    ftex_configs_start(plan);
    ftex_use_stated_mappings(plan->tree, stated_mappings, plan);
    const ftex_arguments *arguments = &options->arguments;
    for (size_t i = 0; i < arguments->paths.count; i++)
        search_path(plan, arguments->paths.items[i]);
    ftex_select_jobs(plan);
    ftex_mark_second_copies(plan);
    if (!options->no_sources)
        require_mapped_folders(plan);
    plan->assumed_project = assumed_project(plan);
    list_linked_files(plan);
    plan->run_config = config_of_all(plan);
    for (size_t i = 0; options->shard_count > 1 && i < plan->job_count; i++)
        plan->jobs[i].in_shard =
            ftex_job_hash(plan, &plan->jobs[i]) % options->shard_count == options->shard;
}

void ftex_plan_free(ftex_plan *plan)
{
    for (size_t i = 0; i < plan->job_count; i++)
        if (plan->jobs[i].path != plan->jobs[i].found->path)
            free(plan->jobs[i].path);
    free(plan->jobs);
    ftex_table_free(&plan->linked_files);
    ftex_configs_free(plan);
    ftex_search_free(&plan->search);
    ftex_project_free(plan->tree);
    free(plan->image_memory);
}

uint64_t ftex_job_hash(const ftex_plan *plan, const ftex_job *job)
{
    char *path = ftex_asset_path_from(plan->tree->working_folder, job->listed);
    uint64_t hash = ftex_hash(path);
    free(path);
    return hash;
}
