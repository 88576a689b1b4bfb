#include "project/run_rules.h"

#include <string.h>

#include "support/base/text.h"
#include "validate/rules/evidence.h"

void ftex_count_vram(ftex_run_totals *totals, const char *path, uint64_t vram)
{
    totals->vram += vram;
    /* Among equals the first path counts, in whatever order the shards bring them. */
    if (!vram || vram < totals->largest_vram ||
        (vram == totals->largest_vram && strcmp(path, totals->largest) >= 0))
        return;
    free(totals->largest);
    totals->largest = ftex_copy(path);
    totals->largest_vram = vram;
}

void ftex_count_green(ftex_run_totals *totals, const char *path, const ftex_verdict *verdict)
{
    const ftex_wanted_green *wanted = &verdict->demands.green;
    const ftex_convention as_used = ftex_turn_green(verdict->convention, wanted->is_turned);
    if (verdict->identity.role == FTEX_ROLE_NORMAL && as_used && !wanted->convention &&
        !wanted->is_stated && !wanted->opposed && wanted->confidence != FTEX_POSSIBLE &&
        !totals->maps[as_used]++)
        totals->example[as_used] = ftex_copy(path);
}

void ftex_run_totals_free(ftex_run_totals *totals)
{
    free(totals->largest);
    for (size_t i = 0; i < FTEX_COUNT(totals->example); i++)
        free(totals->example[i]);
}

static void check_vram_budget(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_run_totals *totals = evidence->context->facts;
    if (!totals->vram_budget || totals->vram <= totals->vram_budget)
        return;
    uint64_t excess = totals->vram - totals->vram_budget;
    ftex_add_finding(findings,
                     "the textures need %s of VRAM, which is %s over the budget of %s; the largest "
                     "is %s, at %s",
                     ftex_byte_size(totals->vram).text, ftex_byte_size(excess).text,
                     ftex_byte_size(totals->vram_budget).text, totals->largest,
                     ftex_byte_size(totals->largest_vram).text)
        ->amount = (double)excess;
}

static void check_conventions(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_run_totals *totals = evidence->context->facts;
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
                     "say which green your shaders want, with --convention or in .ftex-lint.json");
}

static const ftex_rule rules[] = {
    {.id = "vram-budget",
     .severity = FTEX_ERROR,
     .what = "The textures need more video memory than --vram-budget allows.",
     .why = "The game may stutter or fail to load.",
     .detection = "All mips of all textures are added up, over all shards. A model's images count "
                  "as RGBA8 with mips. The config above all the textures sets the severity.",
     .blind = "Other images, formats of unknown size, and the driver's padding.",
     .fix = "Shrink the largest textures, which --rankings lists.",
     .remedy = FTEX_REMEDY_EDIT_PROJECT,
     .check = {[FTEX_EACH_PROJECT_FILE] = check_vram_budget}},
    {.id = "mixed-conventions",
     .severity = FTEX_NOTE,
     .what = "Green points up in some normal maps and down in others.",
     .why = "A shader reads green only one way.",
     .looks = "Bumps look like dents in some of the materials.",
     .detection = "Normal maps for which no convention is set are compared with each other.",
     .blind = "A project whose maps all point the wrong way.",
     .fix = "Set the convention, so that each map that differs is named.",
     .remedy = FTEX_REMEDY_EDIT_PROJECT,
     .check = {[FTEX_EACH_PROJECT_FILE] = check_conventions}},
};

const ftex_rule_group ftex_run_rules = {"run", rules, FTEX_COUNT(rules)};

static void check_run(const ftex_evidence *evidence, ftex_findings *findings)
{
    ftex_apply_rule_group(&ftex_run_rules, FTEX_EACH_PROJECT_FILE, evidence, findings);
}

const ftex_project_hooks ftex_run_hooks = {.check = check_run};

bool ftex_is_run_rule(const char *id)
{
    for (size_t i = 0; i < FTEX_COUNT(rules); i++)
        if (strcmp(rules[i].id, id) == 0)
            return true;
    return false;
}
