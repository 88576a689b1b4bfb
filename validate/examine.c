#include "validate/examine.h"

#include <ctype.h>
#include <string.h>

#include "inspect/preview/board.h"
#include "support/base/path.h"
#include "support/cli/process.h"
#include "support/os/parallel.h"
#include "validate/project.h"

enum { LONGEST_PREVIEW_STEM = 100 };

typedef struct census {
    const ftex_plan *plan;
    uint64_t *vram; /* for each job */
} census;

static void weigh(void *context, size_t index)
{
    census *all = context;
    ftex_error error;
    ftex_texture *texture = ftex_job_open(&all->plan->jobs[index], &error);
    all->vram[index] = texture ? ftex_texture_vram(texture) : 0;
    ftex_texture_close(texture);
}

/* Reads every shard's headers, so that all agree on the total and on who reports it. */
static void weigh_run(ftex_examiner *examiner)
{
    const ftex_plan *plan = &examiner->plan;
    census all = {plan, ftex_alloc_zeroed(plan->job_count, sizeof *all.vram)};
    ftex_parallel_for(plan->job_count, weigh, &all);
    size_t largest = 0;
    for (size_t i = 0; i < plan->job_count; i++) {
        examiner->total_vram += all.vram[i];
        largest = all.vram[i] > all.vram[largest] ? i : largest;
    }
    if (examiner->total_vram > plan->settings->vram_budget)
        examiner->over_budget = &plan->jobs[largest];
    free(all.vram);
}

void ftex_examiner_start(ftex_examiner *examiner, const ftex_settings *settings)
{
    *examiner = (ftex_examiner){0};
    ftex_fault fault = {0};
    const char *baseline = settings->new_baseline ? settings->new_baseline : settings->baseline;
    if (baseline && !settings->new_baseline &&
        !ftex_parse_file(baseline, ftex_parse_baseline, &examiner->baseline, &fault))
        ftex_usage_error("%s: %s", baseline, fault.error.message);
    ftex_plan_make(&examiner->plan, settings);
    if (baseline)
        examiner->baseline_folder = ftex_tree_absolute_folder(&examiner->plan.tree, baseline);
    if (settings->vram_budget)
        weigh_run(examiner);
}

void ftex_examiner_free(ftex_examiner *examiner)
{
    ftex_plan_free(&examiner->plan);
    ftex_baseline_free(&examiner->baseline);
    free(examiner->baseline_folder);
}

/* One flat folder of plain names: no path in an asset chooses where a picture is written, and the
 * hash keeps namesakes apart, across shards too. */
static char *preview_path(const ftex_plan *plan, const ftex_job *job, const ftex_findings *findings,
                          size_t index)
{
    size_t length = (size_t)(job->asset->suffix - job->asset->name), earlier = 0;
    char *stem = ftex_copy_part(job->asset->name, FTEX_MIN(length, LONGEST_PREVIEW_STEM));
    for (char *at = stem; *at; at++)
        *at = isalnum((uint8_t)*at) ? *at : '_';
    for (size_t i = 0; i < index; i++)
        earlier += findings->items[i].rule == findings->items[index].rule;
    ftex_text name = {0};
    ftex_text_printf(&name, "%s-%08x.%s", stem, (unsigned)ftex_job_hash(plan, job),
                     findings->items[index].rule->id);
    if (earlier)
        ftex_text_printf(&name, "-%zu", earlier + 1);
    ftex_text_add(&name, ".png");
    char *path = ftex_path_join(plan->settings->previews, name.data);
    free(name.data);
    free(stem);
    return path;
}

static char *write_preview(const ftex_plan *plan, const ftex_job *job, const ftex_texture *texture,
                           ftex_entry *entry, size_t index)
{
    const ftex_finding *finding = &entry->findings.items[index];
    uint32_t level = finding->mip == FTEX_NO_MIP ? 0 : (uint32_t)finding->mip;
    if (!finding->in_texels || !ftex_chain(texture, finding->chain)[level].sound)
        return NULL;
    char *path = preview_path(plan, job, &entry->findings, index);
    char *title = ftex_sprintf("%s: %s", job->asset->name, finding->rule->id);
    ftex_error error;
    if (!ftex_write_marked_png(path, title, texture, &entry->verdict.identity, finding->chain,
                               level, finding->region, &error)) {
        free(entry->unwritten);
        entry->unwritten = ftex_sprintf("cannot write %s: %s", path, error.message);
        free(path);
        path = NULL;
    }
    free(title);
    return path;
}

static bool check_texture(const ftex_examiner *examiner, const ftex_job *job,
                          const ftex_texture *texture, const ftex_policy *policy, ftex_entry *entry,
                          ftex_error *error)
{
    const ftex_settings *settings = examiner->plan.settings;
    ftex_expectations expected = {.role = policy->role,
                                  .has_convention = policy->has_convention,
                                  .convention = policy->convention};
    if (!ftex_check_in_project(job->asset, texture, expected, !settings->no_sources, entry,
                               error)) {
        ftex_findings_free(&entry->findings);
        return false;
    }
    ftex_entry_describe(entry, texture);
    if (policy->role.from == FTEX_FROM_CONFIG)
        entry->role_file = ftex_copy(job->config->path);
    if (job == examiner->over_budget)
        ftex_add_finding(&entry->findings, "vram-budget",
                         "the textures need %s of VRAM, which is %s over the budget of %s; this is "
                         "the largest, at %s",
                         ftex_byte_size(examiner->total_vram).text,
                         ftex_byte_size(examiner->total_vram - settings->vram_budget).text,
                         ftex_byte_size(settings->vram_budget).text,
                         ftex_byte_size(entry->vram).text);
    return true;
}

void ftex_examine(const ftex_examiner *examiner, const ftex_job *job, ftex_entry *entry)
{
    const ftex_plan *plan = &examiner->plan;
    entry->path = ftex_copy(job->path);
    ftex_policy policy = ftex_job_policy(plan, job);
    ftex_error error;
    ftex_texture *texture = ftex_job_open(job, &error);
    if (job->asset->kind > FTEX_ASSET_TEXTURE)
        ftex_check_project_file(job->asset, policy.role.role, !plan->settings->no_sources, entry);
    else if (texture ? !check_texture(examiner, job, texture, &policy, entry, &error)
                     : error.message[0] != '\0')
        entry->trouble = ftex_copy(error.message);
    ftex_policy_apply(&policy, &entry->findings);
    free(policy.rules);

    if (plan->settings->new_baseline) {
        ftex_texture_close(texture);
        return;
    }
    if (examiner->baseline_folder) {
        char *path = ftex_asset_path_from(examiner->baseline_folder, job->asset);
        ftex_baseline_filter(&examiner->baseline, path, entry);
        free(path);
    }
    for (size_t i = 0; texture && plan->settings->previews && i < entry->findings.count; i++)
        ftex_strings_adopt(&entry->previews, write_preview(plan, job, texture, entry, i));
    ftex_texture_close(texture);
}

bool ftex_has_checkable_texture(const ftex_plan *plan)
{
    bool found = false;
    for (size_t i = 0; i < plan->job_count && !found; i++) {
        ftex_error error;
        ftex_texture *texture = ftex_job_open(&plan->jobs[i], &error);
        found = texture && !texture->undecodable;
        ftex_texture_close(texture);
    }
    return found;
}
