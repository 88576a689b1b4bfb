#include "validate/lint/master_check.h"

#include "validate/targets/target.h"

/* An image that the texture shows has been judged along with it; so has one that it shows but for a
 * lost Y, unless the build may flip green. */
static bool is_worth_a_look(const ftex_context *context, const ftex_verdict *verdict)
{
    const ftex_source_match *match = &verdict->source;
    if (verdict->identity.role != FTEX_ROLE_NORMAL || !context->origin.source.image ||
        (verdict->has_source &&
         (match->verdict == FTEX_SOURCE_MATCHES ||
          (match->cause == FTEX_CAUSE_Y_LOST && !ftex_build_may_flip_green(verdict)))))
        return false;
    for (size_t i = 0; i < verdict->findings.count; i++) {
        const ftex_finding *finding = &verdict->findings.items[i];
        if (finding->severity > FTEX_NOTE && finding->remedy.kind > FTEX_REMEDY_RETAG &&
            finding->remedy.kind <= FTEX_REMEDY_ENCODE)
            return true;
    }
    return false;
}

static const ftex_rule *fault_of(const ftex_texture *image, const ftex_context *made,
                                 const struct ftex_target *target, const ftex_policy *policy)
{
    const ftex_context context = {.name = "",
                                  .target = target,
                                  .role = {.role = FTEX_ROLE_NORMAL, .from = FTEX_FROM_OPTION},
                                  .has_convention = made->has_convention,
                                  .convention = made->convention};
    ftex_verdict verdict;
    ftex_error ignored;
    if (!ftex_check_texture(image, &context, &verdict, &ignored))
        return NULL;
    ftex_resolve(&verdict.findings,
                 &(ftex_policy){policy->settings, policy->setting_count, NULL, NULL});
    const ftex_rule *fault = NULL;
    for (size_t i = 0; i < verdict.findings.count && !fault; i++) {
        const ftex_finding *finding = &verdict.findings.items[i];
        fault = finding->severity == FTEX_ERROR && finding->is_inherited ? finding->rule : NULL;
    }
    ftex_findings_free(&verdict.findings);
    return fault;
}

const ftex_rule *ftex_find_master_fault(ftex_job_context *known, const ftex_verdict *verdict,
                                        const ftex_policy *policy)
{
    ftex_error ignored;
    if (!is_worth_a_look(&known->context, verdict) ||
        !ftex_job_context_hold_source(known, &ignored) || !known->source_pixels->format)
        return NULL;
    return fault_of(known->source_pixels, &known->context, verdict->target, policy);
}
