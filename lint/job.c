#include "lint/job.h"

#include "inspect/image/image.h"
#include "inspect/image/png_writer.h"
#include "lint/fix.h"
#include "lint/item.h"
#include "lint/job_context.h"
#include "lint/vram.h"
#include "project/gltf/model.h"
#include "support/cli/standard_input.h"

/* Reads an image's two ends. If they are as they should be, that is all that is done with it.
 * One that cannot be decoded is listed if a material uses it, and not if it is only an icon. */
static bool passes_at_a_glance(const ftex_item *item, const ftex_input *input, const char *name,
                               bool is_weighed)
{
    ftex_image image;
    ftex_error ignored;
    const bool is_used = item->job->asset->type || item->job->asset->linked_by.count;
    if (!ftex_image_check(&image, input, name, item->linter->plan.image_memory, &ignored) &&
        (!image.undecodable || is_used))
        return false;
    if (is_weighed)
        item->report->weight = ftex_weigh_image(image.width, image.height);
    return true;
}

static void weigh(const ftex_item *item, bool is_weighed)
{
    if (item->report->texture && is_weighed)
        item->report->weight = ftex_weigh_texture(item->texture);
}

static void name_the_image(ftex_finding *finding, const ftex_file_report *report)
{
    const char *name = report->image_name;
    if (name && name[0])
        ftex_prefix_message(finding, "in image %d (%.100s), ", report->image, name);
    else
        ftex_prefix_message(finding, "in image %d, ", report->image);
}

static ftex_file_report *lint_embedded(const ftex_linter *linter, const ftex_job *job, void *opened,
                                       size_t index)
{
    const ftex_embedding *embedding = job->asset->reader->embedding;
    const ftex_embedded_image image = embedding->image(opened, index);
    ftex_item item = ftex_item_start(linter, job);
    ftex_file_report *report = item.report;
    report->image = (int)index;
    report->image_name = image.name ? ftex_copy(image.name) : NULL;
    ftex_input input;
    ftex_refusal refusal = {0};
    ftex_error error;
    const char *name = embedding->find(opened, index, &input, &refusal);
    const bool is_weighed = name && ftex_embedded_takes_vram(job, image, &input);
    if (name && !image.is_linted && passes_at_a_glance(&item, &input, name, is_weighed)) {
        ftex_input_close(&input);
    } else if (!name || ftex_item_open(&item, input, name)) {
        if (ftex_describe_image_of_job(&linter->plan, job, opened, index, name ? NULL : &refusal,
                                       &item.known, &error))
            ftex_item_judge(&item);
        else
            report->trouble = ftex_copy(error.message);
        weigh(&item, is_weighed);
    }
    for (size_t i = 0; i < report->verdict.findings.count; i++)
        name_the_image(&report->verdict.findings.items[i], report);
    for (size_t i = 0; i < report->fix.repairs.count; i++)
        name_the_image(&report->fix.repairs.outcomes[i].finding, report);
    ftex_item_free(&item);
    return report;
}

static void lint_embedded_images(const ftex_linter *linter, const ftex_job *job,
                                 ftex_file_report *first)
{
    const ftex_embedding *embedding = job->asset->reader->embedding;
    ftex_refusal refusal = {0};
    size_t count = 0;
    void *opened = embedding->open(job->asset, &count, &refusal);
    if (refusal.kind && !first->trouble && !first->verdict.findings.count)
        first->trouble = ftex_copy(refusal.error.message);
    if (!opened)
        return;
    ftex_mended_images mended = {0};
    ftex_file_report *last = first;
    for (size_t i = 0; i < count; i++) {
        const ftex_embedded_image image = embedding->image(opened, i);
        if (!image.is_linted && !image.is_weighed)
            continue;
        last = last->next = lint_embedded(linter, job, opened, i);
        ftex_set_image_aside(&mended, last);
    }
    ftex_fix_images_on_disk(&linter->plan, job, opened, &mended);
    embedding->close(opened);
}

static void describe_and_judge(ftex_item *item)
{
    const ftex_linter *linter = item->linter;
    ftex_error error;
    if (ftex_describe_job(&linter->plan, item->job, item->texture, linter->mends, &item->known,
                          &error))
        ftex_item_judge(item);
    else
        item->report->trouble = ftex_copy(error.message);
}

/* A picture of a fault is no fault, unless somebody takes it for a texture. */
static bool is_own_preview(const ftex_job *job, const ftex_input *input)
{
    return job->asset->kind == FTEX_ASSET_IMAGE && !job->is_named && !job->asset->linked_by.count &&
           ftex_png_is_ours(input);
}

/* Such as the .psd that `*` took in. */
static bool is_no_texture(const ftex_job *job, const ftex_texture *texture)
{
    const bool is_foreign = !texture->container || (ftex_is_undecoded_image_name(job->path) &&
                                                    !job->asset->folder->engine);
    return is_foreign && !job->asset->linked_by.count && job->asset->kind != FTEX_ASSET_TEXTURE &&
           !ftex_is_image_name(job->path) && !ftex_is_standard_input(job->path);
}

static void lint_texture_file(ftex_item *item)
{
    const ftex_job *job = item->job;
    ftex_file_report *report = item->report;
    ftex_input input;
    ftex_error error;
    const bool is_glance = job->kind == FTEX_JOB_GLANCE;
    if (!(is_glance ? ftex_input_open_unread : ftex_open_operand)(&input, job->path, &error)) {
        report->trouble = ftex_copy(error.message);
    } else if (is_glance &&
               passes_at_a_glance(item, &input, job->path, ftex_takes_vram(job, true))) {
        ftex_input_close(&input);
    } else if (is_own_preview(job, &input)) {
        report->is_skipped = true;
        ftex_input_close(&input);
    } else if (ftex_is_standard_input(job->path) && ftex_holds_glb(&input)) {
        report->trouble = ftex_copy("it is a model, which has to be named as a file");
        ftex_input_close(&input);
    } else if (ftex_item_open(item, input, job->path)) {
        report->is_skipped = is_no_texture(job, item->texture);
        if (!report->is_skipped)
            describe_and_judge(item);
        weigh(item, report->texture && ftex_takes_vram(job, item->texture->traits.is_image));
    }
}

ftex_file_report *ftex_lint_job(const ftex_linter *linter, const ftex_job *job)
{
    ftex_item item = ftex_item_start(linter, job);
    ftex_file_info as_read = {0};
    if (job->kind == FTEX_JOB_TEXTURE || job->kind == FTEX_JOB_GLANCE) {
        ftex_error ignored;
        if (linter->mends)
            ftex_os_stat(job->path, &as_read, &ignored);
        lint_texture_file(&item);
    } else {
        describe_and_judge(&item);
        if (job->kind == FTEX_JOB_PROJECT_FILE && job->asset->reader->embedding &&
            !job->asset->refusal)
            lint_embedded_images(linter, job, item.report);
    }
    ftex_item_close(&item);
    ftex_fix_on_disk(&linter->plan, job, &item.known.context, &as_read, item.report);
    ftex_item_free(&item);
    return item.report;
}
