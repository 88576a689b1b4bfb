/* The rule table. --explain, --list-rules, SARIF and docs/rules.md all come from it. */
#ifndef FTEX_VALIDATE_RULES_RULE_H
#define FTEX_VALIDATE_RULES_RULE_H

#include "validate/remedy.h"
#include "validate/rules/numbers.h"
#include "validate/severity.h"

struct ftex_evidence;
struct ftex_finding;
struct ftex_findings;

/* Reports all that it sees, and knows nothing of other rules: see validate/resolve.h. */
typedef void ftex_rule_check(const struct ftex_evidence *evidence, struct ftex_findings *findings);

/* What a check looks at. */
typedef enum ftex_scope {
    FTEX_EACH_TEXTURE,      /* once, whatever state it is in */
    FTEX_EACH_CHAIN,        /* of mips that could be measured */
    FTEX_EACH_PROJECT_FILE, /* for the rules of project/, whose hooks apply them */
    FTEX_SCOPES,
} ftex_scope;

/* The texts are shown for textures of any target, so they name no engine's tools unless the rule
 * is about that engine alone. */
typedef struct ftex_rule {
    const char *id;
    ftex_rule_number number;
    ftex_severity severity;  /* the most that it gives by default */
    const char *what;        /* one line */
    const char *why;         /* what it does to the game */
    const char *looks;       /* what an artist would see, in one sentence; may be NULL */
    const char *detection;   /* how it is detected */
    const char *blind;       /* what it cannot see; may be NULL */
    const char *fix;         /* in general; a finding has its own */
    ftex_remedy_kind remedy; /* what its findings ask for, unless they say otherwise */
    ftex_rule_check *check[FTEX_SCOPES];
    /* For a rule of project/, which the table of symptoms does not know: whether one finding
     * explains another, where either is of this rule. May be NULL. */
    bool (*explains)(const struct ftex_finding *cause, const struct ftex_finding *symptom);
} ftex_rule;

typedef struct ftex_rule_group {
    const char *name;
    const ftex_rule *rules;
    size_t count;
} ftex_rule_group;

/* The judge's own, up to a NULL. project/catalog.h lists these and all others. */
extern const ftex_rule_group *const ftex_texture_rules[];

const ftex_rule *ftex_rule_of(ftex_rule_number number);

static inline bool ftex_is_among(ftex_rule_set rules, const ftex_rule *rule)
{
    return rules >> rule->number & 1;
}

#endif
