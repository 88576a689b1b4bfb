/* --out, with or without --sheet, and --show. */
#include <inttypes.h>
#include <stdio.h>

#include "dump/job.h"
#include "inspect/image/png_writer.h"
#include "inspect/preview/board.h"
#include "support/base/path.h"

/* In characters, which are one pixel wide and two high. */
enum { SHOWN_SIDE = 64, SMALLEST_SHOWN_SIDE = 16, INDENT = 2 };

static void write_png(ftex_dump_job *job, const char *part, ftex_drawing drawing)
{
    const ftex_dump_request *request = job->request;
    char tags[32];
    snprintf(tags, sizeof tags, "%s%s%s", request->sheet ? ".sheet" : "",
             request->has_view ? "." : "", request->has_view ? ftex_view_name(request->view) : "");
    char *path = ftex_job_output_path(job, request->out, tags, part, ".png");
    ftex_error error;
    if (path)
        ftex_job_record_output(job, path, ftex_png_write(path, drawing, &error), &error);
}

static void write_mip(ftex_dump_job *job, uint32_t level, ftex_preview preview)
{
    const ftex_dump_request *request = job->request;
    if (request->max_size)
        ftex_preview_limit(&preview, request->max_size);
    /* A file that the user named keeps its name, unless there are several. */
    char part[16] = "";
    if (request->all_mips || (request->has_mip && ftex_means_folder(request->out)))
        snprintf(part, sizeof part, ".mip%" PRIu32, level);
    write_png(job, part, ftex_preview_drawing(&preview));
}

static void write_sheet(ftex_dump_job *job, const ftex_preview *mips)
{
    const ftex_texture *texture = job->texture;
    uint32_t longest = job->request->max_size ? job->request->max_size : FTEX_MAX_SIDE;
    char *title = ftex_sprintf("%s   %s   %s", ftex_path_name(job->path), texture->format->name,
                               ftex_view_name(mips->view));
    ftex_picture sheet;
    ftex_error error;
    if (ftex_draw_sheet(&sheet, title, mips, texture->mip_count, longest, &error)) {
        write_png(job, "", ftex_picture_drawing(&sheet));
        free(sheet.pixels);
    } else {
        ftex_job_fail(job, job->path, &error);
    }
    free(title);
}

static void add_color(ftex_text *text, int layer, const ftex_picture *picture, uint32_t x,
                      uint32_t y)
{
    const uint8_t *pixel = ftex_pixel(picture, x, y);
    size_t step = picture->channels > 1;
    ftex_text_printf(text, "\033[%d;2;%u;%u;%um", layer, pixel[0], pixel[step], pixel[2 * step]);
}

static void show_mip(ftex_dump_job *job, uint32_t level, ftex_preview preview)
{
    enum { FOREGROUND = 38, BACKGROUND = 48 };
    uint32_t columns = ftex_os_terminal_width(stdout), side = job->request->max_size;
    if (!side)
        side = columns > INDENT ? FTEX_MIN(columns - INDENT, SHOWN_SIDE) : SHOWN_SIDE;
    uint32_t texels = FTEX_MAX(preview.width, preview.height);
    ftex_preview_scale(&preview,
                       FTEX_MIN(side, (uint32_t)ftex_round_up(SMALLEST_SHOWN_SIDE, texels)));
    preview.opaque = true;
    ftex_picture picture;
    ftex_error error;
    if (!ftex_picture_draw(&picture, ftex_preview_drawing(&preview), &error)) {
        ftex_job_fail(job, job->path, &error);
        return;
    }
    ftex_text *text = &job->text;
    ftex_text_printf(text, "\n  mip %" PRIu32 ", %" PRIu32 "x%" PRIu32 ", %s\n", level,
                     preview.surface->width, preview.surface->height, ftex_view_name(preview.view));
    for (uint32_t y = 0; y < picture.height; y += 2) {
        ftex_text_printf(text, "%*s", INDENT, "");
        for (uint32_t x = 0; x < picture.width; x++) {
            add_color(text, FOREGROUND, &picture, x, y);
            if (y + 1 < picture.height)
                add_color(text, BACKGROUND, &picture, x, y + 1);
            ftex_text_add(text, "▀");
        }
        ftex_text_add(text, "\033[0m\n");
    }
    free(picture.pixels);
}

void ftex_dump_pictures(ftex_dump_job *job)
{
    const ftex_dump_request *request = job->request;
    const uint32_t count = job->texture->mip_count;
    uint32_t chosen;
    if (!ftex_job_can_draw(job, &chosen))
        return;
    ftex_preview mips[FTEX_MAX_MIPS] = {0};
    for (uint32_t level = 0; level < count; level++)
        mips[level] = ftex_job_preview(job, job->chain, level);
    if (request->sheet)
        write_sheet(job, mips);
    for (uint32_t level = 0; level < count; level++) {
        if (request->all_mips ? !mips[level].readable_rows : level != chosen)
            continue;
        if (request->out && !request->sheet)
            write_mip(job, level, mips[level]);
        if (request->show)
            show_mip(job, level, mips[level]);
    }
}
