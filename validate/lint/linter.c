#include "validate/lint/linter.h"

#include "inspect/image/load.h"
#include "inspect/image/png_writer.h"
#include "support/cli/process.h"
#include "support/cli/standard_input.h"
#include "validate/lint/configs.h"
#include "validate/lint/fix.h"
#include "validate/lint/master_check.h"
#include "validate/lint/previews.h"
#include "validate/lint/selection.h"
#include "validate/lint/vram.h"
#include "validate/resolve.h"
#include "validate/targets/forge.h"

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
    if (options->vram_budget)
        linter->largest = ftex_weigh_run(&linter->plan, &linter->vram);
    if (linter->largest && baseline) {
        char *path = ftex_asset_path_from(linter->baseline_folder, linter->largest->listed);
        ftex_baseline_move_run_lines(&linter->baseline, path);
        free(path);
    }
}

void ftex_linter_free(ftex_linter *linter)
{
    ftex_plan_free(&linter->plan);
    ftex_baseline_free(&linter->baseline);
    free(linter->baseline_folder);
}

static void resolve(const item *it, const ftex_policy *policy)
{
    ftex_file_report *report = it->report;
    const ftex_baseline_filter *filter = policy->context;
    ftex_resolve(&report->verdict.findings, policy);
    if (!filter)
        return;
    report->baselined = filter->waived;
    report->mended = filter->recorded ? 0 : ftex_baseline_unused(filter);
}

static void advise(item *it, const ftex_policy *policy)
{
    const ftex_plan *plan = &it->linter->plan;
    ftex_file_report *report = it->report;
    ftex_job_context_add_sizes(&it->known);
    it->known.context.origin.fault = ftex_find_master_fault(&it->known, &report->verdict, policy);
    ftex_advise(it->texture, &it->known.context, &report->verdict);
    ftex_withhold_fixes(plan, it->job, it->known.context.name, &report->verdict.findings);
    if (it->linter->mends)
        ftex_fix_in_memory(plan, it->texture, &it->known, policy, report);
    bool will_be_mended = report->mending.file.size && !report->is_dry_run;
    if (it->texture && plan->options->previews && !will_be_mended)
        ftex_write_previews(plan, it->job, it->texture, report);
    ftex_error error;
    for (size_t i = 0; it->texture && it->linter->page && i < report->verdict.findings.count; i++)
        if (report->verdict.findings.items[i].remedy.kind == FTEX_REMEDY_ENCODE)
            ftex_job_context_hold_source(&it->known, &error); /* or it is not shown */
    if (it->texture && it->linter->page && !report->unwritten &&
        !ftex_lint_page_illustrate(it->linter->page, it->texture, &it->known.context,
                                   &report->verdict, &report->illustrations, &error))
        report->unwritten = ftex_sprintf("cannot draw %s: %s", report->path, error.message);
}

/* From all that the rules saw to the finished report. */
static void conclude(item *it)
{
    const ftex_linter *linter = it->linter;
    ftex_file_report *report = it->report;
    if (it->job == linter->largest && report->image == FTEX_NO_IMAGE) {
        ftex_apply_rules(FTEX_WHOLE_RUN, &(ftex_evidence){.totals = &linter->vram},
                         &report->verdict.findings);
        ftex_take_run_rules(&linter->plan, &it->known.settings);
    }
    char *path = linter->baseline_folder
                     ? ftex_asset_path_from(linter->baseline_folder, it->job->listed)
                     : NULL;
    ftex_baseline_filter filter = {
        .baseline = &linter->baseline,
        .recorded = linter->plan.options->new_baseline ? &report->recorded : NULL,
        .path = path,
        .image = report->image};
    const ftex_policy policy = {it->known.settings.rules, it->known.settings.rule_count,
                                path ? ftex_baseline_waives : NULL, path ? &filter : NULL};
    resolve(it, &policy);
    if (it->texture)
        ftex_file_report_describe(report, it->texture, &it->known.context);
    if (it->texture && it->job->master.absent_folder && !it->known.context.ignores_sources)
        report->absent_masters = ftex_copy(it->job->master.absent_folder);
    if (report->verdict.findings.count)
        advise(it, &policy);
    free(filter.used);
    free(filter.unwaived);
    free(path);
}

static void lint_texture(item *it)
{
    ftex_error error = it->known.failure;
    if (it->known.context.is_intermediate)
        ftex_forge_view_as_transcoded(it->texture, &it->known.context);
    if (!error.message[0] &&
        ftex_check_texture(it->texture, &it->known.context, &it->report->verdict, &error))
        conclude(it);
    else
        it->report->trouble = ftex_copy(error.message);
}

static void lint_project_file(item *it, ftex_scope scope)
{
    const ftex_context *context = &it->known.context;
    ftex_verdict *verdict = &it->report->verdict;
    if (context->refusal && context->refusal->kind == FTEX_REFUSED_UNREADABLE) {
        it->report->trouble = ftex_copy(context->refusal->error.message);
        return;
    }
    verdict->target = context->target;
    verdict->identity.role = context->role.role;
    ftex_evidence evidence = {
        .context = context, .target = context->target, .identity = verdict->identity};
    ftex_apply_rules(scope, &evidence, &verdict->findings);
    conclude(it);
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
    ftex_job_context_make_embedded(&it.known, &linter->plan, job, image,
                                   it.texture ? it.texture->format : NULL);
    it.known.context.refusal = name ? NULL : &refusal;
    if (is_loaded)
        lint_texture(&it);
    else if (!name)
        lint_project_file(&it, FTEX_EACH_MATERIAL);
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
        ftex_job_context_make(&it->known, &it->linter->plan, job, it->texture->format);
        if (it->texture->traits.is_image)
            it->known.context.origin = (ftex_origin){0};
        if (!it->report->is_skipped)
            lint_texture(it);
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
        lint_project_file(&it, ftex_is_material(asset) ? FTEX_EACH_MATERIAL : FTEX_EACH_SIDECAR);
        if (ftex_facts_of(asset)->material.embeds_images)
            lint_model_images(linter, job, it.report);
    }
    ftex_fix_on_disk(&linter->plan, job, it.known.context.name, &as_read, it.report);
    ftex_job_context_free(&it.known);
    return it.report;
}

ftex_file_report *ftex_lint_totals(const ftex_linter *linter, const ftex_run_totals *totals)
{
    const ftex_plan *plan = &linter->plan;
    const ftex_strings *paths = &plan->options->arguments.paths;
    bool is_one_folder = paths->count == 1 && plan->job_count && !plan->jobs->found->named;
    ftex_file_report *report = ftex_file_report_new(is_one_folder ? paths->items[0] : ".");
    ftex_apply_rules(FTEX_WHOLE_RUN, &(ftex_evidence){.totals = totals}, &report->verdict.findings);
    if (report->verdict.findings.count) {
        ftex_settings settings = ftex_run_settings(plan);
        ftex_resolve(&report->verdict.findings,
                     &(ftex_policy){settings.rules, settings.rule_count, NULL, NULL});
        free(settings.rules);
    }
    return report;
}
