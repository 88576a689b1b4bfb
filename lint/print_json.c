/* docs/ftex-lint.schema.json describes this format. */
#include <math.h>

#include "inspect/texture/rect_json.h"
#include "lint/print.h"

static void add_if_set(cJSON *object, const char *key, const char *string)
{
    if (string)
        ftex_json_add_text(object, key, string);
}

static void add_advice(cJSON *json, const ftex_finding *finding)
{
    char *advice = ftex_whole_advice(&finding->advice);
    ftex_json_add_text(json, "fix", advice);
    free(advice);
}

static cJSON *finding_json(const ftex_file_report *report, size_t index)
{
    const ftex_finding *finding = &report->verdict.findings.items[index];
    cJSON *json = cJSON_CreateObject();
    ftex_json_add_text(json, "rule", finding->rule->id);
    ftex_json_add_text(json, "severity", ftex_severity_name(finding->severity));
    ftex_json_add_text(json, "message", finding->message);
    add_if_set(json, "cause", finding->cause);
    add_advice(json, finding);
    cJSON *remedy = cJSON_AddObjectToObject(json, "remedy");
    ftex_json_add_text(remedy, "kind", ftex_remedy_kind_of(finding->remedy.kind)->name);
    ftex_json_add_text(remedy, "by", ftex_remedy_means_name(finding->remedy.by));
    add_if_set(remedy, "command", finding->advice.command);
    if (finding->mip != FTEX_NO_MIP)
        ftex_json_add_count(json, "mip", (uint64_t)finding->mip);
    if (finding->in_texels && report->texture &&
        report->texture->layer_count * report->texture->face_count > 1) {
        ftex_json_add_count(json, "layer", finding->chain / report->texture->face_count);
        ftex_json_add_count(json, "face", finding->chain % report->texture->face_count);
    }
    if (finding->region.width)
        ftex_json_add_rect(json, "region", finding->region, true);
    if (finding->field.is_set) {
        ftex_json_add_count(json, "offset", finding->field.offset);
        ftex_json_add_count(json, "found", finding->field.found);
        ftex_json_add_count(json, "expected", finding->field.expected);
    }
    if (finding->line)
        ftex_json_add_count(json, "line", finding->line);
    add_if_set(json, "preview", ftex_preview_path(report, index));
    return json;
}

static void add_source(cJSON *json, const ftex_file_report *report)
{
    const ftex_loss *loss = &report->verdict.source.match.loss;
    cJSON *source = cJSON_AddObjectToObject(json, "source");
    ftex_json_add_text(source, "path", report->texture->source_path);
    cJSON_AddBoolToObject(source, "matches", ftex_source_is(&report->verdict, FTEX_SOURCE_MATCHES));
    if (loss->has_angles) {
        ftex_json_add_rounded(source, "mean_deg", loss->mean_degrees, 3);
        ftex_json_add_rounded(source, "p99_deg", loss->p99_degrees, 3);
    } else {
        ftex_json_add_rounded(source, "psnr_db", loss->psnr, 2);
    }
    ftex_json_add_rounded(source, "scale", loss->scale, 4);
}

static void add_texture(cJSON *json, const ftex_file_report *report)
{
    const ftex_identity *identity = &report->verdict.identity;
    bool is_normal = identity->role == FTEX_ROLE_NORMAL;
    ftex_json_add_text(json, "container", report->texture->container);
    ftex_json_add_text(json, "format", report->texture->format);
    ftex_json_add_count(json, "width", report->texture->width);
    ftex_json_add_count(json, "height", report->texture->height);
    ftex_json_add_count(json, "mip_count", report->texture->mip_count);
    ftex_json_add_count(json, "layer_count", report->texture->layer_count);
    ftex_json_add_count(json, "face_count", report->texture->face_count);
    ftex_json_add_count(json, "vram_bytes", report->weight.vram);
    ftex_json_add_text(json, "role", ftex_role_name(identity->role));
    ftex_json_add_text(json, "role_from", ftex_role_source_name(identity->role_from));
    add_if_set(json, "role_file", report->texture->role_file);
    add_if_set(json, "import_file", report->texture->import_file);
    ftex_json_add_text(json, "layout", is_normal ? ftex_layout_of(identity->layout)->name : NULL);
    if (is_normal)
        ftex_json_add_text(json, "convention", ftex_convention_name(report->verdict.convention));
    cJSON_AddBoolToObject(json, "checked", report->verdict.checked);
    if (report->texture->source_path)
        add_source(json, report);
}

static void add_fixed(cJSON *json, const ftex_file_report *report)
{
    cJSON *fixed = cJSON_AddArrayToObject(json, report->fix.is_dry_run ? "would_fix" : "fixed");
    for (size_t i = 0; i < report->fix.repairs.count; i++) {
        const ftex_outcome *outcome = &report->fix.repairs.outcomes[i];
        if (outcome->obstacle)
            continue;
        cJSON *item = ftex_json_add_element(fixed);
        ftex_json_add_text(item, "rule", outcome->finding.rule->id);
        ftex_json_add_text(item, "severity", ftex_severity_name(outcome->finding.severity));
        ftex_json_add_text(item, "message", outcome->finding.message);
        add_advice(item, &outcome->finding);
        ftex_json_add_text(item, "kind", ftex_remedy_kind_of(outcome->kind)->name);
        if (outcome->loss.texels) {
            ftex_json_add_rounded(item, "mean_error", ftex_mean_loss(&outcome->loss), 3);
            ftex_json_add_count(item, "largest_error", outcome->loss.largest);
        }
    }
}

cJSON *ftex_file_report_json(const ftex_file_report *report)
{
    cJSON *json = cJSON_CreateObject();
    ftex_json_add_text(json, "path", report->path);
    if (report->image != FTEX_NO_IMAGE) {
        cJSON *image = cJSON_AddObjectToObject(json, "image");
        ftex_json_add_count(image, "index", (uint64_t)report->image);
        ftex_json_add_text(image, "name", report->image_name);
    }
    if (report->verdict.demands.target)
        ftex_json_add_text(json, "target", report->verdict.demands.target->name);
    add_if_set(json, "unreadable", report->trouble);
    if (report->texture)
        add_texture(json, report);
    cJSON *findings = cJSON_AddArrayToObject(json, "findings");
    for (size_t i = 0; i < report->verdict.findings.count; i++)
        cJSON_AddItemToArray(findings, finding_json(report, i));
    if (ftex_fixed_count(report))
        add_fixed(json, report);
    return json;
}

static void add_ranking(cJSON *array, const ftex_ranking *ranking, const char *key, int decimals)
{
    for (size_t i = 0; i < ranking->count; i++) {
        cJSON *item = ftex_json_add_element(array);
        ftex_json_add_text(item, "path", ranking->places[i].path);
        ftex_json_add_rounded(item, key, fabs(ranking->places[i].value), decimals);
    }
}

cJSON *ftex_summary_json(const ftex_summary *summary)
{
    cJSON *json = cJSON_CreateObject();
    ftex_json_add_count(json, "files", summary->files);
    ftex_json_add_count(json, "errors", summary->findings[FTEX_ERROR]);
    ftex_json_add_count(json, "warnings", summary->findings[FTEX_WARNING]);
    ftex_json_add_count(json, "notes", summary->findings[FTEX_NOTE]);
    ftex_json_add_count(json, "textures", summary->textures);
    ftex_json_add_count(json, "not_checked", summary->not_checked + summary->unread_files);
    ftex_json_add_count(json, "not_compared", summary->not_compared);
    ftex_json_add_count(json, "unreadable", summary->unreadable);
    ftex_json_add_count(json, "skipped", summary->skipped);
    ftex_json_add_count(json, "baselined", summary->baselined);
    ftex_json_add_count(json, "mended", summary->stale_waivers);
    ftex_json_add_count(json, "fixed", summary->fixed);
    ftex_json_add_count(json, "would_fix", summary->would_fix);
    ftex_json_add_count(json, "fixable", summary->fixable);
    ftex_json_add_count(json, "fixable_unsafely", summary->fixable_unsafely);
    ftex_json_add_count(json, "vram_bytes", summary->vram);
    ftex_json_add_count(json, "rgba8_bytes", summary->rgba8_vram);
    cJSON *rules = cJSON_AddObjectToObject(json, "rules");
    for (size_t i = 0; i < summary->rule_count; i++)
        ftex_json_add_count(rules, summary->rules[i].rule->id, summary->rules[i].count);
    add_ranking(cJSON_AddArrayToObject(json, "largest"), &summary->largest, "vram_bytes", 0);
    cJSON *losses = cJSON_AddArrayToObject(json, "most_lost");
    add_ranking(losses, &summary->most_bent, "mean_deg", 3);
    add_ranking(losses, &summary->most_blurred, "psnr_db", 2);
    return json;
}
