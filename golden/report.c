#include "golden/report.h"

#include <inttypes.h>
#include <math.h>

#include "golden/describe.h"
#include "golden/heat.h"
#include "inspect/preview/page.h"
#include "support/base/json.h"
#include "support/base/path.h"

extern const char ftex_embedded_golden_report_html[];
extern const char ftex_embedded_golden_report_css[];
extern const char ftex_embedded_golden_report_js[];

enum { LONGEST_PICTURE = 1024, CLOSE_UP = 256, MOST_SHOTS = 96 };

/* A pair's texels.js while it is written. A shot is one mip, or a close-up, as the page shows it.
 */
typedef struct pair_files {
    const ftex_pair *pair;
    char *folder;
    ftex_page page;
    cJSON *shots;
    size_t shot_count;
} pair_files;

static cJSON *begin_shot(pair_files *files, size_t mip, const char *label, ftex_rect region)
{
    cJSON *shot = ftex_json_add_element(files->shots);
    files->shot_count++;
    ftex_json_add_count(shot, "mip", mip);
    ftex_json_add_text(shot, "label", label);
    int corner_and_size[] = {(int)region.x, (int)region.y, (int)region.width, (int)region.height};
    cJSON_AddItemToObject(shot, "region", cJSON_CreateIntArray(corner_and_size, 4));
    return shot;
}

/* `region` is upright. */
static bool add_texels(pair_files *files, cJSON *shot, unsigned side, const ftex_texture *texture,
                       uint32_t chain, uint32_t level, ftex_rect region, ftex_error *error)
{
    ftex_preview preview =
        ftex_preview_of(texture, &files->pair->side[side].identity, chain, level);
    ftex_preview_crop(&preview,
                      ftex_flip_rect(region, preview.surface->width, preview.surface->height,
                                     texture->traits.right_to_left, texture->traits.bottom_up));
    ftex_preview_limit(&preview, LONGEST_PICTURE);
    return ftex_page_add_texels(&files->page, shot, side == FTEX_NEW ? "new" : "golden", preview,
                                error);
}

static bool add_heat_map(const pair_files *files, cJSON *shot, const ftex_mip_result *mip,
                         ftex_rect region, const char *suffix, ftex_error *error)
{
    const ftex_comparison comparison = ftex_mip_comparison(files->pair, mip);
    ftex_text name = {0};
    if (ftex_chain_count(comparison.side[FTEX_GOLDEN].texture) > 1)
        ftex_text_printf(&name, "surface%" PRIu32 "-", mip->chain);
    ftex_text_printf(&name, "mip%" PRIu32 "%s.png", mip->level[FTEX_GOLDEN], suffix);
    char *path = ftex_path_join(files->folder, name.data);
    ftex_rect map;
    bool written = ftex_write_heat_map(path, &comparison, region, &map, error);
    cJSON *heat = cJSON_AddObjectToObject(shot, "heat");
    ftex_json_add_text(heat, "file", name.data);
    ftex_json_add_count(heat, "width", map.width);
    ftex_json_add_count(heat, "height", map.height);
    free(name.data);
    free(path);
    return written;
}

static bool add_shot(pair_files *files, const ftex_mip_result *mip, ftex_rect region,
                     bool is_close_up, ftex_error *error)
{
    const ftex_pair *pair = files->pair;
    ftex_text label = {0};
    ftex_add_mip_name(&label, pair, mip);
    ftex_text_add(&label, is_close_up ? ", close-up" : "");
    cJSON *shot = begin_shot(files, (size_t)(mip - pair->mips), label.data, region);
    free(label.data);
    for (unsigned s = 0; s < FTEX_SIDES; s++)
        if (!add_texels(files, shot, s, pair->comparison.side[s].texture, mip->chain, mip->level[s],
                        region, error))
            return false;
    return !mip->difference.changed_texels ||
           add_heat_map(files, shot, mip, region, is_close_up ? "-close-up" : "", error);
}

static uint32_t window_start(uint32_t centre, uint32_t side)
{
    uint32_t start = (centre - FTEX_MIN(centre, CLOSE_UP / 2)) / 4 * 4;
    return FTEX_MIN(start, side - FTEX_MIN(side, CLOSE_UP));
}

/* A mip too large to show texel for texel gets a close-up of its worst place as well. */
static bool add_mip(pair_files *files, const ftex_mip_result *mip, ftex_error *error)
{
    const ftex_comparison comparison = ftex_mip_comparison(files->pair, mip);
    const uint32_t width = comparison.width, height = comparison.height;
    if (!add_shot(files, mip, (ftex_rect){0, 0, width, height}, false, error))
        return false;
    ftex_rect around = {window_start(mip->difference.worst_x, width),
                        window_start(mip->difference.worst_y, height), FTEX_MIN(width, CLOSE_UP),
                        FTEX_MIN(height, CLOSE_UP)};
    return FTEX_MAX(width, height) <= LONGEST_PICTURE || !mip->difference.changed_texels ||
           add_shot(files, mip, around, true, error);
}

/* Where nothing was compared, there is still mip 0 of each side to look at. */
static bool add_unmatched(pair_files *files, ftex_error *error)
{
    cJSON *shot = NULL;
    for (unsigned s = 0; s < FTEX_SIDES; s++) {
        const ftex_pair_file *side = &files->pair->side[s];
        if (side->condition != FTEX_USABLE)
            continue;
        ftex_rect whole = {0, 0, side->texture->width, side->texture->height};
        shot = shot ? shot : begin_shot(files, 0, "mip 0", whole);
        if (!add_texels(files, shot, s, side->texture, 0, 0, whole, error))
            return false;
    }
    return true;
}

/* Shows the whole of the chain that tells most, and of the others what changed, up to a limit. */
static bool add_shots(pair_files *files, ftex_error *error)
{
    const ftex_pair *pair = files->pair;
    const ftex_mip_result *telling = ftex_telling_mip(pair);
    for (size_t i = 0; i < pair->mip_count; i++) {
        const ftex_mip_result *mip = &pair->mips[i];
        bool wanted = mip->chain == (telling ? telling->chain : 0) ||
                      (mip->difference.changed_texels && files->shot_count < MOST_SHOTS);
        if (wanted && !add_mip(files, mip, error))
            return false;
    }
    return pair->mip_count || add_unmatched(files, error);
}

/* A page opened from disk may run a script beside it, but may not read a file's bytes or pixels. */
static bool write_pair_files(pair_files *files, ftex_error *error)
{
    char *path = ftex_path_join(files->folder, "texels.js");
    bool opened = ftex_output_open(&files->page.output, path, error);
    free(path);
    if (!opened)
        return false;
    FILE *stream = files->page.output.stream;
    cJSON *json = ftex_pair_json(files->pair);
    files->shots = cJSON_AddArrayToObject(json, "shots");
    fputs("document.currentScript.deliver(`", stream);
    bool drawn = add_shots(files, error);
    fputs("`,\n", stream);
    ftex_json_emit(json, stream);
    fputs(");\n", stream);
    return ftex_output_finish(&files->page.output, drawn, error);
}

/* The largest mean error of a mip, in degrees. For colour, a code counts as it would in a normal.
 */
static double severity(const ftex_pair *pair)
{
    const double degrees_per_code = 0.45;
    double worst = 0;
    for (size_t i = 0; i < pair->mip_count; i++) {
        const ftex_difference *difference = &pair->mips[i].difference;
        double codes = 255 * pow(10, -ftex_psnr(difference, 0, pair->comparison.channels) / 20);
        worst = fmax(worst, pair->comparison.normals ? difference->mean_degrees
                                                     : codes * degrees_per_code);
    }
    return worst;
}

cJSON *ftex_report_pair(const char *folder, const char *name, const ftex_pair *pair,
                        ftex_error *error)
{
    char *relative = ftex_path_join("pairs", name);
    pair_files files = {.pair = pair, .folder = ftex_path_join(folder, relative)};
    cJSON *entry = NULL;
    if (write_pair_files(&files, error)) {
        char *uri = ftex_path_to_uri(relative), *evidence = ftex_pair_evidence(pair);
        entry = cJSON_CreateObject();
        ftex_json_add_text(entry, "path", pair->paths.name);
        ftex_json_add_text(entry, "folder", uri);
        ftex_json_add_text(entry, "status", ftex_status_name(pair->status));
        ftex_json_add_text(entry, "cause", ftex_cause_name(pair->cause));
        ftex_json_add_text(entry, "reason", ftex_cause_words(pair->cause));
        ftex_json_add_text(entry, "evidence", evidence);
        ftex_json_add_rounded(entry, "severity", severity(pair), 6);
        free(uri);
        free(evidence);
    }
    free(relative);
    free(files.folder);
    return entry;
}

bool ftex_report_index(const char *folder, cJSON *entries, cJSON *summary, ftex_error *error)
{
    static const ftex_page_parts parts = {ftex_embedded_golden_report_html,
                                          ftex_embedded_golden_report_css,
                                          ftex_embedded_golden_report_js};
    cJSON *data = cJSON_CreateObject();
    cJSON_AddItemToObject(data, "pairs", entries);
    cJSON_AddItemToObject(data, "summary", summary);
    cJSON_AddItemToObject(data, "angleScale", ftex_heat_scale_json(true));
    cJSON_AddItemToObject(data, "codeScale", ftex_heat_scale_json(false));
    char *path = ftex_path_join(folder, "index.html");
    ftex_page page;
    bool started = ftex_page_start(&page, path, &parts, error);
    free(path);
    if (!started)
        cJSON_Delete(data);
    return started && ftex_page_finish(&page, data, error);
}
