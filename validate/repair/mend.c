#include "validate/repair/mend.h"

#include "support/base/text.h"
#include "validate/repair/repair.h"
#include "validate/targets/target.h"

/* How many remedies may follow one for the sake of what it uncovers: a retag shows that green is
 * flipped and a mip is black. */
enum { MOST_FOLLOW_UPS = 3 };

/* The texture after some repairs, and what the rules say of it. */
typedef struct state {
    const ftex_policy *policy;
    ftex_texture *texture; /* owned; NULL for the request's */
    ftex_verdict verdict;
    /* The rules of the errors and warnings that the policy leaves, symptoms included. Those that
     * lie beyond the texture are left out, since no repair of it brings them or ends them. */
    const ftex_rule **faults;
    size_t fault_count;
    bool knows_faults;
} state;

/* ACCEPTED gives a new state, and the others a reason. */
typedef enum result { ACCEPTED, REFUSED, FAILED } result;

static void free_state(state *freed)
{
    ftex_texture_close(freed->texture);
    ftex_findings_free(&freed->verdict.findings);
    free(freed->faults);
    *freed = (state){0};
}

static const ftex_verdict *verdict_of(const ftex_mend_request *request, const state *now)
{
    return now->texture ? &now->verdict : request->verdict;
}

static const ftex_texture *texture_of(const ftex_mend_request *request, const state *now)
{
    return now->texture ? now->texture : request->texture;
}

static bool has_fault(const state *now, const ftex_rule *rule)
{
    for (size_t i = 0; i < now->fault_count; i++)
        if (now->faults[i] == rule)
            return true;
    return false;
}

/* Resolution asks this about each error and warning before it drops any symptom. */
static bool note_fault(void *context, const ftex_finding *finding)
{
    state *now = context;
    if (now->policy->waives && now->policy->waives(now->policy->context, finding))
        return true;
    if (!finding->is_beyond_texture && !has_fault(now, finding->rule))
        FTEX_PUSH(now->faults, now->fault_count, finding->rule);
    return false;
}

static bool judge(const ftex_mend_request *request, state *now, ftex_error *error)
{
    const ftex_texture *texture = texture_of(request, now);
    now->knows_faults = true;
    if (!texture)
        return true;
    if (!ftex_check_texture(texture, request->context, &now->verdict, error))
        return false;
    ftex_policy watched = *request->policy;
    watched.waives = note_fault;
    watched.context = now;
    now->policy = request->policy;
    if (request->restart_policy)
        request->restart_policy(request->policy->context);
    ftex_resolve(&now->verdict.findings, &watched);
    ftex_advise(texture, request->context, &now->verdict);
    return true;
}

static result repair(const ftex_mend_request *request, const state *now, const ftex_remedy *remedy,
                     state *next, ftex_error *why)
{
    const ftex_texture *source = request->context->origin.source.pixels;
    if (remedy->kind == FTEX_REMEDY_ENCODE && !source) {
        ftex_error_set(why, "the source was not read");
        return REFUSED;
    }
    if (remedy->kind == FTEX_REMEDY_ENCODE && !source->format) {
        ftex_error_set(why, "the source cannot be read: %s",
                       source->defect_count ? source->defects->message : source->undecodable);
        return REFUSED;
    }
    next->texture = ftex_repaired(texture_of(request, now), remedy, source, why);
    return next->texture ? ACCEPTED : FAILED;
}

/* New blocks show what the source shows, so a fault in their picture is the source's. */
static const ftex_finding *fault_of_source(const state *encoded)
{
    const ftex_findings *findings = &encoded->verdict.findings;
    for (size_t i = 0; i < findings->count; i++)
        if (findings->items[i].severity > FTEX_NOTE && findings->items[i].is_inherited)
            return &findings->items[i];
    return NULL;
}

/* The new blocks have to show that the build need not flip green, unless the old ones did. */
static bool may_skip_a_cooked_flip(const ftex_verdict *before, const ftex_verdict *after)
{
    const bool was_unflipped =
        before->has_source && (before->source.verdict == FTEX_SOURCE_MATCHES ||
                               before->source.cause == FTEX_CAUSE_LOCAL_EDIT);
    return ftex_build_may_flip_green(after) && !after->convention && !was_unflipped;
}

/* Records the finding as mended, and any other that went with it. */
static void record_gone(const ftex_findings *before, const ftex_finding *cause, const state *after,
                        ftex_mending *mending)
{
    for (size_t i = 0; i < before->count; i++) {
        const ftex_finding *finding = &before->items[i];
        bool is_of_texture =
            finding->remedy.kind <= FTEX_REMEDY_ENCODE && !finding->is_beyond_texture;
        if (finding->severity > FTEX_NOTE && is_of_texture && !has_fault(after, finding->rule))
            ftex_mending_add(mending, finding, cause->remedy.kind, NULL);
    }
}

/* One repair, which must end its finding. */
static result apply(const ftex_mend_request *request, const state *now, const ftex_finding *finding,
                    state *next, ftex_mending *mending, ftex_error *why)
{
    result made = repair(request, now, &finding->remedy, next, why);
    if (made != ACCEPTED)
        return made;
    if (!judge(request, next, why))
        return FAILED;
    const ftex_finding *inherited =
        finding->remedy.kind == FTEX_REMEDY_ENCODE ? fault_of_source(next) : NULL;
    if (inherited) {
        ftex_error_set(why, "the source is not sound: a texture made from it has %s",
                       inherited->rule->id);
        return REFUSED;
    }
    if (finding->remedy.kind == FTEX_REMEDY_ENCODE && !request->is_unsafe &&
        may_skip_a_cooked_flip(verdict_of(request, now), &next->verdict)) {
        ftex_error_set(why, "the source does not show which way its green points, and your build "
                            "may flip it; --unsafe-fixes encodes it as it is");
        return REFUSED;
    }
    if (has_fault(next, finding->rule)) {
        ftex_error_set(why, "the repair does not end the finding");
        return REFUSED;
    }
    record_gone(&verdict_of(request, now)->findings, finding, next, mending);
    return ACCEPTED;
}

/* Sets `newcomer` to a rule that `after` has and `before` had not, or to NULL. The request's own
 * texture is judged a second time only if this needs its symptoms. */
static bool find_newcomer(const ftex_mend_request *request, state *before, const state *after,
                          const ftex_rule **newcomer, ftex_error *error)
{
    *newcomer = NULL;
    if (after->fault_count && !before->knows_faults && !judge(request, before, error))
        return false;
    for (size_t i = 0; i < after->fault_count && !*newcomer; i++)
        if (!has_fault(before, after->faults[i]))
            *newcomer = after->faults[i];
    return true;
}

static const ftex_finding *find_follow_up(const ftex_mend_request *request, const state *before,
                                          const state *after)
{
    const ftex_findings *findings = &after->verdict.findings;
    for (size_t i = 0; i < findings->count; i++)
        if (!has_fault(before, findings->items[i].rule) &&
            ftex_is_mendable(&findings->items[i], request->is_unsafe))
            return &findings->items[i];
    return NULL;
}

/* A repair, and those of whatever it uncovers. An accepted step leaves fewer faults than it found,
 * so that steps come to an end. */
static result step(const ftex_mend_request *request, state *now, const ftex_finding *finding,
                   state *next, ftex_mending *mending, ftex_error *why)
{
    result made = apply(request, now, finding, next, mending, why);
    for (unsigned follow_ups = 0; made == ACCEPTED; follow_ups++) {
        const ftex_rule *newcomer;
        if (!find_newcomer(request, now, next, &newcomer, why))
            return FAILED;
        if (!newcomer && !has_fault(next, finding->rule))
            break;
        const ftex_finding *further = find_follow_up(request, now, next);
        if (!further || follow_ups == MOST_FOLLOW_UPS) {
            ftex_error_set(why, "the repaired texture would have %s",
                           (newcomer ? newcomer : finding->rule)->id);
            return REFUSED;
        }
        state last = {0};
        made = apply(request, next, further, &last, mending, why);
        free_state(next);
        *next = last;
    }
    return made;
}

static void drop_outcomes_from(ftex_mending *mending, size_t first)
{
    while (mending->count > first) {
        ftex_outcome *outcome = &mending->outcomes[--mending->count];
        free(outcome->message);
        free(outcome->fix);
        free(outcome->obstacle);
    }
}

/* Takes the first step that is accepted, if any; else records why each was refused. */
static result advance(const ftex_mend_request *request, state *now, ftex_mending *mending,
                      ftex_error *error)
{
    const ftex_findings *findings = &verdict_of(request, now)->findings;
    const size_t settled = mending->count;
    result made = REFUSED;
    for (size_t i = 0; made == REFUSED && i < findings->count; i++) {
        const ftex_finding *finding = &findings->items[i];
        if (!ftex_is_mendable(finding, request->is_unsafe))
            continue;
        state next = {0};
        ftex_mending gone = {0};
        made = step(request, now, finding, &next, &gone, error);
        if (made == ACCEPTED) {
            drop_outcomes_from(mending, settled); /* the refused get another chance */
            for (size_t j = 0; j < gone.count; j++)
                FTEX_PUSH(mending->outcomes, mending->count, gone.outcomes[j]);
            free(gone.outcomes);
            free_state(now);
            *now = next;
        } else {
            ftex_mending_add(mending, finding, finding->remedy.kind, error->message);
            mending->outcomes[mending->count - 1].is_refused = true;
            ftex_mending_free(&gone);
            free_state(&next);
        }
    }
    return made;
}

bool ftex_mend(const ftex_mend_request *request, ftex_mending *mending, ftex_error *error)
{
    state now = {0};
    result made = ACCEPTED;
    while (made == ACCEPTED)
        made = advance(request, &now, mending, error);
    if (made == FAILED) {
        ftex_mending_free(mending);
    } else if (now.texture) {
        mending->file = now.texture->file;
        now.texture->file = (ftex_input){0};
    }
    free_state(&now);
    return made != FAILED;
}

void ftex_mending_add(ftex_mending *mending, const ftex_finding *finding, ftex_remedy_kind kind,
                      const char *obstacle)
{
    FTEX_PUSH(mending->outcomes, mending->count,
              (ftex_outcome){finding->rule, finding->severity, kind, ftex_copy(finding->message),
                             ftex_copy(finding->fix), obstacle ? ftex_copy(obstacle) : NULL,
                             false});
}

void ftex_mending_free(ftex_mending *mending)
{
    drop_outcomes_from(mending, 0);
    free(mending->outcomes);
    ftex_input_close(&mending->file);
    *mending = (ftex_mending){0};
}
