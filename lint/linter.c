#include "lint/linter.h"

#include "lint/cache/folder.h"
#include "lint/configs.h"
#include "lint/vram.h"
#include "support/cli/process.h"
#include "validate/remedies/table.h"

void ftex_linter_start(ftex_linter *linter, const ftex_lint_options *options)
{
    *linter =
        (ftex_linter){.cache = options->no_cache ? NULL : ftex_cache_folder(options->cache_folder)};
    ftex_refusal refusal = {0};
    const char *baseline = options->new_baseline ? options->new_baseline : options->baseline;
    if (baseline && !options->new_baseline &&
        !ftex_parse_file(baseline, ftex_parse_baseline, &linter->baseline, &refusal))
        ftex_usage_error("%s: %s", baseline, refusal.error.message);
    ftex_plan_make(&linter->plan, options);
    if (baseline)
        linter->baseline_folder = ftex_tree_absolute_folder(linter->plan.tree, baseline);
}

void ftex_linter_free(ftex_linter *linter)
{
    ftex_plan_free(&linter->plan);
    ftex_baseline_free(&linter->baseline);
    free(linter->baseline_folder);
    free(linter->cache);
}

void ftex_add_waivers(const ftex_linter *linter, const char *path, ftex_file_report *report,
                      ftex_policy *policy)
{
    policy->waives_all = linter->plan.options->new_baseline;
    if (policy->waives_all)
        report->baseline_path = ftex_copy(path);
    else
        ftex_baseline_look_up(&linter->baseline, path, report->image, policy);
}

ftex_file_report *ftex_lint_totals(const ftex_linter *linter, ftex_run_totals *totals)
{
    const ftex_plan *plan = &linter->plan;
    const ftex_strings *paths = &plan->options->arguments.paths;
    bool is_one_folder = paths->count == 1 && plan->job_count && !plan->jobs->found->named;
    ftex_file_report *report = ftex_file_report_new(is_one_folder ? paths->items[0] : ".");
    /* The budget is that of all shards, and the first one reports it. */
    totals->vram_budget = plan->options->shard == 0 ? plan->options->vram_budget : 0;
    if (totals->vram_budget && plan->options->shard_count > 1)
        ftex_weigh_other_shards(plan, totals);
    ftex_context context = {.name = "",
                            .policy.settings = ftex_run_settings(plan),
                            .hooks = &ftex_run_hooks,
                            .facts = totals};
    if (linter->baseline_folder && plan->options->shard == 0)
        ftex_add_waivers(linter, FTEX_WHOLE_RUN, report, &context.policy);
    ftex_error ignored; /* nothing is read */
    ftex_judge_texture(NULL, &context, &report->verdict, &ignored);
    ftex_choose_remedies(NULL, &context, &report->verdict, &ignored);
    report->verdict.demands.target = NULL;
    free(context.policy.settings.rules);
    return report;
}
