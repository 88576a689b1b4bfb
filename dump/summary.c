/* The readable summary. */
#include <inttypes.h>
#include <stdio.h>

#include "dump/job.h"
#include "inspect/texture/reader.h"

#define BOLD "\033[1m"
#define FAINT "\033[2m"
#define RED "\033[1;31m"
#define YELLOW "\033[1;33m"
#define PLAIN "\033[0m"

static void style(ftex_dump_job *job, const char *code)
{
    if (job->request->arguments.color)
        ftex_text_add(&job->text, code);
}

static void start_fact(ftex_dump_job *job, const char *label)
{
    style(job, FAINT);
    ftex_text_printf(&job->text, "  %-8s", label);
    style(job, PLAIN);
}

static void add_format(ftex_dump_job *job)
{
    const ftex_texture *texture = job->texture;
    const ftex_traits *traits = &texture->traits;
    ftex_text *text = &job->text;
    start_fact(job, "format");
    ftex_text_printf(text, "%s in %s",
                     texture->format        ? texture->format->name
                     : texture->undecodable ? texture->undecodable
                                            : "unknown",
                     texture->container);
    if (texture->undecodable)
        ftex_text_add(text, " (not decoded)");
    if (texture->width || texture->height)
        ftex_text_printf(text, ", %" PRIu32 "x%" PRIu32, texture->width, texture->height);
    if (texture->mip_count)
        ftex_text_printf(text, ", %" PRIu32 " mip%s", texture->mip_count,
                         ftex_plural(texture->mip_count));
    if (texture->layer_count > 1)
        ftex_text_printf(text, ", layer %" PRIu32 " of %" PRIu32, job->chain / texture->face_count,
                         texture->layer_count);
    if (texture->face_count > 1)
        ftex_text_printf(text, ", face %s of a cube",
                         ftex_face_name(job->chain % texture->face_count));
    if (texture->supercompression)
        ftex_text_printf(text, ", %s", texture->supercompression);
    if (traits->swizzle[0])
        ftex_text_printf(text, ", swizzle %s", traits->swizzle);
    ftex_text_printf(text, "%s%s%s\n", traits->premultiplied ? ", premultiplied" : "",
                     traits->bottom_up ? ", bottom-up" : "",
                     traits->right_to_left ? ", right to left" : "");
}

static void add_role(ftex_dump_job *job)
{
    const ftex_identity *identity = &job->identity;
    const ftex_layout_info *layout = ftex_layout_of(identity->layout);
    start_fact(job, "role");
    ftex_text_add(&job->text, ftex_role_name(identity->role));
    if (identity->role_from)
        ftex_text_printf(&job->text, " (from the %s)", ftex_role_source_name(identity->role_from));
    if (identity->role == FTEX_ROLE_NORMAL)
        ftex_text_printf(&job->text, ", X in %s, Y in %s", ftex_channel_name(layout->x),
                         ftex_channel_name(layout->y));
    ftex_text_add(&job->text, "\n");
}

static void add_convention(ftex_dump_job *job)
{
    static const char *const words[] = {[FTEX_CONVENTION_NONE] = "undecided",
                                        [FTEX_OPENGL] = "points up (OpenGL), as measured",
                                        [FTEX_DIRECTX] = "points down (DirectX), as measured"};
    if (job->identity.role != FTEX_ROLE_NORMAL || !job->figures.mips || !job->texture->format)
        return;
    start_fact(job, "green");
    ftex_text_printf(&job->text, "%s\n", words[job->figures.convention]);
}

static void add_wanted_green(ftex_dump_job *job)
{
    if (!job->wanted_green)
        return;
    start_fact(job, "wanted");
    ftex_text_add(&job->text, job->wanted_green == FTEX_DIRECTX ? "green down (DirectX), by "
                                                                : "green up (OpenGL), by ");
    ftex_text_add_printable(&job->text, job->wanted_by);
    ftex_text_add(&job->text, "\n");
}

static void add_memory(ftex_dump_job *job)
{
    const ftex_texture *texture = job->texture;
    uint64_t vram = ftex_texture_vram(texture);
    if (!vram)
        return;
    uint64_t rgba8 = ftex_texture_rgba8_vram(texture);
    start_fact(job, "vram");
    ftex_text_printf(&job->text, "%s, %.0f%% of the %s that RGBA8 with mips would take\n",
                     ftex_byte_size(vram).text, 100.0 * (double)vram / (double)rgba8,
                     ftex_byte_size(rgba8).text);
}

static void add_defect(ftex_dump_job *job, const ftex_defect *defect)
{
    ftex_text *text = &job->text;
    bool is_error = ftex_job_is_error(job, defect);
    style(job, is_error ? RED : YELLOW);
    ftex_text_printf(text, "  %s[%s]", is_error ? "error" : "warning",
                     ftex_defect_name(defect->kind));
    style(job, PLAIN);
    ftex_text_add(text, ": ");
    ftex_text_add_printable(text, defect->message);
    ftex_text_add(text, "\n");
    if (defect->cause)
        ftex_text_printf(text, "    cause: %s\n", defect->cause);
}

void ftex_dump_heading(ftex_dump_job *job)
{
    const ftex_texture *texture = job->texture;
    bool quiet = job->request->arguments.quiet;
    if (quiet && !texture->defect_count)
        return;
    style(job, BOLD);
    ftex_text_add_printable(&job->text, job->path);
    if (job->request->has_image)
        ftex_text_printf(&job->text, ", image %" PRIu32, job->request->image);
    if (job->image_name) {
        ftex_text_add(&job->text, ": ");
        ftex_text_add_printable(&job->text, job->image_name);
    }
    style(job, PLAIN);
    ftex_text_add(&job->text, "\n");
    if (texture->container && !quiet) {
        add_format(job);
        add_role(job);
        add_convention(job);
        add_wanted_green(job);
        add_memory(job);
    }
    for (size_t i = 0; i < texture->defect_count; i++)
        add_defect(job, &texture->defects[i]);
}

/* The columns of one table. */
typedef struct columns {
    bool placement, vectors;
    unsigned channels;
} columns;

static void add_titles(ftex_dump_job *job, columns shown)
{
    ftex_text *text = &job->text;
    ftex_text_add(text, "\n");
    style(job, FAINT);
    ftex_text_add(text, "  mip");
    if (shown.placement)
        ftex_text_printf(text, " %11s %10s %10s", "size", "offset", "bytes");
    for (unsigned c = 0; c < shown.channels; c++)
        ftex_text_printf(text, " %9s %5s %6s", ftex_channel_name(c), "mean", "spread");
    if (shown.vectors)
        ftex_text_printf(text, " %7s %8s", "tilt", "outside");
    style(job, PLAIN);
    ftex_text_add(text, "\n");
}

static void add_measurements(ftex_text *text, const ftex_statistics *statistics, columns shown)
{
    for (unsigned c = 0; c < shown.channels; c++) {
        char range[16];
        snprintf(range, sizeof range, "%u..%u", statistics->channel[c].least,
                 statistics->channel[c].most);
        ftex_text_printf(text, " %9s %5.1f %6.1f", range, ftex_channel_mean(statistics, c),
                         ftex_channel_spread(statistics, c));
    }
    if (shown.vectors) {
        /* A few bad texels must not round to none. */
        double percent = 100 * ftex_share_outside(statistics);
        ftex_text_printf(text, " %6.1f°", ftex_mean_tilt(statistics));
        if (percent > 0 && percent < 0.01)
            ftex_text_printf(text, " %8s", "<0.01%");
        else
            ftex_text_printf(text, " %7.2f%%", percent);
    }
}

static void add_table(ftex_dump_job *job, columns shown)
{
    ftex_text *text = &job->text;
    add_titles(job, shown);
    for (uint32_t level = 0; level < job->texture->mip_count; level++) {
        const ftex_surface *mip = ftex_job_mip(job, level);
        char size[24];
        snprintf(size, sizeof size, "%" PRIu32 "x%" PRIu32, mip->width, mip->height);
        ftex_text_printf(text, "  %3" PRIu32, level);
        if (shown.placement)
            ftex_text_printf(text, " %11s %10" PRIu64 " %10" PRIu64, size, mip->offset, mip->size);
        const uint32_t rows = ftex_readable_rows(job->texture, mip);
        if (rows)
            add_measurements(text, &job->figures.mips[level], shown);
        if (rows < mip->height && !job->texture->undecodable) {
            style(job, RED);
            if (rows)
                ftex_text_printf(text, "   only %" PRIu32 " rows survive", rows);
            else
                ftex_text_add(text, "   cannot be read");
            style(job, PLAIN);
        }
        ftex_text_add(text, "\n");
    }
}

static void add_modes(ftex_dump_job *job)
{
    const ftex_format *format = job->texture->format;
    uint64_t blocks[FTEX_MOST_MODES + 1] = {0}, total = 0;
    for (uint32_t level = 0; level < job->texture->mip_count; level++)
        for (unsigned mode = 0; mode <= FTEX_MOST_MODES; mode++) {
            blocks[mode] += job->figures.mips[level].modes[mode];
            total += job->figures.mips[level].modes[mode];
        }
    if (!total)
        return;
    ftex_text *text = &job->text;
    style(job, FAINT);
    const ftex_codec_info *codec = ftex_codec_of(format);
    const int width = codec->mode_names ? 24 : 10;
    ftex_text_printf(text, "\n  %*s mode %11s %6s", width - (int)sizeof "mode", codec->name,
                     "blocks", "share");
    style(job, PLAIN);
    for (unsigned mode = 0; mode <= FTEX_MOST_MODES; mode++) {
        if (!blocks[mode])
            continue;
        double share = (double)blocks[mode] / (double)total;
        ftex_text_printf(text, "\n  %*s %11s %5.1f%% ", width,
                         mode == codec->mode_count ? "reserved"
                         : codec->mode_names       ? codec->mode_names[mode]
                                                   : ftex_grouped(mode).text,
                         ftex_grouped(blocks[mode]).text, 100 * share);
        /* The bars are also the key to the modes view. */
        uint32_t color = ftex_mode_color(format, mode);
        if (job->request->arguments.color)
            ftex_text_printf(text, "\033[38;2;%" PRIu32 ";%" PRIu32 ";%" PRIu32 "m", color >> 16,
                             color >> 8 & 255, color & 255);
        for (uint64_t i = ftex_divide_up(30 * blocks[mode], total); i > 0; i--)
            ftex_text_add(text, "■");
        style(job, PLAIN);
    }
    ftex_text_add(text, "\n");
}

void ftex_dump_tables(ftex_dump_job *job)
{
    if (!job->texture->mip_count)
        return;
    bool measured = false;
    for (uint32_t level = 0; level < job->texture->mip_count; level++)
        measured |= job->figures.mips[level].texels > 0;
    unsigned channels = measured ? ftex_live_channels(job->texture) : 0;
    bool vectors = measured && job->identity.role == FTEX_ROLE_NORMAL;
    /* More than two channels would not fit in 100 columns beside the rest. */
    add_table(job, (columns){true, vectors, channels > 2 ? 0 : channels});
    if (channels > 2)
        add_table(job, (columns){.channels = channels});
    add_modes(job);
}
