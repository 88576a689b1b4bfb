/* Rules about a file's header and tables. The containers detect these, as defects. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "support/base/text.h"
#include "validate/rules/evidence.h"

/* What a defect does to the game. Owned. */
static char *consequence_of(const ftex_evidence *evidence, const ftex_defect *defect)
{
    const ftex_texture *texture = evidence->texture;
    if (defect->kind == FTEX_DEFECT_BLOCK_ALIGNMENT)
        return ftex_copy(evidence->target->if_unaligned);
    if (defect->kind == FTEX_DEFECT_MIP_OVERLAP ||
        (defect->kind == FTEX_DEFECT_MIP_OFFSET && defect->mip == FTEX_NO_MIP))
        return ftex_copy("the wrong blocks will be shown");
    if (defect->kind == FTEX_DEFECT_TOO_LARGE || texture->traits.is_image)
        return ftex_copy("it will not load");
    return ftex_if_missing(evidence->target, texture->mip_count ? texture->width : 0,
                           texture->height);
}

static void ask_for_remedy(const ftex_evidence *evidence, const ftex_defect *defect,
                           ftex_finding *finding)
{
    const ftex_texture *texture = evidence->texture;
    finding->remedy.defect = defect->kind;
    if (defect->kind == FTEX_DEFECT_BLOCK_ALIGNMENT) {
        finding->remedy.width = (uint32_t)ftex_round_up(texture->width, texture->block.width);
        finding->remedy.height = (uint32_t)ftex_round_up(texture->height, texture->block.height);
    } else if (defect->kind == FTEX_DEFECT_MIP_CHAIN_INCOMPLETE) {
        finding->remedy.mip_count = ftex_full_mip_count(texture->width, texture->height);
    }
}

static ftex_leeway leeway_for(const ftex_texture *texture, const ftex_defect *defect)
{
    if (defect->kind == FTEX_DEFECT_BLOCK_ALIGNMENT)
        return FTEX_UNALIGNED;
    return defect->kind == FTEX_DEFECT_MIP_LAYOUT && defect->mip == FTEX_NO_MIP &&
                   defect->found == texture->file.size && !texture->uncounted.value
               ? FTEX_TRAILING_BYTES
               : FTEX_NO_LEEWAY;
}

static bool is_meant(const ftex_evidence *evidence, const ftex_defect *defect)
{
    return defect->kind == FTEX_DEFECT_MIP_CHAIN_INCOMPLETE && evidence->texture->mip_count == 1 &&
           evidence->context->expected.has_no_mips;
}

/* Each kind of defect has the rule of its name. */
static void check_defects(const ftex_evidence *evidence, ftex_findings *findings)
{
    for (size_t i = 0; i < evidence->texture->defect_count; i++) {
        const ftex_defect *defect = &evidence->texture->defects[i];
        if (strcmp(ftex_defect_name(defect->kind), findings->rule->id) != 0 ||
            is_meant(evidence, defect))
            continue;
        char *consequence =
            ftex_defect_is_error(defect->kind) ? consequence_of(evidence, defect) : NULL;
        ftex_finding *finding =
            ftex_add_finding(findings, "%s%s%s", defect->message, consequence ? ", so " : "",
                             consequence ? consequence : "");
        free(consequence);
        finding->leeway = leeway_for(evidence->texture, defect);
        if (defect->cause)
            finding->cause = ftex_copy(defect->cause);
        else if (defect->kind == FTEX_DEFECT_TRUNCATED)
            finding->cause = ftex_copy("likely a copy, download or write was cut short");
        ask_for_remedy(evidence, defect, finding);
        finding->mip = defect->mip;
        finding->field = (ftex_wrong_field){true, defect->offset, defect->found, defect->expected};
        if (defect->kind == FTEX_DEFECT_TRUNCATED || defect->kind == FTEX_DEFECT_MIP_LAYOUT)
            finding->amount = fabs((double)defect->found - (double)defect->expected);
        else if (defect->kind != FTEX_DEFECT_WRONG_FILE_TYPE &&
                 defect->kind != FTEX_DEFECT_LFS_POINTER)
            finding->detail =
                ftex_sprintf("%" PRIu64 " at byte %" PRIu64, defect->found, defect->offset);
    }
}

static void check_quirks(const ftex_evidence *evidence, ftex_findings *findings)
{
    check_defects(evidence, findings);
    const char *quirk = evidence->target->quirk
                            ? evidence->target->quirk(evidence->texture, evidence->context)
                            : NULL;
    if (quirk)
        ftex_fix_by_hand(ftex_add_finding(findings, "%s", quirk), FTEX_REMEDY_ENCODE,
                         "encode it again from an sRGB image with straight alpha");
}

static void check_decodable(const ftex_evidence *evidence, ftex_findings *findings)
{
    if (evidence->texture->undecodable)
        ftex_add_finding(findings, "its texels were not checked, since %s is not decoded here",
                         evidence->texture->undecodable);
}

#define REFUSED "Loaders refuse the file."
#define MISSING "The texture is missing in the game."
#define WRITE_AGAIN "Write the file again, or mend the tool that writes it."
#define DEFECT(kind) .remedy = (kind), .check = {[FTEX_EACH_TEXTURE] = check_defects}

static const ftex_rule rules[] = {
    {.id = "wrong-file-type",
     .number = FTEX_RULE_WRONG_FILE_TYPE,
     .severity = FTEX_ERROR,
     .what = "The file is not what its extension says.",
     .why = REFUSED,
     .looks = MISSING,
     .detection = "The first bytes are compared with those of common file types.",
     .fix = "Encode the image, rather than renaming it.",
     DEFECT(FTEX_REMEDY_ENCODE)},
    {.id = "lfs-pointer",
     .number = FTEX_RULE_LFS_POINTER,
     .severity = FTEX_ERROR,
     .what = "A Git LFS pointer stands in place of the texture.",
     .why = REFUSED,
     .looks = MISSING,
     .detection = "From the first line. For a model or its buffer, it is a warning.",
     .fix = "Fetch it with `git lfs pull`. In CI, check out with LFS enabled.",
     .remedy = FTEX_REMEDY_RESTORE,
     .check = {[FTEX_EACH_TEXTURE] = check_defects}},
    {.id = "truncated",
     .number = FTEX_RULE_TRUNCATED,
     .severity = FTEX_ERROR,
     .what = "The file ends too early.",
     .why = REFUSED,
     .looks = "All or part of the texture is missing.",
     .detection = "The file is shorter than its header says.",
     .fix = "Copy or encode it again. If Git rewrote its line ends, first mark textures as "
            "`binary` in .gitattributes.",
     DEFECT(FTEX_REMEDY_ENCODE)},
    {.id = "bad-header",
     .number = FTEX_RULE_BAD_HEADER,
     .severity = FTEX_ERROR,
     .what = "A header field has a value that loaders refuse.",
     .why = REFUSED,
     .looks = MISSING,
     .detection = "The version, format, size and mip count are checked.",
     .fix = WRITE_AGAIN,
     DEFECT(FTEX_REMEDY_ENCODE)},
    {.id = "mip-offset",
     .number = FTEX_RULE_MIP_OFFSET,
     .severity = FTEX_ERROR,
     .what = "A mip is not where the header says.",
     .why = "Loaders refuse the file, or show noise.",
     .detection =
         "The mip lies in the header or past the end, or the file's line ends were converted.",
     .fix = WRITE_AGAIN,
     DEFECT(FTEX_REMEDY_ENCODE)},
    {.id = "mip-overlap",
     .number = FTEX_RULE_MIP_OVERLAP,
     .severity = FTEX_ERROR,
     .what = "Two mips share bytes.",
     .why = "One of them shows the other's blocks.",
     .detection = "From the header.",
     .fix = WRITE_AGAIN,
     DEFECT(FTEX_REMEDY_ENCODE)},
    {.id = "mip-size",
     .number = FTEX_RULE_MIP_SIZE,
     .severity = FTEX_ERROR,
     .what = "A mip has too few bytes for its size.",
     .why = REFUSED,
     .looks = MISSING,
     .detection = "From the header.",
     .fix = WRITE_AGAIN,
     DEFECT(FTEX_REMEDY_ENCODE)},
    {.id = "mip-dimensions",
     .number = FTEX_RULE_MIP_DIMENSIONS,
     .severity = FTEX_ERROR,
     .what = "A mip has the wrong width or height.",
     .why = REFUSED,
     .looks = MISSING,
     .detection = "Each side must be half the one before, rounded down, and at least 1.",
     .fix = WRITE_AGAIN,
     DEFECT(FTEX_REMEDY_ENCODE)},
    {.id = "block-alignment",
     .number = FTEX_RULE_BLOCK_ALIGNMENT,
     .severity = FTEX_ERROR,
     .what = "The width or height is not a multiple of 4.",
     .why = "It works on OpenGL, Vulkan and Metal, and is black or crashes on Direct3D and WebGPU.",
     .detection = "Only the largest mip counts, and ASTC is exempt. It is a warning if the loader "
                  "is unknown.",
     .fix = "Encode it at a size that is a multiple of 4.",
     DEFECT(FTEX_REMEDY_ENCODE)},
    {.id = "too-large",
     .number = FTEX_RULE_TOO_LARGE,
     .severity = FTEX_ERROR,
     .what = "The texture is too large for the GPU or these tools.",
     .why = "Most GPUs cannot create it.",
     .detection = "A side is over 16,384 texels, or there are over 2,048 layers.",
     .fix = "Shrink it, or split it.",
     DEFECT(FTEX_REMEDY_CHANGE_MASTER)},
    {.id = "mip-layout",
     .number = FTEX_RULE_MIP_LAYOUT,
     .severity = FTEX_WARNING,
     .what = "The mips are not packed tightly and in order.",
     .why = "It wastes space, and the header may be miscounting.",
     .detection = "There are gaps, oversized mips, mips out of order or bytes at the end.",
     .fix = WRITE_AGAIN,
     DEFECT(FTEX_REMEDY_REWRAP)},
    {.id = "reserved-field",
     .number = FTEX_RULE_RESERVED_FIELD,
     .severity = FTEX_WARNING,
     .what = "A reserved header word is not zero.",
     .why = "A later version of the format may give it a meaning.",
     .detection = "From the header.",
     .fix = WRITE_AGAIN,
     DEFECT(FTEX_REMEDY_REWRAP)},
    {.id = "mip-chain-incomplete",
     .number = FTEX_RULE_MIP_CHAIN_INCOMPLETE,
     .severity = FTEX_WARNING,
     .what = "The mip chain stops before 1x1.",
     .why = "Distant surfaces shimmer.",
     .detection =
         "From the mip count of a .ftex, unless its project turns mips off. In Godot and Unity, a "
         "normal map with no mips is a note. Short chains are usual in DDS and KTX, and pass.",
     .fix = "Encode it again with all mips.",
     DEFECT(FTEX_REMEDY_REBUILD_MIPS)},
    {.id = "header-quirk",
     .number = FTEX_RULE_HEADER_QUIRK,
     .severity = FTEX_WARNING,
     .what = "The header bends its specification.",
     .why = "Some loaders accept it and others refuse it.",
     .detection = "The header is compared with the known habits of real writers.",
     .fix = "Write the header again.",
     .remedy = FTEX_REMEDY_REWRAP,
     .check = {[FTEX_EACH_TEXTURE] = check_quirks}},
    {.id = "not-checked",
     .number = FTEX_RULE_NOT_CHECKED,
     .severity = FTEX_NOTE,
     .what = "A check could not run.",
     .why = "A fault there would go unseen.",
     .detection = "The format is not decoded, so only the header is checked.",
     .fix = "Lint its source image, or use a format that is decoded.",
     .check = {[FTEX_EACH_TEXTURE] = check_decodable}},
};

const ftex_rule_group ftex_container_rules = {"container", rules, FTEX_COUNT(rules)};
