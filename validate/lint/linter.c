#include "validate/lint/linter.h"

#include "inspect/image/image.h"
#include "inspect/image/load.h"
#include "inspect/image/png_writer.h"
#include "project/gltf/model.h"
#include "support/cli/process.h"
#include "support/cli/standard_input.h"
#include "validate/import.h"
#include "validate/lint/configs.h"
#include "validate/lint/fix.h"
#include "validate/lint/previews.h"
#include "validate/lint/vram.h"
#include "validate/remedies/table.h"

/* One file, or one image inside a model, while it is linted. */
typedef struct item {
    const ftex_linter *linter;
    const ftex_job *job;
    ftex_texture *texture; /* NULL for a project file */
    uint64_t cost;         /* what the texture has taken of the run's memory for images */
    ftex_description known;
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
        linter->baseline_folder = ftex_tree_absolute_folder(linter->plan.tree, baseline);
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
    ftex_error error;
    if (!ftex_judge_texture(it->texture, context, &report->verdict, &error)) {
        ftex_verdict_free(&report->verdict);
        report->trouble = ftex_copy(error.message);
        return;
    }
    if (it->texture)
        ftex_file_report_describe(report, it->texture, context);
    if (it->texture && it->job->is_second_copy)
        report->texture->vram = report->texture->rgba8_vram = 0;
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

static void forget(item *it)
{
    free(it->known.context.policy.settings.rules);
    ftex_description_free(&it->known);
}

/* Whether an image's two ends are as they should be. */
static bool looks_whole(const item *it, const ftex_input *input, const char *name)
{
    ftex_image image;
    ftex_error ignored;
    return ftex_image_check(&image, input, name, it->linter->plan.image_memory, &ignored) ||
           image.undecodable;
}

static ftex_file_report *lint_embedded(const ftex_linter *linter, const ftex_job *job, void *opened,
                                       size_t index)
{
    const ftex_embedding *embedding = job->asset->reader->embedding;
    const ftex_embedded_image image = embedding->image(opened, index);
    item it = {.linter = linter, .job = job, .report = ftex_file_report_new(job->path)};
    it.report->image = (int)index;
    it.report->image_name = image.name ? ftex_copy(image.name) : NULL;
    ftex_input input;
    ftex_refusal refusal = {0};
    ftex_error error;
    const char *name = embedding->find(opened, index, &input, &refusal);
    if (name && !image.is_linted && looks_whole(&it, &input, name)) {
        ftex_input_close(&input);
    } else if (!name || load(&it, input, name)) {
        if (ftex_describe_image_of_job(&linter->plan, job, opened, index, name ? NULL : &refusal,
                                       &it.known, &error))
            judge(&it);
        else
            it.report->trouble = ftex_copy(error.message);
    }
    const bool has_name = image.name && image.name[0];
    for (size_t i = 0; i < it.report->verdict.findings.count; i++)
        ftex_prefix_message(&it.report->verdict.findings.items[i], "in image %zu%s%.100s%s, ",
                            index, has_name ? " (" : "", has_name ? image.name : "",
                            has_name ? ")" : "");
    forget(&it);
    unload(&it);
    return it.report;
}

static void lint_embedded_images(const ftex_linter *linter, const ftex_job *job,
                                 ftex_file_report *last)
{
    const ftex_embedding *embedding = job->asset->reader->embedding;
    ftex_refusal refusal = {0};
    size_t count = 0;
    void *opened = embedding->open(job->asset, &count, &refusal);
    if (refusal.kind && !last->trouble && !last->verdict.findings.count)
        last->trouble = ftex_copy(refusal.error.message);
    for (size_t i = 0; opened && i < count; i++) {
        const ftex_embedded_image image = embedding->image(opened, i);
        if (image.is_linted || image.is_weighed)
            last = last->next = lint_embedded(linter, job, opened, i);
    }
    if (opened)
        embedding->close(opened);
}

static void describe_and_judge(item *it)
{
    ftex_error error;
    if (ftex_describe_job(&it->linter->plan, it->job, it->texture, it->linter->mends, &it->known,
                          &error))
        judge(it);
    else
        it->report->trouble = ftex_copy(error.message);
}

/* A picture of a fault is no fault, unless somebody takes it for a texture. */
static bool is_own_preview(const ftex_job *job, const ftex_input *input)
{
    return job->asset->kind == FTEX_ASSET_IMAGE && !job->is_named && !job->asset->linked_by.count &&
           ftex_png_is_ours(input);
}

static void lint_texture_file(item *it)
{
    const ftex_job *job = it->job;
    ftex_input input;
    ftex_error error;
    const bool is_glance = job->kind == FTEX_JOB_GLANCE;
    if (!(is_glance ? ftex_input_open_unread : ftex_open_operand)(&input, job->path, &error)) {
        it->report->trouble = ftex_copy(error.message);
        return;
    }
    if (is_glance && looks_whole(it, &input, job->path)) {
        ftex_input_close(&input);
    } else if (is_own_preview(job, &input)) {
        it->report->is_skipped = true;
        ftex_input_close(&input);
    } else if (ftex_is_standard_input(job->path) && ftex_holds_glb(&input)) {
        it->report->trouble = ftex_copy("it is a model, which has to be named as a file");
        ftex_input_close(&input);
    } else if (load(it, input, job->path)) {
        /* Such as the .psd that `*` took in. */
        it->report->is_skipped = !it->texture->container && !job->asset->linked_by.count &&
                                 job->asset->kind != FTEX_ASSET_TEXTURE &&
                                 !ftex_is_image_name(job->path) &&
                                 !ftex_is_standard_input(job->path);
        if (!it->report->is_skipped)
            describe_and_judge(it);
    }
    unload(it);
}

ftex_file_report *ftex_lint_job(const ftex_linter *linter, const ftex_job *job)
{
    item it = {.linter = linter, .job = job, .report = ftex_file_report_new(job->path)};
    ftex_file_info as_read = {0};
    if (job->kind == FTEX_JOB_TEXTURE || job->kind == FTEX_JOB_GLANCE) {
        ftex_error ignored;
        if (linter->mends)
            ftex_os_stat(job->path, &as_read, &ignored);
        lint_texture_file(&it);
    } else {
        describe_and_judge(&it);
        if (job->kind == FTEX_JOB_PROJECT_FILE && job->asset->reader->embedding &&
            !job->asset->refusal)
            lint_embedded_images(linter, job, it.report);
    }
    ftex_fix_on_disk(&linter->plan, job, &it.known.context, &as_read, it.report);
    forget(&it);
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
