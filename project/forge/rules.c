/* The rules that only the forge engine has, and their checks of a texture, which open no file. */
#include <string.h>

#include "project/forge/forge.h"
#include "support/base/path.h"

#define FALLS_BACK "The engine silently loads the uncompressed image instead."
#define LOOKS_RIGHT "It looks right, but takes four times the video memory."

bool ftex_states_other_size(const ftex_sidecar *sidecar, const ftex_texture *texture)
{
    return texture && texture->mip_count && sidecar->width &&
           (sidecar->width != texture->width || sidecar->height != texture->height);
}

/* A master that was only exported at another scale may still give this very texture. */
static bool report_resized_master(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_forge_facts *facts = ftex_forge_facts_of(evidence->context);
    const ftex_sidecar *sidecar = facts->stated;
    const ftex_source_match *master = evidence->source;
    if (!facts->pipeline || !sidecar->original_width || !master || !master->width ||
        (master->width == sidecar->original_width && master->height == sidecar->original_height))
        return false;
    ftex_image_size size = ftex_forge_shrunk(
        (ftex_image_size){.width = master->width, .height = master->height}, sidecar->max_size);
    if (size.width == evidence->texture->width && size.height == evidence->texture->height)
        return false;
    ftex_finding *finding = ftex_add_finding(
        findings, "it was made from a master of %ux%u, but %s is now %ux%u",
        (unsigned)sidecar->original_width, (unsigned)sidecar->original_height,
        evidence->context->source.path, (unsigned)master->width, (unsigned)master->height);
    finding->detail =
        ftex_sprintf("master of %ux%u", (unsigned)master->width, (unsigned)master->height);
    ftex_fix_by_hand(finding, FTEX_REMEDY_ENCODE,
                     "run the pipeline again, and then forge_texture_tool");
    return true;
}

static void check_size(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_forge_facts *facts = ftex_forge_facts_of(evidence->context);
    const ftex_sidecar *sidecar = facts->stated;
    const unsigned width = evidence->texture->width, height = evidence->texture->height;
    if (report_resized_master(evidence, findings) ||
        !ftex_states_other_size(sidecar, evidence->texture))
        return;
    ftex_finding *finding =
        ftex_add_finding(findings, "it is %ux%u, but %s says %ux%u", width, height,
                         facts->sidecar_path, (unsigned)sidecar->width, (unsigned)sidecar->height);
    finding->detail = ftex_sprintf("%ux%u for %ux%u", width, height, (unsigned)sidecar->width,
                                   (unsigned)sidecar->height);
    const ftex_source_match *image = evidence->source;
    if (image && image->width == width && image->height == height && !facts->pipeline) {
        finding->cause = ftex_sprintf("%s has the texture's size, so the sidecar is likely out of "
                                      "date",
                                      evidence->context->source.path);
        ftex_fix_by_hand(finding, FTEX_REMEDY_EDIT_PROJECT,
                         "run the pipeline on the image again, and then forge_texture_tool; or set "
                         "output_width and output_height in %s to %u and %u",
                         facts->sidecar_path, width, height);
        return;
    }
    finding->cause = ftex_copy("likely the image was processed again and the .ftex was not remade, "
                               "or the sidecar belongs to another texture");
    finding->remedy = (ftex_remedy){
        .kind = FTEX_REMEDY_ENCODE, .width = sidecar->width, .height = sidecar->height};
}

/* Says what shows that a normal map missed a flag, or gives NULL. The .ktx2 outranks the sidecar,
 * which is not rewritten when basisu is run again by hand. */
static ftex_finding *report_missed_flag(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_forge_facts *facts = ftex_forge_facts_of(evidence->context);
    const ftex_texture *texture = evidence->texture;
    const ftex_intermediate *ktx2 = facts->intermediate;
    const bool has_ktx2 =
        ktx2 && ktx2->is_basis && ktx2->width == texture->width && ktx2->height == texture->height;
    ftex_finding *finding = NULL;
    if (has_ktx2 && !ktx2->srgb)
        return ktx2->lacks_alpha && texture->format->codec == FTEX_BC5
                   ? ftex_add_finding(findings,
                                      "%s has no alpha, so it was encoded without "
                                      "-separate_rg_to_color_alpha and will lose Y when next "
                                      "transcoded",
                                      facts->intermediate_path)
                   : NULL;
    if (has_ktx2)
        finding = ftex_add_finding(findings,
                                   "%s is tagged sRGB, so basisu ran without -normal_map and "
                                   "filtered its mips as colour",
                                   facts->intermediate_path);
    else if (facts->stated->states_normal_map && !facts->stated->normal_map)
        finding = ftex_add_finding(findings,
                                   "%s says \"normal_map\": false, so basisu ran without "
                                   "-normal_map and filtered the mips as colour",
                                   facts->sidecar_path);
    if (finding)
        finding->detail = ftex_copy("srgb");
    return finding;
}

static void check_encoder_flags(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_forge_facts *facts = ftex_forge_facts_of(evidence->context);
    const ftex_role role = evidence->identity.role;
    ftex_finding *finding = NULL;
    if (!evidence->texture->format || evidence->texture->traits.is_image)
        return;
    /* Only normal maps get linear values, so an sRGB .ktx2 has been made again by hand. */
    const bool was_remade = facts->intermediate && facts->intermediate->srgb;
    if (role == FTEX_ROLE_NORMAL)
        finding = report_missed_flag(evidence, findings);
    else if (facts->stated->normal_map && !was_remade)
        finding = ftex_add_finding(findings,
                                   "%s says \"normal_map\": true, so this %s%stexture was encoded "
                                   "with a normal map's flags, which drop its blue",
                                   facts->sidecar_path, role ? ftex_role_name(role) : "",
                                   role ? " " : "");
    if (!finding)
        return;
    finding->is_beyond_texture = true;
    const char *cause = ftex_why_flags_are_wrong(evidence->context, role);
    char *cure = ftex_cure_for_flags(evidence->context, role);
    finding->cause = cause ? ftex_copy(cause) : NULL;
    if (cure)
        ftex_fix_by_hand(finding, FTEX_REMEDY_EDIT_PROJECT, "%s", cure);
    free(cure);
}

/* The weightiest slot of a .fmat from which no sidecar leads the engine on to this .ftex, or NULL.
 * A sidecar that is broken has a finding of its own. */
static const ftex_link *slot_that_misses(const ftex_asset *texture)
{
    const ftex_link *first = NULL;
    for (size_t i = 0; ftex_has_suffix(texture, ".ftex") && i < texture->linked_by.count; i++) {
        const ftex_link *link = texture->linked_by.items[i];
        const ftex_sidecar *sidecar = ftex_sidecar_in(link->via);
        if (link->texture == texture && ftex_is_fmat(link->holder) &&
            !(link->via && link->via->refusal) && !sidecar->compressed_file &&
            !sidecar->wants_compression &&
            (!first || ftex_compare_speakers(link->holder, first->holder) < 0))
            first = link;
    }
    return first;
}

static void check_unused(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_asset *asset = ftex_forge_facts_of(evidence->context)->description->asset;
    const ftex_link *link = slot_that_misses(asset);
    if (!link)
        return;
    const char *image = ftex_path_name(link->path);
    char *fallback =
        ftex_if_missing(evidence->target, evidence->texture->width, evidence->texture->height);
    char *wanted = ftex_path_with_extension(image, FTEX_SIDECAR_SUFFIX);
    char *misnamed = ftex_sprintf("%s" FTEX_SIDECAR_SUFFIX, image);
    ftex_finding *finding = ftex_add_finding(findings, "%s in %s is \"%s\", but %s %s, so %s",
                                             link->use.slot, link->holder->name, link->path, wanted,
                                             link->via ? "names no texture" : "does not exist",
                                             link->file ? fallback : "it is not loaded");
    if (link->via) {
        ftex_doubt(finding, FTEX_POSSIBLE);
        ftex_fix_by_hand(
            finding, FTEX_REMEDY_EDIT_PROJECT,
            "unless it is meant to stay uncompressed, give %s a \"compression\" object "
            "with a \"compressed_file\"",
            wanted);
    } else if (asset->described_by && strcmp(asset->described_by->name, misnamed) == 0) {
        ftex_fix_by_hand(finding, FTEX_REMEDY_EDIT_PROJECT, "rename %s to %s", misnamed, wanted);
    } else if (!((const ftex_fmat *)link->holder->parsed)->leads_somewhere) {
        ftex_doubt(finding, FTEX_POSSIBLE); /* the program may look in another folder */
    }
    free(misnamed);
    free(wanted);
    free(fallback);
}

static bool left_over_explains(const ftex_finding *cause, const ftex_finding *symptom)
{
    return cause->rule->explains == left_over_explains &&
           cause->remedy.kind == FTEX_REMEDY_ENCODE &&
           ftex_is_among(FTEX_RULE_BIT(SOURCE_MISMATCH) | FTEX_RULE_BIT(SOURCE_NOT_COMPARED),
                         symptom->rule);
}

static bool flags_explain(const ftex_finding *cause, const ftex_finding *symptom)
{
    if (cause->rule->explains == flags_explain)
        return cause->detail && symptom->rule->number == FTEX_RULE_MIP_DRIFT;
    return ftex_is_among(FTEX_RULE_BIT(NORMAL_Y_CONSTANT) | FTEX_RULE_BIT(NORMAL_Y_FOREIGN) |
                             FTEX_RULE_BIT(NOT_A_NORMAL_MAP) | FTEX_RULE_BIT(LINEAR_COLOR) |
                             FTEX_RULE_BIT(MISSING_CHANNEL) | FTEX_RULE_BIT(ROLE_CONFLICT),
                         cause->rule);
}

enum { SIDECAR_INVALID, SIDECAR_MISMATCH, ENCODER_FLAGS, UNUSED_TEXTURE, UNCOMPRESSED_IMAGE };

static const ftex_rule rules[] = {
    [SIDECAR_INVALID] =
        {.id = "sidecar-invalid",
         .severity = FTEX_ERROR,
         .what = "The engine cannot use a .meta.json sidecar.",
         .why = FALLS_BACK,
         .looks = LOOKS_RIGHT,
         .detection = "It is not JSON, or the `compressed_file` of its `compression` is missing, "
                      "is absolute, has `..` as a folder, or has 512 characters or more.",
         .fix = "Mend the sidecar, or run the pipeline on its image again.",
         .remedy = FTEX_REMEDY_EDIT_PROJECT},
    [SIDECAR_MISMATCH] =
        {.id = "sidecar-mismatch",
         .severity = FTEX_ERROR,
         .what = "A texture is not the one that its sidecar describes.",
         .why = "The texture is left over from an earlier image, or belongs to another.",
         .looks = "The game shows an old picture, or another texture's.",
         .detection = "The sizes in the sidecar differ from those of the texture or its image, or "
                      "the sidecar leads to another image's texture.",
         .fix = "Encode the image again, or correct the sidecar.",
         .remedy = FTEX_REMEDY_EDIT_PROJECT,
         .check = {[FTEX_EACH_TEXTURE] = check_size},
         .explains = left_over_explains},
    [ENCODER_FLAGS] =
        {.id = "encoder-flags",
         .severity = FTEX_WARNING,
         .what = "A texture was encoded with the wrong basisu flags.",
         .why = "Without -normal_map, a normal map's mips are filtered as sRGB.",
         .looks = "Surfaces tilt a little in the distance.",
         .detection = "The .ktx2 beside a normal map is sRGB or has no alpha, or the sidecar's "
                      "`normal_map` does not suit the texture's role.",
         .blind = "Textures that have neither file.",
         .fix = "Name the image so that the pipeline picks the right flags, and encode it again.",
         .remedy = FTEX_REMEDY_ENCODE,
         .check = {[FTEX_EACH_TEXTURE] = check_encoder_flags},
         .explains = flags_explain},
    [UNUSED_TEXTURE] = {.id = "unused-texture",
                        .severity = FTEX_ERROR,
                        .what = "A .ftex is never loaded, because no sidecar leads to it.",
                        .why = FALLS_BACK,
                        .looks = LOOKS_RIGHT,
                        .detection =
                            "A .fmat names an image that has a .ftex, but `NAME.meta.json` is "
                            "missing or misnamed. It is a note if that may be intended.",
                        .fix = "Commit the image's sidecar, or run the pipeline to write it.",
                        .remedy = FTEX_REMEDY_EDIT_PROJECT,
                        .check = {[FTEX_EACH_TEXTURE] = check_unused}},
    [UNCOMPRESSED_IMAGE] = {.id = "uncompressed-image",
                            .severity = FTEX_NOTE,
                            .what = "A .fmat names an image that was never compressed.",
                            .why = FALLS_BACK,
                            .looks = LOOKS_RIGHT,
                            .detection = "The image has neither a sidecar nor a .ftex, though the "
                                         "file's other textures are compressed.",
                            .fix = "Run the pipeline on the image, and then forge_texture_tool.",
                            .remedy = FTEX_REMEDY_EDIT_PROJECT},
};

const ftex_rule_group ftex_forge_rules = {"forge", rules, FTEX_COUNT(rules)};
const ftex_rule *const ftex_sidecar_invalid = &rules[SIDECAR_INVALID];
const ftex_rule *const ftex_sidecar_mismatch = &rules[SIDECAR_MISMATCH];
const ftex_rule *const ftex_uncompressed_image = &rules[UNCOMPRESSED_IMAGE];
