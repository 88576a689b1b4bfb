#include "lint/fix.h"

#include <string.h>

#include "inspect/image/image.h"
#include "support/base/path.h"
#include "support/os/links.h"
#include "support/os/output.h"
#include "validate/remedies/table.h"

#define LINK_HAS_COME "a link has come that leaves the paths given"

void ftex_fix_in_memory(const ftex_lint_options *options, const ftex_texture *texture,
                        const ftex_context *context, ftex_file_report *report)
{
    const ftex_findings *findings = &report->verdict.findings;
    ftex_fix_record *fix = &report->fix;
    ftex_error error;
    fix->is_dry_run = options->dry_run;
    fix->has_failed = !ftex_mend(texture, context, &report->verdict, options->unsafe_fixes,
                                 &fix->repairs, &error);
    for (size_t i = 0; fix->has_failed && i < findings->count; i++)
        if (ftex_is_mendable(&findings->items[i], options->unsafe_fixes))
            ftex_add_outcome(&fix->repairs, &findings->items[i], error.message);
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
    bool has = job->is_excluded_by_own_name ||
               (real && (ftex_is_texture_name(real) || ftex_is_image_name(real)));
    free(real);
    return has;
}

static bool is_used_through_a_link(const ftex_plan *plan, const char *path)
{
    char *real = plan->linked_files.count ? ftex_os_real_path(path) : NULL;
    const bool is_used = real && ftex_table_get(&plan->linked_files, real);
    free(real);
    return is_used;
}

static const char *obstacle_to_writing(const ftex_plan *plan, const ftex_job *job, const char *path)
{
    char *within = permitting_folder(plan, job, path);
    if (!within)
        return "it lies outside the paths given, or behind a link that leaves them";
    free(within);
    if (job->kind != FTEX_JOB_PROJECT_FILE && has_another_name(job, path))
        return "a link leads there, and a file is mended only under its own name";
    if (!job->asset->is_link && is_used_through_a_link(plan, path))
        return "a material uses it through a link too, and may need it as it is";
    return ftex_obstacle_to_replacing(path);
}

static const char *file_to_write(const ftex_job *job, const ftex_context *context, bool is_import)
{
    return is_import                           ? context->import.file
           : context->storage == FTEX_EMBEDDED ? job->path
                                               : context->name;
}

static void withhold_command(ftex_finding *finding, const char *obstacle)
{
    if (!obstacle)
        return;
    free(finding->advice.command);
    finding->advice.command = NULL;
    finding->remedy.by = FTEX_BY_HAND;
    if (!finding->advice.obstacle)
        finding->advice.obstacle = ftex_sprintf("No command is given: %s", obstacle);
}

void ftex_withhold_fixes(const ftex_plan *plan, const ftex_job *job, const ftex_context *context,
                         ftex_findings *findings)
{
    for (size_t i = 0; i < findings->count; i++) {
        ftex_finding *finding = &findings->items[i];
        const char *path =
            file_to_write(job, context, finding->remedy.kind == FTEX_REMEDY_CHANGE_IMPORT);
        const char *obstacle =
            ftex_is_mendable(finding, true) ? obstacle_to_writing(plan, job, path) : NULL;
        if (obstacle)
            ftex_withdraw_fix(finding, "cannot mend it", obstacle);
        if (finding->advice.command && ftex_remedy_kind_of(finding->remedy.kind)->rewrites_texture)
            withhold_command(finding, ftex_obstacle_to_replacing(path));
    }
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

static bool turn_import(const ftex_import *import, const char *within, ftex_error *error)
{
    ftex_file_info as_read;
    ftex_input settings = {0};
    ftex_text edited = {0};
    bool done = ftex_os_stat(import->file, &as_read, error) &&
                ftex_input_open(&settings, import->file, error) &&
                import->set_green(&settings, !import->inverts_green, &edited, error);
    ftex_input_close(&settings);
    const ftex_input file = ftex_input_borrow(edited.data, edited.length);
    done = done && write_file(&file, import->file, within, &as_read, error);
    free(edited.data);
    return done;
}

static void give_up(ftex_repairs *repairs, const char *path, const char *cause)
{
    for (size_t i = 0; i < repairs->count; i++)
        if (!repairs->outcomes[i].obstacle)
            repairs->outcomes[i].obstacle = ftex_sprintf("%s was not written: %s", path, cause);
}

static void write_repair(const ftex_plan *plan, const ftex_job *job, const ftex_context *context,
                         const ftex_file_info *as_read, bool is_import, ftex_fix_record *fix)
{
    const char *path = file_to_write(job, context, is_import);
    char *within = permitting_folder(plan, job, path);
    ftex_error error;
    /* Even if this fails: another run may have been first, and its previews were left out. */
    fix->is_outdated = !fix->is_dry_run;
    if (!within) {
        give_up(&fix->repairs, path, LINK_HAS_COME);
    } else if (!fix->is_dry_run &&
               !(is_import ? turn_import(&context->import, within, &error)
                           : write_file(&fix->repairs.file, path, within, as_read, &error))) {
        fix->has_failed = true;
        give_up(&fix->repairs, path, error.message);
    }
    free(within);
}

void ftex_fix_on_disk(const ftex_plan *plan, const ftex_job *job, const ftex_context *context,
                      const ftex_file_info *as_read, ftex_file_report *report)
{
    ftex_repairs *repairs = &report->fix.repairs;
    if (repairs->file.size)
        write_repair(plan, job, context, as_read, false, &report->fix);
    if (repairs->turns_import)
        write_repair(plan, job, context, as_read, true, &report->fix);
    ftex_input_close(&repairs->file);
}

static bool spool(ftex_input *file, const ftex_input *bytes, ftex_error *error)
{
    if (!file->has_descriptor && !ftex_os_open_scratch(&file->descriptor, error))
        return false;
    file->has_descriptor = true;
    if (!ftex_os_write_at(file->descriptor, file->size, bytes->memory, (size_t)bytes->size, error))
        return false;
    file->size += bytes->size;
    return true;
}

void ftex_set_image_aside(ftex_mended_images *mended, ftex_file_report *report)
{
    ftex_repairs *repairs = &report->fix.repairs;
    const uint64_t start = mended->spool.size;
    ftex_error error;
    if (!repairs->file.size)
        return;
    if (spool(&mended->spool, &repairs->file, &error)) {
        ftex_replacement image = {(size_t)report->image, ftex_input_alias(&mended->spool)};
        ftex_input_narrow(&image.bytes, start, repairs->file.size, &error);
        FTEX_PUSH(mended->images, mended->count, image);
        FTEX_PUSH(mended->reports, mended->report_count, report);
    } else {
        report->fix.has_failed = true;
        give_up(repairs, report->path, error.message);
    }
    ftex_input_close(&repairs->file);
}

void ftex_fix_images_on_disk(const ftex_plan *plan, const ftex_job *job, void *opened,
                             ftex_mended_images *mended)
{
    const ftex_embedding *embedding = job->asset->reader->embedding;
    char *within = mended->count ? permitting_folder(plan, job, job->path) : NULL;
    ftex_error error = {LINK_HAS_COME};
    const bool may_write =
        within && embedding->replace(opened, mended->images, mended->count, NULL, &error);
    const bool writes = may_write && !plan->options->dry_run;
    const bool has_failed =
        writes && !embedding->replace(opened, mended->images, mended->count, within, &error);
    for (size_t i = 0; i < mended->count; i++) {
        ftex_fix_record *fix = &mended->reports[i]->fix;
        fix->is_outdated = !fix->is_dry_run;
        fix->has_failed = has_failed;
        if (has_failed || !may_write)
            give_up(&fix->repairs, job->path, error.message);
    }
    free(within);
    free(mended->images);
    free(mended->reports);
    ftex_input_close(&mended->spool);
}
