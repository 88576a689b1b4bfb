#include "golden/pair.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "golden/shrink.h"
#include "support/os/parallel.h"

/* A texture is shrunk whole in memory, and only to name a second cause: 64 MiB is enough for that.
 */
enum { MOST_SHRUNK_TEXELS = 4096 * 4096 };

const char *ftex_status_name(ftex_status status)
{
    static const char *const names[FTEX_STATUSES] = {"same",  "within",  "changed",
                                                     "added", "removed", "unreadable"};
    return names[status];
}

static const ftex_texture *texture_of(const ftex_pair *pair, unsigned side)
{
    return pair->side[side].texture;
}

static bool has_image(const ftex_pair *pair)
{
    return pair->side[FTEX_GOLDEN].is_image || pair->side[FTEX_NEW].is_image;
}

/* Whether a's word on the role counts for more than b's. */
static bool outranks(const ftex_pair_file *a, const ftex_pair_file *b)
{
    if (!a->identity.role || !b->identity.role)
        return a->identity.role;
    if (a->is_image != b->is_image)
        return b->is_image;
    return a->identity.role_from != b->identity.role_from
               ? a->identity.role_from > b->identity.role_from
               : a->identity.role < b->identity.role;
}

/* Whether a is a picture that has lost channels by being stored as b, a normal map. */
static bool was_cut_down(const ftex_pair_file *a, const ftex_pair_file *b)
{
    return !a->is_image && a->identity.role > FTEX_ROLE_NORMAL && !a->identity.plain_layout &&
           ftex_live_channels(a->texture) > ftex_live_channels(b->texture);
}

static bool identify(ftex_pair *pair, ftex_role_claim stated, ftex_error *error)
{
    for (unsigned s = 0; s < FTEX_SIDES; s++) {
        ftex_pair_file *side = &pair->side[s];
        if (side->condition == FTEX_USABLE &&
            !ftex_identify(side->texture, side->name, stated, &side->identity, error))
            return false;
    }
    ftex_pair_file *first = &pair->side[FTEX_GOLDEN], *second = &pair->side[FTEX_NEW];
    if (outranks(second, first)) {
        first = &pair->side[FTEX_NEW];
        second = &pair->side[FTEX_GOLDEN];
    }
    pair->role = first->identity.role;
    if (pair->role != FTEX_ROLE_NORMAL || second->condition != FTEX_USABLE ||
        second->identity.role == FTEX_ROLE_NORMAL)
        return true;
    if (was_cut_down(second, first)) {
        pair->role = second->identity.role;
        return true;
    }
    /* Its layout is only worked out for a normal map. */
    ftex_role_claim normal = {.role = FTEX_ROLE_NORMAL, .from = FTEX_FROM_OPTION};
    return ftex_identify(second->texture, second->name, normal, &second->identity, error);
}

FTEX_PRINTF(1, 2) static ftex_number worded(const char *format, ...)
{
    ftex_number words;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words.text, sizeof words.text, format, arguments);
    va_end(arguments);
    return words;
}

enum { FORMAT, COLOR_SPACE, SIZE, MIP_COUNT, LAYERS, LAYOUT, ROLE, FIELDS };

static ftex_number field_of(const ftex_pair_file *file, unsigned field)
{
    const ftex_texture *texture = file->texture;
    switch (field) {
    case FORMAT:
        return worded("%s", texture->format->name);
    case COLOR_SPACE:
        return worded("%s", texture->format->srgb ? "sRGB" : "linear");
    case SIZE:
        return worded("%" PRIu32 "x%" PRIu32, texture->width, texture->height);
    case MIP_COUNT:
        return ftex_grouped(texture->mip_count);
    case LAYOUT:
        return worded("%s", ftex_layout_of(file->identity.layout)->name);
    case ROLE:
        return worded("%s", ftex_role_name(file->slot_role));
    default:
        return worded("%" PRIu32 "%s", texture->layer_count,
                      texture->face_count > 1 ? " (cube)" : "");
    }
}

static bool is_tolerated(const ftex_pair *pair, unsigned field)
{
    const ftex_texture *before = texture_of(pair, FTEX_GOLDEN), *after = texture_of(pair, FTEX_NEW);
    if (pair->tolerance.preset != FTEX_ENCODE)
        return false;
    switch (field) {
    case FORMAT: /* a shader reads signed and unsigned texels differently */
        return before->format->is_signed == after->format->is_signed;
    case SIZE: /* a pipeline shrinks a master to its size limit */
        return before->traits.is_image && !after->traits.is_image &&
               after->width <= before->width && after->height <= before->height;
    case LAYOUT: /* a loader may go by the format, but a glTF viewer reads red and green */
        return before->format->codec != after->format->codec && !after->traits.is_image &&
               !pair->paths.model[FTEX_NEW];
    default:
        return false;
    }
}

static bool axes_have_moved(const ftex_pair *pair)
{
    const ftex_layout_info *before = ftex_layout_of(pair->side[FTEX_GOLDEN].identity.layout);
    const ftex_layout_info *after = ftex_layout_of(pair->side[FTEX_NEW].identity.layout);
    return pair->role == FTEX_ROLE_NORMAL && (before->x != after->x || before->y != after->y);
}

/* Returns a bit for each field that differs. An image has no format, tag or mips to compare. */
static unsigned compare_headers(ftex_pair *pair)
{
    static const char *const names[FIELDS][2] = {{"format", "format"},
                                                 {"color_space", "colour space"},
                                                 {"size", "size"},
                                                 {"mip_count", "mip count"},
                                                 {"layers", "layers"},
                                                 {"layout", "layout"},
                                                 {"role", "role in the model"}};
    const ftex_texture *golden = texture_of(pair, FTEX_GOLDEN), *new = texture_of(pair, FTEX_NEW);
    const ftex_format *a = golden->format, *b = new->format;
    /* A format that has no sRGB form is linear, whatever its container can say. */
    bool stated = (golden->traits.states_color_space || !ftex_format_retagged(a, true, false)) &&
                  (new->traits.states_color_space || !ftex_format_retagged(b, true, false));
    const bool differs[FIELDS] = {
        [FORMAT] =
            a->codec != b->codec || a->channels != b->channels || a->is_signed != b->is_signed,
        [COLOR_SPACE] = stated && a->srgb != b->srgb,
        [SIZE] = golden->width != new->width || golden->height != new->height,
        [MIP_COUNT] = golden->mip_count != new->mip_count,
        [LAYERS] = golden->layer_count != new->layer_count || golden->face_count != new->face_count,
        [LAYOUT] = axes_have_moved(pair),
        [ROLE] = ftex_slots_differ(pair),
    };
    unsigned fields = 0;
    for (unsigned field = 0; field < FIELDS; field++) {
        if (!differs[field] ||
            (has_image(pair) && (field == FORMAT || field == COLOR_SPACE || field == MIP_COUNT)))
            continue;
        fields |= 1U << field;
        pair->changes[pair->change_count++] = (ftex_header_change){
            names[field][0],
            names[field][1],
            {field_of(&pair->side[FTEX_GOLDEN], field), field_of(&pair->side[FTEX_NEW], field)},
            !is_tolerated(pair, field)};
    }
    return fields;
}

/* The level of `texture` that has the size of `other`, or its mip count if there is none. */
static uint32_t matching_level(const ftex_texture *texture, const ftex_texture *other)
{
    uint32_t level = 0;
    while (level < texture->mip_count && (texture->surfaces[level].width != other->width ||
                                          texture->surfaces[level].height != other->height))
        level++;
    return level;
}

/* Lists the mips that have a counterpart of the same size. If none has, the larger side's first mip
 * is shrunk to the size of the other's. */
static bool plan_mips(ftex_pair *pair, ftex_error *error)
{
    ftex_comparand subjects[FTEX_SIDES];
    for (unsigned s = 0; s < FTEX_SIDES; s++)
        subjects[s] = (ftex_comparand){texture_of(pair, s), pair->side[s].identity.layout,
                                       pair->side[s].is_image, pair->side[s].identity.last_channel};
    const unsigned large = subjects[1].texture->width > subjects[0].texture->width ||
                           subjects[1].texture->height > subjects[0].texture->height;
    const ftex_texture *larger = subjects[large].texture, *smaller = subjects[!large].texture;
    if (larger->face_count != smaller->face_count)
        return true;
    uint32_t skipped = matching_level(larger, smaller);
    const bool resized = skipped > 0;
    const bool has_room = (uint64_t)smaller->width * smaller->height <= MOST_SHRUNK_TEXELS;
    if (skipped == larger->mip_count && (subjects[large].is_image || has_room)) {
        larger = subjects[large].texture = pair->shrunk =
            ftex_shrink(larger, smaller->width, smaller->height, error);
        if (!larger)
            return false;
        skipped = 0;
    }
    pair->comparison = ftex_comparison_of(subjects, pair->role);
    pair->comparison.resampled = resized;
    uint32_t levels = FTEX_MIN(larger->mip_count - skipped, smaller->mip_count);
    size_t count = (size_t)levels * FTEX_MIN(ftex_chain_count(larger), ftex_chain_count(smaller));
    pair->mips = ftex_try_alloc_zeroed(count, sizeof *pair->mips, error);
    pair->mip_count = pair->mips ? count : 0;
    for (size_t i = 0; i < pair->mip_count; i++) {
        pair->mips[i].chain = (uint32_t)(i / levels);
        pair->mips[i].level[!large] = i % levels;
        pair->mips[i].level[large] = i % levels + skipped;
    }
    return pair->mips;
}

ftex_comparison ftex_mip_comparison(const ftex_pair *pair, const ftex_mip_result *mip)
{
    ftex_comparison comparison = pair->comparison;
    ftex_comparison_aim(&comparison,
                        ftex_chain(comparison.side[0].texture, mip->chain) + mip->level[0],
                        ftex_chain(comparison.side[1].texture, mip->chain) + mip->level[1]);
    return comparison;
}

ftex_limit_checks ftex_mip_checks(const ftex_pair *pair, const ftex_mip_result *mip)
{
    return ftex_apply_tolerance(&pair->tolerance, &pair->comparison, &mip->difference,
                                &mip->explanation);
}

static bool is_top(const ftex_mip_result *mip)
{
    return mip->level[FTEX_GOLDEN] == 0 || mip->level[FTEX_NEW] == 0;
}

/* A good encoder of the other formats misses no block by much. ETC1S must, wherever a block has two
 * hues. */
static double noise_margin(const ftex_pair *pair)
{
    double margin = 0;
    for (unsigned s = 0; s < FTEX_SIDES; s++) {
        const ftex_noise_model *noise = ftex_noise_of(texture_of(pair, s)->format);
        margin = FTEX_MAX(margin, noise->one_hue ? noise->blunder : 0);
    }
    return margin;
}

/* Causes are looked for in the top mip only. */
static bool compare_mip(void *context, size_t index, ftex_error *error)
{
    const ftex_pair *pair = context;
    ftex_mip_result *mip = &pair->mips[index];
    ftex_comparison comparison = ftex_mip_comparison(pair, mip);
    ftex_excess_table excess;
    if (!ftex_measure_difference(&comparison, &mip->difference, is_top(mip) ? &excess : NULL,
                                 error))
        return false;
    if (!is_top(mip)) {
        mip->explanation.noise =
            ftex_gauge_noise(&comparison, &mip->difference, noise_margin(pair));
        mip->explanation.is_noise = ftex_is_within_limits(&mip->explanation.noise);
    } else if (!ftex_explain_difference(&comparison, &mip->difference, &excess, noise_margin(pair),
                                        &mip->explanation, error)) {
        return false;
    }
    ftex_limit_checks checks = ftex_mip_checks(pair, mip);
    mip->passed = true;
    for (size_t i = 0; i < checks.count; i++)
        mip->passed &= ftex_limit_holds(&checks.items[i]);
    return true;
}

static bool compare_mips(ftex_pair *pair, ftex_error *error)
{
    const ftex_texture *golden = texture_of(pair, FTEX_GOLDEN);
    uint64_t texels = (uint64_t)golden->width * golden->height * ftex_chain_count(golden);
    return ftex_parallel_try_if(texels >= FTEX_TEXELS_WORTH_SHARING, pair->mip_count, compare_mip,
                                pair, error);
}

const ftex_mip_result *ftex_telling_mip(const ftex_pair *pair)
{
    const ftex_mip_result *changed = NULL;
    for (const ftex_mip_result *mip = pair->mips; mip && mip < pair->mips + pair->mip_count;
         mip++) {
        if (!mip->passed)
            return mip;
        if (!changed && mip->difference.changed_texels)
            changed = mip;
    }
    return changed;
}

static ftex_cause find_cause(const ftex_pair *pair, unsigned fields)
{
    if (fields >> SIZE & 1 && !is_tolerated(pair, SIZE))
        return FTEX_CAUSE_RESIZED;
    bool top_changed = false, top_spread = false, lower_faulty = fields >> MIP_COUNT & 1;
    for (size_t i = 0; i < pair->mip_count; i++) {
        const ftex_mip_result *mip = &pair->mips[i];
        lower_faulty |= !mip->explanation.is_noise;
        if (!is_top(mip) || !mip->difference.changed_texels)
            continue;
        if (!mip->explanation.is_noise)
            return mip->explanation.cause;
        top_changed = true;
        top_spread |= !ftex_is_local(&pair->comparison, mip->difference.changed_box);
    }
    if (fields >> LAYERS & 1 || fields >> ROLE & 1 ||
        (fields >> LAYOUT & 1 && !is_tolerated(pair, LAYOUT)))
        return FTEX_CAUSE_NONE;
    if (fields >> COLOR_SPACE & 1)
        return FTEX_CAUSE_COLOR_SPACE;
    bool same_encoding = !(fields >> FORMAT & 1) && !has_image(pair);
    if (same_encoding && top_changed && !top_spread && pair->status == FTEX_CHANGED)
        return FTEX_CAUSE_LOCAL_EDIT;
    if (lower_faulty || (same_encoding && !top_changed))
        return FTEX_CAUSE_MIPS_ONLY;
    return fields >> SIZE & 1 ? FTEX_CAUSE_RESIZED : FTEX_CAUSE_REENCODED;
}

/* Another filter weakens a map and moves its details, so only an outright mistake counts here. */
static ftex_cause find_second_cause(const ftex_pair *pair)
{
    for (size_t i = 0; pair->cause == FTEX_CAUSE_RESIZED && i < pair->mip_count; i++) {
        const ftex_cause cause = pair->mips[i].explanation.cause;
        if (cause && cause != FTEX_CAUSE_STRENGTH && cause != FTEX_CAUSE_LOCAL_EDIT)
            return cause;
    }
    return FTEX_CAUSE_NONE;
}

static const char *words_for(const ftex_pair *pair, ftex_cause cause)
{
    for (size_t i = 0; cause && i < pair->mip_count; i++) {
        const ftex_explanation *explanation = &pair->mips[i].explanation;
        if (explanation->cause == cause && explanation->words)
            return explanation->words;
    }
    return ftex_cause_words(cause);
}

char *ftex_pair_reason(const ftex_pair *pair)
{
    if (!pair->second_cause)
        return pair->cause ? ftex_copy(words_for(pair, pair->cause)) : NULL;
    return ftex_sprintf("%s, and %s", words_for(pair, pair->cause),
                        words_for(pair, pair->second_cause));
}

/* A .ftex is made from one image, so it can have no alpha that the image lacks. */
static bool should_be_opaque(const ftex_pair *pair)
{
    const ftex_texture *made = texture_of(pair, pair->side[FTEX_GOLDEN].is_image);
    return has_image(pair) && pair->mip_count && strcmp(made->container, "ftex") == 0 &&
           ftex_has_alpha_of_its_own(&pair->comparison, &pair->mips->difference);
}

static bool compare_contents(ftex_pair *pair, ftex_error *error)
{
    unsigned fields = compare_headers(pair);
    if (!plan_mips(pair, error) || !compare_mips(pair, error))
        return false;
    if (should_be_opaque(pair)) {
        pair->comparison.judged = FTEX_CHANNELS;
        if (!compare_mips(pair, error))
            return false;
    }
    const ftex_mip_result *telling = ftex_telling_mip(pair);
    bool fails = telling && !telling->passed;
    for (size_t i = 0; i < pair->change_count; i++)
        fails |= pair->changes[i].fails;
    pair->status = fails ? FTEX_CHANGED : telling || fields ? FTEX_WITHIN : FTEX_SAME;
    if (pair->status != FTEX_SAME)
        pair->cause = find_cause(pair, fields);
    pair->second_cause = find_second_cause(pair);
    return true;
}

/* Sets the problem, and says whether there is one. A damaged golden may still be removed, and a
 * texture need not be decoded to be added. */
static bool find_problem(ftex_pair *pair)
{
    for (unsigned s = FTEX_SIDES; s-- > 0;) {
        const ftex_pair_file *side = &pair->side[s];
        pair->is_trouble |= side->condition == FTEX_INACCESSIBLE;
        bool removed =
            pair->side[FTEX_NEW].condition == FTEX_ABSENT && side->condition < FTEX_FOREIGN;
        bool added =
            pair->side[FTEX_GOLDEN].condition == FTEX_ABSENT && side->condition == FTEX_UNDECODABLE;
        if (side->condition > FTEX_USABLE && !removed && !added && !pair->problem)
            pair->problem = ftex_sprintf("%s: %s", s == FTEX_NEW ? "the new file" : "the golden",
                                         side->why.message);
    }
    return pair->problem;
}

void ftex_compare_pair(ftex_pair *pair, ftex_role_claim role)
{
    const ftex_pair_file *golden = &pair->side[FTEX_GOLDEN], *new = &pair->side[FTEX_NEW];
    if (pair->tolerance.preset == FTEX_PRESET_UNSET)
        pair->tolerance.preset = has_image(pair) ? FTEX_ENCODE : FTEX_EXACT;
    if (golden->condition == FTEX_UNDECODABLE && new->condition == FTEX_UNDECODABLE &&
        golden->texture->file.size &&ftex_inputs_are_equal(&golden->texture->file,
                                                           &new->texture->file))
        return;
    /* Even if one side is unreadable, the other is drawn by its role. */
    ftex_error error;
    bool identified = identify(pair, role, &error);
    pair->status = FTEX_UNREADABLE;
    if (find_problem(pair))
        return;
    pair->status = golden->condition == FTEX_ABSENT ? FTEX_ADDED : FTEX_REMOVED;
    bool both = golden->condition == FTEX_USABLE && new->condition == FTEX_USABLE;
    if (identified && (!both || compare_contents(pair, &error)))
        return;
    pair->status = FTEX_UNREADABLE;
    pair->problem = ftex_copy(error.message);
    pair->is_trouble = true;
    pair->mip_count = 0;
}

void ftex_pair_free(ftex_pair *pair)
{
    ftex_texture_close(pair->shrunk);
    free(pair->problem);
    free(pair->mips);
}
