/* SARIF 2.1.0, with every property that GitHub's code scanning requires. */
#include "support/base/json.h"
#include "support/base/memory.h"
#include "support/base/uri.h"
#include "support/cli/process.h"
#include "support/report/writer.h"

/* GitHub rejects a run with more. */
enum { MOST_RESULTS = 25000 };

static void add_message(cJSON *object, const char *key, const char *text)
{
    cJSON_AddStringToObject(cJSON_AddObjectToObject(object, key), "text", text);
}

/* In a result's message, brackets would make a link and braces a placeholder. */
static void add_plain_message(cJSON *result, const ftex_remark *remark)
{
    static const char *const escaped[] = {"\\[", "\\]", "{{", "}}"};
    char *raw = ftex_remark_text(remark);
    ftex_text text = {0};
    ftex_add_replaced(&text, raw, "[]{}", escaped);
    add_message(result, "message", text.data);
    free(text.data);
    free(raw);
}

static cJSON *location_of(const char *path, uint32_t line)
{
    cJSON *location = cJSON_CreateObject();
    cJSON *physical = cJSON_AddObjectToObject(location, "physicalLocation");
    char *uri = ftex_path_to_uri(path);
    cJSON_AddStringToObject(cJSON_AddObjectToObject(physical, "artifactLocation"), "uri", uri);
    free(uri);
    cJSON *region = cJSON_AddObjectToObject(physical, "region");
    ftex_json_add_count(region, "startLine", FTEX_MAX(line, 1));
    ftex_json_add_count(region, "startColumn", 1);
    ftex_json_add_count(region, "endLine", FTEX_MAX(line, 1));
    ftex_json_add_count(region, "endColumn", 1);
    return location;
}

static char *render(const ftex_record *record, size_t index)
{
    const ftex_remark *remark = &record->remarks[index];
    cJSON *result = cJSON_CreateObject();
    cJSON_AddStringToObject(result, "ruleId", remark->topic.id);
    cJSON_AddStringToObject(result, "level", ftex_level_name(remark->level));
    add_plain_message(result, remark);
    cJSON_AddItemToArray(cJSON_AddArrayToObject(result, "locations"),
                         location_of(record->path, remark->line));
    char *hash = ftex_sprintf("%s:1", ftex_fingerprint(record, index).text);
    cJSON_AddStringToObject(cJSON_AddObjectToObject(result, "partialFingerprints"),
                            "primaryLocationLineHash", hash);
    free(hash);
    return ftex_json_take_line(result);
}

/* Writes those from `least` to `most` while there is room, and returns the new total. */
static size_t write_results(const ftex_report *report, ftex_level least, ftex_level most,
                            size_t written)
{
    for (size_t i = 0; i < report->piece_count && written < MOST_RESULTS; i++)
        if (report->pieces[i].level >= least && report->pieces[i].level <= most)
            fprintf(report->stream, "%s\n%s", written++ ? "," : "", report->pieces[i].text);
    return written;
}

static cJSON *invocation_of(int status, size_t found, size_t written)
{
    cJSON *invocation = cJSON_CreateObject();
    cJSON_AddBoolToObject(invocation, "executionSuccessful", status != FTEX_EXIT_TROUBLE);
    cJSON_AddNumberToObject(invocation, "exitCode", status);
    if (written == found)
        return invocation;
    cJSON *notice =
        ftex_json_add_element(cJSON_AddArrayToObject(invocation, "toolExecutionNotifications"));
    char *text = ftex_sprintf(
        "This report was cut to the gravest %s of %s results, the most that GitHub accepts.",
        ftex_grouped(written).text, ftex_grouped(found).text);
    cJSON_AddStringToObject(notice, "level", "warning");
    add_message(notice, "message", text);
    free(text);
    return invocation;
}

static void write_all(const ftex_report *report, const char *summary, int status)
{
    (void)summary;
    fputs("{\"$schema\":\"https://json.schemastore.org/sarif-2.1.0.json\",\"version\":\"2.1.0\","
          "\"runs\":[{\"results\":[",
          report->stream);
    size_t written = 0;
    if (report->piece_count <= MOST_RESULTS)
        written = write_results(report, FTEX_LEVEL_NOTE, FTEX_LEVEL_ERROR, 0);
    else
        for (int level = FTEX_LEVEL_ERROR; level >= FTEX_LEVEL_NOTE; level--)
            written = write_results(report, level, level, written);
    cJSON *driver = cJSON_CreateObject();
    cJSON_AddStringToObject(driver, "name", report->tool);
    cJSON_AddStringToObject(driver, "version", FTEX_VERSION);
    cJSON *rules = cJSON_AddArrayToObject(driver, "rules");
    for (size_t i = 0; i < report->topic_count; i++) {
        const ftex_topic *topic = &report->topics[i];
        cJSON *rule = ftex_json_add_element(rules);
        cJSON_AddStringToObject(rule, "id", topic->id);
        add_message(rule, "shortDescription", topic->title);
        add_message(rule, "fullDescription", topic->description);
        add_message(rule, "help", topic->help);
    }
    fputs("\n],\"tool\":{\"driver\":", report->stream);
    ftex_json_emit(driver, report->stream);
    fputs("},\"invocations\":[", report->stream);
    ftex_json_emit(invocation_of(status, report->piece_count, written), report->stream);
    fputs("]}]}\n", report->stream);
}

const ftex_writer ftex_sarif_writer = {.render_remark = render, .write = write_all};
