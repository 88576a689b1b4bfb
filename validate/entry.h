/* One file's part of the report. */
#ifndef FTEX_VALIDATE_ENTRY_H
#define FTEX_VALIDATE_ENTRY_H

#include "support/base/text.h"
#include "validate/check.h"

/* The strings are owned, unless they are const. */
typedef struct ftex_entry {
    char *path;
    char *trouble; /* why it could not be read, or NULL */
    ftex_findings findings;
    ftex_strings previews; /* empty, or a path or NULL for each finding */
    uint32_t line;         /* where a sidecar or material stops making sense, or 0 */
    char *unwritten;       /* why a preview could not be written, or NULL */
    size_t mended;         /* findings in the baseline that are gone */
    size_t baselined;      /* findings that the baseline took out */

    bool is_texture;                /* the rest is set */
    const char *container, *format; /* either may be NULL */
    uint32_t width, height, mip_count, layer_count, face_count;
    uint64_t vram, rgba8_vram;
    ftex_verdict verdict;
    char *role_file; /* the material, sidecar or config that gave the role, or NULL */
} ftex_entry;

/* Copies what the report shows of a texture. */
void ftex_entry_describe(ftex_entry *entry, const ftex_texture *texture);

static inline const char *ftex_entry_preview(const ftex_entry *entry, size_t finding)
{
    return finding < entry->previews.count ? entry->previews.items[finding] : NULL;
}

/* A sidecar or material is in the report only if something is wrong with it. */
static inline bool ftex_entry_is_shown(const ftex_entry *entry)
{
    return entry->is_texture || entry->trouble || entry->findings.count;
}

void ftex_entry_free(ftex_entry *entry);

#endif
