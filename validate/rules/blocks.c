/* Rules about whether the blocks can be decoded as the header says. */
#include "support/base/text.h"
#include "validate/rules/subject.h"

static void check_format_mismatch(const ftex_rule_subject *subject, ftex_findings *findings)
{
    const ftex_misreading *other = &subject->measured->other_codec;
    if (!other->format)
        return;
    const char *codec = other->format->codec == FTEX_BC5 ? "BC5" : "BC7";
    ftex_finding *finding = ftex_blame_texels(
        subject, subject->measured->top_level,
        "the header was written for another format than the blocks",
        ftex_add_finding(
            findings, "format-mismatch",
            "the blocks are %s but the header says %s, so the GPU decodes garbage: as %s they "
            "make %s, with steps of %.0f codes between blocks against %.0f as tagged",
            codec, subject->texture->format->name, codec,
            other->is_normal_map ? "a normal map" : "a smooth picture", other->true_seam,
            other->seam));
    ftex_replace_fix(finding,
                     ftex_remake_command(subject, other->is_normal_map ? FTEX_ROLE_NORMAL
                                                                       : subject->identity.role));
}

static void check_invalid_block(const ftex_rule_subject *subject, ftex_findings *findings)
{
    const ftex_measurements *measured = subject->measured;
    uint64_t count = 0;
    uint32_t first = 0;
    for (uint32_t level = subject->texture->mip_count; level-- > 0;)
        if (measured->survey.levels[level].odd.count) {
            count += measured->survey.levels[level].odd.count;
            first = level;
        }
    /* A mip of zeros is reserved blocks too, but "black" says more. */
    if (count == 0 ||
        (measured->mip_fault.kind == FTEX_MIP_BLACK && measured->mip_fault.level == first))
        return;
    bool reserved = subject->texture->format->codec == FTEX_BC7;
    ftex_rect box = measured->survey.levels[first].odd.box;
    ftex_finding *finding = ftex_blame_texels(
        subject, first, reserved ? "part of the file was zeroed or never written" : NULL,
        ftex_add_finding(findings, "invalid-block", "%s block%s %s, from %u,%u in mip %u",
                         ftex_grouped(count).text, count == 1 ? " has" : "s have",
                         reserved ? "BC7's reserved mode, which decodes as transparent black"
                                  : "the endpoints -127 and -128, on which GPUs may differ",
                         box.x, box.y, first));
    finding->region = box;
    if (!reserved)
        finding->severity = FTEX_NOTE;
}

static const ftex_rule rules[] = {
    {.id = "format-mismatch",
     .severity = FTEX_ERROR,
     .what = "BC5 blocks are tagged BC7, or the reverse.",
     .why = "Both have 16-byte blocks, so the file loads, and decodes as noise.",
     .detection = "A sample of blocks is decoded both ways. The other way must give a normal map, "
                  "or an opaque picture that is three times as smooth from block to block.",
     .blind = "BC5 that is no normal map, and BC7 that is mostly transparent.",
     .fix = "Encode it again, giving the same format to both steps.",
     .check = check_format_mismatch,
     .is_root_cause = true},
    {.id = "invalid-block",
     .severity = FTEX_ERROR,
     .what = "A BC7 block has the reserved mode.",
     .why =
         "No encoder writes one. It decodes as transparent black, or as opaque black on some GPUs.",
     .detection = "Every block of every mip is looked at. Signed BC4 or BC5 endpoints of -127 and "
                  "-128, which Khronos leaves undefined, are a note.",
     .fix = "Encode it again.",
     .check = check_invalid_block,
     .is_root_cause = true},
};

const ftex_rule_group ftex_block_rules = {"blocks", rules, FTEX_COUNT(rules)};
