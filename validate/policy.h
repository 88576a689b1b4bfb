/* What the user asks of one texture. Zeroed, a policy asks nothing. Everything is borrowed. */
#ifndef FTEX_VALIDATE_POLICY_H
#define FTEX_VALIDATE_POLICY_H

#include "inspect/texture/role.h"
#include "validate/finding.h"

/* Limits on the loss against the source. 0 means none. */
typedef struct ftex_loss_limits {
    double max_mean; /* degrees, for normal maps */
    double min_psnr; /* decibels, for the rest */
} ftex_loss_limits;

typedef struct ftex_rule_setting {
    const ftex_rule *rule;
    ftex_severity severity;
} ftex_rule_setting;

typedef struct ftex_settings {
    ftex_role_claim role;
    bool has_convention;
    ftex_convention convention; /* that the shader wants, in place of the target's */
    ftex_loss_limits limits;
    ftex_rule_setting *rules; /* later ones win */
    size_t rule_count;
} ftex_settings;

/* An error or warning that the user lives with: where and how bad it was. It waives nothing else.
 * The rule is kept as text, so that a waiver outlives a rule. */
typedef struct ftex_waiver {
    char *rule, *detail; /* printable; the second may be NULL */
    int mip;
    uint32_t chain;
    ftex_rect region;
    double amount;
    bool is_bare; /* it holds only the rule, as every line of 0.1.0's baselines does */
} ftex_waiver;

typedef struct ftex_policy {
    ftex_settings settings;
    const char *config; /* the file that the settings' role is from, or NULL */
    bool ignores_sources;
    const ftex_waiver *waivers;
    size_t waiver_count;
    bool waives_all;
} ftex_policy;

#endif
