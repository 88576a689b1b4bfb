#include "golden/report.h"

#include "golden/describe.h"
#include "golden/report_harm.h"
#include "golden/report_pictures.h"
#include "inspect/preview/page.h"
#include "inspect/texture/rect_json.h"
#include "support/base/path.h"
#include "support/base/uri.h"

extern const char ftex_embedded_golden_report_html[], ftex_embedded_golden_report_css[],
    ftex_embedded_golden_report_js[];

static void add_edits(cJSON *json, const ftex_pair *pair, const ftex_pair_edits *edits)
{
    cJSON *list = cJSON_AddArrayToObject(json, "edits");
    for (size_t i = 0; i < edits->count; i++) {
        const ftex_pair_edit *edit = &edits->items[i];
        cJSON *item = ftex_json_add_element(list);
        ftex_json_add_count(item, "chain", edit->mip->chain);
        ftex_json_add_count(item, "result", (size_t)(edit->mip - pair->mips));
        ftex_json_add_rect(item, "box", edit->place.box, true);
        ftex_json_add_rect(item, "worst", edit->place.worst, false);
    }
}

/* pair.js is a bundle with no picture: the pair's JSON, its edits, and its chains' bundles. */
static bool write_pair(const char *folder, const ftex_pair *pair, const ftex_pair_edits *edits,
                       uint32_t *stamp, ftex_error *error)
{
    cJSON *json = ftex_pair_json(pair);
    add_edits(json, pair, edits);
    char *path = ftex_path_join(folder, "pair.js");
    ftex_output output;
    bool opened = ftex_write_pair_pictures(folder, pair, edits,
                                           cJSON_AddArrayToObject(json, "chains"), error) &&
                  ftex_output_open(&output, path, error);
    free(path);
    if (!opened) {
        cJSON_Delete(json);
        return false;
    }
    ftex_picture_store bundle = ftex_bundle_start(ftex_stream_sink, output.stream);
    *stamp = ftex_bundle_end(&bundle, json);
    return ftex_output_commit(&output, error);
}

static void add_harm(cJSON *entry, const ftex_harm *harm)
{
    cJSON *json = cJSON_AddObjectToObject(entry, "harm");
    ftex_json_add_rounded(json, "rank", harm->rank, 9);
    ftex_json_add_count(json, "chain", harm->chain);
    ftex_json_add_count(json, "level", harm->level);
    if (harm->loss[0])
        ftex_json_add_text(json, "loss", harm->loss);
    if (harm->mip)
        ftex_json_add_rounded(json, harm->in_degrees ? "degrees" : "codes", harm->error, 3);
}

/* Such a pair may be as it should be: nothing is known against it but that its bytes differ. */
static bool is_merely_undecoded(const ftex_pair *pair)
{
    return pair->status == FTEX_UNREADABLE && !pair->is_trouble &&
           FTEX_MAX(pair->side[FTEX_GOLDEN].condition, pair->side[FTEX_NEW].condition) ==
               FTEX_UNDECODABLE;
}

static cJSON *entry_of(const ftex_pair *pair, const char *folder)
{
    char *uri = ftex_path_to_uri(folder);
    char *reason = ftex_pair_reason(pair), *evidence = ftex_pair_evidence(pair);
    cJSON *entry = cJSON_CreateObject();
    ftex_json_add_text(entry, "path", pair->paths.name);
    ftex_json_add_text(entry, "folder", uri);
    ftex_json_add_text(entry, "status",
                       is_merely_undecoded(pair) ? "not decoded" : ftex_status_name(pair->status));
    ftex_json_add_text(entry, "cause", ftex_cause_name(pair->cause));
    if (pair->second_cause)
        ftex_json_add_text(entry, "second_cause", ftex_cause_name(pair->second_cause));
    ftex_json_add_text(entry, "reason", reason);
    ftex_json_add_text(entry, "evidence", evidence);
    free(uri);
    free(reason);
    free(evidence);
    return entry;
}

cJSON *ftex_report_pair(const char *folder, const char *name, const ftex_pair *pair,
                        ftex_error *error)
{
    char *relative = ftex_path_join("pairs", name), *own_folder = ftex_path_join(folder, relative);
    cJSON *entry = NULL;
    ftex_pair_edits edits;
    ftex_harm harm;
    uint32_t stamp;
    if (ftex_find_pair_edits(pair, &edits, error) &&
        ftex_measure_harm(pair, &edits, &harm, error) &&
        write_pair(own_folder, pair, &edits, &stamp, error)) {
        entry = entry_of(pair, relative);
        ftex_json_add_bundle(entry, "file", "pair.js", stamp);
        ftex_json_add_count(entry, "edits", edits.count);
        add_harm(entry, &harm);
    }
    free(edits.items);
    free(relative);
    free(own_folder);
    return entry;
}

bool ftex_report_index(const char *folder, cJSON *entries, cJSON *summary, ftex_error *error)
{
    static const ftex_page_parts parts = {.body = ftex_embedded_golden_report_html,
                                          .style = ftex_embedded_golden_report_css,
                                          .script = ftex_embedded_golden_report_js};
    cJSON *data = cJSON_CreateObject();
    cJSON_AddItemToObject(data, "pairs", entries);
    cJSON_AddItemToObject(data, "summary", summary);
    return ftex_write_report_index(folder, &parts, data, error);
}
