#include "inspect/compare/cause.h"

#include <stdlib.h>

#include "inspect/compare/edits.h"
#include "inspect/compare/mistakes.h"

/* Edits cover at most one part in so many. Their error is so many times that around it, which a
 * change of the whole that passes the limits in one place only is not. */
enum { LOCAL_PARTS = 4, EDIT_PROMINENCE = 2 };

/* More places than this are a rough encode or another picture, and nobody would visit each. */
enum { MOST_SCATTERED_EDITS = 32 };

/* Looking for them takes three more passes over the runs of bad blocks. It is done only if those
 * are one part in so many, or so few that it costs little. */
enum { SCATTERED_PARTS = 16, CHEAP_BLOCKS = 8192 };

static const struct {
    const char *name, *words;
} causes[] = {
    [FTEX_CAUSE_Y_FROM_ALPHA] = {"y-lost", "Y was taken from alpha"},
    [FTEX_CAUSE_Y_LOST] = {"y-lost", "Y has become a constant"},
    [FTEX_CAUSE_X_LOST] = {"x-lost", "X has become a constant"},
    [FTEX_CAUSE_GREEN_FLIPPED] = {"green-flipped", "green (Y) is inverted"},
    [FTEX_CAUSE_X_FLIPPED] = {"x-flipped", "red (X) is inverted"},
    [FTEX_CAUSE_XY_SWAPPED] = {"xy-swapped", "X and Y have changed places"},
    [FTEX_CAUSE_INVERTED] = {"inverted", "one or more channels are inverted"},
    [FTEX_CAUSE_CHANNELS_SWAPPED] = {"channels-swapped", "two channels have changed places"},
    [FTEX_CAUSE_MIRRORED] = {"mirrored", "left and right have changed places"},
    [FTEX_CAUSE_UPSIDE_DOWN] = {"upside-down", "the rows are in reverse order"},
    [FTEX_CAUSE_GAMMA] = {"gamma", "a gamma curve was applied to the texels"},
    [FTEX_CAUSE_STRENGTH] = {"strength", "the slopes are steeper or flatter throughout"},
    [FTEX_CAUSE_HOLES] = {"holes", "opaque texels have become transparent"},
    [FTEX_CAUSE_ALPHA_LOST] = {"alpha-lost", "alpha has been dropped"},
    [FTEX_CAUSE_LOCAL_EDIT] = {"local-edit", "a part was edited"},
    [FTEX_CAUSE_COLOR_SPACE] = {"color-space",
                                "the same texels are tagged as another colour space"},
    [FTEX_CAUSE_RESIZED] = {"resized", "the size has changed"},
    [FTEX_CAUSE_MIPS_ONLY] = {"mips-only", "mip 0 holds the same picture, but smaller mips differ"},
    [FTEX_CAUSE_REENCODED] = {"reencoded", "the same picture was encoded again"},
};

const char *ftex_cause_name(ftex_cause cause)
{
    return causes[cause].name;
}

const char *ftex_cause_words(ftex_cause cause)
{
    return causes[cause].words;
}

bool ftex_is_local(const ftex_comparison *comparison, ftex_rect box)
{
    uint64_t area = (uint64_t)box.width * box.height;
    return area > 0 && LOCAL_PARTS * area <= (uint64_t)comparison->width * comparison->height;
}

/* Under a re-encode, edits are bad blocks with nothing but noise around them. */
static bool stands_out(const ftex_comparison *comparison, const ftex_difference *whole,
                       const ftex_difference *inside, double margin)
{
    ftex_difference outside = *whole;
    outside.blocks.changed -= inside->blocks.changed;
    outside.blocks.error -= inside->blocks.error;
    outside.blocks.doubled_contrast -= inside->blocks.doubled_contrast;
    outside.blocks.max_excess = 0;
    outside.cutout.holes -= inside->cutout.holes;
    outside.cutout.fills -= inside->cutout.fills;
    for (unsigned c = 0; c < FTEX_CHANNELS; c++)
        outside.blocks.shift[c] -= inside->blocks.shift[c];
    const ftex_noise around = ftex_gauge_noise(comparison, &outside, margin);
    return ftex_is_within_limits(&around) &&
           ftex_gauge_noise(comparison, inside, margin).error.value >
               EDIT_PROMINENCE * around.error.value;
}

/* Of a difference that is within the limits. A flip that was made in the blocks is exact, and so
 * shows even below rounding; but a flat map that is rounded the other way would pass for one. That
 * has no contrast within its blocks, and they all move the same way. */
static bool may_hide_a_mistake(const ftex_comparison *comparison, const ftex_difference *difference)
{
    const ftex_block_tally *blocks = &difference->blocks;
    const uint64_t net_shift =
        FTEX_MAX(llabs(blocks->shift[FTEX_RED]), llabs(blocks->shift[FTEX_GREEN]));
    const bool has_detail =
        blocks->doubled_contrast > 2 * blocks->changed || 2 * net_shift < blocks->error;
    return comparison->normals && (!ftex_is_rounding(comparison, difference) ||
                                   (has_detail && ftex_sides_read_alike(comparison)));
}

bool ftex_find_cause(const ftex_comparison *comparison, const ftex_difference *difference,
                     const ftex_excess_table *excess, double margin, ftex_explanation *explanation,
                     ftex_error *error)
{
    *explanation = (ftex_explanation){.noise = ftex_gauge_noise(comparison, difference, margin)};
    bool faint = ftex_is_within_limits(&explanation->noise);
    if ((!faint || may_hide_a_mistake(comparison, difference)) &&
        !ftex_try_mistakes(comparison, difference, margin, explanation, error))
        return false;
    explanation->is_noise = faint && !explanation->cause;
    if (faint || explanation->cause)
        return true;
    ftex_rect region = difference->changed_box;
    if (!ftex_is_local(comparison, region)) {
        region = ftex_box_past_noise(excess, &explanation->noise);
        ftex_difference inside;
        if (!ftex_is_local(comparison, region))
            return true;
        if (!ftex_measure_part(comparison, ftex_upright(comparison, region), &inside, NULL, error))
            return false;
        if (!stands_out(comparison, difference, &inside, margin))
            return true;
    }
    explanation->cause = FTEX_CAUSE_LOCAL_EDIT;
    explanation->region = region;
    return true;
}

static bool may_be_scattered_edits(const ftex_comparison *comparison,
                                   const ftex_difference *difference,
                                   const ftex_excess_table *excess, const ftex_noise *noise)
{
    const uint64_t bad = ftex_count_past_noise(excess, noise);
    const uint64_t all = ftex_count_blocks(comparison, difference->texels);
    return ftex_changes_are_sparse(difference) ||
           (bad > 0 && bad <= FTEX_MAX(all / SCATTERED_PARTS, FTEX_MIN(all / 2, CHEAP_BLOCKS)));
}

static bool are_few_and_small(const ftex_edits *edits, const ftex_difference *whole)
{
    uint64_t area = 0;
    for (size_t i = 0; i < edits->count; i++)
        area += (uint64_t)edits->items[i].box.width * edits->items[i].box.height;
    return edits->count > 0 && edits->count <= MOST_SCATTERED_EDITS &&
           LOCAL_PARTS * area <= whole->texels;
}

bool ftex_place_edits(const ftex_comparison *comparison, const ftex_difference *difference,
                      const ftex_excess_table *excess, double margin, ftex_explanation *explanation,
                      ftex_error *error)
{
    const bool is_one_region = explanation->cause == FTEX_CAUSE_LOCAL_EDIT;
    if (explanation->is_noise ||
        (!is_one_region &&
         (explanation->cause ||
          !may_be_scattered_edits(comparison, difference, excess, &explanation->noise))))
        return true;
    ftex_difference searched = *difference;
    if (is_one_region)
        searched.changed_box = explanation->region;
    ftex_edits edits;
    if (!ftex_find_edits(comparison, &searched, &explanation->noise, &edits, error))
        return false;
    const bool are_separate = are_few_and_small(&edits, difference);
    if (are_separate &&
        (is_one_region || stands_out(comparison, difference, &edits.inside, margin))) {
        explanation->cause = FTEX_CAUSE_LOCAL_EDIT;
        explanation->is_scattered = !is_one_region;
        explanation->edit_count = (uint32_t)edits.count;
        for (size_t i = 0; i < edits.count; i++) {
            ftex_rect_include(&explanation->region, edits.items[i].box);
            if (i < FTEX_LISTED_EDITS)
                explanation->edits[i] = edits.items[i].box;
        }
    }
    if (is_one_region && explanation->edit_count <= 1) {
        explanation->edit_count = 1;
        explanation->edits[0] = explanation->region;
    }
    free(edits.items);
    return true;
}

bool ftex_explain_difference(const ftex_comparison *comparison, const ftex_difference *difference,
                             const ftex_excess_table *excess, double margin,
                             ftex_explanation *explanation, ftex_error *error)
{
    return ftex_find_cause(comparison, difference, excess, margin, explanation, error) &&
           ftex_place_edits(comparison, difference, excess, margin, explanation, error);
}
