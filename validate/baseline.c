#include "validate/baseline.h"

#include <string.h>

#include "support/base/json.h"
#include "support/os/output.h"

enum { SCHEMA = 1 };

/* The rule is kept as text, so that a baseline outlives a rule. */
typedef struct ftex_accepted {
    char *path, *rule;
    struct ftex_accepted *next; /* with the same path */
} accepted;

static void accept(ftex_baseline *baseline, const char *path, const char *rule)
{
    accepted *item = ftex_alloc(sizeof *item);
    *item = (accepted){.path = ftex_printable(path), .rule = ftex_copy(rule)};
    item->next = ftex_table_put(&baseline->by_path, item->path, item);
    FTEX_PUSH(baseline->items, baseline->count, item);
}

static bool read_findings(const cJSON *findings, ftex_baseline *baseline, ftex_fault *fault)
{
    if (!cJSON_IsArray(findings))
        return FTEX_REFUSE(fault, FTEX_FAULT_INVALID,
                           "there is no \"findings\" array; --write-baseline makes a baseline");
    for (const cJSON *item = findings->child; item; item = item->next) {
        const char *path = ftex_json_get_text(item, "path");
        const char *rule = ftex_json_get_text(item, "rule");
        if (!path || !rule)
            return FTEX_REFUSE(fault, FTEX_FAULT_INVALID,
                               "findings[%zu] needs a \"path\" and a \"rule\"", baseline->count);
        accept(baseline, path, rule);
    }
    return true;
}

bool ftex_parse_baseline(const ftex_input *input, void *result, ftex_fault *fault)
{
    cJSON *json = ftex_json_read_stored(input, SCHEMA, fault);
    bool parsed = json && read_findings(ftex_json_get(json, "findings"), result, fault);
    cJSON_Delete(json);
    return parsed;
}

void ftex_baseline_free(ftex_baseline *baseline)
{
    for (size_t i = 0; i < baseline->count; i++) {
        free(baseline->items[i]->path);
        free(baseline->items[i]->rule);
        free(baseline->items[i]);
    }
    free(baseline->items);
    ftex_table_free(&baseline->by_path);
}

void ftex_baseline_absorb(ftex_baseline *baseline, const char *path, ftex_entry *entry)
{
    for (size_t i = 0; i < entry->findings.count; i++)
        if (entry->findings.items[i].severity > FTEX_NOTE)
            accept(baseline, path, entry->findings.items[i].rule->id);
    ftex_baseline_filter(baseline, path, entry);
}

static bool take_out(ftex_findings *findings, const char *rule)
{
    for (size_t i = 0; i < findings->count; i++)
        if (findings->items[i].severity > FTEX_NOTE &&
            strcmp(findings->items[i].rule->id, rule) == 0) {
            ftex_remove_finding(findings, i);
            return true;
        }
    return false;
}

void ftex_baseline_filter(const ftex_baseline *baseline, const char *path, ftex_entry *entry)
{
    char *key = ftex_printable(path);
    for (const accepted *item = ftex_table_get(&baseline->by_path, key); item; item = item->next)
        if (take_out(&entry->findings, item->rule))
            entry->baselined++;
        else
            entry->mended += !entry->trouble;
    free(key);
}

static int by_path_and_rule(const void *left, const void *right)
{
    const accepted *a = *(accepted *const *)left, *b = *(accepted *const *)right;
    int order = strcmp(a->path, b->path);
    return order ? order : strcmp(a->rule, b->rule);
}

/* Sorted, and one to a line, so that changes merge and review well. */
bool ftex_baseline_write(ftex_baseline *baseline, const char *path, ftex_error *error)
{
    ftex_output output;
    if (!ftex_output_open(&output, path, error))
        return false;
    if (baseline->count)
        qsort(baseline->items, baseline->count, sizeof(accepted *), by_path_and_rule);
    fprintf(output.stream, "{\"schema\":%d,\"findings\":[", SCHEMA);
    for (size_t i = 0; i < baseline->count; i++) {
        cJSON *item = cJSON_CreateObject();
        ftex_json_add_text(item, "path", baseline->items[i]->path);
        ftex_json_add_text(item, "rule", baseline->items[i]->rule);
        fputs(i ? ",\n" : "\n", output.stream);
        ftex_json_emit(item, output.stream);
    }
    fputs("\n]}\n", output.stream);
    return ftex_output_commit(&output, error);
}
