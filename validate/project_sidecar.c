/* Faults in sidecars. Most make the engine fall back to an uncompressed image. */

#include "support/base/path.h"
#include "validate/project.h"
#include "validate/recipe.h"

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

/* A texture is checked against one sidecar. Others may share it, if they describe the same. */
static void check_shared(const ftex_asset *sidecar, bool use_sources, ftex_findings *findings)
{
    const ftex_facts *facts = ftex_facts_of(sidecar);
    const ftex_asset *first = ftex_facts_of(facts->texture)->described_by;
    if (!first || first == sidecar)
        return;
    const ftex_asset *own = ftex_asset_sibling(sidecar, ".ftex");
    bool crossed = own && own != facts->texture && ftex_same_stem(first, facts->texture), ambiguous;
    ftex_texture *texture = ftex_asset_open(facts->texture);
    bool differs = texture && ftex_sidecar_size_differs(sidecar, texture);
    ftex_texture_close(texture);
    if (!crossed && !differs &&
        !(use_sources &&
          ftex_shows_other_picture(facts->texture, ftex_source_image(sidecar, &ambiguous))))
        return;
    ftex_finding *finding = ftex_add_finding(findings, "sidecar-mismatch",
                                             "compressed_file leads to %s, which is the texture of "
                                             "%s, so the engine shows that in place of %s",
                                             facts->texture->name, first->name,
                                             crossed   ? own->name
                                             : differs ? "one of the size stated here"
                                                       : "this sidecar's image");
    finding->cause = ftex_copy("the sidecar was copied from another texture's");
    finding->fix =
        crossed ? ftex_sprintf("set compressed_file to \"%s\"", own->name)
                : ftex_copy("run the asset pipeline on the image, and then forge_texture_tool");
}

void ftex_check_sidecar(const ftex_asset *asset, ftex_role role, bool use_sources,
                        ftex_findings *findings)
{
    const ftex_facts *facts = ftex_facts_of(asset);
    const char *file = facts->sidecar.compressed_file;
    check_shared(asset, use_sources, findings);
    if (!facts->fault && (!file || (facts->texture && !facts->inexact)))
        return;
    char *fallback = ftex_sidecar_fallback(asset);
    if (facts->fault) {
        ftex_add_finding(findings, "sidecar-invalid", "%s; %s", facts->fault->error.message,
                         fallback);
    } else if (facts->sidecar.refusal) {
        ftex_add_finding(findings, "sidecar-invalid", "compressed_file \"%.200s\" %s, so %s", file,
                         facts->sidecar.refusal, fallback)
            ->fix = ftex_copy("keep the .ftex in or below the sidecar's folder, and give "
                              "compressed_file a path from there");
    } else if (facts->texture) {
        ftex_report_spelling(asset, "compressed_file", file, facts->texture, fallback, findings);
    } else {
        report_missing(asset, role, fallback, findings);
    }
    free(fallback);
}
