/* The rules that compare a texture with the image that it was made from. */
#include <inttypes.h>
#include <math.h>

#include "support/base/text.h"
#include "validate/rules/evidence.h"

static const char *cause_of(const ftex_evidence *evidence, ftex_cause cause)
{
    if (evidence->source->took_gamma_chunk)
        return "likely encoded by nvcompress, which converts a PNG by its gAMA chunk";
    switch (cause) {
    case FTEX_CAUSE_NONE:
    case FTEX_CAUSE_LOCAL_EDIT:
        if (evidence->source->decoder_warned)
            return "likely the image is damaged, as its decoder warns";
        if (evidence->source->was_shrunk_with_holes &&
            (evidence->identity.role == FTEX_ROLE_NORMAL ||
             evidence->identity.role == FTEX_ROLE_DATA))
            return "either the image was changed after the texture was made, or shrinking it "
                   "blackened its transparent texels, which saving it without alpha prevents";
        return "likely the image was changed after the texture was made";
    case FTEX_CAUSE_UPSIDE_DOWN:
        return ftex_cause_of_mistake(evidence, FTEX_FLIPPED_ROWS,
                                     "likely encoded with a vertical flip");
    case FTEX_CAUSE_ALPHA_LOST:
        return "likely encoded without alpha, which its material needs to show the holes";
    case FTEX_CAUSE_HOLES:
        return "likely the encoder stored black as BC1's transparent colour, which shows wherever "
               "alpha is tested or blended";
    default:
        return "likely the image was changed after the texture was made, or an encoder option "
               "changed it";
    }
}

/* In degrees or codes, so that more is worse. */
static double typical_error(const ftex_loss *loss)
{
    return loss->has_angles ? loss->mean_degrees : 255 * pow(10, -loss->psnr / 20);
}

/* A build for DirectX may flip the green of OpenGL images on purpose. */
static void allow_for_build_flip(ftex_build_flip flip, ftex_finding *finding)
{
    if (flip == FTEX_NO_FLIP)
        return;
    if (flip != FTEX_FLIP_UNSTATED)
        ftex_doubt(finding, flip == FTEX_FLIP_MEANT ? FTEX_POSSIBLE : FTEX_LIKELY);
    ftex_fix_by_hand(finding, FTEX_REMEDY_EDIT_PROJECT, "%s",
                     flip == FTEX_FLIP_UNSTATED
                         ? "encode the image again, or set --convention if your build flips green "
                           "on purpose"
                         : "encode the image again, unless your build flips green on purpose");
}

static void check_mismatch(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_source_match *source = evidence->source;
    if (!source || source->verdict != FTEX_SOURCE_DIFFERS)
        return;
    const char *image = evidence->context->source.path;
    ftex_finding *finding =
        ftex_add_finding(findings, "this is not what %s shows%s: %s", image ? image : "its image",
                         source->is_bottom_up ? ", read bottom-up" : "", source->why.message);
    ftex_blame_texels(evidence, 0,
                      source->may_be_blunders
                          ? "either the encoder missed scattered blocks, or the image was retouched"
                          : cause_of(evidence, source->cause),
                      finding);
    finding->region = source->region;
    finding->amount = typical_error(&source->loss);
    finding->detail = source->cause && !source->is_scattered
                          ? ftex_copy(ftex_cause_name(source->cause))
                          : ftex_sprintf("stale %08" PRIx32, source->checksum);
    if (source->cause == FTEX_CAUSE_HOLES) {
        ftex_doubt(finding, FTEX_LIKELY);
        ftex_fix_by_hand(
            finding, FTEX_REMEDY_ENCODE, "%s",
            source->has_alpha
                ? "encode the image again as BC3, or with an encoder that keeps black opaque; "
                  "opaque BC1 would lose its alpha"
                : "encode the image again as opaque BC1, with transparent black turned off");
    }
    if (source->took_gamma_chunk)
        ftex_fix_by_hand(finding, FTEX_REMEDY_ENCODE,
                         "save the image without its gAMA chunk, then encode it again");
    if (source->cause == FTEX_CAUSE_ALPHA_LOST)
        ftex_fix_by_hand(finding, FTEX_REMEDY_ENCODE, "encode the image again, with its alpha");
    if (source->cause == FTEX_CAUSE_GREEN_FLIPPED)
        allow_for_build_flip(ftex_weigh_flip(evidence->verdict), finding);
    /* Two guesses: that the image is the source, and that the rows are reversed or the encoder
     * is sound. */
    bool is_stale = !source->cause || source->cause == FTEX_CAUSE_LOCAL_EDIT;
    if ((is_stale && source->is_bottom_up) ||
        (source->may_be_blunders && !evidence->context->source.image.is_known))
        ftex_doubt(finding, FTEX_LIKELY);
}

static void report_other_art(const ftex_evidence *evidence, ftex_findings *findings)
{
    ftex_finding *finding = ftex_add_finding(
        findings,
        "%s has its name but shows another picture, so it was not taken for the source: %s",
        evidence->context->source.path, evidence->source->why.message);
    ftex_doubt(finding, FTEX_POSSIBLE);
    ftex_fix_by_hand(finding, FTEX_REMEDY_NONE,
                     "if that image is the source, the texture is stale: encode it again");
}

static void check_not_compared(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_given_source *given = &evidence->context->source;
    const ftex_source_match *source = evidence->source;
    if (source && source->verdict == FTEX_SOURCE_OTHER_ART) {
        report_other_art(evidence, findings);
        return;
    }
    const char *why =
        source && source->verdict > FTEX_SOURCE_DIFFERS ? source->why.message : given->trouble;
    if (!why || evidence->context->policy.ignores_sources || !evidence->texture->format ||
        !evidence->texture->mip_count || !evidence->texture->surfaces->sound)
        return;
    ftex_finding *finding = ftex_add_finding(findings, "this was not compared with %s: %s",
                                             given->path ? given->path : "its image", why);
    if (source && source->is_lfs_pointer)
        ftex_fix_by_hand(finding, FTEX_REMEDY_RESTORE, "fetch the image with git lfs pull");
    else if (source && source->verdict == FTEX_SOURCE_INCOMPARABLE)
        ftex_fix_by_hand(finding, FTEX_REMEDY_EDIT_PROJECT,
                         "check by eye that it is current, and turn this rule off for the file");
    if (!given->image.is_known)
        ftex_doubt(finding, FTEX_POSSIBLE);
}

/* A picture that is flipped or the like is far from its source without having lost anything. */
static void check_loss_against_source(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_source_match *source = evidence->source;
    if (!source || source->verdict > FTEX_SOURCE_DIFFERS ||
        (source->cause && source->cause < FTEX_CAUSE_ALPHA_LOST))
        return;
    const ftex_loss *loss = &evidence->source->loss;
    const ftex_loss_limits *limits = &evidence->context->policy.settings.limits;
    const char *image =
        evidence->context->source.path ? evidence->context->source.path : "its image";
    ftex_finding *finding;
    if (loss->has_angles && limits->max_mean > 0 && loss->mean_degrees > limits->max_mean)
        finding = ftex_add_finding(findings,
                                   "its normals are %.2f degrees from those of %s on average (99%% "
                                   "within %.1f), and the limit is %g",
                                   loss->mean_degrees, image, loss->p99_degrees, limits->max_mean);
    else if (!loss->has_angles && loss->psnr < limits->min_psnr)
        finding = ftex_add_finding(findings,
                                   "its PSNR against %s is %.2f dB, and the least allowed is %g",
                                   image, loss->psnr, limits->min_psnr);
    else
        return;
    ftex_blame_texels(evidence, 0, NULL, finding)->amount = typical_error(loss);
    ftex_fix_by_hand(finding, FTEX_REMEDY_ENCODE, "%s",
                     source->verdict == FTEX_SOURCE_MATCHES
                         ? "encode it at a higher quality or in a finer format, or relax the limit"
                         : "it is not the same picture either: encode it again if it is stale, or "
                           "turn this rule off for it if it was retouched");
}

/* Below this quality a JPEG's steps are wider than those of the standard's own example, which was
 * chosen to be just visible in a photograph; lighting makes more of them. Tools default to 75 or
 * more. */
enum { LEAST_JPEG_QUALITY = 50 };

static void check_loss(const ftex_evidence *evidence, ftex_findings *findings)
{
    const unsigned quality = evidence->texture->traits.jpeg_quality;
    check_loss_against_source(evidence, findings);
    if (quality == 0 || quality >= LEAST_JPEG_QUALITY ||
        evidence->identity.role != FTEX_ROLE_NORMAL)
        return;
    ftex_finding *finding = ftex_add_finding(
        findings,
        "this normal map is a JPEG of about quality %u, so its blocks show in the lighting",
        quality);
    ftex_blame_texels(evidence, 0, NULL, finding)->amount = LEAST_JPEG_QUALITY / (double)quality;
    finding->detail = ftex_copy("coarse-jpeg");
    ftex_doubt(finding, FTEX_LIKELY);
    ftex_fix_by_hand(finding, FTEX_REMEDY_CHANGE_MASTER,
                     "export it again from the original, as PNG or at quality 90 or more");
}

static const ftex_rule rules[] = {
    {.id = "source-mismatch",
     .number = FTEX_RULE_SOURCE_MISMATCH,
     .severity = FTEX_ERROR,
     .what = "The texture is not what its source image shows.",
     .why = "The texture is stale or was altered, and the next rebuild will change it.",
     .looks = "The game does not show what the artist last saved.",
     .detection = "The largest mip is compared with the image, allowing for compression and "
                  "resizing. docs/sources.md says when it is only a warning or a note.",
     .blind = "Edits that are smaller than compression noise.",
     .fix = "Encode the image again.",
     .remedy = FTEX_REMEDY_ENCODE,
     .check = {[FTEX_EACH_TEXTURE] = check_mismatch}},
    {.id = "source-not-compared",
     .number = FTEX_RULE_SOURCE_NOT_COMPARED,
     .severity = FTEX_WARNING,
     .what = "A texture could not be compared with its source image.",
     .why = "A stale texture would go unseen.",
     .detection =
         "The image is unreadable or under half the texture's size, several images share the name, "
         "or the texture is a cube or an array. It is a note if the image may not be the source.",
     .fix = "Put the real image there, as " FTEX_IMAGE_KINDS ".",
     .remedy = FTEX_REMEDY_RESTORE,
     .check = {[FTEX_EACH_TEXTURE] = check_not_compared}},
    {.id = "compression-loss",
     .number = FTEX_RULE_COMPRESSION_LOSS,
     .severity = FTEX_ERROR,
     .what = "Compression lost too much detail.",
     .why = "The texture is blockier or blurrier than the project allows.",
     .looks = "Up close, gradients band and highlights break into blocks.",
     .detection = "The loss against the source is past --max-mean or --min-psnr. A JPEG normal map "
                  "below quality 50 is a warning.",
     .blind = "Other textures that have no source, and the smaller mips.",
     .fix = "Encode it at a higher quality or in a finer format, or relax the limit.",
     .remedy = FTEX_REMEDY_ENCODE,
     .check = {[FTEX_EACH_TEXTURE] = check_loss}},
};

const ftex_rule_group ftex_source_rules = {"source", rules, FTEX_COUNT(rules)};
