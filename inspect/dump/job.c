#include "inspect/dump/job.h"

#include <inttypes.h>
#include <string.h>

#include "inspect/image/image.h"
#include "inspect/image/png_writer.h"
#include "support/base/path.h"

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
    bool is_trouble = job->named && !ftex_texture_is_damaged(job->texture);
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

bool ftex_job_choose_mip(ftex_dump_job *job, uint32_t *level)
{
    const ftex_texture *texture = job->texture;
    const ftex_dump_request *request = job->request;
    if (texture->undecodable)
        return ftex_job_refuse(job, "%s cannot be decoded", texture->undecodable);
    for (*level = request->mip; *level < texture->mip_count; ++*level) {
        if (ftex_job_mip(job, *level)->sound)
            return true;
        if (request->has_mip)
            return ftex_job_refuse(job, "mip %" PRIu32 " cannot be read", *level);
    }
    if (request->has_mip && texture->mip_count)
        return ftex_job_refuse(job, "there is no mip %" PRIu32 "; the last is %" PRIu32,
                               request->mip, texture->mip_count - 1);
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

bool ftex_job_previews(ftex_dump_job *job, uint32_t *chosen, ftex_preview mips[FTEX_MAX_MIPS])
{
    if (!ftex_job_choose_mip(job, chosen))
        return false;
    const ftex_dump_request *request = job->request;
    const ftex_texture *texture = job->texture;
    if (request->view == FTEX_VIEW_MODES && texture->format->codec != FTEX_BC7)
        return ftex_job_refuse(job, "only BC7 has modes, and this is %s", texture->format->name);
    const ftex_rect crop = request->crop;
    const ftex_surface *cropped = ftex_job_mip(job, request->mip);
    if (crop.x + crop.width > cropped->width || crop.y + crop.height > cropped->height)
        return ftex_job_refuse(job,
                               "the crop leaves mip %" PRIu32 ", which is %" PRIu32 "x%" PRIu32,
                               request->mip, cropped->width, cropped->height);

    for (uint32_t level = 0; level < texture->mip_count; level++) {
        ftex_preview *preview = &mips[level];
        *preview = ftex_preview_of(texture, &job->identity, job->chain, level);
        preview->light = request->light;
        if (request->has_view)
            preview->view = request->view;
        if (crop.width)
            ftex_preview_crop(preview, same_place(crop, cropped, preview->surface));
    }
    return true;
}

/* wall.png is the first name that comes to mind for a preview of wall.ftex, and may be its source.
 */
static bool holds_other_image(const char *path)
{
    ftex_input input;
    ftex_error missing;
    bool holds = ftex_input_open(&input, path, &missing) && ftex_holds_image(&input) &&
                 !ftex_png_is_ours(&input);
    ftex_input_close(&input);
    return holds;
}

char *ftex_job_output_path(ftex_dump_job *job, const char *destination, const char *tags,
                           const char *part, const char *extension)
{
    const ftex_dump_request *request = job->request;
    ftex_text all_tags = {0};
    if (request->has_layer)
        ftex_text_printf(&all_tags, ".layer%" PRIu32, request->layer);
    if (request->has_face)
        ftex_text_printf(&all_tags, ".face%s", ftex_face_name(request->face));
    ftex_text_add(&all_tags, tags);
    char *joined = ftex_text_take(&all_tags);
    ftex_error error;
    char *path = ftex_output_names_path(job->names, job->index, destination, joined, part,
                                        extension, &error);
    free(joined);
    if (path && holds_other_image(path)) {
        ftex_error_set(&error,
                       "%s is an image that ftex-dump did not draw, and will not be overwritten",
                       ftex_path_name(path));
        free(path);
        path = NULL;
    }
    if (!path)
        ftex_job_fail(job, destination, &error);
    return path;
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
