#include "dump/job.h"

#include <inttypes.h>
#include <string.h>

#include "inspect/classify/analysis.h"
#include "inspect/image/image.h"
#include "inspect/image/png_writer.h"
#include "support/base/path.h"

bool ftex_job_is_damaged(const ftex_dump_job *job)
{
    for (size_t i = 0; job->texture && i < job->texture->defect_count; i++)
        if (ftex_job_is_error(job, &job->texture->defects[i]))
            return true;
    return false;
}

bool ftex_job_fail(ftex_dump_job *job, const char *path, const ftex_error *error)
{
    ftex_strings_adopt(&job->troubles, ftex_sprintf("%s: %s", path, error->message));
    return false;
}

bool ftex_job_refuse(ftex_dump_job *job, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *reason = ftex_vsprintf(format, arguments);
    va_end(arguments);
    bool is_trouble = job->named && !ftex_job_is_damaged(job);
    ftex_strings *list = is_trouble ? &job->troubles : &job->skipped;
    char *line = is_trouble ? ftex_sprintf("%s: %s", job->path, reason) : ftex_copy(reason);
    free(reason);
    /* Several options may be refused for one reason. */
    if (list->count && strcmp(list->items[list->count - 1], line) == 0)
        free(line);
    else
        ftex_strings_adopt(list, line);
    return false;
}

bool ftex_job_measure(const ftex_dump_job *job, uint32_t chain, bool histograms,
                      ftex_chain_figures *figures, ftex_error *error)
{
    const ftex_texture *texture = job->texture;
    ftex_convention convention = FTEX_CONVENTION_NONE;
    if (texture->mip_count &&
        !ftex_measure_convention(texture, &job->identity, chain, &convention, error))
        return false;
    ftex_statistics *mips = ftex_alloc_zeroed(texture->mip_count, sizeof *mips);
    for (uint32_t level = 0; level < texture->mip_count; level++) {
        ftex_surface readable = ftex_chain(texture, chain)[level];
        readable.height = ftex_readable_rows(texture, &readable);
        if (readable.height && !ftex_gather_statistics(texture, &readable, &job->identity,
                                                       histograms, &mips[level], error)) {
            free(mips);
            return false;
        }
    }
    *figures = (ftex_chain_figures){mips, convention};
    return true;
}

bool ftex_job_choose_mip(ftex_dump_job *job, uint32_t *level)
{
    const ftex_texture *texture = job->texture;
    const ftex_dump_request *request = job->request;
    if (texture->undecodable)
        return ftex_job_refuse(job, "%s cannot be decoded", texture->undecodable);
    if (request->has_mip && texture->mip_count) {
        *level = request->mip;
        if (*level >= texture->mip_count)
            return ftex_job_refuse(job, "there is no mip %" PRIu32 "; the last is %" PRIu32, *level,
                                   texture->mip_count - 1);
        return ftex_readable_rows(texture, ftex_job_mip(job, *level)) ||
               ftex_job_refuse(job, "mip %" PRIu32 " cannot be read", *level);
    }
    for (*level = 0; *level < texture->mip_count; ++*level)
        if (ftex_is_whole(texture, ftex_job_mip(job, *level)))
            return true;
    for (*level = 0; *level < texture->mip_count; ++*level)
        if (ftex_readable_rows(texture, ftex_job_mip(job, *level)))
            return true;
    return ftex_job_refuse(job, "no mip can be read");
}

/* The texels of `to` that lie under a rectangle of `from`. */
static ftex_rect same_place(ftex_rect rect, const ftex_surface *from, const ftex_surface *to)
{
    uint32_t x = rect.x * to->width / from->width, y = rect.y * to->height / from->height;
    uint64_t right = ftex_divide_up((rect.x + rect.width) * to->width, from->width);
    uint64_t bottom = ftex_divide_up((rect.y + rect.height) * to->height, from->height);
    return (ftex_rect){x, y, (uint32_t)right - x, (uint32_t)bottom - y};
}

bool ftex_job_can_draw(ftex_dump_job *job, uint32_t *level)
{
    if (!ftex_job_choose_mip(job, level))
        return false;
    const ftex_dump_request *request = job->request;
    const ftex_texture *texture = job->texture;
    if (request->view == FTEX_VIEW_MODES && !ftex_mode_count(texture->format))
        return ftex_job_refuse(job, "only BC7, UASTC, ETC and ASTC have modes, and this is %s",
                               texture->format->name);
    const ftex_rect crop = request->crop;
    const ftex_surface *cropped = ftex_job_mip(job, request->mip);
    if (crop.x + crop.width > cropped->width || crop.y + crop.height > cropped->height)
        return ftex_job_refuse(job,
                               "the crop leaves mip %" PRIu32 ", which is %" PRIu32 "x%" PRIu32,
                               request->mip, cropped->width, cropped->height);
    return true;
}

ftex_preview ftex_job_preview(const ftex_dump_job *job, uint32_t chain, uint32_t level)
{
    const ftex_dump_request *request = job->request;
    ftex_preview preview = ftex_preview_of(job->texture, &job->identity, chain, level);
    preview.light = ftex_light_for(request->light, job->wanted_green);
    if (request->has_view)
        preview.view = request->view;
    if (request->crop.width)
        ftex_preview_crop(
            &preview, same_place(request->crop, ftex_job_mip(job, request->mip), preview.surface));
    return preview;
}

/* wall.png comes to mind first for a preview of wall.ftex, and may be its source. */
static bool holds_other_image(const char *path)
{
    ftex_input input;
    ftex_error missing;
    bool holds = ftex_input_open(&input, path, &missing) && ftex_holds_image(&input) &&
                 !ftex_png_is_ours(&input);
    ftex_input_close(&input);
    return holds;
}

char *ftex_job_output_name(const ftex_dump_job *job, const char *destination, const char *tags,
                           const char *part, const char *extension)
{
    const ftex_dump_request *request = job->request;
    ftex_text all_tags = {0};
    if (request->has_image)
        ftex_text_printf(&all_tags, ".image%" PRIu32, request->image);
    if (request->has_layer)
        ftex_text_printf(&all_tags, ".layer%" PRIu32, request->layer);
    if (request->has_face)
        ftex_text_printf(&all_tags, ".face%s", ftex_face_name(request->face));
    ftex_text_add(&all_tags, tags);
    char *joined = ftex_text_take(&all_tags);
    char *path = ftex_output_path(job->names, job->index, destination, joined, part, extension);
    free(joined);
    return path;
}

char *ftex_job_output_path(ftex_dump_job *job, const char *destination, const char *tags,
                           const char *part, const char *extension)
{
    char *path = ftex_job_output_name(job, destination, tags, part, extension);
    ftex_error error;
    bool allowed = ftex_guard_allows(job->guard, path, &error);
    if (allowed && holds_other_image(path))
        allowed = FTEX_FAIL(
            &error, "it is an image that ftex-dump did not draw, and will not be overwritten");
    if (allowed)
        return path;
    ftex_job_record_output(job, path, false, &error);
    return NULL;
}

void ftex_job_record_output(ftex_dump_job *job, char *path, bool written, const ftex_error *error)
{
    if (written) {
        ftex_strings_adopt(&job->outputs, path);
        return;
    }
    ftex_job_fail(job, path, error);
    free(path);
}
