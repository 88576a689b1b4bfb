#include "validate/entry.h"

#include <string.h>

void ftex_entry_describe(ftex_entry *entry, const ftex_texture *texture)
{
    entry->is_texture = true;
    entry->container = texture->container;
    entry->format = texture->format ? texture->format->name : NULL;
    entry->width = texture->width;
    entry->height = texture->height;
    entry->mip_count = texture->mip_count;
    entry->layer_count = texture->layer_count;
    entry->face_count = texture->face_count;
    entry->vram = ftex_texture_vram(texture);
    if (entry->vram)
        entry->rgba8_vram =
            ftex_rgba8_vram(texture->width, texture->height) * ftex_chain_count(texture);
}

void ftex_remove_finding(ftex_findings *findings, size_t index)
{
    ftex_finding *gone = &findings->items[index];
    ftex_finding_free(gone);
    memmove(gone, gone + 1, (--findings->count - index) * sizeof *gone);
}

void ftex_drop_findings(ftex_findings *findings, const char *rule_id)
{
    for (size_t i = findings->count; i-- > 0;)
        if (strcmp(findings->items[i].rule->id, rule_id) == 0)
            ftex_remove_finding(findings, i);
}

void ftex_entry_free(ftex_entry *entry)
{
    free(entry->path);
    free(entry->trouble);
    free(entry->unwritten);
    free(entry->role_file);
    ftex_findings_free(&entry->findings);
    ftex_strings_free(&entry->previews);
    *entry = (ftex_entry){0};
}
