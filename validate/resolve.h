/* From all that the rules saw to what is reported. This is the only place where a finding is rated
 * or dropped, and one that is turned off or waived explains nothing away. */
#ifndef FTEX_VALIDATE_RESOLVE_H
#define FTEX_VALIDATE_RESOLVE_H

#include "validate/policy.h"
#include "validate/target.h"

/* What became of the errors and warnings that the findings no longer show. */
typedef struct ftex_resolution {
    ftex_findings waived;
    size_t stale_waivers; /* whose fault is gone, and not merely changed */
    /* The rules of those that the policy leaves, symptoms included. Those that lie beyond the
     * texture are left out, since no repair of it brings them or ends them. */
    const ftex_rule **faults;
    size_t fault_count;
    bool accuses_mip_0; /* one of them would be mended by other texels there */
} ftex_resolution;

/* Rates each finding, applies the policy, keeps the worst layer's or face's findings of each rule,
 * and drops the symptoms of what remains. The worst comes first. */
ftex_resolution ftex_resolve(ftex_findings *findings, const ftex_target *target,
                             const ftex_policy *policy);

bool ftex_has_fault(const ftex_resolution *resolution, const ftex_rule *rule);

void ftex_resolution_free(ftex_resolution *resolution);

#endif
