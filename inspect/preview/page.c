#include "inspect/preview/page.h"

#include <string.h>

#include "inspect/preview/heat_scale.h"
#include "inspect/texture/normal.h"
#include "support/base/json.h"
#include "support/base/path.h"

#define PART(name) ftex_embedded_inspect_preview_##name

extern const char PART(page_html)[], PART(page_css)[], PART(stage_css)[], PART(listing_css)[],
    PART(page_js)[], PART(address_js)[], PART(header_js)[], PART(views_js)[], PART(texels_js)[],
    PART(light_js)[], PART(viewer_js)[], PART(readout_js)[], PART(stage_js)[], PART(bundles_js)[],
    PART(listing_js)[];

static const char *const shared_styles[] = {PART(page_css), PART(stage_css), PART(listing_css),
                                            NULL};

/* While it loads, each uses only those before it. */
static const char *const shared_scripts[] = {PART(page_js),    PART(address_js), PART(header_js),
                                             PART(views_js),   PART(texels_js),  PART(light_js),
                                             PART(viewer_js),  PART(readout_js), PART(stage_js),
                                             PART(bundles_js), PART(listing_js), NULL};

static void write_each(FILE *stream, const char *const *texts)
{
    for (; *texts; texts++)
        fputs(*texts, stream);
}

bool ftex_page_start(ftex_page *page, const char *path, const ftex_page_parts *parts,
                     ftex_error *error)
{
    *page = (ftex_page){.parts = parts};
    if (!ftex_output_open(&page->output, path, error))
        return false;
    FILE *stream = page->output.stream;
    page->pictures = (ftex_picture_store){
        ftex_stream_sink, stream, .before = "<script type=\"text/plain\" class=\"picture\">",
        .after = "</script>\n"};
    fprintf(stream, "%s<style>\n", PART(page_html));
    write_each(stream, shared_styles);
    fprintf(stream, "%s</style>\n%s", parts->style, parts->body);
    return true;
}

/* JSON has '<' only inside strings, where its escape keeps it from ending the element. */
static void write_json_element(FILE *stream, const char *id, cJSON *json)
{
    char *text = ftex_json_take_line(json);
    fprintf(stream, "<script type=\"application/json\" id=\"%s\">", id);
    const char *rest = text;
    for (const char *bracket; (bracket = strchr(rest, '<')); rest = bracket + 1)
        fprintf(stream, "%.*s\\u003c", (int)(bracket - rest), rest);
    fprintf(stream, "%s</script>\n", rest);
    free(text);
}

static void add_heat_steps(cJSON *scales, const char *unit, const ftex_heat_step *steps)
{
    cJSON *list = cJSON_AddArrayToObject(scales, unit);
    for (size_t i = 0; i < FTEX_HEAT_LEVELS; i++) {
        cJSON *step = ftex_json_add_element(list);
        ftex_json_add_count(step, "least", steps[i].least);
        ftex_json_add_text(step, "label", steps[i].label);
    }
}

/* What the scripts must have as the C code has it. */
static cJSON *constants_json(void)
{
    cJSON *constants = cJSON_CreateObject();
    cJSON_AddNumberToObject(constants, "azimuth", FTEX_DEFAULT_LIGHT.azimuth);
    cJSON_AddNumberToObject(constants, "elevation", FTEX_DEFAULT_LIGHT.elevation);
    cJSON_AddNumberToObject(constants, "outsideDisc", FTEX_OUTSIDE_DISC);
    cJSON *colors = cJSON_AddArrayToObject(constants, "heatColors");
    for (size_t i = 0; i < FTEX_HEAT_LEVELS; i++)
        cJSON_AddItemToArray(colors, cJSON_CreateNumber(ftex_heat_colors[i]));
    cJSON *scales = cJSON_AddObjectToObject(constants, "heatSteps");
    add_heat_steps(scales, "degrees", ftex_angle_steps);
    add_heat_steps(scales, "codes", ftex_code_steps);
    return constants;
}

bool ftex_page_finish(ftex_page *page, cJSON *data, ftex_error *error)
{
    FILE *stream = page->output.stream;
    write_json_element(stream, "page-constants", constants_json());
    write_json_element(stream, "page-data", data);
    fputs("<script>\n", stream);
    write_each(stream, shared_scripts);
    write_each(stream, page->parts->helpers);
    fprintf(stream, "</script>\n<script type=\"module\">\n%s</script>\n", page->parts->script);
    return ftex_output_commit(&page->output, error);
}

bool ftex_write_report_index(const char *folder, const ftex_page_parts *parts, cJSON *data,
                             ftex_error *error)
{
    char *path = ftex_path_join(folder, "index.html");
    ftex_page page;
    bool started = ftex_page_start(&page, path, parts, error);
    free(path);
    if (!started)
        cJSON_Delete(data);
    return started && ftex_page_finish(&page, data, error);
}
