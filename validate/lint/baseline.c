#include "validate/lint/baseline.h"

#include <math.h>
#include <string.h>

#include "inspect/texture/rect_json.h"
#include "support/base/text.h"
#include "support/os/output.h"

enum { SCHEMA = 1 };

/* Another run of an encoder moves a measured figure by a few per cent, and a region by a block. */
#define MEASURING_MARGIN 1.1
enum { REGION_MARGIN = 4 };

static void add(ftex_baseline *baseline, ftex_waiver *waiver)
{
    waiver->next = ftex_table_put(&baseline->by_path, waiver->path, waiver);
    FTEX_PUSH(baseline->items, baseline->count, waiver);
}

static ftex_waiver *add_new(ftex_baseline *baseline, const char *path, const char *rule,
                            const char *detail)
{
    ftex_waiver *waiver = ftex_alloc(sizeof *waiver);
    *waiver = (ftex_waiver){.path = ftex_printable(path),
                            .rule = ftex_copy(rule),
                            .detail = detail ? ftex_printable(detail) : NULL};
    add(baseline, waiver);
    return waiver;
}

static int index_in(const cJSON *line, const char *key)
{
    uint32_t index;
    return ftex_json_get_count(line, key, INT32_MAX, &index) ? (int)index : -1;
}

static void read_place(const cJSON *line, ftex_waiver *waiver)
{
    const cJSON *region = ftex_json_get(line, "region"), *amount = ftex_json_get(line, "amount");
    waiver->image = index_in(line, "image");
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
    for (const cJSON *line = findings->child; line; line = line->next) {
        const char *path = ftex_json_get_text(line, "path");
        const char *rule = ftex_json_get_text(line, "rule");
        if (!path || !rule)
            return FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID,
                               "findings[%zu] needs a \"path\" and a \"rule\"", baseline->count);
        read_place(line, add_new(baseline, path, rule, ftex_json_get_text(line, "detail")));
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
        free(baseline->items[i]->path);
        free(baseline->items[i]->rule);
        free(baseline->items[i]->detail);
        free(baseline->items[i]);
    }
    free(baseline->items);
    ftex_table_free(&baseline->by_path);
    *baseline = (ftex_baseline){0};
}

void ftex_baseline_merge(ftex_baseline *baseline, ftex_baseline *from)
{
    for (size_t i = 0; i < from->count; i++)
        add(baseline, from->items[i]);
    from->count = 0;
    ftex_baseline_free(from);
}

void ftex_baseline_move_run_lines(ftex_baseline *baseline, const char *path)
{
    ftex_baseline moved = {0};
    for (size_t i = 0; i < baseline->count; i++) {
        ftex_waiver *line = baseline->items[i];
        const ftex_rule *rule = ftex_rule_named(line->rule);
        if (rule && rule->check[FTEX_WHOLE_RUN]) {
            free(line->path);
            line->path = ftex_printable(path);
        }
    }
    ftex_baseline_merge(&moved, baseline);
    *baseline = moved;
}

static bool lies_within(ftex_rect inner, ftex_rect outer)
{
    return !outer.width || (inner.width && inner.x + REGION_MARGIN >= outer.x &&
                            inner.y + REGION_MARGIN >= outer.y &&
                            inner.x + inner.width <= outer.x + outer.width + REGION_MARGIN &&
                            inner.y + inner.height <= outer.y + outer.height + REGION_MARGIN);
}

static bool covers(const ftex_waiver *waiver, const ftex_finding *finding)
{
    if (waiver->is_bare)
        return true;
    char *detail = ftex_printable(finding->detail ? finding->detail : "");
    bool is_same = strcmp(detail, waiver->detail ? waiver->detail : "") == 0;
    free(detail);
    return is_same && waiver->mip == finding->mip && waiver->chain == finding->chain &&
           lies_within(finding->region, waiver->region) &&
           finding->amount <= waiver->amount * (finding->in_texels ? MEASURING_MARGIN : 1);
}

static const ftex_waiver *first_line(const ftex_baseline_filter *filter)
{
    char *key = ftex_printable(filter->path);
    const ftex_waiver *first = ftex_table_get(&filter->baseline->by_path, key);
    free(key);
    return first;
}

static bool is_used(const ftex_baseline_filter *filter, const ftex_waiver *waiver)
{
    for (size_t i = 0; i < filter->used_count; i++)
        if (filter->used[i] == waiver)
            return true;
    return false;
}

static void record(ftex_baseline_filter *filter, const ftex_finding *finding)
{
    ftex_waiver *waiver =
        add_new(filter->recorded, filter->path, finding->rule->id, finding->detail);
    waiver->image = filter->image;
    waiver->mip = finding->mip;
    waiver->chain = finding->chain;
    waiver->region = finding->region;
    waiver->amount = ceil(finding->amount * 100) / 100;
}

static bool find_waiver(ftex_baseline_filter *filter, const ftex_finding *finding)
{
    for (const ftex_waiver *line = first_line(filter); line; line = line->next) {
        if (line->image != filter->image || strcmp(line->rule, finding->rule->id) != 0 ||
            !covers(line, finding))
            continue;
        if (!is_used(filter, line)) {
            FTEX_PUSH(filter->used, filter->used_count, line);
            return true;
        }
        if (line->is_bare && finding->in_texels) /* it stood for all layers and faces */
            return true;
    }
    return false;
}

bool ftex_baseline_waives(void *context, const ftex_finding *finding)
{
    ftex_baseline_filter *filter = context;
    if (filter->recorded)
        record(filter, finding);
    bool is_waived = filter->recorded || find_waiver(filter, finding);
    filter->waived += is_waived;
    if (!is_waived)
        FTEX_PUSH(filter->unwaived, filter->unwaived_count, finding->rule);
    return is_waived;
}

size_t ftex_baseline_unused(const ftex_baseline_filter *filter)
{
    size_t count = 0;
    for (const ftex_waiver *line = first_line(filter); line; line = line->next) {
        bool is_gone = line->image == filter->image && !is_used(filter, line);
        for (size_t i = 0; is_gone && i < filter->unwaived_count; i++)
            is_gone = strcmp(filter->unwaived[i]->id, line->rule) != 0;
        count += is_gone;
    }
    return count;
}

static char *line_of(const ftex_waiver *waiver)
{
    cJSON *line = cJSON_CreateObject();
    ftex_json_add_text(line, "path", waiver->path);
    ftex_json_add_text(line, "rule", waiver->rule);
    if (waiver->image != FTEX_NO_IMAGE)
        ftex_json_add_count(line, "image", (uint64_t)waiver->image);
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
bool ftex_baseline_write(ftex_baseline *baseline, const char *path, ftex_error *error)
{
    ftex_output output;
    if (!ftex_output_replace(&output, path, path, NULL, error))
        return false;
    ftex_strings lines = {0};
    for (size_t i = 0; i < baseline->count; i++)
        ftex_strings_adopt(&lines, line_of(baseline->items[i]));
    if (lines.count)
        qsort(lines.items, lines.count, sizeof(char *), by_text);
    fprintf(output.stream, "{\"schema\":%d,\"findings\":[", SCHEMA);
    for (size_t i = 0; i < lines.count; i++)
        fprintf(output.stream, "%s\n%s", i ? "," : "", lines.items[i]);
    fputs("\n]}\n", output.stream);
    ftex_strings_free(&lines);
    return ftex_output_commit(&output, error);
}
