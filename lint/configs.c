#include "lint/configs.h"

#include "support/base/path.h"
#include "support/cli/process.h"

/* Takes over both strings. */
static ftex_config_file *load_config(ftex_plan *plan, char *path, char *folder)
{
    ftex_config_file *file = ftex_alloc(sizeof *file);
    *file = (ftex_config_file){.path = path, .folder = folder};
    ftex_refusal refusal = {0};
    if (!ftex_parse_file(path, ftex_parse_config, &file->config, &refusal))
        ftex_usage_error("%s: %s", path, refusal.error.message);
    FTEX_PUSH(plan->configs, plan->config_count, file);
    ftex_table_put(&plan->configs_by_folder, folder, file);
    return file;
}

const ftex_config_file *ftex_config_for(ftex_plan *plan, const ftex_folder *folder)
{
    if (plan->options->config)
        return plan->configs[0];
    const ftex_folder *home = folder->configured;
    if (!home)
        return NULL;
    const ftex_config_file *known = ftex_table_get(&plan->configs_by_folder, home->absolute);
    return known ? known
                 : load_config(plan, ftex_path_join(home->shown, FTEX_CONFIG_NAME),
                               ftex_copy(home->absolute));
}

void ftex_configs_start(ftex_plan *plan)
{
    const char *path = plan->options->config;
    if (path)
        load_config(plan, ftex_copy(path), ftex_tree_absolute_folder(plan->tree, path));
}

void ftex_configs_free(ftex_plan *plan)
{
    for (size_t i = 0; i < plan->config_count; i++) {
        ftex_config_free(&plan->configs[i]->config);
        free(plan->configs[i]->path);
        free(plan->configs[i]->folder);
        free(plan->configs[i]);
    }
    free(plan->configs);
    ftex_table_free(&plan->configs_by_folder);
}

ftex_settings ftex_job_settings(const ftex_plan *plan, const ftex_job *job)
{
    ftex_settings settings = {0};
    if (job->config) {
        char *path = ftex_asset_path_from(job->config->folder, job->listed);
        settings = ftex_config_settings(&job->config->config, path);
        free(path);
    }
    ftex_settings_merge(&settings, &plan->options->settings);
    return settings;
}

ftex_settings ftex_run_settings(const ftex_plan *plan)
{
    ftex_settings settings = {0};
    if (plan->run_config)
        ftex_settings_merge(&settings, &plan->run_config->config.settings);
    ftex_settings_merge(&settings, &plan->options->settings);
    return settings;
}
