#include "lint/baseline.h"

#include <math.h>
#include <string.h>

#include "inspect/texture/rect_json.h"
#include "project/run_rules.h"
#include "support/base/text.h"
#include "support/os/output.h"

enum { SCHEMA = 1 };

typedef struct ftex_baseline_file {
    char *key, *path; /* printable */
    int image;
    ftex_waiver *waivers;
    size_t count;
} baseline_file;

/* Owned. */
static char *key_of(const char *path, int image)
{
    ftex_text key = {0};
    ftex_text_printf(&key, "%d ", image);
    ftex_text_add_printable(&key, path);
    return key.data;
}

static ftex_waiver *add(ftex_baseline *baseline, const char *path, int image, const char *rule,
                        const char *detail)
{
    char *key = key_of(path, image);
    baseline_file *file = ftex_table_get(&baseline->by_key, key);
    if (file) {
        free(key);
    } else {
        file = ftex_alloc(sizeof *file);
        *file = (baseline_file){.key = key, .path = ftex_printable(path), .image = image};
        FTEX_PUSH(baseline->files, baseline->count, file);
        ftex_table_put(&baseline->by_key, key, file);
    }
    FTEX_PUSH(
        file->waivers, file->count,
        (ftex_waiver){.rule = ftex_copy(rule), .detail = detail ? ftex_printable(detail) : NULL});
    return &file->waivers[file->count - 1];
}

static int index_in(const cJSON *line, const char *key)
{
    uint32_t index;
    return ftex_json_get_count(line, key, INT32_MAX, &index) ? (int)index : -1;
}

static void read_place(const cJSON *line, ftex_waiver *waiver)
{
    const cJSON *region = ftex_json_get(line, "region"), *amount = ftex_json_get(line, "amount");
    waiver->mip = index_in(line, "mip");
    waiver->amount = cJSON_IsNumber(amount) ? amount->valuedouble : 0;
    ftex_json_get_count(line, "chain", UINT32_MAX, &waiver->chain);
    ftex_json_get_count(region, "x", FTEX_MAX_SIDE, &waiver->region.x);
    ftex_json_get_count(region, "y", FTEX_MAX_SIDE, &waiver->region.y);
    ftex_json_get_count(region, "width", FTEX_MAX_SIDE, &waiver->region.width);
    ftex_json_get_count(region, "height", FTEX_MAX_SIDE, &waiver->region.height);
    waiver->is_bare = !waiver->detail && !amount && waiver->mip == FTEX_NO_MIP;
}

static bool read_findings(const cJSON *findings, ftex_baseline *baseline, ftex_refusal *refusal)
{
    if (!cJSON_IsArray(findings))
        return FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID,
                           "there is no \"findings\" array; --write-baseline makes a baseline");
    size_t index = 0;
    for (const cJSON *line = findings->child; line; line = line->next, index++) {
        const char *path = ftex_json_get_text(line, "path");
        const char *rule = ftex_json_get_text(line, "rule");
        if (!path || !rule)
            return FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID,
                               "findings[%zu] needs a \"path\" and a \"rule\"", index);
        /* Earlier releases recorded the budget under the largest texture. */
        path = ftex_is_run_rule(rule) ? FTEX_WHOLE_RUN : path;
        read_place(line, add(baseline, path, index_in(line, "image"), rule,
                             ftex_json_get_text(line, "detail")));
    }
    return true;
}

bool ftex_parse_baseline(const ftex_input *input, void *result, ftex_refusal *refusal)
{
    cJSON *json = ftex_json_read_stored(input, SCHEMA, refusal);
    bool parsed = json && read_findings(ftex_json_get(json, "findings"), result, refusal);
    cJSON_Delete(json);
    return parsed;
}

void ftex_baseline_free(ftex_baseline *baseline)
{
    for (size_t i = 0; i < baseline->count; i++) {
        baseline_file *file = baseline->files[i];
        for (size_t j = 0; j < file->count; j++) {
            free(file->waivers[j].rule);
            free(file->waivers[j].detail);
        }
        free(file->waivers);
        free(file->key);
        free(file->path);
        free(file);
    }
    free(baseline->files);
    ftex_table_free(&baseline->by_key);
    *baseline = (ftex_baseline){0};
}

void ftex_baseline_look_up(const ftex_baseline *baseline, const char *path, int image,
                           ftex_policy *policy)
{
    char *key = key_of(path, image);
    const baseline_file *file = ftex_table_get(&baseline->by_key, key);
    free(key);
    policy->waivers = file ? file->waivers : NULL;
    policy->waiver_count = file ? file->count : 0;
}

void ftex_baseline_record(ftex_baseline *baseline, const char *path, int image,
                          const ftex_findings *findings)
{
    for (size_t i = 0; i < findings->count; i++) {
        const ftex_finding *finding = &findings->items[i];
        ftex_waiver *waiver = add(baseline, path, image, finding->rule->id, finding->detail);
        waiver->mip = finding->mip;
        waiver->chain = finding->chain;
        waiver->region = finding->region;
        waiver->amount = ceil(finding->amount * 100) / 100;
    }
}

static char *line_of(const baseline_file *file, const ftex_waiver *waiver)
{
    cJSON *line = cJSON_CreateObject();
    ftex_json_add_text(line, "path", file->path);
    ftex_json_add_text(line, "rule", waiver->rule);
    if (file->image != FTEX_NO_IMAGE)
        ftex_json_add_count(line, "image", (uint64_t)file->image);
    if (waiver->detail)
        ftex_json_add_text(line, "detail", waiver->detail);
    if (waiver->chain)
        ftex_json_add_count(line, "chain", waiver->chain);
    if (waiver->mip != FTEX_NO_MIP)
        ftex_json_add_count(line, "mip", (uint64_t)waiver->mip);
    if (waiver->region.width)
        ftex_json_add_rect(line, "region", waiver->region, true);
    if (waiver->amount > 0)
        ftex_json_add_rounded(line, "amount", waiver->amount, 2);
    return ftex_json_take_line(line);
}

static int by_text(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

/* Sorted, and one to a line, so that changes merge and review well. */
bool ftex_baseline_write(const ftex_baseline *baseline, const char *path, ftex_error *error)
{
    ftex_output output;
    if (!ftex_output_replace(&output, path, path, NULL, error))
        return false;
    ftex_strings lines = {0};
    for (size_t i = 0; i < baseline->count; i++)
        for (size_t j = 0; j < baseline->files[i]->count; j++)
            ftex_strings_adopt(&lines,
                               line_of(baseline->files[i], &baseline->files[i]->waivers[j]));
    if (lines.count)
        qsort(lines.items, lines.count, sizeof(char *), by_text);
    fprintf(output.stream, "{\"schema\":%d,\"findings\":[", SCHEMA);
    for (size_t i = 0; i < lines.count; i++)
        fprintf(output.stream, "%s\n%s", i ? "," : "", lines.items[i]);
    fputs("\n]}\n", output.stream);
    ftex_strings_free(&lines);
    return ftex_output_commit(&output, error);
}
