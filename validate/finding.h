/* What the rules found in one file. */
#ifndef FTEX_VALIDATE_FINDING_H
#define FTEX_VALIDATE_FINDING_H

#include "inspect/texture/planes.h"
#include "inspect/texture/texture.h"
#include "validate/remedy.h"
#include "validate/rules/rule.h"

/* `char *` members are owned, and raw: whoever prints them makes them printable. */
typedef struct ftex_finding {
    const ftex_rule *rule;
    ftex_severity severity; /* starts as the rule's */
    bool is_capped;         /* no setting raises it: see ftex_cap_severity */
    char *message;          /* what is wrong, with the evidence */
    char *cause;            /* how it came about; may be NULL */

    ftex_remedy remedy;
    bool is_inherited;      /* a source that matches has the same fault */
    bool is_beyond_texture; /* rewriting the texture alone would not end it */
    char *fix;              /* the remedy in words. Unless the rule sets it, ftex_advise does */
    const char *obstacle;   /* why --fix could not mend it, which `fix` says too; or NULL */

    /* A baseline waives a finding only while these are as it recorded them. */
    char *detail;     /* which of the rule's faults it is; the same in every release; may be NULL */
    double amount;    /* how bad, in a unit of the rule's own; 0 if it has no size */
    int mip;          /* or FTEX_NO_MIP */
    uint32_t chain;   /* which layer and face */
    ftex_rect region; /* within the mip; a width of 0 means all of it */

    uint32_t other_chains; /* the rule's findings in other layers and faces, which it stands for */

    bool in_texels; /* a picture of that mip would show it */
    bool in_bytes;  /* the next three are set */
    uint64_t offset, found, expected;
    uint32_t line; /* in a text file, or 0 */
} ftex_finding;

/* Starts zeroed. */
typedef struct ftex_findings {
    ftex_finding *items;
    size_t count;
    const ftex_rule *rule; /* the one that is being checked */
    bool accuse_mip_0;     /* once resolved: one that the policy left does, if only as a symptom */
} ftex_findings;

/* Adds a finding of the rule that is being checked, which may fill in the rest until the next. */
FTEX_PRINTF(2, 3) ftex_finding *ftex_add_finding(ftex_findings *findings, const char *format, ...);

/* Lowers a finding for want of evidence, or because it does little harm. */
static inline void ftex_cap_severity(ftex_finding *finding, ftex_severity most)
{
    finding->severity = FTEX_MIN(finding->severity, most);
    finding->is_capped = true;
}

/* Makes the remedy one that a person carries out, as these words say. */
FTEX_PRINTF(3, 4)
void ftex_fix_by_hand(ftex_finding *finding, ftex_remedy_kind kind, const char *format, ...);

/* Puts words before the message. */
FTEX_PRINTF(2, 3) void ftex_prefix_message(ftex_finding *finding, const char *format, ...);

/* Removes the findings whose severity is FTEX_OFF, keeping the order of the others. */
void ftex_sweep_findings(ftex_findings *findings);

void ftex_findings_free(ftex_findings *findings);

#endif
