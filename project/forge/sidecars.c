/* Rules about the forge pipeline's sidecars, and the textures that they describe. */
#include "inspect/project/masters.h"
#include "project/forge/forge.h"
#include "project/forge/neighbours.h"
#include "support/base/text.h"
#include "validate/rules/evidence.h"

static void check_invalid(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_context *context = evidence->context;
    if (!ftex_forge(context)->sidecar ||
        (!ftex_forge(context)->refusal && !ftex_forge(context)->sidecar->refusal))
        return;
    char *fallback = ftex_sidecar_fallback(ftex_forge(context)->asset);
    if (ftex_forge(context)->refusal)
        ftex_add_finding(findings, "%s; %s", ftex_forge(context)->refusal->error.message, fallback)
            ->line = ftex_forge(context)->refusal->line;
    else
        ftex_fix_by_hand(ftex_add_finding(findings, "compressed_file \"%.200s\" %s, so %s",
                                          ftex_forge(context)->sidecar->compressed_file,
                                          ftex_forge(context)->sidecar->refusal, fallback),
                         FTEX_REMEDY_EDIT_PROJECT,
                         "keep the .ftex in or below the sidecar's folder, and give "
                         "compressed_file a path from there");
    free(fallback);
}

static bool states_other_size(const ftex_sidecar *sidecar, const ftex_texture *texture)
{
    return sidecar && texture && texture->mip_count && sidecar->width &&
           (sidecar->width != texture->width || sidecar->height != texture->height);
}

/* A master that was only exported at another scale may still give this very texture. */
static bool report_resized_master(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_context *context = evidence->context;
    const ftex_sidecar *sidecar = ftex_forge(context)->sidecar;
    const ftex_source_match *master = evidence->source;
    if (!ftex_forge(context)->pipeline || !sidecar || !sidecar->original_width || !master ||
        !master->width ||
        (master->width == sidecar->original_width && master->height == sidecar->original_height))
        return false;
    ftex_image_size size = ftex_forge_shrunk(
        (ftex_image_size){.width = master->width, .height = master->height}, sidecar->max_size);
    if (size.width == evidence->texture->width && size.height == evidence->texture->height)
        return false;
    ftex_finding *finding =
        ftex_add_finding(findings, "it was made from a master of %ux%u, but %s is now %ux%u",
                         (unsigned)sidecar->original_width, (unsigned)sidecar->original_height,
                         context->source.path, (unsigned)master->width, (unsigned)master->height);
    finding->detail =
        ftex_sprintf("master of %ux%u", (unsigned)master->width, (unsigned)master->height);
    ftex_fix_by_hand(finding, FTEX_REMEDY_ENCODE,
                     "run the pipeline again, and then forge_texture_tool");
    return true;
}

static void check_size(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_context *context = evidence->context;
    const ftex_texture *texture = evidence->texture;
    const ftex_sidecar *sidecar = ftex_forge(context)->sidecar;
    if (report_resized_master(evidence, findings) || !states_other_size(sidecar, texture))
        return;
    ftex_finding *finding =
        ftex_add_finding(findings, "it is %ux%u, but %s says %ux%u", (unsigned)texture->width,
                         (unsigned)texture->height, ftex_forge(context)->sidecar_path,
                         (unsigned)sidecar->width, (unsigned)sidecar->height);
    finding->detail =
        ftex_sprintf("%ux%u for %ux%u", (unsigned)texture->width, (unsigned)texture->height,
                     (unsigned)sidecar->width, (unsigned)sidecar->height);
    const ftex_source_match *image = evidence->source;
    if (image && image->width == texture->width && image->height == texture->height &&
        !ftex_forge(context)->pipeline) {
        finding->cause = ftex_sprintf("%s has the texture's size, so the sidecar is likely out of "
                                      "date",
                                      context->source.path);
        ftex_fix_by_hand(finding, FTEX_REMEDY_EDIT_PROJECT,
                         "run the pipeline on the image again, and then forge_texture_tool; or set "
                         "output_width and output_height in %s to %u and %u",
                         ftex_forge(context)->sidecar_path, (unsigned)texture->width,
                         (unsigned)texture->height);
        return;
    }
    finding->cause = ftex_copy("likely the image was processed again and the .ftex was not remade, "
                               "or the sidecar belongs to another texture");
    finding->remedy = (ftex_remedy){
        .kind = FTEX_REMEDY_ENCODE, .width = sidecar->width, .height = sidecar->height};
}

/* A texture is checked against one sidecar. Others may share it, if they describe the same. */
static void check_shared(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_asset *sidecar = ftex_forge(evidence->context)->asset,
                     *shared = ftex_facts_of(sidecar)->texture;
    const ftex_asset *first = ftex_facts_of(shared)->described_by;
    if (!first || first == sidecar)
        return;
    const ftex_asset *own = ftex_asset_sibling(sidecar, ".ftex");
    bool crossed = own && own != shared && ftex_same_stem(first, shared);
    ftex_texture *header = ftex_asset_header(shared);
    bool differs = states_other_size(ftex_forge(evidence->context)->sidecar, header);
    ftex_texture_close(header);
    if (!crossed && !differs &&
        !ftex_shows_other_picture(evidence->context, shared, ftex_lineage_beside(sidecar).source))
        return;
    ftex_finding *finding = ftex_add_finding(findings,
                                             "compressed_file leads to %s, which is the texture of "
                                             "%s, so the engine shows that in place of %s",
                                             shared->name, first->name,
                                             crossed   ? own->name
                                             : differs ? "one of the size stated here"
                                                       : "this sidecar's image");
    finding->cause = ftex_copy("likely the sidecar was copied from another texture's");
    finding->detail = ftex_copy(shared->name);
    if (crossed)
        ftex_fix_by_hand(finding, FTEX_REMEDY_EDIT_PROJECT, "set compressed_file to \"%s\"",
                         own->name);
    else
        ftex_fix_by_hand(finding, FTEX_REMEDY_EDIT_PROJECT,
                         "run the pipeline on the image, and then forge_texture_tool");
}

/* Images that differ only in their extension share a sidecar. */
static void check_slot_images(const ftex_evidence *evidence, ftex_findings *findings)
{
    FTEX_EACH_LINK(link, ftex_forge(evidence->context)->asset)
    {
        const ftex_asset *made_from = ftex_facts_of(link->sidecar)->image;
        if (link->inexact || !made_from || !link->file || link->file->kind != FTEX_ASSET_IMAGE ||
            link->file == made_from ||
            !ftex_shows_other_picture(evidence->context, link->texture, link->file))
            continue;
        ftex_finding *finding = ftex_add_finding(
            findings, "%s is \"%s\", but %s describes %s, so the engine shows that instead",
            link->slot->name, link->slot->path, link->sidecar->name, made_from->name);
        finding->detail = ftex_copy(link->slot->path);
        ftex_fix_by_hand(finding, FTEX_REMEDY_EDIT_PROJECT,
                         "give the image a stem of its own, and run the pipeline on it");
    }
}

/* Says what shows that a normal map missed a flag, or gives NULL. The .ktx2 outranks the sidecar,
 * which is not rewritten when basisu is run again by hand. */
static ftex_finding *report_missed_flag(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_context *context = evidence->context;
    const ftex_texture *texture = evidence->texture, *ktx2 = ftex_forge(context)->intermediate;
    const char *name = ftex_forge(context)->intermediate_path;
    bool has_ktx2 = ktx2 && ftex_is_basis(ktx2) && ktx2->width == texture->width &&
                    ktx2->height == texture->height;
    ftex_finding *finding = NULL;
    if (has_ktx2 && !ktx2->basis.srgb)
        return ktx2->basis.lacks_alpha && texture->format->codec == FTEX_BC5
                   ? ftex_add_finding(findings,
                                      "%s has no alpha, so it was encoded without "
                                      "-separate_rg_to_color_alpha and will lose Y when next "
                                      "transcoded",
                                      name)
                   : NULL;
    if (has_ktx2)
        finding = ftex_add_finding(findings,
                                   "%s is tagged sRGB, so basisu ran without -normal_map and "
                                   "filtered its mips as colour",
                                   name);
    else if (ftex_forge(context)->sidecar && ftex_forge(context)->sidecar->states_normal_map &&
             !ftex_forge(context)->sidecar->normal_map)
        finding = ftex_add_finding(findings,
                                   "%s says \"normal_map\": false, so basisu ran without "
                                   "-normal_map and filtered the mips as colour",
                                   ftex_forge(context)->sidecar_path);
    if (finding)
        finding->detail = ftex_copy("srgb");
    return finding;
}

static void check_encoder_flags(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_context *context = evidence->context;
    ftex_role role = evidence->identity.role;
    ftex_finding *finding = NULL;
    if (!evidence->texture->format || evidence->texture->traits.is_image)
        return;
    if (role == FTEX_ROLE_NORMAL)
        finding = report_missed_flag(evidence, findings);
    else if (role && ftex_forge(context)->sidecar && ftex_forge(context)->sidecar->normal_map)
        finding = ftex_add_finding(findings,
                                   "%s says \"normal_map\": true, so this %s texture was encoded "
                                   "with a normal map's flags, which drop its blue",
                                   ftex_forge(context)->sidecar_path, ftex_role_name(role));
    if (!finding)
        return;
    finding->is_beyond_texture = true;
    char *cure = ftex_forge_rename_cure(context, role);
    if (cure) {
        finding->cause = ftex_copy("the pipeline picks the flags by file name: only _normal, "
                                   "_normals, _nrm, _norm and normal_map mean a normal map");
        ftex_fix_by_hand(finding, FTEX_REMEDY_EDIT_PROJECT, "%s", cure);
    }
    free(cure);
}

static void check_others(const ftex_evidence *evidence, ftex_findings *findings)
{
    if (ftex_forge(evidence->context)->sidecar)
        check_shared(evidence, findings);
    else
        check_slot_images(evidence, findings);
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

static const ftex_rule rules[] = {
    {.id = "sidecar-invalid",
     .severity = FTEX_ERROR,
     .what = "The engine cannot use a .meta.json sidecar.",
     .why = FTEX_FALLS_BACK,
     .looks = FTEX_LOOKS_RIGHT,
     .detection = "It does not start with JSON, or its `compression` object has no "
                  "`compressed_file`, or that path is absolute, has `..` before a slash or at its "
                  "end, or has 512 characters or more.",
     .fix = "Mend the sidecar, or run the pipeline on its image again.",
     .remedy = FTEX_REMEDY_EDIT_PROJECT,
     .check = {[FTEX_EACH_PROJECT_FILE] = check_invalid}},
    {.id = "sidecar-mismatch",
     .severity = FTEX_ERROR,
     .what = "A texture is not the one that its sidecar describes.",
     .why = "The texture is left over from an earlier image, or belongs to another.",
     .looks = "The game shows an old picture, or another texture's.",
     .detection = "`output_width` and `output_height` are compared with the header, and "
                  "`original_width` and `original_height` with the master. Or the sidecar "
                  "leads to another sidecar's texture, while its own lies beside it or its image "
                  "shows something else.",
     .blind = "A sidecar need not state a size.",
     .fix = "Encode the image again, or correct the sidecar.",
     .remedy = FTEX_REMEDY_EDIT_PROJECT,
     .check = {[FTEX_EACH_TEXTURE] = check_size, [FTEX_EACH_PROJECT_FILE] = check_others},
     .explains = left_over_explains},
    {.id = "encoder-flags",
     .severity = FTEX_WARNING,
     .what = "A texture was encoded with the wrong basisu flags.",
     .why = "Without -normal_map, mips are filtered as sRGB and distant surfaces tilt.",
     .looks = "Surfaces tilt a little in the distance, and the next rebuild may break the texture.",
     .detection = "The .ktx2 beside a normal map is tagged sRGB or has no alpha; or, with no such "
                  "file, its sidecar says `\"normal_map\": false`. Also a sidecar that says `true` "
                  "of a colour or data texture.",
     .blind = "With neither file, only the texels can tell: see mip-drift.",
     .fix = "Encode it again with the right flags, and name the image so that the pipeline picks "
            "them.",
     .remedy = FTEX_REMEDY_ENCODE,
     .check = {[FTEX_EACH_TEXTURE] = check_encoder_flags},
     .explains = flags_explain},
};

const ftex_rule_group ftex_sidecar_rules = {"sidecar", rules, FTEX_COUNT(rules)};
