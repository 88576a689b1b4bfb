/* The judge: from a texture's bytes, its source, its uses and the user's policy to its findings.
 * It opens nothing, knows no engine and keeps no state. */
#ifndef FTEX_VALIDATE_JUDGE_H
#define FTEX_VALIDATE_JUDGE_H

#include "inspect/classify/identity.h"
#include "validate/demands.h"
#include "validate/resolve.h"

/* What is known of the source. */
typedef struct ftex_source_review {
    bool was_compared;
    ftex_source_match match; /* if so */
    bool was_judged; /* as only that of a normal map which may have to be encoded again is */
    ftex_convention convention; /* if so */
    const ftex_rule *fault;     /* that any texture made from it would have, or NULL */
    bool is_damaged;            /* it was read, and failed or drew a warning from its decoder */
} ftex_source_review;

/* Whether the build turns green on its way from the source. Only where the target has no green of
 * its own may it be meant to. */
typedef enum ftex_build_flip {
    FTEX_NO_FLIP,
    FTEX_FLIP_MEANT,    /* it does or must, for the source has the other green than is wanted */
    FTEX_FLIP_POSSIBLE, /* a green is wanted, and nothing shows which the source has */
    FTEX_FLIP_UNSTATED, /* it does, and the user has not said which green is wanted */
} ftex_build_flip;

/* It points into the context, which must outlast any use of its demands. */
typedef struct ftex_verdict {
    ftex_demands demands;
    ftex_identity identity;
    ftex_convention convention; /* as measured */
    bool checked;               /* false for a valid file that is not decoded */
    ftex_source_review source;
    ftex_findings findings;
    ftex_resolution resolution;
} ftex_verdict;

/* `texture` is NULL if it is missing, or if the file is one of the project's own: only the
 * context's hook is asked then. The findings are resolved, and their remedies are as the rules ask:
 * see validate/remedies/table.h. Fails only for want of memory or if bytes cannot be read. Free the
 * verdict whatever the result. */
bool ftex_judge_texture(const ftex_texture *texture, const ftex_context *context,
                        ftex_verdict *verdict, ftex_error *error);

/* Its two halves, for a cache to come between. The first reads the texels, and gives all that the
 * judge's own rules see. The second adds the project's findings and resolves them all. It reads
 * only the texture's header, and the source only if that has not been judged and has to be. */
bool ftex_examine(const ftex_texture *texture, const ftex_context *context, ftex_verdict *verdict,
                  ftex_error *error);
bool ftex_conclude(const ftex_texture *texture, const ftex_context *context, ftex_verdict *verdict,
                   ftex_error *error);

void ftex_verdict_free(ftex_verdict *verdict);

/* Whether the source was compared, with this result. */
static inline bool ftex_source_is(const ftex_verdict *verdict, ftex_source_verdict result)
{
    return verdict->source.was_compared && verdict->source.match.verdict == result;
}

/* Whether it was compared and differs, by this cause. */
static inline bool ftex_source_differs_by(const ftex_verdict *verdict, ftex_cause cause)
{
    return ftex_source_is(verdict, FTEX_SOURCE_DIFFERS) && verdict->source.match.cause == cause;
}

/* The one place where a flip between source and texture is weighed. */
static inline ftex_build_flip ftex_weigh_flip(const ftex_verdict *verdict)
{
    const ftex_convention wanted = verdict->demands.green.convention;
    const bool is_flipped = ftex_source_differs_by(verdict, FTEX_CAUSE_GREEN_FLIPPED);
    if (verdict->demands.target->convention || ftex_source_is(verdict, FTEX_SOURCE_MATCHES) ||
        ftex_source_differs_by(verdict, FTEX_CAUSE_LOCAL_EDIT))
        return FTEX_NO_FLIP;
    if (!wanted)
        return is_flipped ? FTEX_FLIP_UNSTATED : FTEX_NO_FLIP;
    const ftex_convention source =
        is_flipped ? ftex_turn_green(verdict->convention, true) : verdict->source.convention;
    return !source ? FTEX_FLIP_POSSIBLE : source == wanted ? FTEX_NO_FLIP : FTEX_FLIP_MEANT;
}

#endif
