/* Rules about the way from a slot to its texture: through an image's name, to its sidecar, to the
 * file that the sidecar names. */
#include <string.h>

#include "project/forge/forge.h"
#include "project/forge/neighbours.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "validate/rules/evidence.h"

static void report_uncompressed(const ftex_context *context, const char *fallback,
                                ftex_findings *findings)
{
    bool is_astc = ftex_forge(context)->sidecar->is_astc;
    ftex_finding *finding = ftex_add_finding(
        findings, "its settings ask for compression, but it names no compressed file, so %s",
        fallback);
    finding->cause = ftex_sprintf("likely %s was not installed when the pipeline ran",
                                  is_astc ? "the ASTC encoder" : "basisu");
    ftex_fix_by_hand(finding, FTEX_REMEDY_EDIT_PROJECT,
                     "%s, clear the pipeline's cache and run it again, and then forge_texture_tool",
                     is_astc ? "set compression to \"basisu\"" : "install basisu");
}

/* Only a .ktx2 that is there shows how far the pipeline came. */
static const char *cause_of_missing(const ftex_evidence *evidence)
{
    const ftex_texture *ktx2 = ftex_forge(evidence->context)->intermediate;
    if (!ktx2)
        return NULL;
    if (evidence->identity.role == FTEX_ROLE_NORMAL && ftex_forge_lacks_flags(ktx2))
        return "likely forge_texture_tool was not run; the .ktx2 also lacks a normal map's flags";
    return ftex_forge(evidence->context)->intermediate_state
               ? "the .ktx2 that it is made from is damaged, wrong or out of date, so that comes "
                 "first"
               : "likely the pipeline's second step, forge_texture_tool, was not run";
}

static void check_sidecar_leads_on(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_context *context = evidence->context;
    const ftex_sidecar *sidecar = ftex_forge(context)->sidecar;
    if (ftex_forge(context)->refusal || sidecar->refusal ||
        ftex_facts_of(ftex_forge(context)->asset)->texture ||
        !(sidecar->compressed_file || sidecar->wants_compression))
        return;
    char *fallback = ftex_sidecar_fallback(ftex_forge(context)->asset);
    if (!sidecar->compressed_file) {
        report_uncompressed(context, fallback, findings);
        free(fallback);
        return;
    }
    char *name = ftex_path_with_extension(sidecar->compressed_file, ".ftex");
    ftex_finding *finding = ftex_add_finding(findings, "%s does not exist, so %s", name, fallback);
    const ftex_asset *namesake = ftex_asset_sibling(ftex_forge(context)->asset, ".ftex");
    const char *cause = cause_of_missing(evidence);
    finding->detail = name;
    if (namesake && !ftex_facts_of(namesake)->described_by) {
        finding->cause = ftex_sprintf("likely the files were renamed: %s is there", namesake->name);
        ftex_fix_by_hand(finding, FTEX_REMEDY_EDIT_PROJECT, "set compressed_file to \"%s\"",
                         namesake->name);
    } else if (sidecar->is_astc) {
        finding->cause = ftex_copy("it was compressed as ASTC, which cannot become a .ftex");
        ftex_fix_by_hand(finding, FTEX_REMEDY_EDIT_PROJECT,
                         "set compression to \"basisu\" under [texture] in pipeline.toml, and run "
                         "the pipeline and forge_texture_tool");
    } else if (cause) {
        finding->cause = ftex_copy(cause);
    }
    free(fallback);
}

static void check_slots_lead_on(const ftex_evidence *evidence, ftex_findings *findings)
{
    FTEX_EACH_LINK(link, ftex_forge(evidence->context)->asset)
    {
        if (link->texture || !ftex_link_is_broken(link))
            continue;
        ftex_finding *finding = ftex_add_finding(
            findings,
            "%s \"%.200s\" leads to no file, though other slots here do, so it will not load",
            link->slot->name, link->slot->path);
        finding->cause = ftex_copy("likely its files were deleted, renamed or never committed");
        finding->detail = ftex_copy(link->slot->path);
        ftex_fix_by_hand(finding, FTEX_REMEDY_RESTORE, "restore them, or correct the slot");
    }
}

/* `wanted` is the file that was meant; `written` has the extension to keep. */
static ftex_finding *report_spelling(const ftex_asset *from, const char *key, const char *written,
                                     const ftex_asset *wanted, const char *how, const char *effect,
                                     ftex_findings *findings)
{
    char *actual = ftex_asset_path_from(from->folder->absolute, wanted);
    ftex_finding *finding = ftex_add_finding(findings, "%s \"%s\" leads to %s only %s %s", key,
                                             written, actual, how, effect);
    finding->detail = ftex_copy(written);
    bool is_swapped = wanted->kind == FTEX_ASSET_SIDECAR || from->kind == FTEX_ASSET_SIDECAR;
    int stem = (int)(strlen(actual) - (is_swapped ? strlen(wanted->suffix) : 0));
    const char *needed = wanted->kind == FTEX_ASSET_SIDECAR ? FTEX_SIDECAR_SUFFIX : ".ftex";
    if (is_swapped && strcmp(wanted->suffix, needed) != 0)
        ftex_fix_by_hand(finding, FTEX_REMEDY_EDIT_PROJECT, "rename %s to %.*s%s", actual, stem,
                         actual, needed);
    else
        ftex_fix_by_hand(finding, FTEX_REMEDY_EDIT_PROJECT, "set %s to \"%.*s%s\"", key, stem,
                         actual, is_swapped ? ftex_path_extension(written) : "");
    free(actual);
    return finding;
}

static const char other_case[] = "with other letter case or slashes, so on Linux";

static void check_sidecar_spelling(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_asset *sidecar = ftex_forge(evidence->context)->asset;
    const ftex_facts *facts = ftex_facts_of(sidecar);
    if (!facts->texture || !facts->inexact)
        return;
    char *fallback = ftex_sidecar_fallback(sidecar);
    report_spelling(sidecar, "compressed_file", facts->sidecar.compressed_file, facts->texture,
                    other_case, fallback, findings);
    free(fallback);
}

static void report_misspelled_slot(const ftex_link *link, ftex_findings *findings)
{
    bool is_described = ftex_facts_of(link->sidecar)->sidecar.compressed_file;
    char *effect = is_described && !link->is_uri ? ftex_sidecar_fallback(link->sidecar)
                                                 : ftex_copy("it is not found");
    ftex_finding *finding = report_spelling(
        link->material, link->slot->name, link->slot->path,
        link->sidecar ? link->sidecar : link->file,
        link->is_uri ? "if its % escapes are decoded, which the engine does not do, so"
                     : other_case,
        effect, findings);
    free(effect);
    if (!link->file || !link->sidecar)
        return;
    /* If the slot spells its image right, the sidecar's name is at fault. */
    char *image = ftex_asset_path_from(link->material->folder->absolute, link->file);
    if (strcmp(image, ftex_path_without_dot(link->slot->path)) == 0) {
        char *name = ftex_path_with_extension(link->file->name, FTEX_SIDECAR_SUFFIX);
        ftex_fix_by_hand(finding, FTEX_REMEDY_EDIT_PROJECT, "rename %s to %s", link->sidecar->name,
                         name);
        free(name);
    }
    free(image);
}

static void check_slot_spelling(const ftex_evidence *evidence, ftex_findings *findings)
{
    FTEX_EACH_LINK(link, ftex_forge(evidence->context)->asset)
    {
        if (link->inexact)
            report_misspelled_slot(link, findings);
    }
}

static void check_unused(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_facts *facts = ftex_facts_of(ftex_forge(evidence->context)->asset);
    const ftex_link *link = facts->passed_by;
    if (!link)
        return;
    const char *image = ftex_path_name(link->slot->path);
    char *fallback =
        ftex_if_missing(evidence->target, evidence->texture->width, evidence->texture->height);
    char *wanted = ftex_path_with_extension(image, FTEX_SIDECAR_SUFFIX);
    char *misnamed = ftex_sprintf("%s" FTEX_SIDECAR_SUFFIX, image);
    ftex_finding *finding = ftex_add_finding(
        findings, "%s in %s is \"%s\", but %s %s, so %s", link->slot->name, link->material->name,
        link->slot->path, wanted, link->sidecar ? "names no texture" : "does not exist",
        link->file ? fallback : "it is not loaded");
    if (link->sidecar) {
        ftex_doubt(finding, FTEX_POSSIBLE);
        ftex_fix_by_hand(
            finding, FTEX_REMEDY_EDIT_PROJECT,
            "unless it is meant to stay uncompressed, give %s a \"compression\" object "
            "with a \"compressed_file\"",
            wanted);
    } else if (facts->described_by && strcmp(facts->described_by->name, misnamed) == 0) {
        ftex_fix_by_hand(finding, FTEX_REMEDY_EDIT_PROJECT, "rename %s to %s", misnamed, wanted);
    } else if (!link->file && !ftex_link_is_broken(link)) {
        ftex_doubt(finding, FTEX_POSSIBLE); /* the program may look in another folder */
    }
    free(misnamed);
    free(wanted);
    free(fallback);
}

static void check_leads_on(const ftex_evidence *evidence, ftex_findings *findings)
{
    if (ftex_forge(evidence->context)->sidecar)
        check_sidecar_leads_on(evidence, findings);
    else
        check_slots_lead_on(evidence, findings);
}

static void check_spelling(const ftex_evidence *evidence, ftex_findings *findings)
{
    if (ftex_forge(evidence->context)->sidecar)
        check_sidecar_spelling(evidence, findings);
    else
        check_slot_spelling(evidence, findings);
}

static const ftex_rule rules[] = {
    {.id = "missing-texture",
     .severity = FTEX_ERROR,
     .what = "A sidecar or a material leads to a texture that does not exist.",
     .why = "The texture is missing in the game, or its uncompressed image is loaded in its place, "
            "at four times the VRAM.",
     .looks = "The texture is missing, or looks right but takes four times the video memory.",
     .detection = "A sidecar's `compressed_file` is followed from its folder, with the extension "
                  "swapped for .ftex; or its `settings` ask for compression and it names no file; "
                  "or a slot leads to no file while other slots of the same file do.",
     .fix = "Make or restore the texture, or correct the path.",
     .remedy = FTEX_REMEDY_ENCODE,
     .check = {[FTEX_EACH_PROJECT_FILE] = check_leads_on}},
    {.id = "path-case",
     .severity = FTEX_ERROR,
     .what = "A path works only with other letter case, slashes or escapes.",
     .why = "It may work on Windows, but on Linux the texture is not found.",
     .looks = "On some systems the texture is missing, or takes four times the video memory.",
     .detection = "Each part of a path in a sidecar or material is looked up in its folder's "
                  "listing, so the result is the same on every system. Accents that are composed "
                  "differently count too, and so does %20 in a .fmat, which is not decoded.",
     .fix = "Spell the path as the file is named, with forward slashes.",
     .remedy = FTEX_REMEDY_EDIT_PROJECT,
     .check = {[FTEX_EACH_PROJECT_FILE] = check_spelling}},
    {.id = "unused-texture",
     .severity = FTEX_ERROR,
     .what = "A .fmat names an image whose .ftex no sidecar leads to.",
     .why = FTEX_FALLS_BACK,
     .looks = FTEX_LOOKS_RIGHT,
     .detection = "A .ftex has the stem of a slot's image, but `STEM.meta.json` is missing or "
                  "misnamed. It is only a note if none of the material's paths leads to a file, or "
                  "if the sidecar asks for an uncompressed texture.",
     .fix = "Commit the image's sidecar, or run the pipeline on the image to write it.",
     .remedy = FTEX_REMEDY_EDIT_PROJECT,
     .check = {[FTEX_EACH_TEXTURE] = check_unused}},
};

const ftex_rule_group ftex_link_rules = {"link", rules, FTEX_COUNT(rules)};
