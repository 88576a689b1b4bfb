#include "validate/lint/plan.h"

#include "inspect/image/image.h"
#include "support/base/path.h"
#include "validate/lint/configs.h"
#include "validate/lint/selection.h"

static bool is_configured_out(void *context, const char *path)
{
    ftex_plan *plan = context;
    const ftex_folder *folder = ftex_tree_folder_of(&plan->tree, path);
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
    ftex_tree_take_note(&plan->tree, folder, digested);
    return true;
}

static bool is_reported_on(const char *name)
{
    ftex_asset_kind kind = ftex_asset_kind_of(name);
    return kind == FTEX_ASSET_IMAGE ? ftex_is_image_name(name)
                                    : kind >= FTEX_ASSET_TEXTURE && kind != FTEX_ASSET_PIPELINE;
}

/* A pipeline.toml stands for all that the pipeline has made. */
static void search_path(ftex_plan *plan, const char *path)
{
    const ftex_strings *excludes = &plan->options->arguments.excludes;
    if (ftex_asset_kind_of(ftex_path_name(path)) != FTEX_ASSET_PIPELINE) {
        ftex_search_add(&plan->search, path, is_reported_on, excludes);
        return;
    }
    ftex_mapping mapping = {0};
    ftex_refusal refusal = {0};
    if (ftex_parse_file(path, ftex_parse_pipeline, &mapping, &refusal)) {
        char *folder = ftex_path_folder(path);
        char *output = ftex_path_join(ftex_path_is_absolute(mapping.output_dir) ? "" : folder,
                                      mapping.output_dir);
        ftex_file_info info;
        if (ftex_os_stat(output, &info, &refusal.error))
            ftex_search_add(&plan->search, output, is_reported_on, excludes);
        free(output);
        free(folder);
    } else {
        ftex_strings_adopt(&plan->search.problems,
                           ftex_sprintf("%s: %s", path, refusal.error.message));
    }
    ftex_mapping_free(&mapping);
}

static const ftex_config_file *config_of_all(ftex_plan *plan)
{
    const ftex_folder *common = plan->job_count ? plan->jobs->listed->folder : NULL;
    for (size_t i = 1; common && i < plan->job_count; i++)
        while (common->above && !ftex_folder_covers(common, plan->jobs[i].listed->folder))
            common = common->above;
    return common ? ftex_config_for(plan, common) : NULL;
}

void ftex_plan_make(ftex_plan *plan, const ftex_lint_options *options)
{
    *plan = (ftex_plan){.options = options,
                        .image_memory = ftex_alloc(sizeof(ftex_budget)),
                        .search = {.leaves_out = is_configured_out,
                                   .digest = ftex_tree_digest,
                                   .take_note = take_note,
                                   .context = plan,
                                   .leads_to_others = ftex_is_image_name,
                                   .takes_standard_input = true}};
    *plan->image_memory = (ftex_budget)FTEX_BUDGET_INIT;
    ftex_configs_start(plan);
    const ftex_arguments *arguments = &options->arguments;
    for (size_t i = 0; i < arguments->paths.count; i++)
        search_path(plan, arguments->paths.items[i]);
    ftex_select_jobs(plan);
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
    ftex_configs_free(plan);
    ftex_search_free(&plan->search);
    ftex_project_free(&plan->tree);
    free(plan->image_memory);
}

uint64_t ftex_job_hash(const ftex_plan *plan, const ftex_job *job)
{
    char *path = ftex_asset_path_from(plan->tree.working_folder, job->listed);
    uint64_t hash = ftex_hash(path);
    free(path);
    return hash;
}
