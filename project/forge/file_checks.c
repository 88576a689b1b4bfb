/* What can be wrong with a sidecar or a .fmat, and on the way from a slot to its texture. */
#include <string.h>

#include "project/forge/forge.h"
#include "project/project.h"
#include "project/rules.h"
#include "support/base/path.h"

enum { MODEL_LOADERS_MAX_MATERIALS = 64 };

/* What follows if the engine does not get a sidecar's texture. Owned. The size comes from a
 * texture's header if there is one, else from the sidecar. */
static char *fallback_of(const ftex_asset *file)
{
    const ftex_sidecar *sidecar = ftex_sidecar_in(file);
    const ftex_asset *witness = sidecar->texture ? sidecar->texture : sidecar->encoded;
    ftex_texture *texture =
        ftex_asset_header(witness ? witness : ftex_asset_sibling(file, ".ftex"));
    const bool has_size = texture && texture->mip_count;
    char *text = ftex_if_missing(&ftex_forge_target, has_size ? texture->width : sidecar->width,
                                 has_size ? texture->height : sidecar->height);
    ftex_texture_close(texture);
    return text;
}

static ftex_texture *open_texture(const ftex_asset *asset)
{
    char *path = ftex_asset_path(asset);
    ftex_error ignored; /* it is reported on the texture */
    ftex_texture *texture = ftex_texture_open(path, &ignored);
    free(path);
    return texture;
}

/* Whether an image is plainly not what a texture, made from another, shows. Either may be NULL. */
static bool shows_other_picture(const ftex_description *asker, const ftex_asset *asset,
                                const ftex_asset *image)
{
    bool is_ambiguous;
    if (asker->context.policy.ignores_sources || !asset || !image ||
        image == ftex_forge_image_of(asset, &is_ambiguous))
        return false;
    ftex_description with_image = {.budget = asker->budget};
    ftex_describe(asset, &with_image);
    ftex_set_source(&with_image, image, true, false);
    ftex_texture *texture = open_texture(asset);
    ftex_verdict verdict = {0};
    ftex_error ignored;
    const bool differs = texture && ftex_open_source(&with_image, &ignored) &&
                         ftex_judge_texture(texture, &with_image.context, &verdict, &ignored) &&
                         ftex_source_is(&verdict, FTEX_SOURCE_DIFFERS);
    ftex_verdict_free(&verdict);
    ftex_texture_close(texture);
    ftex_description_free(&with_image);
    return differs;
}

/* For a path whose extension the engine replaces by `suffix`, and that then gets to `wanted`. */
static ftex_finding *report_spelling(const ftex_asset *from, const char *key, const char *written,
                                     const ftex_asset *wanted, const char *suffix, const char *how,
                                     const char *effect, ftex_findings *findings)
{
    char *actual = ftex_asset_path_from(from->folder->absolute, wanted);
    ftex_finding *finding = ftex_report_misspelling(key, written, actual, how, effect, findings);
    const int stem = (int)(strlen(actual) - strlen(wanted->suffix));
    if (strcmp(wanted->suffix, suffix) != 0)
        ftex_fix_by_hand(finding, FTEX_REMEDY_EDIT_PROJECT, "rename %s to %.*s%s", actual, stem,
                         actual, suffix);
    else
        ftex_fix_by_hand(finding, FTEX_REMEDY_EDIT_PROJECT, "set %s to \"%.*s%s\"", key, stem,
                         actual, ftex_path_extension(written));
    free(actual);
    return finding;
}

static void report_invalid(const ftex_asset *file, const char *fallback, ftex_findings *findings)
{
    const ftex_sidecar *sidecar = ftex_sidecar_in(file);
    findings->rule = ftex_sidecar_invalid;
    if (file->refusal)
        ftex_add_finding(findings, "%s; %s", file->refusal->error.message, fallback)->line =
            file->refusal->line;
    else
        ftex_fix_by_hand(ftex_add_finding(findings, "compressed_file \"%.200s\" %s, so %s",
                                          sidecar->compressed_file, sidecar->refusal, fallback),
                         FTEX_REMEDY_EDIT_PROJECT,
                         "keep the .ftex in or below the sidecar's folder, and give "
                         "compressed_file a path from there");
}

static void report_never_compressed(bool is_astc, const char *fallback, ftex_findings *findings)
{
    ftex_finding *finding = ftex_add_finding_of(
        findings, ftex_missing_texture,
        "its settings ask for compression, but it names no compressed file, so %s", fallback);
    finding->cause = ftex_sprintf("likely %s was not installed when the pipeline ran",
                                  is_astc ? "the ASTC encoder" : "basisu");
    ftex_fix_by_hand(finding, FTEX_REMEDY_EDIT_PROJECT,
                     "%s, clear the pipeline's cache and run it again, and then forge_texture_tool",
                     is_astc ? "set compression to \"basisu\"" : "install basisu");
}

/* With the uses and the source of the .ftex that is made from it. Free the verdict in any case. */
static bool judge_intermediate(const ftex_description *made, ftex_import import,
                               ftex_verdict *verdict)
{
    const ftex_forge_facts *facts = ftex_forge_facts_of(&made->context);
    ftex_context context = {.name = facts->intermediate_path,
                            .storage = FTEX_BUILD_STEP,
                            .target = &ftex_forge_intermediate_target,
                            .uses = made->uses,
                            .use_count = made->use_count,
                            .import = import,
                            .source = made->context.source,
                            .policy = {.settings = made->suspect_settings,
                                       .ignores_sources = made->context.policy.ignores_sources}};
    ftex_texture *ktx2 = open_texture(facts->ktx2);
    ftex_error ignored;
    const bool is_judged = ktx2 && ftex_judge_texture(ktx2, &context, verdict, &ignored);
    ftex_texture_close(ktx2);
    return is_judged;
}

bool ftex_intermediate_shows_source(const ftex_description *description)
{
    bool matches = false;
    for (int y_from_alpha = 0; y_from_alpha < 2 && !matches; y_from_alpha++) {
        const ftex_import import = {.takes_y_from_alpha = y_from_alpha, .ignores_srgb_tag = true};
        ftex_verdict verdict = {0};
        matches = judge_intermediate(description, import, &verdict) &&
                  ftex_source_is(&verdict, FTEX_SOURCE_MATCHES);
        ftex_verdict_free(&verdict);
    }
    return matches;
}

/* Judges the intermediate in the place of the missing .ftex. */
static ftex_intermediate_state state_of_intermediate(const ftex_description *missing)
{
    ftex_verdict verdict = {0};
    bool is_faulty = !judge_intermediate(missing, ftex_forge_transcoding(missing->asset), &verdict);
    bool is_stale = false;
    for (size_t i = 0; i < verdict.findings.count; i++) {
        const ftex_finding *finding = &verdict.findings.items[i];
        const bool is_mismatch = finding->rule->number == FTEX_RULE_SOURCE_MISMATCH;
        is_stale |= finding->severity == FTEX_ERROR && is_mismatch;
        is_faulty |= finding->severity == FTEX_ERROR && !is_mismatch;
    }
    ftex_verdict_free(&verdict);
    return is_faulty  ? FTEX_INTERMEDIATE_FAULTY
           : is_stale ? FTEX_INTERMEDIATE_STALE
                      : FTEX_INTERMEDIATE_SOUND;
}

/* Only an intermediate that is there shows how far the pipeline came. */
static char *cause_of_missing(const ftex_forge_facts *facts, ftex_role role)
{
    if (!facts->intermediate)
        return NULL;
    return ftex_copy(
        role == FTEX_ROLE_NORMAL && ftex_lacks_normal_map_flags(facts->intermediate)
            ? "likely forge_texture_tool was not run; the .ktx2 also lacks a normal map's flags"
        : facts->intermediate_state
            ? "the .ktx2 that it is made from is damaged, wrong or out of date, so that comes first"
            : "likely the pipeline's second step, forge_texture_tool, was not run");
}

static void report_missing(const ftex_evidence *evidence, const char *fallback,
                           ftex_findings *findings)
{
    ftex_forge_facts *facts = ftex_forge_facts_of(evidence->context);
    if (facts->intermediate)
        facts->intermediate_state = state_of_intermediate(facts->description);
    if (facts->intermediate_state && facts->description->is_suspect_reported)
        return;
    char *name = ftex_path_with_extension(facts->stated->compressed_file, ".ftex");
    ftex_finding *finding = ftex_add_finding_of(findings, ftex_missing_texture,
                                                "%s does not exist, so %s", name, fallback);
    finding->detail = name;
    const ftex_asset *namesake = ftex_asset_sibling(facts->sidecar, ".ftex");
    if (namesake && !namesake->described_by) {
        finding->cause = ftex_sprintf("likely the files were renamed: %s is there", namesake->name);
        ftex_fix_by_hand(finding, FTEX_REMEDY_EDIT_PROJECT, "set compressed_file to \"%s\"",
                         namesake->name);
    } else if (facts->stated->is_astc) {
        finding->cause = ftex_copy("it was compressed as ASTC, which cannot become a .ftex");
        ftex_fix_by_hand(
            finding, FTEX_REMEDY_EDIT_PROJECT,
            "set compression to \"basisu\" under [texture] in pipeline.toml, delete %s, "
            "and run the pipeline and forge_texture_tool",
            facts->stated->compressed_file);
    } else {
        finding->cause = cause_of_missing(facts, evidence->identity.role);
    }
}

/* A texture is checked against one sidecar. Others may share it, if they describe the same. */
static void check_shared(const ftex_forge_facts *facts, ftex_findings *findings)
{
    const ftex_asset *shared = facts->stated->texture, *first = shared->described_by;
    if (!first || first == facts->sidecar)
        return;
    const ftex_asset *own = ftex_asset_sibling(facts->sidecar, ".ftex");
    const bool is_crossed = own && own != shared && ftex_same_stem(first, shared);
    ftex_texture *header = ftex_asset_header(shared);
    const bool has_other_size = ftex_states_other_size(facts->stated, header);
    ftex_texture_close(header);
    bool is_ambiguous;
    if (!is_crossed && !has_other_size &&
        !shows_other_picture(facts->description, shared,
                             ftex_forge_image_of(facts->sidecar, &is_ambiguous)))
        return;
    ftex_finding *finding =
        ftex_add_finding_of(findings, ftex_sidecar_mismatch,
                            "compressed_file leads to %s, which is the texture of %s, so the "
                            "engine shows that in place of %s",
                            shared->name, first->name,
                            is_crossed       ? own->name
                            : has_other_size ? "one of the size stated here"
                                             : "this sidecar's image");
    finding->cause = ftex_copy("likely the sidecar was copied from another texture's");
    finding->detail = ftex_copy(shared->name);
    if (is_crossed)
        ftex_fix_by_hand(finding, FTEX_REMEDY_EDIT_PROJECT, "set compressed_file to \"%s\"",
                         own->name);
    else
        ftex_fix_by_hand(finding, FTEX_REMEDY_EDIT_PROJECT,
                         "run the pipeline on the image, and then forge_texture_tool");
}

void ftex_check_sidecar(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_forge_facts *facts = ftex_forge_facts_of(evidence->context);
    const ftex_asset *file = facts->sidecar;
    const ftex_sidecar *sidecar = facts->stated;
    if (sidecar->texture)
        check_shared(facts, findings);
    if (sidecar->texture
            ? !sidecar->is_inexact
            : !file->refusal && !sidecar->compressed_file && !sidecar->wants_compression)
        return;
    char *fallback = fallback_of(file);
    if (file->refusal || sidecar->refusal)
        report_invalid(file, fallback, findings);
    else if (sidecar->texture)
        report_spelling(file, "compressed_file", sidecar->compressed_file, sidecar->texture,
                        ".ftex", NULL, fallback, findings);
    else if (sidecar->compressed_file)
        report_missing(evidence, fallback, findings);
    else
        report_never_compressed(sidecar->is_astc, fallback, findings);
    free(fallback);
}

static void report_misspelled_slot(const ftex_link *link, ftex_findings *findings)
{
    char *effect = ftex_sidecar_in(link->via)->compressed_file && !link->inexact_by
                       ? fallback_of(link->via)
                       : ftex_copy("it is not found");
    ftex_finding *finding =
        report_spelling(link->holder, link->use.slot, link->path, link->via, FTEX_SIDECAR_SUFFIX,
                        link->inexact_by, effect, findings);
    free(effect);
    /* If the slot spells its image right, the sidecar's name is at fault. */
    char *image = link->file ? ftex_asset_path_from(link->from->absolute, link->file) : NULL;
    if (image && strcmp(image, ftex_path_without_dot(link->path)) == 0) {
        char *name = ftex_path_with_extension(link->file->name, FTEX_SIDECAR_SUFFIX);
        ftex_fix_by_hand(finding, FTEX_REMEDY_EDIT_PROJECT, "rename %s to %s", link->via->name,
                         name);
        free(name);
    }
    free(image);
}

/* Images that differ only in their extension share a sidecar. */
static void check_slots_image(const ftex_description *description, const ftex_link *link,
                              ftex_findings *findings)
{
    const ftex_asset *made_from = ftex_sidecar_in(link->via)->image;
    if (!made_from || !link->file || link->file->kind != FTEX_ASSET_IMAGE ||
        link->file == made_from || !shows_other_picture(description, link->texture, link->file))
        return;
    ftex_finding *finding =
        ftex_add_finding_of(findings, ftex_sidecar_mismatch,
                            "%s is \"%s\", but %s describes %s, so the engine shows that instead",
                            link->use.slot, link->path, link->via->name, made_from->name);
    finding->detail = ftex_copy(link->path);
    ftex_fix_by_hand(finding, FTEX_REMEDY_EDIT_PROJECT,
                     "give the image a stem of its own, and run the pipeline on it");
}

void ftex_check_slots_via_sidecars(const ftex_description *description, ftex_findings *findings)
{
    const ftex_links links = ftex_distinct_links(description->asset);
    for (size_t i = 0; i < links.count; i++)
        if (links.items[i]->via && links.items[i]->is_inexact)
            report_misspelled_slot(links.items[i], findings);
        else if (links.items[i]->via)
            check_slots_image(description, links.items[i], findings);
    free(links.items);
}

static void check_uncompressed(const ftex_asset *file, ftex_findings *findings)
{
    ftex_links links = ftex_distinct_links(file), plain = {0};
    bool is_processed = false;
    for (size_t i = 0; i < links.count; i++) {
        ftex_link *link = links.items[i];
        is_processed |= link->texture != NULL;
        if (link->file && !link->is_inexact && !link->via && !link->texture)
            FTEX_PUSH(plain.items, plain.count, link);
    }
    if (is_processed)
        ftex_note_links(ftex_uncompressed_image, &plain,
                        "an image with no sidecar, which takes four times the VRAM", findings);
    free(plain.items);
    free(links.items);
}

void ftex_check_fmat(const ftex_asset *file, ftex_description *description, ftex_findings *findings)
{
    (void)description;
    if (!ftex_is_fmat(file))
        return;
    const size_t count = ((const ftex_fmat *)file->parsed)->material_count;
    if (file->refusal) {
        ftex_report_refusal(file->refusal, "the engine cannot use it", findings);
    } else if (count > MODEL_LOADERS_MAX_MATERIALS) {
        ftex_finding *finding = ftex_add_finding_of(
            findings, ftex_material_invalid,
            "it has %zu materials, and the engine's model loaders refuse more than %d", count,
            MODEL_LOADERS_MAX_MATERIALS);
        finding->severity = FTEX_WARNING; /* a program may read it without them */
        finding->detail = ftex_copy("count");
        ftex_fix_by_hand(finding, FTEX_REMEDY_EDIT_PROJECT, "merge materials, or split the model");
    }
    ftex_check_links(file, findings);
    check_uncompressed(file, findings);
}
