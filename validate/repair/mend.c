#include "validate/repair/mend.h"

#include "support/base/text.h"
#include "validate/remedies/table.h"
#include "validate/repair/repair.h"

/* How many remedies may follow one for the sake of what it uncovers: a retag shows that green is
 * flipped and a mip is black. */
enum { MOST_FOLLOW_UPS = 3 };

/* The texture after some repairs, and what the judge says of it. */
typedef struct state {
    const ftex_texture *texture;
    ftex_context context;
    ftex_verdict verdict;
    ftex_texture *repaired;   /* owned; NULL while the texture is still another state's */
    ftex_inversion_loss loss; /* by the last repair */
    bool owns_verdict;
} state;

/* ACCEPTED gives a new state, and the others a reason. */
typedef enum result { ACCEPTED, REFUSED, FAILED } result;

/* `next` takes over the texture that it still shares. */
static void replace_state(state *now, state next)
{
    if (!next.repaired && next.texture == now->repaired)
        next.repaired = now->repaired;
    else
        ftex_texture_close(now->repaired);
    if (now->owns_verdict)
        ftex_verdict_free(&now->verdict);
    *now = next;
}

static bool has_fault(const state *now, const ftex_rule *rule)
{
    return ftex_has_fault(&now->verdict.resolution, rule);
}

static result repair(const ftex_remedy *remedy, state *next, ftex_error *why)
{
    if (remedy->kind == FTEX_REMEDY_CHANGE_IMPORT) {
        next->context.import.inverts_green = !next->context.import.inverts_green;
        return ACCEPTED;
    }
    const bool encodes = remedy->kind == FTEX_REMEDY_ENCODE;
    const ftex_texture *source = encodes ? ftex_source_pixels(&next->context.source, why) : NULL;
    if (encodes && ftex_source_is_damaged(&next->context.source)) {
        ftex_error_set(why, "the source is damaged");
        return REFUSED;
    }
    if (encodes && !source)
        return FAILED;
    const ftex_repair_result made = ftex_apply_remedy(next->texture, remedy, source, why);
    next->texture = next->repaired = made.texture;
    next->loss = made.loss;
    return made.texture ? ACCEPTED : made.is_refused ? REFUSED : FAILED;
}

/* New blocks show what the source shows, so a fault in their picture is the source's. */
static const ftex_rule *fault_of_source(const ftex_findings *encoded)
{
    for (size_t i = 0; i < encoded->count; i++)
        if (encoded->items[i].severity > FTEX_NOTE && encoded->items[i].is_inherited)
            return encoded->items[i].rule;
    return NULL;
}

/* Records the finding as mended, and any other that went with it. */
static void record_gone(const ftex_findings *before, const ftex_finding *cause, const state *after,
                        ftex_repairs *repairs)
{
    for (size_t i = 0; i < before->count; i++) {
        const ftex_finding *finding = &before->items[i];
        if (finding->severity > FTEX_NOTE && !finding->is_beyond_texture &&
            ftex_remedy_kind_of(finding->remedy.asked)->rewrites_texture &&
            !has_fault(after, finding->rule)) {
            ftex_outcome *outcome = ftex_add_outcome(repairs, finding, NULL);
            outcome->kind = cause->remedy.kind;
            outcome->loss = after->loss;
        }
    }
}

/* One repair, which must end its finding. */
static result apply(const state *now, const ftex_finding *finding, state *next,
                    ftex_repairs *repairs, ftex_error *why)
{
    *next = (state){.texture = now->texture, .context = now->context, .owns_verdict = true};
    const result made = repair(&finding->remedy, next, why);
    if (made != ACCEPTED)
        return made;
    if (!ftex_judge_texture(next->texture, &next->context, &next->verdict, why) ||
        !ftex_choose_remedies(next->texture, &next->context, &next->verdict, why))
        return FAILED;
    const ftex_rule *inherited = fault_of_source(&next->verdict.findings);
    if (inherited && finding->remedy.kind == FTEX_REMEDY_ENCODE) {
        ftex_error_set(why, "the source is not sound: a texture made from it has %s",
                       inherited->id);
        return REFUSED;
    }
    if (has_fault(next, finding->rule)) {
        ftex_error_set(why, "the repair does not end the finding");
        return REFUSED;
    }
    record_gone(&now->verdict.findings, finding, next, repairs);
    return ACCEPTED;
}

/* A rule that `after` has and `before` had not, or NULL. */
static const ftex_rule *find_newcomer(const state *before, const state *after)
{
    const ftex_resolution *resolution = &after->verdict.resolution;
    for (size_t i = 0; i < resolution->fault_count; i++)
        if (!has_fault(before, resolution->faults[i]))
            return resolution->faults[i];
    return NULL;
}

static const ftex_finding *find_follow_up(const state *before, const state *after, bool is_unsafe)
{
    const ftex_findings *findings = &after->verdict.findings;
    for (size_t i = 0; i < findings->count; i++)
        if (!has_fault(before, findings->items[i].rule) &&
            ftex_is_mendable(&findings->items[i], is_unsafe))
            return &findings->items[i];
    return NULL;
}

/* A repair, and those of whatever it uncovers. An accepted step leaves fewer faults than it found,
 * so that steps come to an end. */
static result step(const state *now, const ftex_finding *finding, bool is_unsafe, state *next,
                   ftex_repairs *repairs, ftex_error *why)
{
    result made = apply(now, finding, next, repairs, why);
    for (unsigned follow_ups = 0; made == ACCEPTED; follow_ups++) {
        const ftex_rule *newcomer = find_newcomer(now, next);
        if (!newcomer && !has_fault(next, finding->rule))
            break;
        const ftex_finding *further = find_follow_up(now, next, is_unsafe);
        if (!further || follow_ups == MOST_FOLLOW_UPS) {
            ftex_error_set(why, "the repaired texture would have %s",
                           (newcomer ? newcomer : finding->rule)->id);
            return REFUSED;
        }
        state last;
        made = apply(next, further, &last, repairs, why);
        replace_state(next, last);
    }
    return made;
}

static void drop_outcomes_from(ftex_repairs *repairs, size_t first)
{
    while (repairs->count > first) {
        ftex_outcome *outcome = &repairs->outcomes[--repairs->count];
        ftex_finding_free(&outcome->finding);
        free(outcome->obstacle);
    }
}

/* Takes the first step that is accepted, if any; else records why each was refused. */
static result advance(state *now, bool is_unsafe, ftex_repairs *repairs, ftex_error *error)
{
    const size_t settled = repairs->count;
    result made = REFUSED;
    for (size_t i = 0; made == REFUSED && i < now->verdict.findings.count; i++) {
        const ftex_finding *finding = &now->verdict.findings.items[i];
        if (!ftex_is_mendable(finding, is_unsafe))
            continue;
        state next;
        ftex_repairs gone = {0};
        made = step(now, finding, is_unsafe, &next, &gone, error);
        if (made == ACCEPTED) {
            drop_outcomes_from(repairs, settled); /* the refused get another chance */
            for (size_t j = 0; j < gone.count; j++)
                FTEX_PUSH(repairs->outcomes, repairs->count, gone.outcomes[j]);
            gone.count = 0;
            replace_state(now, next);
        } else {
            ftex_add_outcome(repairs, finding, error->message)->is_refused = true;
            replace_state(&next, (state){0});
        }
        ftex_repairs_free(&gone);
    }
    return made;
}

bool ftex_mend(const ftex_texture *texture, const ftex_context *context,
               const ftex_verdict *verdict, bool is_unsafe, ftex_repairs *repairs,
               ftex_error *error)
{
    state now = {.texture = texture, .context = *context, .verdict = *verdict};
    result made = ACCEPTED;
    while (made == ACCEPTED)
        made = advance(&now, is_unsafe, repairs, error);
    repairs->turns_import = now.context.import.inverts_green != context->import.inverts_green;
    if (now.repaired) {
        ftex_input *bytes = ftex_texture_bytes(now.repaired);
        repairs->file = *bytes;
        *bytes = (ftex_input){0};
    }
    replace_state(&now, (state){0});
    if (made == FAILED)
        ftex_repairs_free(repairs);
    return made != FAILED;
}

ftex_outcome *ftex_add_outcome(ftex_repairs *repairs, const ftex_finding *finding,
                               const char *obstacle)
{
    FTEX_PUSH(repairs->outcomes, repairs->count,
              (ftex_outcome){.finding = ftex_finding_copy(finding),
                             .kind = finding->remedy.kind,
                             .obstacle = obstacle ? ftex_copy(obstacle) : NULL});
    return &repairs->outcomes[repairs->count - 1];
}

size_t ftex_mended_count(const ftex_repairs *repairs)
{
    size_t count = 0;
    for (size_t i = 0; i < repairs->count; i++)
        count += !repairs->outcomes[i].obstacle;
    return count;
}

void ftex_repairs_free(ftex_repairs *repairs)
{
    drop_outcomes_from(repairs, 0);
    free(repairs->outcomes);
    ftex_input_close(&repairs->file);
    *repairs = (ftex_repairs){0};
}
