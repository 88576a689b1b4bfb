/* Faults in sidecars and materials. Most make the engine fall back to an uncompressed image. */
#include <string.h>

#include "support/path.h"
#include "validate/project.h"
#include "validate/recipe.h"

/* The size comes from a texture's header if there is one, else from the sidecar. */
static char *fallback_of(const ftex_asset *sidecar)
{
    const ftex_facts *facts = ftex_facts_of(sidecar);
    const ftex_asset *witness = facts->texture ? facts->texture : facts->encoded;
    if (!witness)
        witness = ftex_asset_sibling(sidecar, ".ftex");
    ftex_texture *texture = ftex_asset_open(witness);
    char *text = texture && texture->mip_count
                     ? ftex_fallback_text(texture->width, texture->height)
                     : ftex_fallback_text(facts->sidecar.width, facts->sidecar.height);
    ftex_texture_close(texture);
    return text;
}

static ftex_role role_of_missing(const ftex_asset *sidecar, const ftex_texture *encoded)
{
    const ftex_asset *speaker;
    ftex_role role = ftex_project_role(sidecar, NULL, &speaker).role;
    /* The pipeline asks for linear values only for a normal map. */
    if (!role && encoded && encoded->basis.uastc && !encoded->basis.srgb)
        role = FTEX_ROLE_NORMAL;
    return role ? role : ftex_hint_of_name(ftex_facts_of(sidecar)->sidecar.compressed_file).role;
}

static void report_missing(const ftex_asset *sidecar, ftex_role role, const char *fallback,
                           ftex_findings *findings)
{
    const ftex_facts *facts = ftex_facts_of(sidecar);
    ftex_texture *encoded = ftex_asset_open(facts->encoded);
    role = role ? role : role_of_missing(sidecar, encoded);
    bool lacks_flags = encoded && role == FTEX_ROLE_NORMAL && encoded->basis.uastc &&
                       (encoded->basis.srgb || encoded->basis.lacks_alpha);
    bool damaged = encoded && ftex_texture_is_damaged(encoded);
    bool can_transcode = facts->encoded && !lacks_flags && !damaged, ambiguous;
    ftex_texture_close(encoded);

    char *name = ftex_path_with_extension(facts->sidecar.compressed_file, ".ftex");
    char *ftex = ftex_path_join(sidecar->folder->shown, name);
    const ftex_asset *from =
        can_transcode ? facts->encoded : ftex_source_image(sidecar, &ambiguous);
    char *input = from ? ftex_asset_path(from) : NULL;
    ftex_finding *finding =
        ftex_add_finding(findings, "missing-texture", "%s does not exist, so %s", name, fallback);
    finding->cause = ftex_sprintf(
        "the pipeline's second step, forge_texture_tool, was never run%s%s",
        can_transcode ? ""
        : damaged     ? "; the .ktx2 that it needs is damaged"
        : lacks_flags ? "; the .ktx2 also lacks a normal map's flags"
                      : "; the .ktx2 that it needs is missing too",
        role ? "" : ". Nothing says what it is for: write bc7_unorm if it is data, not colour");
    finding->fix = can_transcode ? ftex_transcode_command(input, ftex, role)
                                 : ftex_encode_command(input, ftex, role);
    free(input);
    free(name);
    free(ftex);
}

/* `wanted` is the file that was meant, and `written` has the extension to keep. */
static void report_spelling(const ftex_asset *from, const char *key, const char *written,
                            const ftex_asset *wanted, const char *effect, ftex_findings *findings)
{
    char *actual = ftex_asset_path_from(from->folder->absolute, wanted);
    ftex_finding *finding = ftex_add_finding(
        findings, "path-case",
        "%s \"%s\" leads to %s only with other letter case or slashes, so on Linux %s", key,
        written, actual, effect);
    bool is_swapped = wanted->kind == FTEX_ASSET_SIDECAR || from->kind == FTEX_ASSET_SIDECAR;
    int stem = (int)(strlen(actual) - (is_swapped ? strlen(wanted->suffix) : 0));
    const char *needed = wanted->kind == FTEX_ASSET_SIDECAR ? FTEX_SIDECAR_SUFFIX : ".ftex";
    if (is_swapped && strcmp(wanted->suffix, needed) != 0)
        finding->fix = ftex_sprintf("rename %s to %.*s%s", actual, stem, actual, needed);
    else
        finding->fix = ftex_sprintf("set %s to \"%.*s%s\"", key, stem, actual,
                                    is_swapped ? ftex_path_extension(written) : "");
    free(actual);
}

/* Two images may share a texture, but then the second has no .ftex of its own. */
static void check_crossed(const ftex_asset *sidecar, ftex_findings *findings)
{
    const ftex_facts *facts = ftex_facts_of(sidecar);
    const ftex_asset *own = ftex_asset_sibling(sidecar, ".ftex");
    const ftex_asset *other =
        facts->texture ? ftex_asset_sibling(facts->texture, FTEX_SIDECAR_SUFFIX) : NULL;
    if (!own || !other || other == sidecar || own == facts->texture)
        return;
    ftex_finding *finding = ftex_add_finding(findings, "sidecar-mismatch",
                                             "compressed_file leads to %s, which has a sidecar of "
                                             "its own, so the engine shows that in place of %s",
                                             facts->texture->name, own->name);
    finding->cause = ftex_copy("the sidecar was copied from another texture's");
    finding->fix = ftex_sprintf("set compressed_file to \"%s\"", own->name);
}

static void check_sidecar(const ftex_asset *asset, ftex_role role, ftex_findings *findings)
{
    const ftex_facts *facts = ftex_facts_of(asset);
    const char *file = facts->sidecar.compressed_file;
    check_crossed(asset, findings);
    if (!facts->fault && (!file || (facts->texture && !facts->inexact)))
        return;
    char *fallback = fallback_of(asset);
    if (facts->fault) {
        ftex_add_finding(findings, "sidecar-invalid", "%s; %s", facts->fault->error.message,
                         fallback);
    } else if (facts->sidecar.refusal) {
        ftex_add_finding(findings, "sidecar-invalid", "compressed_file \"%.200s\" %s, so %s", file,
                         facts->sidecar.refusal, fallback)
            ->fix = ftex_copy("keep the .ftex in or below the sidecar's folder, and give "
                              "compressed_file a path from there");
    } else if (facts->texture) {
        report_spelling(asset, "compressed_file", file, facts->texture, fallback, findings);
    } else {
        report_missing(asset, role, fallback, findings);
    }
    free(fallback);
}

static void check_spelling(const ftex_link *link, ftex_findings *findings)
{
    bool is_described = ftex_facts_of(link->sidecar)->sidecar.compressed_file;
    /* A model that was never processed is no concern of the engine's. */
    if (link->material->kind == FTEX_ASSET_GLTF && !is_described && !link->texture)
        return;
    char *effect = is_described ? fallback_of(link->sidecar) : ftex_copy("it is not found");
    report_spelling(link->material, link->slot->name, link->slot->path,
                    link->sidecar ? link->sidecar : link->file, effect, findings);
    free(effect);
}

static void check_slots(const ftex_asset *asset, ftex_findings *findings)
{
    const ftex_facts *facts = ftex_facts_of(asset);
    const ftex_slot *first_lost = NULL;
    size_t lost = 0;
    ftex_table seen = {0};
    for (size_t i = 0; i < facts->material.slot_count; i++) {
        ftex_link *link = &facts->links[i];
        if (ftex_table_put(&seen, link->slot->path, link))
            continue;
        if (link->inexact)
            check_spelling(link, findings);
        else if (!link->file && !link->sidecar && !link->texture && lost++ == 0)
            first_lost = link->slot;
    }
    ftex_table_free(&seen);
    if (lost == 1)
        ftex_add_finding(findings, "unresolved-slot", "%s \"%.200s\" leads to no image or sidecar",
                         first_lost->name, first_lost->path);
    else if (lost)
        ftex_add_finding(findings, "unresolved-slot",
                         "%zu paths lead to no image or sidecar, the first being %s \"%.200s\"",
                         lost, first_lost->name, first_lost->path);
}

static void check_material(const ftex_asset *asset, ftex_findings *findings)
{
    const ftex_fault *fault = ftex_facts_of(asset)->fault;
    if (!fault)
        check_slots(asset, findings);
    else if (asset->kind == FTEX_ASSET_FMAT)
        ftex_add_finding(findings, "material-invalid", "%s; the engine cannot use it",
                         fault->error.message);
    else if (fault->kind == FTEX_FAULT_INVALID)
        ftex_add_finding(findings, "material-invalid", "%s; the model cannot be loaded",
                         fault->error.message);
    else
        ftex_add_finding(findings, "not-checked", "%s, so its materials give no roles",
                         fault->error.message)
            ->fix = ftex_copy("give its textures their roles in " FTEX_CONFIG_NAME);
}

void ftex_check_project_file(const ftex_asset *asset, ftex_role role, ftex_entry *entry)
{
    const ftex_fault *fault = ftex_facts_of(asset)->fault;
    entry->line = fault ? fault->line : 0;
    if (fault && fault->kind == FTEX_FAULT_UNREADABLE)
        entry->trouble = ftex_copy(fault->error.message);
    else if (asset->kind == FTEX_ASSET_SIDECAR)
        check_sidecar(asset, role, &entry->findings);
    else
        check_material(asset, &entry->findings);
}
