#include "validate/entry.h"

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
        entry->rgba8_vram = ftex_texture_rgba8_vram(texture);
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
