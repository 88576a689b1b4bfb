#include "validate/resolve.h"

#include "validate/symptoms.h"

static ftex_severity severity_under(const ftex_policy *policy, const ftex_finding *finding)
{
    for (size_t i = policy->setting_count; i-- > 0;)
        if (policy->settings[i].rule == finding->rule) {
            ftex_severity wanted = policy->settings[i].severity;
            return finding->is_capped ? FTEX_MIN(wanted, finding->severity) : wanted;
        }
    return finding->severity;
}

/* A finding that has its words already is for a person to weigh. */
static bool accuses_mip_0(const ftex_finding *finding)
{
    const ftex_remedy_kind kind = finding->remedy.kind;
    return finding->severity > FTEX_NOTE && !finding->fix && finding->mip <= 0 &&
           !finding->in_bytes && kind > FTEX_REMEDY_RETAG && kind <= FTEX_REMEDY_ENCODE &&
           kind != FTEX_REMEDY_REBUILD_MIPS;
}

static void apply_policy(ftex_findings *findings, const ftex_policy *policy)
{
    for (size_t i = 0; i < findings->count; i++) {
        ftex_finding *finding = &findings->items[i];
        if (finding->severity != FTEX_OFF)
            finding->severity = severity_under(policy, finding);
        if (finding->severity > FTEX_NOTE && policy->waives &&
            policy->waives(policy->context, finding))
            finding->severity = FTEX_OFF;
        findings->accuse_mip_0 |= accuses_mip_0(finding);
    }
    ftex_sweep_findings(findings);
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
        bool has_symptoms = ftex_has_symptoms(cause->rule);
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
    return 2 * (int)finding->severity + finding->in_bytes;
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

void ftex_resolve(ftex_findings *findings, const ftex_policy *policy)
{
    apply_policy(findings, policy);
    if (findings->count < 2)
        return;
    keep_worst_chains(findings);
    drop_symptoms(findings);
    put_worst_first(findings);
}
