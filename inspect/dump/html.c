/* --html. The page is dump.html, dump.css, charts.js and dump.js. */
#include "inspect/dump/job.h"
#include "inspect/preview/page.h"
#include "inspect/texture/rect_json.h"

extern const char ftex_embedded_inspect_dump_dump_html[];
extern const char ftex_embedded_inspect_dump_dump_css[];
extern const char ftex_embedded_inspect_dump_charts_js[];
extern const char ftex_embedded_inspect_dump_dump_js[];

/* Safari's largest canvas. A longer side would also make the page tens of megabytes larger. */
enum { LONGEST_SIDE = 4096 };

static bool add_mip(ftex_page *page, cJSON *mip, ftex_preview preview, uint32_t max_size,
                    ftex_error *error)
{
    if (max_size)
        ftex_preview_limit(&preview, max_size);
    else if (preview.width > LONGEST_SIDE || preview.height > LONGEST_SIDE)
        ftex_preview_limit(&preview, LONGEST_SIDE / 2);
    ftex_json_add_rect(mip, "region", preview.region, true);
    if (!ftex_page_add_texels(page, mip, "texels", preview, error))
        return false;

    /* The script can paint the other views from the texels, but not these: modes and reserved
     * blocks do not show in them, and shrinking averages a bad texel away. */
    bool has_modes = preview.texture->format->codec == FTEX_BC7;
    bool shrunk = preview.width != preview.region.width || preview.height != preview.region.height;
    preview.view = FTEX_VIEW_MODES;
    if (has_modes &&
        !ftex_page_add_picture(page, mip, "modes", ftex_preview_drawing(&preview), error))
        return false;
    preview.view = FTEX_VIEW_INVALID;
    return !shrunk ||
           ftex_page_add_picture(page, mip, "invalid", ftex_preview_drawing(&preview), error);
}

static void add_settings(cJSON *data, const ftex_preview *first, uint32_t level)
{
    const ftex_format *format = first->texture->format;
    cJSON *start = cJSON_AddObjectToObject(data, "start");
    ftex_json_add_count(start, "mip", level);
    cJSON_AddStringToObject(start, "view", ftex_view_name(first->view));
    cJSON_AddNumberToObject(start, "azimuth", first->light.azimuth);
    cJSON_AddNumberToObject(start, "elevation", first->light.elevation);
    ftex_json_add_count(data, "block_side", ftex_block_width(format));
    cJSON_AddBoolToObject(data, "signed", format->is_signed);
    cJSON *colors = cJSON_AddArrayToObject(data, "mode_colors");
    for (size_t i = 0; i < FTEX_COUNT(ftex_mode_colors); i++)
        cJSON_AddItemToArray(colors, cJSON_CreateNumber(ftex_mode_colors[i]));
}

static bool write_page(const ftex_dump_job *job, const char *path, const ftex_page_parts *parts,
                       const ftex_preview *mips, uint32_t chosen, ftex_error *error)
{
    ftex_page page;
    if (!ftex_page_start(&page, path, parts, error))
        return false;
    cJSON *data = ftex_dump_json(job);
    add_settings(data, &mips[chosen], chosen);
    const ftex_preview *preview = mips;
    for (cJSON *mip = cJSON_GetObjectItem(data, "mips")->child; mip; mip = mip->next, preview++)
        if (preview->surface->sound &&
            !add_mip(&page, mip, *preview, job->request->max_size, error)) {
            cJSON_Delete(data);
            ftex_output_abandon(&page.output);
            return false;
        }
    return ftex_page_finish(&page, data, error);
}

void ftex_dump_page(ftex_dump_job *job)
{
    uint32_t chosen;
    ftex_preview mips[FTEX_MAX_MIPS];
    if (!ftex_job_previews(job, &chosen, mips))
        return;
    char *path = ftex_job_output_path(job, job->request->html, "", "", ".html");
    if (!path)
        return;
    char *script = ftex_sprintf("%s\n%s", ftex_embedded_inspect_dump_charts_js,
                                ftex_embedded_inspect_dump_dump_js);
    const ftex_page_parts parts = {ftex_embedded_inspect_dump_dump_html,
                                   ftex_embedded_inspect_dump_dump_css, script};
    ftex_error error;
    bool written = write_page(job, path, &parts, mips, chosen, &error);
    ftex_job_record_output(job, path, written, &error);
    free(script);
}
