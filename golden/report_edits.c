#include "golden/report_edits.h"

static int strongest_first(const void *left, const void *right)
{
    const ftex_pair_edit *a = left, *b = right;
    const ftex_rect one = a->place.worst, other = b->place.worst;
    if (a->place.strength != b->place.strength)
        return a->place.strength > b->place.strength ? -1 : 1;
    if (a->mip != b->mip)
        return a->mip < b->mip ? -1 : 1;
    if (one.y != other.y)
        return one.y < other.y ? -1 : 1;
    return (one.x > other.x) - (one.x < other.x);
}

/* What covers most of a mip is another picture, and no place to go to. */
static bool add_edits_of(const ftex_pair *pair, const ftex_mip_result *mip, ftex_pair_edits *edits,
                         bool *has_any, ftex_error *error)
{
    const ftex_comparison comparison = ftex_mip_comparison(pair, mip);
    ftex_edits found;
    if (!ftex_find_edits(&comparison, &mip->difference, &mip->explanation.noise, &found, error))
        return false;
    for (size_t i = 0; i < found.count; i++) {
        const ftex_rect box = found.items[i].box;
        if (2 * (uint64_t)box.width * box.height <= mip->difference.texels)
            FTEX_PUSH(edits->items, edits->count, (ftex_pair_edit){mip, found.items[i]});
    }
    *has_any = found.count > 0;
    free(found.items);
    return true;
}

bool ftex_find_pair_edits(const ftex_pair *pair, ftex_pair_edits *edits, ftex_error *error)
{
    *edits = (ftex_pair_edits){0};
    if (pair->cause == FTEX_CAUSE_RESIZED)
        return true;
    const ftex_mip_result *settled = NULL; /* a mip that explains the rest of its chain */
    for (size_t i = 0; i < pair->mip_count; i++) {
        const ftex_mip_result *mip = &pair->mips[i];
        const ftex_cause cause = mip->explanation.cause;
        const bool is_first = i == 0 || mip[-1].chain != mip->chain;
        const bool is_echo =
            !is_first && mip[-1].difference.changed_texels && mip->explanation.is_noise;
        if ((settled && settled->chain == mip->chain) || is_echo || !mip->difference.changed_texels)
            continue;
        bool is_explained = cause && cause != FTEX_CAUSE_LOCAL_EDIT;
        if (!is_explained && !add_edits_of(pair, mip, edits, &is_explained, error))
            return false;
        settled = is_explained ? mip : settled;
    }
    if (edits->count > 1)
        qsort(edits->items, edits->count, sizeof *edits->items, strongest_first);
    return true;
}
