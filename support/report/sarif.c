/* SARIF 2.1.0, with every property that GitHub's code scanning requires. */
#include "support/base/json.h"
#include "support/base/memory.h"
#include "support/base/uri.h"
#include "support/cli/process.h"
#include "support/report/writer.h"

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
    cJSON_AddNumberToObject(region, "startLine", FTEX_MAX(line, 1));
    cJSON_AddNumberToObject(region, "startColumn", 1);
    cJSON_AddNumberToObject(region, "endLine", FTEX_MAX(line, 1));
    cJSON_AddNumberToObject(region, "endColumn", 1);
    return location;
}

static void begin(ftex_report *report)
{
    fputs("{\"$schema\":\"https://json.schemastore.org/sarif-2.1.0.json\",\"version\":\"2.1.0\","
          "\"runs\":[{\"results\":[",
          report->stream);
}

static void add(ftex_report *report, const ftex_record *record)
{
    for (size_t i = 0; i < record->remark_count; i++) {
        const ftex_remark *remark = &record->remarks[i];
        cJSON *result = cJSON_CreateObject();
        cJSON_AddStringToObject(result, "ruleId", remark->topic.id);
        cJSON_AddStringToObject(result, "level", ftex_level_name(remark->level));
        add_plain_message(result, remark);
        cJSON_AddItemToArray(cJSON_AddArrayToObject(result, "locations"),
                             location_of(record->path, remark->line));
        char *hash = ftex_sprintf("%s:1", ftex_fingerprint(record, i).text);
        cJSON_AddStringToObject(cJSON_AddObjectToObject(result, "partialFingerprints"),
                                "primaryLocationLineHash", hash);
        free(hash);
        fputs(report->remarks + i ? ",\n" : "\n", report->stream);
        ftex_json_emit(result, report->stream);
    }
}

static void end(ftex_report *report, const char *summary, int status)
{
    (void)summary;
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
    fprintf(report->stream, "},\"invocations\":[{\"executionSuccessful\":%s,\"exitCode\":%d}]}]}\n",
            status == FTEX_EXIT_TROUBLE ? "false" : "true", status);
}

const ftex_writer ftex_sarif_writer = {begin, add, end};
