/* --html. The page is dump.html, dump.css and this folder's scripts. */
#include "dump/job.h"
#include "inspect/preview/page.h"
#include "support/base/json.h"

extern const char ftex_embedded_dump_dump_html[], ftex_embedded_dump_dump_css[],
    ftex_embedded_dump_dump_js[], ftex_embedded_dump_charts_js[], ftex_embedded_dump_invalid_js[],
    ftex_embedded_dump_parent_js[], ftex_embedded_dump_panel_js[];

static const ftex_page_parts parts = {ftex_embedded_dump_dump_html,
                                      ftex_embedded_dump_dump_css,
                                      ftex_embedded_dump_dump_js,
                                      {ftex_embedded_dump_charts_js, ftex_embedded_dump_invalid_js,
                                       ftex_embedded_dump_parent_js, ftex_embedded_dump_panel_js}};

enum {
    /* Safari's largest canvas. A longer side would also make the page tens of megabytes larger. */
    LONGEST_SIDE = 4096,
    /* In the first mips of all chains together: a cube of 2048, which makes a page of 80 MB. */
    MOST_TEXELS = 6 * 2048 * 2048,
};

/* The chain that the user chose is never shrunk for the sake of the others. */
static void limit_size(const ftex_dump_job *job, uint32_t chain, ftex_preview *preview)
{
    if (job->request->max_size) {
        ftex_preview_limit(preview, job->request->max_size);
        return;
    }
    if (preview->width > LONGEST_SIDE || preview->height > LONGEST_SIDE)
        ftex_preview_limit(preview, LONGEST_SIDE / 2);
    const uint64_t chains = chain == job->chain ? 1 : ftex_chain_count(job->texture);
    while (chains * preview->width * preview->height > MOST_TEXELS)
        ftex_preview_scale(preview, FTEX_MAX(preview->width, preview->height) / 2);
}

static bool add_pictures(ftex_page *page, cJSON *mip, ftex_preview preview, ftex_error *error)
{
    if (!ftex_embed_texels(&page->pictures, mip, "texels", preview, NULL, 0, error))
        return false;
    /* The script can paint the other views from the texels, but not these: modes and reserved
     * blocks do not show in them, and shrinking averages a bad texel away. */
    preview.view = FTEX_VIEW_MODES;
    if (ftex_mode_count(preview.texture->format) &&
        !ftex_embed_view(&page->pictures, mip, "modes", preview, error))
        return false;
    preview.view = FTEX_VIEW_INVALID;
    return !ftex_preview_is_resized(&preview) ||
           ftex_embed_view(&page->pictures, mip, "invalid", preview, error);
}

static bool add_chain(const ftex_dump_job *job, ftex_page *page, cJSON *json, uint32_t chain,
                      ftex_error *error)
{
    ftex_chain_figures figures = job->figures;
    if (chain != job->chain && !ftex_job_measure(job, chain, true, &figures, error))
        return false;
    ftex_dump_add_chain(json, job, chain, &figures);
    if (chain != job->chain)
        free(figures.mips);
    uint32_t level = 0;
    for (cJSON *mip = cJSON_GetObjectItem(json, "mips")->child; mip; mip = mip->next) {
        ftex_preview preview = ftex_job_preview(job, chain, level++);
        limit_size(job, chain, &preview);
        if (preview.region.y < preview.readable_rows && !add_pictures(page, mip, preview, error))
            return false;
    }
    return true;
}

static void add_settings(const ftex_dump_job *job, cJSON *data, uint32_t level)
{
    const ftex_preview first = ftex_job_preview(job, job->chain, level);
    const ftex_format *format = job->texture->format;
    cJSON *start = cJSON_AddObjectToObject(data, "start");
    ftex_json_add_count(start, "chain", job->chain);
    ftex_json_add_count(start, "mip", level);
    cJSON_AddStringToObject(start, "view", ftex_view_name(first.view));
    cJSON_AddNumberToObject(start, "azimuth", job->request->light.azimuth);
    cJSON_AddNumberToObject(start, "elevation", job->request->light.elevation);
    const int block[] = {(int)ftex_block_width(format), (int)ftex_block_height(format)};
    cJSON_AddItemToObject(data, "block", cJSON_CreateIntArray(block, FTEX_COUNT(block)));
    const ftex_codec_info *codec = ftex_codec_of(format);
    if (codec->mode_names)
        cJSON_AddItemToObject(data, "mode_names",
                              cJSON_CreateStringArray(codec->mode_names, (int)codec->mode_count));
    cJSON *colors = cJSON_AddArrayToObject(data, "mode_colors");
    for (unsigned mode = 0; mode <= ftex_mode_count(format); mode++)
        cJSON_AddItemToArray(colors, cJSON_CreateNumber(ftex_mode_color(format, mode)));
}

static bool write_page(const ftex_dump_job *job, const char *path, bool drawable, uint32_t level,
                       ftex_error *error)
{
    ftex_page page;
    if (!ftex_page_start(&page, path, &parts, error))
        return false;
    cJSON *data = ftex_dump_json(job), *chains = cJSON_AddArrayToObject(data, "chains");
    cJSON_DeleteItemFromObject(data, "mips");
    if (drawable)
        add_settings(job, data, level);
    for (uint32_t chain = 0; drawable && chain < ftex_chain_count(job->texture); chain++)
        if (!add_chain(job, &page, ftex_json_add_element(chains), chain, error)) {
            cJSON_Delete(data);
            ftex_output_abandon(&page.output);
            return false;
        }
    return ftex_page_finish(&page, data, error);
}

/* A damaged file gets a page even with nothing to draw, or an older one would pass for its page. */
void ftex_dump_page(ftex_dump_job *job)
{
    uint32_t level = 0;
    bool drawable = ftex_job_can_draw(job, &level);
    if (!drawable && !ftex_job_is_damaged(job))
        return;
    char *path = ftex_job_output_path(job, job->request->html, "", "", ".html");
    ftex_error error;
    if (path)
        ftex_job_record_output(job, path, write_page(job, path, drawable, level, &error), &error);
}

void ftex_dump_page_of_failure(ftex_dump_job *job, const ftex_error *failure)
{
    char *path = ftex_job_output_path(job, job->request->html, "", "", ".html");
    if (!path)
        return;
    ftex_page page;
    ftex_error error;
    bool written = ftex_page_start(&page, path, &parts, &error);
    if (written) {
        cJSON *data = cJSON_CreateObject();
        ftex_json_add_text(data, "path", job->path);
        cJSON_AddArrayToObject(data, "chains");
        cJSON *defect = ftex_json_add_element(cJSON_AddArrayToObject(data, "defects"));
        ftex_json_add_text(defect, "severity", "error");
        ftex_json_add_text(defect, "message", failure->message);
        written = ftex_page_finish(&page, data, &error);
    }
    ftex_job_record_output(job, path, written, &error);
}
