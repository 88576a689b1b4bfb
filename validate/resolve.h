/* From all that the rules saw to what is reported. This is the only place where a finding is
 * dropped, and one that is turned off or waived explains nothing away. */
#ifndef FTEX_VALIDATE_RESOLVE_H
#define FTEX_VALIDATE_RESOLVE_H

#include "validate/finding.h"

typedef struct ftex_rule_setting {
    const ftex_rule *rule;
    ftex_severity severity;
} ftex_rule_setting;

/* Zeroed, it asks nothing. */
typedef struct ftex_policy {
    const ftex_rule_setting *settings; /* later ones win */
    size_t setting_count;
    /* Is asked about each error and warning that the settings leave. May be NULL. */
    bool (*waives)(void *context, const ftex_finding *finding);
    void *context;
} ftex_policy;

/* Applies the policy, keeps the worst layer's or face's findings of each rule, and drops the
 * symptoms of what remains. The worst comes first. */
void ftex_resolve(ftex_findings *findings, const ftex_policy *policy);

#endif
