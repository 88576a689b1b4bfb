#include "golden/report.h"

#include "golden/describe.h"
#include "golden/report_harm.h"
#include "golden/report_pictures.h"
#include "inspect/preview/page.h"
#include "support/base/json.h"
#include "support/base/path.h"
#include "support/base/uri.h"

extern const char ftex_embedded_golden_report_html[], ftex_embedded_golden_report_css[],
    ftex_embedded_golden_report_js[];

/* pair.js is a bundle with no picture: the pair's JSON, and the list of its chains' bundles. */
static bool write_pair(const char *folder, const ftex_pair *pair, size_t *edits, ftex_error *error)
{
    cJSON *json = ftex_pair_json(pair);
    char *path = ftex_path_join(folder, "pair.js");
    ftex_output output;
    bool opened = ftex_write_pair_pictures(folder, pair, cJSON_AddArrayToObject(json, "chains"),
                                           edits, error) &&
                  ftex_output_open(&output, path, error);
    free(path);
    if (!opened) {
        cJSON_Delete(json);
        return false;
    }
    const ftex_picture_store bundle = ftex_bundle_start(ftex_stream_sink, output.stream);
    ftex_bundle_end(&bundle, json);
    return ftex_output_commit(&output, error);
}

static void add_harm(cJSON *entry, const ftex_harm *harm)
{
    cJSON *json = cJSON_AddObjectToObject(entry, "harm");
    ftex_json_add_rounded(json, "rank", harm->rank, 9);
    if (!harm->mip)
        return;
    ftex_json_add_rounded(json, harm->in_degrees ? "degrees" : "codes", harm->error, 3);
    ftex_json_add_count(json, "chain", harm->mip->chain);
    ftex_json_add_count(json, "level", harm->mip->level[FTEX_GOLDEN]);
}

cJSON *ftex_report_pair(const char *folder, const char *name, const ftex_pair *pair,
                        ftex_error *error)
{
    char *relative = ftex_path_join("pairs", name), *own_folder = ftex_path_join(folder, relative);
    cJSON *entry = NULL;
    ftex_harm harm;
    size_t edits;
    if (ftex_measure_harm(pair, &harm, error) && write_pair(own_folder, pair, &edits, error)) {
        char *uri = ftex_path_to_uri(relative), *evidence = ftex_pair_evidence(pair);
        entry = cJSON_CreateObject();
        ftex_json_add_text(entry, "path", pair->paths.name);
        ftex_json_add_text(entry, "folder", uri);
        ftex_json_add_text(entry, "status", ftex_status_name(pair->status));
        ftex_json_add_text(entry, "cause", ftex_cause_name(pair->cause));
        ftex_json_add_text(entry, "reason", pair->cause_words);
        ftex_json_add_text(entry, "evidence", evidence);
        ftex_json_add_count(entry, "edits", edits);
        add_harm(entry, &harm);
        free(uri);
        free(evidence);
    }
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
