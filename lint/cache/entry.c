#include "lint/cache/entry.h"

#include <string.h>

#include "lint/cache/key.h"

/* Numbers stand in for the pointers, which are of no use to another process. */
typedef struct head {
    bool quotes_paths;
    ftex_digest paths;
    ftex_identity identity;
    ftex_convention convention;
    bool checked;
    size_t finding_count;
} head;

typedef struct stored_finding {
    ftex_finding values;
    ftex_rule_number rule;
    size_t format;     /* 1 more than its index, or 0 */
    size_t lengths[4]; /* of the strings that follow, with their NULs */
} stored_finding;

typedef struct stored_review {
    ftex_source_review values;
    ftex_rule_number fault;
} stored_review;

#define STRINGS_OF(finding)                                                                        \
    {                                                                                              \
        &(finding).message, &(finding).cause, &(finding).detail, &(finding).advice.fix             \
    }

static void add_finding(ftex_text *entry, const ftex_finding *finding)
{
    char *const *const strings[] = STRINGS_OF(*finding);
    const ftex_format *format = finding->remedy.format;
    stored_finding stored = {.values = *finding,
                             .rule = finding->rule->number,
                             .format = format ? (size_t)(format - ftex_formats) + 1 : 0};
    for (size_t i = 0; i < FTEX_COUNT(strings); i++)
        stored.lengths[i] = *strings[i] ? strlen(*strings[i]) + 1 : 0;
    ftex_text_add_bytes(entry, &stored, sizeof stored);
    for (size_t i = 0; i < FTEX_COUNT(strings); i++)
        if (*strings[i])
            ftex_text_add_bytes(entry, *strings[i], stored.lengths[i]);
}

void ftex_add_examination(ftex_text *entry, const ftex_verdict *verdict,
                          const ftex_context *context)
{
    const ftex_findings *findings = &verdict->findings;
    head first = {.paths = ftex_digest_of_paths(context),
                  .identity = verdict->identity,
                  .convention = verdict->convention,
                  .checked = verdict->checked,
                  .finding_count = findings->count};
    for (size_t i = 0; i < findings->count; i++) {
        char *const *const strings[] = STRINGS_OF(findings->items[i]);
        for (size_t j = 0; j < FTEX_COUNT(strings); j++)
            first.quotes_paths |= ftex_quotes_a_path(*strings[j], context);
    }
    ftex_text_add_bytes(entry, &first, sizeof first);
    for (size_t i = 0; i < findings->count; i++)
        add_finding(entry, &findings->items[i]);
}

void ftex_add_source_review(ftex_text *entry, const ftex_source_review *review)
{
    const stored_review stored = {*review,
                                  review->fault ? review->fault->number : FTEX_PROJECT_RULE};
    ftex_text_add_bytes(entry, &stored, sizeof stored);
}

typedef struct cursor {
    const char *next;
    size_t left;
} cursor;

static bool take(cursor *from, void *value, size_t size)
{
    if (size > from->left)
        return false;
    memcpy(value, from->next, size);
    *from = (cursor){from->next + size, from->left - size};
    return true;
}

static bool take_finding(cursor *from, ftex_findings *findings)
{
    stored_finding stored;
    if (!take(from, &stored, sizeof stored) || stored.format > ftex_format_count)
        return false;
    ftex_finding finding = stored.values;
    finding.rule = ftex_rule_of(stored.rule);
    finding.remedy.format = stored.format ? &ftex_formats[stored.format - 1] : NULL;
    finding.advice = (ftex_advice){0};
    char **const strings[] = STRINGS_OF(finding);
    bool is_whole = finding.rule;
    for (size_t i = 0; i < FTEX_COUNT(strings); i++) {
        const size_t length = stored.lengths[i] <= from->left ? stored.lengths[i] : 0;
        is_whole &= length == stored.lengths[i];
        *strings[i] = length ? ftex_copy_part(from->next, length - 1) : NULL;
        *from = (cursor){from->next + length, from->left - length};
    }
    FTEX_PUSH(findings->items, findings->count, finding);
    return is_whole && finding.message;
}

bool ftex_read_examination(const ftex_text *entry, const ftex_context *context,
                           ftex_verdict *verdict)
{
    cursor from = {entry->data, entry->length};
    head first;
    if (!take(&from, &first, sizeof first) ||
        (first.quotes_paths && !ftex_same_digest(first.paths, ftex_digest_of_paths(context))))
        return false;
    *verdict = (ftex_verdict){
        .identity = first.identity, .convention = first.convention, .checked = first.checked};
    bool is_whole = true;
    for (size_t i = 0; is_whole && i < first.finding_count; i++)
        is_whole = take_finding(&from, &verdict->findings);
    stored_review review;
    if (!is_whole || !take(&from, &review, sizeof review)) {
        ftex_verdict_free(verdict);
        return false;
    }
    verdict->source = review.values;
    verdict->source.fault = ftex_rule_of(review.fault);
    return true;
}
