/* What the rules found in one file. */
#ifndef FTEX_VALIDATE_FINDING_H
#define FTEX_VALIDATE_FINDING_H

#include "inspect/texture/planes.h"
#include "validate/rules/rule.h"

/* A field of a header or table that is at fault. */
typedef struct ftex_wrong_field {
    bool is_set;
    uint64_t offset, found, expected;
} ftex_wrong_field;

/* `char *` members are owned, and raw: whoever prints them makes them printable. */
typedef struct ftex_finding {
    const ftex_rule *rule;
    /* It starts as the rule's. Resolution alone rates it, by the next two and the policy. */
    ftex_severity severity;
    ftex_confidence confidence;
    ftex_leeway leeway;
    char *message; /* what is wrong, with the evidence */
    char *cause;   /* how it came about; may be NULL */

    ftex_remedy remedy;
    ftex_advice advice;
    bool is_inherited;      /* a source that matches has the same fault */
    bool is_beyond_texture; /* rewriting the texture alone would not end it */

    /* A waiver covers a finding only while these are as it recorded them. */
    char *detail;     /* which of the rule's faults it is; the same in every release; may be NULL */
    double amount;    /* how bad, in a unit of the rule's own; 0 if it has no size */
    int mip;          /* or FTEX_NO_MIP */
    uint32_t chain;   /* which layer and face */
    ftex_rect region; /* within the mip; a width of 0 means all of it */

    uint32_t other_chains; /* the rule's findings in other layers and faces, which it stands for */
    bool in_texels;        /* a picture of that mip would show it */
    ftex_wrong_field field;
    uint32_t line; /* in a text file, or 0 */
} ftex_finding;

/* Starts zeroed. */
typedef struct ftex_findings {
    ftex_finding *items;
    size_t count;
    const ftex_rule *rule; /* the one that is being checked */
} ftex_findings;

/* Adds a finding of the rule that is being checked, which may fill in the rest until the next. */
FTEX_PRINTF(2, 3) ftex_finding *ftex_add_finding(ftex_findings *findings, const char *format, ...);

/* The same for any rule, which becomes the one that is being checked. */
FTEX_PRINTF(3, 4)
ftex_finding *ftex_add_finding_of(ftex_findings *findings, const ftex_rule *rule,
                                  const char *format, ...);

/* Lowers the confidence to this, unless it is lower already. */
static inline void ftex_doubt(ftex_finding *finding, ftex_confidence confidence)
{
    finding->confidence = FTEX_MAX(finding->confidence, confidence);
}

/* Makes the remedy one that a person carries out, as these words say. */
FTEX_PRINTF(3, 4)
void ftex_fix_by_hand(ftex_finding *finding, ftex_remedy_kind kind, const char *format, ...);

/* Puts words before the message. */
FTEX_PRINTF(2, 3) void ftex_prefix_message(ftex_finding *finding, const char *format, ...);

/* The fix, the lasting cure and the obstacle, as one text. Owned. */
char *ftex_whole_advice(const ftex_advice *advice);

ftex_finding ftex_finding_copy(const ftex_finding *finding);
void ftex_finding_free(ftex_finding *finding);

/* Removes the findings whose severity is FTEX_OFF, keeping the order of the others. */
void ftex_sweep_findings(ftex_findings *findings);

void ftex_findings_free(ftex_findings *findings);

#endif
