/* --invert-green: a corrected copy of an image, in a new file. */
#include <string.h>

#include "dump/job.h"
#include "inspect/container/png_invert.h"
#include "inspect/image/png_writer.h"
#include "support/base/path.h"
#include "support/os/output.h"

static bool draw_inverted(const void *subject, uint32_t top, uint32_t count, uint8_t *pixels,
                          ftex_error *error)
{
    const ftex_drawing *original = subject;
    if (!original->draw(original->subject, top, count, pixels, error))
        return false;
    const size_t size = (size_t)count * original->width * original->channels;
    for (size_t at = FTEX_GREEN; at < size; at += original->channels)
        pixels[at] = (uint8_t)~pixels[at];
    return true;
}

static bool write_decoded(const ftex_texture *image, FILE *stream, ftex_error *error)
{
    const ftex_preview preview = ftex_preview_of(image, &(ftex_identity){0}, 0, 0);
    const ftex_drawing original = ftex_preview_drawing(&preview);
    ftex_drawing inverted = original;
    inverted.draw = draw_inverted;
    inverted.subject = &original;
    return ftex_png_encode_unmarked(inverted, stream, error);
}

static bool write_without_loss(const ftex_input *png, FILE *stream, ftex_error *error)
{
    ftex_input inverted;
    if (!ftex_png_invert_green(png, &inverted, error))
        return false;
    fwrite(inverted.memory, 1, (size_t)inverted.size, stream);
    ftex_input_close(&inverted);
    return true;
}

static bool is_png(const ftex_texture *image)
{
    return strcmp(image->container, "png") == 0;
}

static bool write_copy(const ftex_texture *image, const char *path, ftex_error *error)
{
    ftex_output output;
    if (!ftex_output_create(&output, path, error))
        return false;
    const bool written = is_png(image) ? write_without_loss(&image->encoded, output.stream, error)
                                       : write_decoded(image, output.stream, error);
    return ftex_output_finish(&output, written, error);
}

static bool can_invert(ftex_dump_job *job)
{
    const ftex_texture *image = job->texture;
    uint32_t level;
    ftex_error why;
    if (ftex_texture_damage(image))
        return ftex_job_refuse(job, "a damaged file is not copied");
    if (!image->traits.is_image)
        return ftex_job_refuse(job, "--invert-green copies images; a texture is inverted in its "
                                    "blocks by ftex-lint --fix --unsafe-fixes");
    return ftex_job_choose_mip(job, &level) &&
           (!is_png(image) || ftex_png_can_invert_green(&image->encoded, &why) ||
            ftex_job_refuse(job, "%s", why.message));
}

void ftex_dump_inverted_copy(ftex_dump_job *job)
{
    if (!can_invert(job))
        return;
    /* Nothing is overwritten, so in a folder a PNG may keep its name. */
    const bool keeps_name = ftex_path_ends_with(job->names->items[job->index], ".png");
    char *path = ftex_job_output_name(job, job->request->out, "", "", keeps_name ? "" : ".png");
    ftex_error error;
    ftex_job_record_output(job, path, write_copy(job->texture, path, &error), &error);
}
