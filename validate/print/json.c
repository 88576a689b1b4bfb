/* docs/ftex-lint.schema.json describes this format. */
#include "inspect/texture/rect_json.h"

#include "validate/print/print.h"

static void add_if_set(cJSON *object, const char *key, const char *string)
{
    if (string)
        ftex_json_add_text(object, key, string);
}

static cJSON *finding_json(const ftex_entry *entry, size_t index)
{
    const ftex_finding *finding = &entry->findings.items[index];
    cJSON *json = cJSON_CreateObject();
    ftex_json_add_text(json, "rule", finding->rule->id);
    ftex_json_add_text(json, "severity", ftex_severity_name(finding->severity));
    ftex_json_add_text(json, "message", finding->message);
    add_if_set(json, "cause", finding->cause);
    ftex_json_add_text(json, "fix", ftex_finding_fix(finding));
    if (finding->mip != FTEX_NO_MIP)
        ftex_json_add_count(json, "mip", (uint64_t)finding->mip);
    if (finding->in_texels && entry->layer_count * entry->face_count > 1) {
        ftex_json_add_count(json, "layer", finding->chain / entry->face_count);
        ftex_json_add_count(json, "face", finding->chain % entry->face_count);
    }
    if (finding->region.width)
        ftex_json_add_rect(json, "region", finding->region, true);
    if (finding->in_bytes) {
        ftex_json_add_count(json, "offset", finding->offset);
        ftex_json_add_count(json, "found", finding->found);
        ftex_json_add_count(json, "expected", finding->expected);
    }
    if (entry->line)
        ftex_json_add_count(json, "line", entry->line);
    add_if_set(json, "preview", ftex_entry_preview(entry, index));
    return json;
}

static void add_texture(cJSON *json, const ftex_entry *entry)
{
    const ftex_identity *identity = &entry->verdict.identity;
    bool is_normal = identity->role == FTEX_ROLE_NORMAL;
    ftex_json_add_text(json, "container", entry->container);
    ftex_json_add_text(json, "format", entry->format);
    ftex_json_add_count(json, "width", entry->width);
    ftex_json_add_count(json, "height", entry->height);
    ftex_json_add_count(json, "mip_count", entry->mip_count);
    ftex_json_add_count(json, "layer_count", entry->layer_count);
    ftex_json_add_count(json, "face_count", entry->face_count);
    ftex_json_add_count(json, "vram_bytes", entry->vram);
    ftex_json_add_text(json, "role", ftex_role_name(identity->role));
    ftex_json_add_text(json, "role_from", ftex_role_source_name(identity->role_from));
    add_if_set(json, "role_file", entry->role_file);
    ftex_json_add_text(json, "layout", is_normal ? ftex_layout_of(identity->layout)->name : NULL);
    if (is_normal)
        ftex_json_add_text(json, "convention", ftex_convention_name(entry->verdict.convention));
    cJSON_AddBoolToObject(json, "checked", entry->verdict.checked);
}

char *ftex_entry_json(const ftex_entry *entry)
{
    cJSON *json = cJSON_CreateObject();
    ftex_json_add_text(json, "path", entry->path);
    add_if_set(json, "unreadable", entry->trouble);
    if (entry->is_texture)
        add_texture(json, entry);
    cJSON *findings = cJSON_AddArrayToObject(json, "findings");
    for (size_t i = 0; i < entry->findings.count; i++)
        cJSON_AddItemToArray(findings, finding_json(entry, i));
    return ftex_json_take_line(json);
}

void ftex_print_json_begin(FILE *stream)
{
    fputs("{\"schema\":1,\"files\":[", stream);
}

void ftex_print_json_element(FILE *stream, const char *element, size_t position)
{
    fputs(position ? ",\n" : "\n", stream);
    fputs(element, stream);
}

void ftex_print_json_end(FILE *stream, const ftex_summary *summary)
{
    cJSON *json = cJSON_CreateObject();
    ftex_json_add_count(json, "files", summary->files);
    ftex_json_add_count(json, "errors", summary->findings[FTEX_ERROR]);
    ftex_json_add_count(json, "warnings", summary->findings[FTEX_WARNING]);
    ftex_json_add_count(json, "notes", summary->findings[FTEX_NOTE]);
    ftex_json_add_count(json, "textures", summary->textures);
    ftex_json_add_count(json, "not_checked", summary->not_checked);
    ftex_json_add_count(json, "unreadable", summary->unreadable);
    ftex_json_add_count(json, "skipped", summary->skipped);
    ftex_json_add_count(json, "baselined", summary->baselined);
    ftex_json_add_count(json, "mended", summary->mended);
    ftex_json_add_count(json, "vram_bytes", summary->vram);
    ftex_json_add_count(json, "rgba8_bytes", summary->rgba8_vram);
    cJSON *largest = cJSON_AddArrayToObject(json, "largest");
    for (size_t i = 0; i < FTEX_LARGEST_LISTED && summary->largest[i].path; i++) {
        cJSON *item = ftex_json_add_element(largest);
        ftex_json_add_text(item, "path", summary->largest[i].path);
        ftex_json_add_count(item, "vram_bytes", summary->largest[i].vram);
    }
    fputs("\n],\"summary\":", stream);
    ftex_json_emit(json, stream);
    fputs("}\n", stream);
}
