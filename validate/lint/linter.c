#include "validate/lint/linter.h"

#include "inspect/image/load.h"
#include "inspect/image/png_writer.h"
#include "support/cli/process.h"
#include "support/cli/standard_input.h"
#include "validate/import.h"
#include "validate/lint/configs.h"
#include "validate/lint/fix.h"
#include "validate/lint/previews.h"
#include "validate/lint/selection.h"
#include "validate/lint/vram.h"
#include "validate/remedies/table.h"

/* One file, or one image inside a model, while it is linted. */
typedef struct item {
    const ftex_linter *linter;
    const ftex_job *job;
    ftex_texture *texture; /* NULL for a sidecar or material */
    uint64_t cost;         /* what the texture has taken of the run's memory for images */
    ftex_job_context known;
    ftex_file_report *report;
} item;

void ftex_linter_start(ftex_linter *linter, const ftex_lint_options *options)
{
    *linter = (ftex_linter){0};
    ftex_refusal refusal = {0};
    const char *baseline = options->new_baseline ? options->new_baseline : options->baseline;
    if (baseline && !options->new_baseline &&
        !ftex_parse_file(baseline, ftex_parse_baseline, &linter->baseline, &refusal))
        ftex_usage_error("%s: %s", baseline, refusal.error.message);
    ftex_plan_make(&linter->plan, options);
    if (baseline)
        linter->baseline_folder = ftex_tree_absolute_folder(&linter->plan.tree, baseline);
}

void ftex_linter_free(ftex_linter *linter)
{
    ftex_plan_free(&linter->plan);
    ftex_baseline_free(&linter->baseline);
    free(linter->baseline_folder);
}

static void add_waivers(const ftex_linter *linter, const char *path, ftex_file_report *report,
                        ftex_policy *policy)
{
    policy->waives_all = linter->plan.options->new_baseline;
    if (policy->waives_all)
        report->baseline_path = ftex_copy(path);
    else
        ftex_baseline_look_up(&linter->baseline, path, report->image, policy);
}

static void draw(const item *it)
{
    const ftex_linter *linter = it->linter;
    ftex_file_report *report = it->report;
    ftex_imported imported = {0};
    ftex_error error;
    const ftex_texture *shown =
        ftex_as_imported(it->texture, &it->known.context, &imported, &error);
    const bool will_be_mended = ftex_fixed_count(report) && !report->fix.is_dry_run;
    if (shown && linter->plan.options->previews && !will_be_mended)
        ftex_write_previews(&linter->plan, it->job, shown, report);
    if (!shown || (linter->page && !report->unwritten &&
                   !ftex_lint_page_illustrate(linter->page, shown, &it->known.context,
                                              &report->verdict, &report->illustrations, &error)))
        report->unwritten = ftex_sprintf("cannot draw %s: %s", report->path, error.message);
    ftex_imported_free(&imported);
}

static void remedy(item *it)
{
    const ftex_linter *linter = it->linter;
    const ftex_context *context = &it->known.context;
    ftex_verdict *verdict = &it->report->verdict;
    ftex_job_context_add_source(&it->known);
    ftex_choose_remedies(it->texture, context, verdict);
    ftex_withhold_fixes(&linter->plan, it->job, context, &verdict->findings);
    if (linter->mends)
        ftex_fix_in_memory(linter->plan.options, it->texture, context, it->report);
    if (it->texture && (linter->page || linter->plan.options->previews))
        draw(it);
}

/* From the context to the finished report. */
static void judge(item *it)
{
    ftex_context *context = &it->known.context;
    ftex_file_report *report = it->report;
    if (it->linter->baseline_folder) {
        char *path = ftex_asset_path_from(it->linter->baseline_folder, it->job->listed);
        add_waivers(it->linter, path, report, &context->policy);
        free(path);
    }
    ftex_error error = it->known.failure;
    if (error.message[0] || !ftex_judge_texture(it->texture, context, &report->verdict, &error)) {
        ftex_verdict_free(&report->verdict);
        report->trouble = ftex_copy(error.message);
        return;
    }
    if (it->texture)
        ftex_file_report_describe(report, it->texture, context);
    if (it->texture && it->job->master.absent_folder && !context->policy.ignores_sources)
        report->absent_masters = ftex_copy(it->job->master.absent_folder);
    if (report->verdict.findings.count)
        remedy(it);
}

/* Takes over the input. */
static bool load(item *it, ftex_input input, const char *name)
{
    ftex_error error;
    it->cost = ftex_load_cost(&input, name);
    ftex_budget_take(it->linter->plan.image_memory, it->cost);
    it->texture = ftex_load(input, name, &error);
    if (!it->texture)
        it->report->trouble = ftex_copy(error.message);
    return it->texture;
}

static void unload(const item *it)
{
    ftex_texture_close(it->texture);
    ftex_budget_return(it->linter->plan.image_memory, it->cost);
}

static ftex_file_report *lint_embedded(const ftex_linter *linter, const ftex_job *job,
                                       const ftex_model *model, size_t index)
{
    const ftex_model_image *image = &model->images[index];
    ftex_refusal refusal = {0};
    item it = {.linter = linter, .job = job, .report = ftex_file_report_new(job->path)};
    it.report->image = (int)index;
    it.report->image_name = image->name ? ftex_copy(image->name) : NULL;
    ftex_input input;
    const char *name = ftex_model_find_image(model, index, &input, &refusal);
    bool is_loaded = name && load(&it, input, name);
    ftex_job_context_make_embedded(&it.known, &linter->plan, job, image, name ? NULL : &refusal);
    if (is_loaded || !name)
        judge(&it);
    char *label = ftex_model_image_label(model, index);
    for (size_t i = 0; i < it.report->verdict.findings.count; i++)
        ftex_prefix_message(&it.report->verdict.findings.items[i], "in %s, ", label);
    free(label);
    ftex_job_context_free(&it.known);
    unload(&it);
    return it.report;
}

static void lint_model_images(const ftex_linter *linter, const ftex_job *job,
                              ftex_file_report *last)
{
    ftex_model model;
    ftex_refusal refusal = {0};
    if (!ftex_model_open(&model, job->path, &refusal) && !last->trouble)
        last->trouble = ftex_copy(refusal.error.message);
    for (size_t i = 0; i < model.image_count; i++)
        if (ftex_model_image_is_linted(&model.images[i]))
            last = last->next = lint_embedded(linter, job, &model, i);
    ftex_model_free(&model);
}

/* A picture of a fault is no fault, unless somebody takes it for a texture. */
static bool is_own_preview(const ftex_job *job, const ftex_input *input)
{
    return job->asset->kind == FTEX_ASSET_IMAGE && !job->is_named &&
           !ftex_facts_of(job->asset)->named_by && ftex_png_is_ours(input);
}

static void lint_texture_file(item *it)
{
    const ftex_job *job = it->job;
    ftex_input input;
    ftex_error error;
    if (!ftex_open_operand(&input, job->path, &error)) {
        it->report->trouble = ftex_copy(error.message);
        return;
    }
    if (is_own_preview(job, &input)) {
        it->report->is_skipped = true;
        ftex_input_close(&input);
    } else if (ftex_is_standard_input(job->path) && ftex_holds_glb(&input)) {
        it->report->trouble = ftex_copy("it is a model, which has to be named as a file");
        ftex_input_close(&input);
    } else if (load(it, input, job->path)) {
        /* Such as the .psd that `*` took in. */
        it->report->is_skipped =
            !job->asset->kind && !it->texture->container && !ftex_is_standard_input(job->path);
        ftex_job_context_make(&it->known, &it->linter->plan, job, it->texture);
        if (!it->report->is_skipped)
            judge(it);
    }
    unload(it);
}

ftex_file_report *ftex_lint_job(const ftex_linter *linter, const ftex_job *job)
{
    if (ftex_job_is_passed_over(job))
        return NULL;
    const ftex_asset *asset = job->asset;
    item it = {.linter = linter, .job = job, .report = ftex_file_report_new(job->path)};
    ftex_file_info as_read = {0};
    if (asset->kind <= FTEX_ASSET_TEXTURE) {
        ftex_error ignored;
        if (linter->mends)
            ftex_os_stat(job->path, &as_read, &ignored);
        lint_texture_file(&it);
    } else if (asset->kind == FTEX_ASSET_PIPELINE) {
        it.report->trouble = ftex_copy(asset->facts->refusal->error.message);
    } else {
        ftex_job_context_make(&it.known, &linter->plan, job, NULL);
        judge(&it);
        if (ftex_facts_of(asset)->material.embeds_images)
            lint_model_images(linter, job, it.report);
    }
    ftex_fix_on_disk(&linter->plan, job, &it.known.context, &as_read, it.report);
    ftex_job_context_free(&it.known);
    return it.report;
}

ftex_file_report *ftex_lint_totals(const ftex_linter *linter, ftex_run_totals *totals)
{
    const ftex_plan *plan = &linter->plan;
    const ftex_strings *paths = &plan->options->arguments.paths;
    bool is_one_folder = paths->count == 1 && plan->job_count && !plan->jobs->found->named;
    ftex_file_report *report = ftex_file_report_new(is_one_folder ? paths->items[0] : ".");
    /* The budget is that of all shards, and the first one reports it. */
    if (plan->options->vram_budget && plan->options->shard == 0)
        ftex_weigh_run(plan, totals);
    ftex_context context = {.name = "",
                            .policy.settings = ftex_run_settings(plan),
                            .hooks = &ftex_run_hooks,
                            .facts = totals};
    if (linter->baseline_folder && plan->options->shard == 0)
        add_waivers(linter, FTEX_WHOLE_RUN, report, &context.policy);
    ftex_error ignored; /* nothing is read */
    ftex_judge_texture(NULL, &context, &report->verdict, &ignored);
    ftex_choose_remedies(NULL, &context, &report->verdict);
    report->verdict.demands.target = NULL;
    free(context.policy.settings.rules);
    return report;
}
