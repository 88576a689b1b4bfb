#include "golden/mistake.h"

#include "validate/judge.h"

/* Faults that are wrong whatever ftex-lint's config would say of the convention or the mips. */
static const ftex_rule_set encoder_mistakes =
    FTEX_RULE_BIT(FORMAT_MISMATCH) | FTEX_RULE_BIT(INVALID_BLOCK) |
    FTEX_RULE_BIT(SRGB_LINEAR_DATA) | FTEX_RULE_BIT(LINEAR_COLOR) | FTEX_RULE_BIT(NORMAL_SIGNED) |
    FTEX_RULE_BIT(NORMAL_Y_CONSTANT) | FTEX_RULE_BIT(NORMAL_X_CONSTANT) |
    FTEX_RULE_BIT(NORMAL_Y_FOREIGN) | FTEX_RULE_BIT(NORMAL_GAMMA);

/* Which of those the judge finds in a side. A file that cannot be read has none: accepting it reads
 * it again, and reports that. */
static ftex_rule_set mistakes_in(const ftex_pair *pair, unsigned side)
{
    const ftex_pair_file *file = &pair->side[side];
    if (file->condition != FTEX_USABLE)
        return 0;
    const ftex_context context = {
        .name = file->name,
        .policy.settings.role = {.role = pair->role,
                                 .from = pair->role ? FTEX_FROM_OPTION : FTEX_FROM_NOWHERE}};
    ftex_verdict verdict = {0};
    ftex_error ignored;
    ftex_rule_set found = 0;
    if (ftex_judge_texture(file->texture, &context, &verdict, &ignored))
        for (size_t i = 0; i < verdict.findings.count; i++)
            if (verdict.findings.items[i].severity == FTEX_ERROR)
                found |= (ftex_rule_set)1 << verdict.findings.items[i].rule->number;
    ftex_verdict_free(&verdict);
    return found & encoder_mistakes;
}

/* Only the golden can show these. An artist may well change a map's strength, size or mips. */
static bool is_mistake(ftex_cause cause)
{
    switch (cause) {
    case FTEX_CAUSE_Y_FROM_ALPHA:
    case FTEX_CAUSE_Y_LOST:
    case FTEX_CAUSE_X_LOST:
    case FTEX_CAUSE_GREEN_FLIPPED:
    case FTEX_CAUSE_X_FLIPPED:
    case FTEX_CAUSE_XY_SWAPPED:
    case FTEX_CAUSE_INVERTED:
    case FTEX_CAUSE_CHANNELS_SWAPPED:
    case FTEX_CAUSE_UPSIDE_DOWN:
    case FTEX_CAUSE_MIRRORED:
    case FTEX_CAUSE_GAMMA:
        return true;
    default:
        return false;
    }
}

const char *ftex_find_mistake(const ftex_pair *pair)
{
    /* The pair's cause is that of the first layer that changed, and a later one may have another.
     */
    for (size_t i = 0; i < pair->mip_count; i++)
        if (is_mistake(pair->mips[i].explanation.cause))
            return ftex_cause_name(pair->mips[i].explanation.cause);
    ftex_rule_set gained = mistakes_in(pair, FTEX_NEW);
    if (gained)
        gained &= ~mistakes_in(pair, FTEX_GOLDEN);
    for (ftex_rule_number number = 0; number < FTEX_RULE_NUMBERS; number++)
        if (gained >> number & 1)
            return ftex_rule_of(number)->id;
    return NULL;
}
