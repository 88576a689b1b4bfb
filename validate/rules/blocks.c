/* Rules about whether the blocks can be decoded as the header says. */
#include "support/base/text.h"
#include "validate/rules/evidence.h"

static void check_format_mismatch(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_misreading *other = &evidence->analysis->other_codec;
    if (!other->format)
        return;
    const char *codec = other->format->codec == FTEX_BC5 ? "BC5" : "BC7";
    ftex_finding *finding = ftex_blame_texels(
        evidence, evidence->analysis->top_level,
        "the header was written for another format than the blocks",
        ftex_add_finding(
            findings,
            "the blocks are %s but the header says %s, so the GPU decodes garbage: as %s they "
            "make %s, with steps of %.0f codes between blocks against %.0f as tagged",
            codec, evidence->texture->format->name, codec,
            other->is_normal_map ? "a normal map" : "a smooth picture", other->true_seam,
            other->seam));
    /* BC7 does not say whether it is colour, and a role must not be guessed. */
    ftex_role role = other->is_normal_map ? FTEX_ROLE_NORMAL : evidence->identity.role;
    if (!other->is_normal_map && evidence->identity.role_from <= FTEX_FROM_FORMAT)
        role = ftex_hint_of_name(evidence->demands->name).role;
    finding->remedy.format = ftex_format_retagged(other->format, role == FTEX_ROLE_COLOR, false);
    finding->remedy.kind = FTEX_REMEDY_RETAG;
    if (!role || !finding->remedy.format)
        ftex_fix_by_hand(finding, FTEX_REMEDY_RETAG,
                         "tag the same blocks as bc7_srgb if they are colour, or as bc7_unorm if "
                         "they are data; nothing says which");
}

static void check_invalid_block(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_analysis *analysis = evidence->analysis;
    uint64_t count = 0;
    uint32_t first = 0;
    for (uint32_t level = evidence->texture->mip_count; level-- > 0;)
        if (analysis->survey.levels[level].invalid.count) {
            count += analysis->survey.levels[level].invalid.count;
            first = level;
        }
    if (count == 0)
        return;
    const ftex_codec_info *codec = ftex_codec_of(evidence->texture->format);
    ftex_rect box = analysis->survey.levels[first].invalid.box;
    ftex_finding *finding = ftex_blame_texels(
        evidence, first,
        ftex_block_is_invalid(evidence->texture->format, (uint8_t[16]){0})
            ? "likely part of the file was zeroed or never written"
            : NULL,
        ftex_add_finding(findings, "%s block%s %s, from %u,%u in mip %u, so %s",
                         ftex_grouped(count).text, count == 1 ? " has" : "s have",
                         codec->invalid_what, box.x, box.y, first, codec->invalid_effect));
    finding->region = box;
    finding->amount = (double)count;
    if (codec->invalid_is_tolerated)
        ftex_doubt(finding, FTEX_POSSIBLE);
}

static const ftex_rule rules[] = {
    {.id = "format-mismatch",
     .number = FTEX_RULE_FORMAT_MISMATCH,
     .severity = FTEX_ERROR,
     .what = "BC5 blocks are tagged BC7, or the reverse.",
     .why = "Both have 16-byte blocks, so the file still loads.",
     .looks = "The surface is covered in coloured noise.",
     .detection = "Sample blocks are decoded both ways, and only the other way gives a picture.",
     .blind = "BC5 that is not a normal map, and BC7 that is mostly transparent.",
     .fix = "Tag the blocks as what they are.",
     .remedy = FTEX_REMEDY_ENCODE,
     .check = {[FTEX_EACH_CHAIN] = check_format_mismatch}},
    {.id = "invalid-block",
     .number = FTEX_RULE_INVALID_BLOCK,
     .severity = FTEX_ERROR,
     .what = "A BC7, UASTC or ASTC block is reserved or illegal.",
     .why = "GPUs show such a block as black or magenta, and a UASTC transcoder refuses it.",
     .looks = "The surface has black or magenta squares, or holes.",
     .detection = "Every block is read. Values that are merely undefined, in ETC1 or signed BC4 "
                  "and BC5, are a note.",
     .fix = "Encode it again.",
     .remedy = FTEX_REMEDY_ENCODE,
     .check = {[FTEX_EACH_CHAIN] = check_invalid_block}},
};

const ftex_rule_group ftex_block_rules = {"blocks", rules, FTEX_COUNT(rules)};
