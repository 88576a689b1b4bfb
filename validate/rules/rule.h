/* The rule table. --explain, --list-rules, SARIF and docs/rules.md all come from it. */
#ifndef FTEX_VALIDATE_RULES_RULE_H
#define FTEX_VALIDATE_RULES_RULE_H

#include "validate/remedy.h"
#include "validate/severity.h"

struct ftex_evidence;
struct ftex_findings;

/* Reports all that it sees, and knows nothing of other rules: see validate/resolve.h. */
typedef void ftex_rule_check(const struct ftex_evidence *evidence, struct ftex_findings *findings);

/* What a check looks at. */
typedef enum ftex_scope {
    FTEX_EACH_TEXTURE, /* once, whatever state it is in */
    FTEX_EACH_CHAIN,   /* of mips that could be measured */
    FTEX_EACH_SIDECAR,
    FTEX_EACH_MATERIAL,
    FTEX_WHOLE_RUN,
    FTEX_SCOPES,
} ftex_scope;

/* The texts are shown for textures of any target, so they name no engine's tools unless the rule
 * is about that engine alone. */
typedef struct ftex_rule {
    const char *id;
    ftex_severity severity;  /* the most that it gives by default */
    const char *what;        /* one line */
    const char *why;         /* what it does to the game */
    const char *looks;       /* what an artist would see, in one sentence; may be NULL */
    const char *detection;   /* how it is detected */
    const char *blind;       /* what it cannot see; may be NULL */
    const char *fix;         /* in general; a finding has its own */
    ftex_remedy_kind remedy; /* what its findings ask for, unless they say otherwise */
    ftex_rule_check *check[FTEX_SCOPES];
} ftex_rule;

typedef struct ftex_rule_group {
    const char *name;
    const ftex_rule *rules;
    size_t count;
} ftex_rule_group;

extern const ftex_rule_group *const ftex_rule_groups[];
extern const size_t ftex_rule_group_count;

/* NULL if there is none. */
const ftex_rule *ftex_rule_named(const char *id);

#endif
