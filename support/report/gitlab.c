/* GitLab's Code Quality report. */
#include "support/base/json.h"
#include "support/base/memory.h"
#include "support/report/writer.h"

static void begin(ftex_report *report)
{
    fputs("[", report->stream);
}

static void add(ftex_report *report, const ftex_record *record)
{
    static const char *const severities[] = {"info", "minor", "major"};
    for (size_t i = 0; i < record->remark_count; i++) {
        const ftex_remark *remark = &record->remarks[i];
        cJSON *issue = cJSON_CreateObject();
        char *text = ftex_remark_text(remark);
        cJSON_AddStringToObject(issue, "description", text);
        free(text);
        cJSON_AddStringToObject(issue, "check_name", remark->topic.id);
        cJSON_AddStringToObject(issue, "fingerprint", ftex_fingerprint(record, i).text);
        cJSON_AddStringToObject(issue, "severity", severities[remark->level]);
        cJSON *location = cJSON_AddObjectToObject(issue, "location");
        ftex_json_add_text(location, "path", record->path);
        cJSON_AddNumberToObject(cJSON_AddObjectToObject(location, "lines"), "begin",
                                FTEX_MAX(remark->line, 1));
        fputs(report->remarks + i ? ",\n" : "\n", report->stream);
        ftex_json_emit(issue, report->stream);
    }
}

static void end(ftex_report *report, const char *summary, int status)
{
    (void)summary;
    (void)status;
    fputs("\n]\n", report->stream);
}

const ftex_writer ftex_gitlab_writer = {begin, add, end};
