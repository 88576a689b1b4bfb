/* What the checks of sidecars and of materials share. */
#include <string.h>

#include "inspect/compare/source.h"
#include "support/base/path.h"
#include "validate/project.h"

/* The size comes from a texture's header if there is one, else from the sidecar. */
char *ftex_sidecar_fallback(const ftex_asset *sidecar)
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

ftex_finding *ftex_report_spelling(const ftex_asset *from, const char *key, const char *written,
                                   const ftex_asset *wanted, const char *effect,
                                   ftex_findings *findings)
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
    return finding;
}

bool ftex_sidecar_size_differs(const ftex_asset *sidecar, const ftex_texture *texture)
{
    const ftex_sidecar *stated = &ftex_facts_of(sidecar)->sidecar;
    return texture->mip_count && stated->width &&
           (stated->width != texture->width || stated->height != texture->height);
}

/* Trouble with the texture is reported on the texture. */
bool ftex_shows_other_picture(const ftex_asset *texture, const ftex_asset *image)
{
    bool ambiguous;
    ftex_texture *opened =
        image && image != ftex_source_image(texture, &ambiguous) ? ftex_asset_open(texture) : NULL;
    if (!opened)
        return false;
    char *path = ftex_asset_path(image);
    const ftex_asset *speaker;
    ftex_role_claim role = ftex_project_role(texture, opened->format, &speaker);
    ftex_identity identity;
    ftex_source_match match;
    ftex_error ignored;
    ftex_input input;
    bool differs = ftex_input_open(&input, path, &ignored) &&
                   ftex_identify(opened, texture->name, role, &identity, &ignored) &&
                   ftex_compare_with_source(opened, &identity, &(ftex_source){&input, true, false},
                                            &match, &ignored) &&
                   match.verdict == FTEX_SOURCE_DIFFERS;
    ftex_input_close(&input);
    free(path);
    ftex_texture_close(opened);
    return differs;
}

void ftex_report_missed(const ftex_link *link, const ftex_texture *texture, ftex_findings *findings)
{
    const char *image = ftex_path_name(link->slot->path);
    char *fallback = ftex_fallback_text(texture->width, texture->height);
    char *wanted = ftex_path_with_extension(image, FTEX_SIDECAR_SUFFIX);
    char *misnamed = ftex_sprintf("%s" FTEX_SIDECAR_SUFFIX, image);
    ftex_finding *finding =
        ftex_add_finding(findings, "unused-texture", "%s in %s is \"%s\", but %s %s, so %s",
                         link->slot->name, link->material->name, link->slot->path, wanted,
                         link->sidecar ? "names no texture" : "does not exist", fallback);
    const ftex_asset *other = ftex_facts_of(link->texture)->described_by;
    if (link->sidecar) {
        finding->severity = FTEX_NOTE;
        finding->fix = ftex_sprintf("unless it is meant to stay uncompressed, give %s a "
                                    "\"compression\" object with a \"compressed_file\"",
                                    wanted);
    } else if (other && strcmp(other->name, misnamed) == 0) {
        finding->fix = ftex_sprintf("rename %s to %s", misnamed, wanted);
    } else if (!link->file) {
        finding->severity = FTEX_NOTE; /* the program may look in another folder */
    }
    free(misnamed);
    free(wanted);
    free(fallback);
}

void ftex_check_project_file(const ftex_asset *asset, ftex_role role, bool use_sources,
                             ftex_entry *entry)
{
    const ftex_fault *fault = ftex_facts_of(asset)->fault;
    entry->line = fault ? fault->line : 0;
    if (fault && fault->kind == FTEX_FAULT_UNREADABLE)
        entry->trouble = ftex_copy(fault->error.message);
    else if (asset->kind == FTEX_ASSET_SIDECAR)
        ftex_check_sidecar(asset, role, use_sources, &entry->findings);
    else
        ftex_check_material(asset, use_sources, &entry->findings);
}
