/* The rule table. --explain, --list-rules, SARIF and docs/rules.md all come from it. */
#ifndef FTEX_VALIDATE_RULES_RULE_H
#define FTEX_VALIDATE_RULES_RULE_H

#include "support/base/base.h"

#define FTEX_SEVERITY_CHOICES "off|note|warning|error"
typedef enum ftex_severity { FTEX_OFF, FTEX_NOTE, FTEX_WARNING, FTEX_ERROR } ftex_severity;

struct ftex_rule_subject;
struct ftex_findings;

typedef struct ftex_rule {
    const char *id;
    ftex_severity severity;
    const char *what;      /* one line */
    const char *why;       /* what it does to the game */
    const char *detection; /* how it is detected */
    const char *blind;     /* what it cannot see; may be NULL */
    const char *fix;       /* in general; a finding has the exact command */
    /* Runs for each mip chain of a measured texture. NULL if the rule is reported from elsewhere.
     */
    void (*check)(const struct ftex_rule_subject *subject, struct ftex_findings *findings);
    /* Its finding explains whatever else is odd about the texels, so later checks do not run. */
    bool is_root_cause;
    /* It runs even so, and tells symptoms from faults of their own. */
    bool is_independent;
} ftex_rule;

typedef struct ftex_rule_group {
    const char *name;
    const ftex_rule *rules;
    size_t count;
} ftex_rule_group;

/* In the order in which they are checked: causes before their symptoms. */
extern const ftex_rule_group *const ftex_rule_groups[];
extern const size_t ftex_rule_group_count;

/* NULL if there is none. */
const ftex_rule *ftex_rule_named(const char *id);

const char *ftex_severity_name(ftex_severity severity);

#endif
