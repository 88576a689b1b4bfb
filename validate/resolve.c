#include "validate/resolve.h"

#include <string.h>

#include "support/base/text.h"
#include "validate/symptoms.h"

/* Another run of an encoder moves a measured figure by a few per cent, and a region by a block. */
#define MEASURING_MARGIN 1.1
enum { REGION_MARGIN = 4 };

/* A setting outranks the rule and the target, but brings back nothing that the target takes for no
 * fault, and raises nothing that is in doubt. */
static ftex_severity rate(const ftex_finding *finding, const ftex_target *target,
                          const ftex_settings *settings)
{
    static const ftex_severity most[] = {
        [FTEX_CERTAIN] = FTEX_ERROR, [FTEX_LIKELY] = FTEX_WARNING, [FTEX_POSSIBLE] = FTEX_NOTE};
    const ftex_severity usual =
        FTEX_MIN(finding->leeway ? target->severity[finding->leeway] : finding->severity,
                 most[finding->confidence]);
    for (size_t i = settings->rule_count; usual != FTEX_OFF && i-- > 0;)
        if (settings->rules[i].rule == finding->rule)
            return FTEX_MIN(settings->rules[i].severity, finding->confidence ? usual : FTEX_ERROR);
    return usual;
}

static bool lies_within(ftex_rect inner, ftex_rect outer)
{
    return !outer.width || (inner.width && inner.x + REGION_MARGIN >= outer.x &&
                            inner.y + REGION_MARGIN >= outer.y &&
                            inner.x + inner.width <= outer.x + outer.width + REGION_MARGIN &&
                            inner.y + inner.height <= outer.y + outer.height + REGION_MARGIN);
}

static bool covers(const ftex_waiver *waiver, const ftex_finding *finding)
{
    if (strcmp(waiver->rule, finding->rule->id) != 0)
        return false;
    if (waiver->is_bare)
        return true;
    char *detail = ftex_printable(finding->detail ? finding->detail : "");
    const bool is_same = strcmp(detail, waiver->detail ? waiver->detail : "") == 0;
    free(detail);
    return is_same && waiver->mip == finding->mip && waiver->chain == finding->chain &&
           lies_within(finding->region, waiver->region) &&
           finding->amount <= waiver->amount * (finding->in_texels ? MEASURING_MARGIN : 1);
}

/* Each waiver covers one finding, but a bare one stood for all layers, faces and places. */
static bool take_waiver(const ftex_policy *policy, const ftex_finding *finding, bool *is_used)
{
    for (size_t i = 0; i < policy->waiver_count; i++) {
        const ftex_waiver *waiver = &policy->waivers[i];
        if ((!is_used[i] || (waiver->is_bare && finding->in_texels)) && covers(waiver, finding))
            return is_used[i] = true;
    }
    return policy->waives_all;
}

static bool has_unwaived(const ftex_findings *findings, const char *rule)
{
    for (size_t i = 0; i < findings->count; i++)
        if (findings->items[i].severity > FTEX_NOTE &&
            strcmp(findings->items[i].rule->id, rule) == 0)
            return true;
    return false;
}

static bool accuses_mip_0(const ftex_finding *finding)
{
    const ftex_remedy *remedy = &finding->remedy;
    return !remedy->needs_a_person && finding->mip <= 0 && !finding->field.is_set &&
           ftex_remedy_kind_of(remedy->kind)->changes_texels &&
           remedy->kind != FTEX_REMEDY_REBUILD_MIPS;
}

static ftex_resolution apply_policy(ftex_findings *findings, const ftex_target *target,
                                    const ftex_policy *policy)
{
    ftex_resolution resolution = {0};
    bool *is_used = ftex_alloc_zeroed(policy->waiver_count, sizeof *is_used);
    for (size_t i = 0; i < findings->count; i++) {
        ftex_finding *finding = &findings->items[i];
        finding->severity = rate(finding, target, &policy->settings);
        if (finding->severity <= FTEX_NOTE)
            continue;
        if (take_waiver(policy, finding, is_used)) {
            FTEX_PUSH(resolution.waived.items, resolution.waived.count, ftex_finding_copy(finding));
            finding->severity = FTEX_OFF;
            continue;
        }
        resolution.accuses_mip_0 |= accuses_mip_0(finding);
        if (!finding->is_beyond_texture && !ftex_has_fault(&resolution, finding->rule))
            FTEX_PUSH(resolution.faults, resolution.fault_count, finding->rule);
    }
    ftex_sweep_findings(findings);
    for (size_t i = 0; i < policy->waiver_count; i++)
        resolution.stale_waivers += !is_used[i] && !has_unwaived(findings, policy->waivers[i].rule);
    free(is_used);
    return resolution;
}

/* The first chain among those with a rule's highest severity speaks for them all. */
static void keep_worst_chains(ftex_findings *findings)
{
    ftex_finding **worst = NULL; /* of each rule */
    size_t count = 0;
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < findings->count; i++) {
            ftex_finding *finding = &findings->items[i];
            size_t at = 0;
            while (at < count && worst[at]->rule != finding->rule)
                at++;
            if (at == count)
                FTEX_PUSH(worst, count, finding);
            else if (finding->severity > worst[at]->severity)
                worst[at] = finding;
            else if (pass && finding->chain != worst[at]->chain) {
                finding->severity = FTEX_OFF;
                worst[at]->other_chains++;
            }
        }
    free(worst);
    ftex_sweep_findings(findings);
}

/* A milder finding never stands in for a graver one. All are judged before any is dropped, so that
 * removing a cause can only bring findings out. */
static void drop_symptoms(ftex_findings *findings)
{
    bool *is_symptom = ftex_alloc_zeroed(findings->count, sizeof *is_symptom);
    for (size_t i = 0; i < findings->count; i++) {
        const ftex_finding *cause = &findings->items[i];
        const bool has_symptoms = ftex_has_symptoms(cause->rule);
        for (size_t j = 0; has_symptoms && j < findings->count; j++)
            is_symptom[j] |= cause->severity >= findings->items[j].severity &&
                             ftex_explains(cause, &findings->items[j]);
    }
    for (size_t i = 0; i < findings->count; i++)
        if (is_symptom[i])
            findings->items[i].severity = FTEX_OFF;
    free(is_symptom);
    ftex_sweep_findings(findings);
}

static int rank_of(const ftex_finding *finding)
{
    return 2 * (int)finding->severity + finding->field.is_set;
}

/* Keeps the order of equals, as qsort need not. */
static void put_worst_first(ftex_findings *findings)
{
    for (size_t i = 1; i < findings->count; i++) {
        ftex_finding moved = findings->items[i];
        size_t at = i;
        for (; at > 0 && rank_of(&moved) > rank_of(&findings->items[at - 1]); at--)
            findings->items[at] = findings->items[at - 1];
        findings->items[at] = moved;
    }
}

ftex_resolution ftex_resolve(ftex_findings *findings, const ftex_target *target,
                             const ftex_policy *policy)
{
    const ftex_resolution resolution = apply_policy(findings, target, policy);
    if (findings->count > 1) {
        keep_worst_chains(findings);
        drop_symptoms(findings);
        put_worst_first(findings);
    }
    return resolution;
}

bool ftex_has_fault(const ftex_resolution *resolution, const ftex_rule *rule)
{
    for (size_t i = 0; i < resolution->fault_count; i++)
        if (resolution->faults[i] == rule)
            return true;
    return false;
}

void ftex_resolution_free(ftex_resolution *resolution)
{
    ftex_findings_free(&resolution->waived);
    free(resolution->faults);
    *resolution = (ftex_resolution){0};
}
