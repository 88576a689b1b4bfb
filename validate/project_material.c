/* Faults in materials, and in the paths of their slots. */
#include <string.h>

#include "support/base/path.h"
#include "validate/project.h"
#include "validate/recipe.h"

static void check_spelling(const ftex_link *link, ftex_findings *findings)
{
    bool is_described = ftex_facts_of(link->sidecar)->sidecar.compressed_file;
    /* A model that was never processed is no concern of the engine's. */
    if (link->material->kind == FTEX_ASSET_GLTF && !is_described && !link->texture)
        return;
    char *effect =
        is_described ? ftex_sidecar_fallback(link->sidecar) : ftex_copy("it is not found");
    ftex_finding *finding =
        ftex_report_spelling(link->material, link->slot->name, link->slot->path,
                             link->sidecar ? link->sidecar : link->file, effect, findings);
    free(effect);
    if (!link->file || !link->sidecar)
        return;
    /* If the slot spells its image right, the sidecar's name is at fault. */
    char *image = ftex_asset_path_from(link->material->folder->absolute, link->file);
    if (strcmp(image, ftex_path_without_dot(link->slot->path)) == 0) {
        char *name = ftex_path_with_extension(link->file->name, FTEX_SIDECAR_SUFFIX);
        ftex_replace_fix(finding, ftex_sprintf("rename %s to %s", link->sidecar->name, name));
        free(name);
    }
    free(image);
}

/* What the format lacks for a slot, or NULL. */
static const char *shortfall_of(const ftex_link *link, const ftex_texture *texture)
{
    const ftex_format *format = texture->format;
    ftex_role role = link->slot->role;
    if (texture->traits.made_by_pipeline && format->channels <= link->slot->last_channel)
        return ftex_channel_name(link->slot->last_channel);
    /* If its name gives the same role, the texture has a finding of its own. */
    if (!role || !texture->traits.states_color_space || format->srgb == (role == FTEX_ROLE_COLOR) ||
        ftex_hint_of_name(link->texture->name).role == role)
        return NULL;
    return format->srgb ? "linear values" : "sRGB";
}

/* A texture knows only the materials above it, so the others check it themselves. */
static void check_distant(const ftex_link *link, ftex_findings *findings)
{
    ftex_texture *texture = ftex_asset_open(link->texture);
    const char *shortfall = texture && texture->format ? shortfall_of(link, texture) : NULL;
    if (shortfall) {
        char *path = ftex_asset_path(link->texture);
        ftex_add_finding(findings, "slot-format", "%s needs %s, but %s is %s", link->slot->name,
                         shortfall, path, texture->format->name);
        free(path);
    }
    if (texture && link->misses)
        ftex_report_missed(link, texture, findings);
    ftex_texture_close(texture);
}

/* Images that differ only in their extension share a sidecar. */
static void check_image(const ftex_link *link, ftex_findings *findings)
{
    const ftex_asset *made_from = ftex_facts_of(link->sidecar)->image;
    if (made_from && link->file && link->file->kind == FTEX_ASSET_IMAGE &&
        link->file != made_from && ftex_shows_other_picture(link->texture, link->file))
        ftex_add_finding(findings, "sidecar-mismatch",
                         "%s is \"%s\", but %s describes %s, so the engine shows that instead",
                         link->slot->name, link->slot->path, link->sidecar->name, made_from->name)
            ->fix = ftex_copy("give the image a stem of its own, and run the asset pipeline on it");
}

static void check_texture(const ftex_link *link, bool use_sources, ftex_findings *findings)
{
    if (!ftex_folder_covers(link->material->folder, link->texture->folder))
        check_distant(link, findings);
    if (use_sources)
        check_image(link, findings);
}

static bool is_uncompressed(const ftex_link *link)
{
    return link->material->kind == FTEX_ASSET_FMAT && link->file && !link->sidecar &&
           !link->texture;
}

/* Slots of one kind get one note between them. */
typedef struct slot_count {
    const ftex_slot *first;
    size_t count;
} slot_count;

static void count_slot(slot_count *slots, const ftex_slot *slot)
{
    slots->first = slots->count++ ? slots->first : slot;
}

static void note_slots(slot_count slots, const char *rule_id, const char *where,
                       ftex_findings *findings)
{
    if (slots.count == 1)
        ftex_add_finding(findings, rule_id, "%s \"%.200s\" leads to %s", slots.first->name,
                         slots.first->path, where);
    else if (slots.count)
        ftex_add_finding(findings, rule_id, "%zu paths lead to %s, the first being %s \"%.200s\"",
                         slots.count, where, slots.first->name, slots.first->path);
}

static void check_slots(const ftex_asset *asset, bool use_sources, ftex_findings *findings)
{
    const ftex_facts *facts = ftex_facts_of(asset);
    slot_count lost = {0}, uncompressed = {0};
    bool is_processed = false;
    ftex_table seen = {0};
    for (size_t i = 0; i < facts->material.slot_count; i++) {
        ftex_link *link = &facts->links[i];
        if (ftex_table_put(&seen, link->slot->path, link))
            continue;
        is_processed |= link->texture != NULL;
        if (link->inexact)
            check_spelling(link, findings);
        else if (link->texture)
            check_texture(link, use_sources, findings);
        else if (is_uncompressed(link))
            count_slot(&uncompressed, link->slot);
        else if (!link->file && !link->sidecar)
            count_slot(&lost, link->slot);
    }
    ftex_table_free(&seen);
    note_slots(lost, "unresolved-slot", "no image or sidecar", findings);
    if (is_processed)
        note_slots(uncompressed, "uncompressed-image",
                   "an image with no sidecar, which takes four times the VRAM", findings);
}

void ftex_check_material(const ftex_asset *asset, bool use_sources, ftex_findings *findings)
{
    const ftex_fault *fault = ftex_facts_of(asset)->fault;
    if (!fault)
        check_slots(asset, use_sources, findings);
    else if (asset->kind == FTEX_ASSET_FMAT)
        ftex_add_finding(findings, "material-invalid", "%s; the engine cannot use it",
                         fault->error.message);
    else if (fault->kind == FTEX_FAULT_INVALID)
        ftex_add_finding(findings, "material-invalid", "%s; the model cannot be loaded",
                         fault->error.message);
    else
        ftex_add_finding(findings, "not-checked", "%s, so its materials give no roles",
                         fault->error.message)
            ->fix = ftex_copy(fault->kind == FTEX_FAULT_LFS_POINTER
                                  ? FTEX_LFS_COMMAND
                                  : "give its textures their roles in " FTEX_CONFIG_NAME);
}
