#include "lint/item.h"

#include "inspect/image/load.h"
#include "lint/cache/cache.h"
#include "lint/fix.h"
#include "lint/previews.h"
#include "validate/import.h"
#include "validate/remedies/table.h"

ftex_item ftex_item_start(const ftex_linter *linter, const ftex_job *job)
{
    return (ftex_item){.linter = linter, .job = job, .report = ftex_file_report_new(job->path)};
}

/* Does nothing for a project file, or a second time. */
static bool load(ftex_item *item, ftex_error *error)
{
    if (item->loaded || !item->name)
        return true;
    item->cost = ftex_load_cost(&item->input, item->name);
    ftex_budget_take(item->linter->plan.image_memory, item->cost);
    item->loaded = ftex_load(ftex_input_alias(&item->input), item->name, error);
    item->texture = item->known.texture = item->loaded;
    return item->loaded;
}

bool ftex_item_open(ftex_item *item, ftex_input input, const char *name)
{
    item->input = input;
    item->name = name;
    if (item->linter->cache)
        item->texture = item->header = ftex_load_header(&item->input, name);
    ftex_error error;
    if (!item->header && !load(item, &error))
        item->report->trouble = ftex_copy(error.message);
    return item->texture;
}

static bool draws(const ftex_linter *linter)
{
    return linter->page || linter->plan.options->previews;
}

static void draw(const ftex_item *item)
{
    const ftex_linter *linter = item->linter;
    const ftex_context *context = &item->known.context;
    ftex_file_report *report = item->report;
    ftex_fix_record *fix = &report->fix;
    const bool will_be_mended = ftex_fixed_count(report) && !fix->is_dry_run;
    ftex_imported imported = {0};
    ftex_error error;
    const ftex_texture *shown =
        item->texture ? ftex_as_imported(item->texture, context, &imported, &error) : NULL;
    bool is_drawn = shown || !item->texture;
    if (shown && linter->plan.options->previews && !will_be_mended)
        ftex_write_previews(&linter->plan, item->job, shown, report);
    if (shown && linter->page && !linter->mends)
        is_drawn = ftex_lint_page_illustrate(linter->page, shown, context, &report->verdict,
                                             &report->illustrations, &error);
    else if (is_drawn && linter->page && will_be_mended)
        is_drawn = ftex_lint_page_illustrate_repairs(linter->page, shown, context, &report->verdict,
                                                     &fix->repairs, &fix->illustrations, &error);
    if (!is_drawn && !report->unwritten)
        report->unwritten = ftex_sprintf("cannot draw %s: %s", report->path, error.message);
    ftex_imported_free(&imported);
}

static void point_to_the_loose_file(ftex_findings *findings)
{
    for (size_t i = 0; i < findings->count; i++) {
        ftex_finding *finding = &findings->items[i];
        if (finding->severity > FTEX_NOTE && !finding->advice.lasting_cure)
            finding->advice.lasting_cure =
                ftex_copy("mend the file that the archive is made from, and make it again");
    }
}

static void remedy(ftex_item *item)
{
    const ftex_linter *linter = item->linter;
    const ftex_context *context = &item->known.context;
    ftex_verdict *verdict = &item->report->verdict;
    ftex_withhold_fixes(&linter->plan, item->job, context, &verdict->findings);
    if (item->job->asset->folder->archive)
        point_to_the_loose_file(&verdict->findings);
    if (linter->mends)
        ftex_fix_in_memory(linter->plan.options, item->texture, context, item->report);
    if (draws(linter))
        draw(item);
}

/* A loose image is never mended, so its remedies need no more than its header. */
static bool needs_texels_for_remedies(const ftex_item *item)
{
    return item->report->verdict.findings.count && (item->linter->mends || draws(item->linter) ||
                                                    item->known.context.storage == FTEX_EMBEDDED);
}

static bool find_verdict(ftex_item *item, ftex_error *error)
{
    const ftex_context *context = &item->known.context;
    ftex_verdict *verdict = &item->report->verdict;
    const ftex_cache_slot slot = ftex_cache_slot_for(item->linter->cache, item->texture, context);
    if (ftex_cache_recall(&slot, context, verdict))
        return ftex_conclude(item->texture, context, verdict, error) &&
               (!needs_texels_for_remedies(item) || load(item, error));
    return load(item, error) &&
           ftex_judge_and_remember(&slot, item->texture, context, verdict, error);
}

void ftex_item_judge(ftex_item *item)
{
    ftex_file_report *report = item->report;
    if (item->linter->baseline_folder) {
        char *path = ftex_asset_path_from(item->linter->baseline_folder, item->job->listed);
        ftex_add_waivers(item->linter, path, report, &item->known.context.policy);
        free(path);
    }
    ftex_error error;
    if (!find_verdict(item, &error) ||
        !ftex_choose_remedies(item->texture, &item->known.context, &report->verdict, &error)) {
        ftex_verdict_free(&report->verdict);
        report->trouble = ftex_copy(error.message);
        return;
    }
    if (item->texture)
        ftex_file_report_describe(report, item->texture, &item->known.context);
    if (report->verdict.findings.count)
        remedy(item);
}

void ftex_item_close(ftex_item *item)
{
    ftex_texture_close(item->header);
    ftex_texture_close(item->loaded);
    ftex_input_close(&item->input);
    ftex_budget_return(item->linter->plan.image_memory, item->cost);
    item->texture = item->header = item->loaded = NULL;
    item->cost = 0;
}

void ftex_item_free(ftex_item *item)
{
    ftex_item_close(item);
    free(item->known.context.policy.settings.rules);
    ftex_description_free(&item->known);
}
