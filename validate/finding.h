/* What the rules found in one file. */
#ifndef FTEX_VALIDATE_FINDING_H
#define FTEX_VALIDATE_FINDING_H

#include "inspect/texture/planes.h"
#include "inspect/texture/texture.h"
#include "validate/rules/rule.h"

/* The strings are owned, and raw: whoever prints them makes them printable. */
typedef struct ftex_finding {
    const ftex_rule *rule;
    ftex_severity severity; /* starts as the rule's */
    char *message;          /* what is wrong, with the evidence */
    char *cause;            /* how it came about; may be NULL */
    char *fix;              /* shell commands joined by " && ", or an instruction; may be NULL */
    int mip;                /* or FTEX_NO_MIP */
    uint32_t chain;         /* which layer and face */
    ftex_rect region;       /* within the mip; a width of 0 means all of it */
    bool in_texels;         /* a picture of that mip would show it */
    bool in_bytes;          /* the next three are set */
    uint64_t offset, found, expected;
} ftex_finding;

/* Starts zeroed. */
typedef struct ftex_findings {
    ftex_finding *items;
    size_t count;
} ftex_findings;

/* Adds a finding for a rule that exists. The caller may fill in the rest, until the next call. */
FTEX_PRINTF(3, 4)
ftex_finding *ftex_add_finding(ftex_findings *findings, const char *rule_id, const char *format,
                               ...);

bool ftex_has_finding(const ftex_findings *findings, const char *rule_id);

/* Its own fix, or else its rule's. */
static inline const char *ftex_finding_fix(const ftex_finding *finding)
{
    return finding->fix ? finding->fix : finding->rule->fix;
}

/* Takes over `fix`. */
void ftex_replace_fix(ftex_finding *finding, char *fix);

/* Each keeps the order of the other findings. */
void ftex_remove_finding(ftex_findings *findings, size_t index);
void ftex_drop_findings(ftex_findings *findings, const char *rule_id);

void ftex_finding_free(ftex_finding *finding);
void ftex_findings_free(ftex_findings *findings);

/* "the engine falls back to ...", with the VRAM that costs if the size is known. Owned. */
char *ftex_fallback_text(uint32_t width, uint32_t height);

#endif
