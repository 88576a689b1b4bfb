/* Rules about all the textures of a run together. */
#include "support/base/text.h"
#include "validate/rules/evidence.h"

static void check_vram_budget(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_run_totals *totals = evidence->totals;
    if (totals->vram <= totals->vram_budget)
        return;
    uint64_t excess = totals->vram - totals->vram_budget;
    ftex_add_finding(findings,
                     "the textures need %s of VRAM, which is %s over the budget of %s; this is the "
                     "largest, at %s",
                     ftex_byte_size(totals->vram).text, ftex_byte_size(excess).text,
                     ftex_byte_size(totals->vram_budget).text,
                     ftex_byte_size(totals->largest_vram).text)
        ->amount = (double)excess;
}

static void check_conventions(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_run_totals *totals = evidence->totals;
    size_t up = totals->maps[FTEX_OPENGL], down = totals->maps[FTEX_DIRECTX];
    if (!up || !down)
        return;
    ftex_convention rare = up < down ? FTEX_OPENGL : FTEX_DIRECTX;
    ftex_finding *finding = ftex_add_finding(
        findings,
        "green points up (OpenGL) in %s normal map%s and down (DirectX) in %s, so one kind likely "
        "lights as dents; %s is one of the fewer",
        ftex_grouped(up).text, ftex_plural(up), ftex_grouped(down).text, totals->example[rare]);
    ftex_fix_by_hand(finding, FTEX_REMEDY_EDIT_PROJECT,
                     "say which way your shaders read it, with --convention or in .ftex-lint.json, "
                     "and each of the others is named");
}

static const ftex_rule rules[] = {
    {.id = "vram-budget",
     .severity = FTEX_ERROR,
     .what = "The textures need more VRAM than --vram-budget allows.",
     .why = "Past the GPU's memory, the game stutters or fails to load.",
     .detection = "The bytes of every mip of every texture in the run are added up, over all "
                  "shards. The largest texture gets the finding, but its severity comes from the "
                  "config of the folder that holds them all, and its baseline line holds whichever "
                  "texture that is.",
     .blind = "Plain images, formats of unknown size, and the driver's padding.",
     .fix = "Shrink the largest textures, which the summary lists.",
     .remedy = FTEX_REMEDY_EDIT_PROJECT,
     .check = {[FTEX_WHOLE_RUN] = check_vram_budget}},
    {.id = "mixed-conventions",
     .severity = FTEX_NOTE,
     .what = "Green points up in some normal maps and down in others.",
     .why = "A shader reads it one way, so the other maps light as dents from above or below.",
     .looks = "Bumps look like dents in some of the materials.",
     .detection = "Maps whose convention is measured decisively, and for which none is set, are "
                  "counted. It is reported once for a run or shard.",
     .blind = "A project whose maps all point the wrong way.",
     .fix = "Set the convention, so that each map that differs is named.",
     .remedy = FTEX_REMEDY_EDIT_PROJECT,
     .check = {[FTEX_WHOLE_RUN] = check_conventions}},
};

const ftex_rule_group ftex_run_rules = {"run", rules, FTEX_COUNT(rules)};
