/* GitLab's Code Quality report. */
#include "support/base/json.h"
#include "support/base/memory.h"
#include "support/report/writer.h"

static char *render(const ftex_record *record, size_t index)
{
    static const char *const severities[] = {"info", "minor", "major"};
    const ftex_remark *remark = &record->remarks[index];
    cJSON *issue = cJSON_CreateObject();
    char *text = ftex_remark_text(remark);
    cJSON_AddStringToObject(issue, "description", text);
    free(text);
    cJSON_AddStringToObject(issue, "check_name", remark->topic.id);
    cJSON_AddStringToObject(issue, "fingerprint", ftex_fingerprint(record, index).text);
    cJSON_AddStringToObject(issue, "severity", severities[remark->level]);
    cJSON *location = cJSON_AddObjectToObject(issue, "location");
    ftex_json_add_text(location, "path", record->path);
    ftex_json_add_count(cJSON_AddObjectToObject(location, "lines"), "begin",
                        FTEX_MAX(remark->line, 1));
    return ftex_json_take_line(issue);
}

static void write_all(const ftex_report *report, const char *summary, int status)
{
    (void)summary;
    (void)status;
    fputs("[", report->stream);
    for (size_t i = 0; i < report->piece_count; i++)
        fprintf(report->stream, "%s\n%s", i ? "," : "", report->pieces[i].text);
    fputs("\n]\n", report->stream);
}

const ftex_writer ftex_gitlab_writer = {.render_remark = render, .write = write_all};
