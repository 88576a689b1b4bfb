/* .ftex-lint.json, and the part of the command line that says the same things. */
#ifndef FTEX_VALIDATE_CONFIG_H
#define FTEX_VALIDATE_CONFIG_H

#include "support/base/text.h"
#include "support/os/json_reader.h"
#include "validate/finding.h"

typedef struct ftex_rule_setting {
    const ftex_rule *rule;
    ftex_severity severity;
} ftex_rule_setting;

/* What is asked of a file. Zeroed, it asks nothing. Release `rules` with free(). */
typedef struct ftex_policy {
    ftex_role_claim role;
    bool has_convention;
    ftex_convention convention;
    ftex_rule_setting *rules; /* later ones win */
    size_t rule_count;
} ftex_policy;

/* Lets `stronger` override a policy wherever it speaks. */
void ftex_policy_merge(ftex_policy *policy, const ftex_policy *stronger);

/* Sets the severities of findings, and removes those that are off. */
void ftex_policy_apply(const ftex_policy *policy, ftex_findings *findings);

typedef struct ftex_override {
    ftex_strings files;
    ftex_policy policy;
} ftex_override;

typedef struct ftex_config {
    ftex_strings excludes;
    ftex_policy policy;
    ftex_override *overrides;
    size_t override_count;
} ftex_config;

/* Fills in a zeroed ftex_config. Free it whatever the result. */
ftex_parser ftex_parse_config;
void ftex_config_free(ftex_config *config);

/* These take a path from the config's folder. */
bool ftex_config_excludes(const ftex_config *config, const char *path);
ftex_policy ftex_config_policy(const ftex_config *config, const char *path);

#endif
