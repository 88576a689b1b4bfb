#include "validate/lint/fix.h"

#include <string.h>

#include "support/base/path.h"
#include "support/os/links.h"
#include "support/os/output.h"

static void restart_baseline(void *context)
{
    ftex_baseline_filter *filter = context;
    if (filter)
        filter->used_count = 0;
}

/* The image is not open yet if there is nothing to compare it with, or under --no-sources. */
static bool open_source(ftex_job_context *known, ftex_error *error)
{
    ftex_origin *origin = &known->context.origin;
    if (origin->source.image)
        return true;
    origin->source.image = &known->source_image;
    return ftex_input_open(&known->source_image, origin->path, error);
}

void ftex_fix_in_memory(const ftex_plan *plan, const ftex_texture *texture, ftex_job_context *known,
                        const ftex_policy *policy, ftex_file_report *report)
{
    const ftex_findings *findings = &report->verdict.findings;
    const bool is_unsafe = plan->options->unsafe_fixes;
    bool has_work = false, encodes = false;
    for (size_t i = 0; i < findings->count; i++)
        if (ftex_is_mendable(&findings->items[i], is_unsafe)) {
            has_work = true;
            encodes |= findings->items[i].remedy.kind == FTEX_REMEDY_ENCODE;
        }
    if (!has_work)
        return;
    report->is_dry_run = plan->options->dry_run;
    ftex_error error;
    bool done = !encodes || open_source(known, &error);
    if (done && known->context.origin.source.is_known) /* one repair may show the need to encode */
        done = ftex_job_context_hold_source(known, &error) || !encodes;
    ftex_context context = known->context;
    context.asset = texture ? context.asset : NULL; /* the new texture is not in the tree */
    const ftex_mend_request request = {texture, &context,         &report->verdict,
                                       policy,  restart_baseline, is_unsafe};
    if (done && ftex_mend(&request, &report->mending, &error))
        return;
    report->fix_failed = true;
    for (size_t i = 0; i < findings->count; i++)
        if (ftex_is_mendable(&findings->items[i], is_unsafe))
            ftex_mending_add(&report->mending, &findings->items[i], findings->items[i].remedy.kind,
                             error.message);
}

static bool lies_within(const char *path, const char *folder)
{
    ftex_error ignored;
    char *real = ftex_follow_links_within(path, folder, &ignored);
    bool is_within = real;
    free(real);
    return is_within;
}

static bool passes_no_link(const char *path)
{
    ftex_error ignored;
    char *here = ftex_follow_links(".", &ignored), *real = ftex_follow_links(path, &ignored);
    char *as_spelled = here ? ftex_path_resolve(here, path) : NULL;
    bool is_direct = real && as_spelled && strcmp(real, as_spelled) == 0;
    free(here);
    free(real);
    free(as_spelled);
    return is_direct;
}

/* The folder that entitles us to write there, or NULL: one that the user gave, or that of a file
 * that the user named. Such a file also stands for its textures elsewhere, but not through a link.
 */
static char *permitting_folder(const ftex_plan *plan, const ftex_job *job, const char *path)
{
    const ftex_found *found = job->found;
    char *root = ftex_copy_part(found->path, (size_t)(found->relative - found->path));
    if (lies_within(path, root))
        return root;
    free(root);
    if (found->named && passes_no_link(path))
        return ftex_path_folder(path);
    const ftex_strings *given = &plan->options->arguments.paths;
    for (size_t i = 0; i < given->count; i++) {
        ftex_file_info info;
        ftex_error ignored;
        if (ftex_os_stat(given->items[i], &info, &ignored) && info.kind == FTEX_FILE_FOLDER &&
            lies_within(path, given->items[i]))
            return ftex_copy(given->items[i]);
    }
    return NULL;
}

/* Under its own name the file may have another role or other settings, or be excluded. */
static bool has_another_name(const ftex_job *job, const char *path)
{
    char *real = job->asset->is_link ? ftex_os_real_path(path) : NULL;
    bool has = job->is_excluded_by_own_name || (real && ftex_asset_kind_of(real));
    free(real);
    return has;
}

static const char *obstacle_to_writing(const ftex_plan *plan, const ftex_job *job, const char *path)
{
    char *within = permitting_folder(plan, job, path);
    if (!within)
        return "it lies outside the paths given, or behind a link that leaves them";
    free(within);
    return job->asset->kind <= FTEX_ASSET_TEXTURE && has_another_name(job, path)
               ? "a link leads there, and a file is mended only under its own name"
               : NULL;
}

void ftex_withhold_fixes(const ftex_plan *plan, const ftex_job *job, const char *path,
                         ftex_findings *findings)
{
    const char *obstacle = NULL;
    for (size_t i = 0; i < findings->count; i++) {
        if (!ftex_is_mendable(&findings->items[i], true))
            continue;
        obstacle = obstacle ? obstacle : obstacle_to_writing(plan, job, path);
        if (!obstacle)
            return;
        ftex_withdraw_fix(&findings->items[i], "cannot mend it", obstacle);
    }
}

void ftex_withdraw_fix(ftex_finding *finding, const char *how, const char *obstacle)
{
    char *fix = finding->fix;
    finding->fix = ftex_sprintf("%s. --fix %s: %s", fix, how, obstacle);
    finding->obstacle = obstacle;
    finding->remedy.by = finding->remedy.command ? FTEX_BY_COMMAND : FTEX_BY_HAND;
    free(fix);
}

static bool write_file(const ftex_input *file, const char *path, const char *within,
                       const ftex_file_info *as_read, ftex_error *error)
{
    ftex_file_info info;
    if (as_read->kind == FTEX_FILE_MISSING && ftex_os_stat(path, &info, error))
        return FTEX_FAIL(error, "it has appeared since it was found missing");
    ftex_output output;
    if (!ftex_output_replace(&output, path, within, as_read, error))
        return false;
    fwrite(file->memory, 1, (size_t)file->size, output.stream);
    return ftex_output_commit(&output, error);
}

static void give_up(ftex_mending *mending, const char *path, const char *cause)
{
    for (size_t i = 0; i < mending->count; i++)
        if (!mending->outcomes[i].obstacle)
            mending->outcomes[i].obstacle = ftex_sprintf("%s was not written: %s", path, cause);
}

void ftex_fix_on_disk(const ftex_plan *plan, const ftex_job *job, const char *path,
                      const ftex_file_info *as_read, ftex_file_report *report)
{
    ftex_mending *mending = &report->mending;
    if (mending->file.size == 0)
        return;
    char *within = permitting_folder(plan, job, path);
    ftex_error error;
    /* Even if this fails: another run may have been first, and its previews were left out. */
    report->is_outdated = !report->is_dry_run;
    if (!within) {
        give_up(mending, path, "a link has come that leaves the paths given");
    } else if (!report->is_dry_run) {
        report->fix_failed = !write_file(&mending->file, path, within, as_read, &error);
        if (report->fix_failed)
            give_up(mending, path, error.message);
    }
    free(within);
    ftex_input_close(&mending->file);
}
