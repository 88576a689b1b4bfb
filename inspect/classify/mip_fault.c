#include "inspect/classify/mip_fault.h"

#include "inspect/classify/mip_review.h"
#include "inspect/texture/reader.h"

/* Of the whole mip, if it is too narrow to have that edge. */
static double mean_along(const ftex_level_survey *level, ftex_edge edge, unsigned channel)
{
    const ftex_edge_tally *line = &level->edges[edge][channel];
    return line->count ? (double)line->sum / (double)line->count
                       : ftex_fit_mean(&level->fit[channel], false);
}

/* A mip may have been filtered straight from mip 0, and then shows things that its parent does not.
 * A wide filter that clamps gives mip 0's outermost lines up to two fifths of a border texel. The
 * survey knows only the mean of the outermost two, which halves a thin frame's contrast. */
static double pull_of_edges(const ftex_survey *survey, uint32_t level)
{
    const double border_weight = 2 * 0.4;
    double pull = 0;
    for (ftex_edge edge = 0; edge < FTEX_EDGES; edge++)
        for (unsigned c = 0; c < FTEX_CHANNELS; c++) {
            const ftex_edge_tally *top = &survey->levels[1].edges[edge][c];
            const ftex_fit_tally *whole = &survey->levels[1].fit[c];
            if (top->count && survey->levels[level - 1].fit[c].count)
                pull = fmax(pull,
                            border_weight * fabs((double)top->parent_sum / 4 / (double)top->count -
                                                 mean_along(&survey->levels[level - 1], edge, c)));
            else if (whole->count) /* so narrow that it is all edge */
                pull = fmax(fmax(pull, FTEX_LIT_CODE), sqrt(ftex_fit_variance(whole)));
        }
    return pull;
}

/* And at a ratio that is no whole number, a box filter lets some of mip 0's detail through;
 * in the last few texels, any filter does. */
static double aliasing_from_above(const ftex_mip_review *review)
{
    const ftex_surface *top = review->survey->mips, *mip = top + review->level;
    bool whole_ratio = top->width % mip->width == 0 && top->height % mip->height == 0;
    double most = 0;
    for (unsigned c = 0; c < FTEX_CHANNELS; c++) {
        const ftex_fit_tally *fit = &review->survey->levels[1].fit[c];
        most = fmax(most, ftex_fit_variance(fit) + ftex_fit_squared_error(fit));
    }
    const double at_odd_ratio = 0.2, in_one_texel = 0.3; /* parts of the spread */
    return (at_odd_ratio * !whole_ratio + in_one_texel * ftex_chance(ftex_review_texels(review))) *
           sqrt(most);
}

/* The allowances for a few texels are wide, but every filter keeps some of a picture's light. */
static ftex_mip_fault find_blackout(const ftex_mip_review *review)
{
    const ftex_level_survey *top = &review->survey->levels[1],
                            *low = &review->survey->levels[review->level];
    double left = 0, light = 0;
    for (unsigned c = 0; c < FTEX_ALPHA; c++) {
        left = fmax(left, ftex_fit_mean(&low->fit[c], false));
        light =
            fmax(light, fmin(ftex_fit_mean(&top->fit[c], true), ftex_fit_mean(&low->fit[c], true)));
    }
    if (!ftex_survey_is_opaque(review->survey) || left >= FTEX_BLACK_CODE || light <= FTEX_LIT_CODE)
        return (ftex_mip_fault){0};
    return (ftex_mip_fault){FTEX_MIP_BLACK, review->level, .error = light - left,
                            .limit = FTEX_LIT_CODE - FTEX_BLACK_CODE,
                            .is_damage = ftex_may_show_a_shape(ftex_review_texels(review))};
}

/* Keeping coverage scales alpha, but never until all is gone or all is solid. */
static ftex_mip_fault find_lost_alpha(const ftex_mip_review *review)
{
    const ftex_fit_tally *fit = &review->survey->levels[review->level].fit[FTEX_ALPHA];
    const double before = ftex_fit_mean(fit, true), after = ftex_fit_mean(fit, false);
    const double limit = after < before ? FTEX_FAINT_CODES : 4 * FTEX_FAINT_CODES;
    if (review->noise->punch_through || !ftex_has_a_steady_mean((double)fit->count) ||
        fmin(after, 255 - after) >= 2 || fabs(after - before) <= limit)
        return (ftex_mip_fault){0};
    return (ftex_mip_fault){FTEX_MIP_ALPHA, review->level, .error = fabs(after - before),
                            .limit = limit, .is_damage = review->level == 1};
}

/* Filters take contrast away, and sharpening puts some back; but a mip that is further from a box
 * filter than twice its parent's whole spread was sampled from something else. A coarse codec's
 * allowances can hide that from the hull. */
static ftex_mip_fault find_new_contrast(const ftex_mip_review *review)
{
    const ftex_level_survey *level = &review->survey->levels[review->level];
    const unsigned x = review->colors.items[FTEX_X], y = review->colors.items[FTEX_Y];
    const double error =
        sqrt(ftex_fit_squared_error(&level->fit[x]) + ftex_fit_squared_error(&level->fit[y]));
    const double spread =
        sqrt(ftex_fit_variance(&level[-1].fit[x]) + ftex_fit_variance(&level[-1].fit[y]));
    const double limit = fmax(2 * spread, FTEX_FAINT_CODES + 1) + review->aliasing;
    if (!level[-1].fit[x].count || !ftex_has_a_steady_mean(ftex_review_texels(review)) ||
        error <= limit)
        return (ftex_mip_fault){0};
    return (ftex_mip_fault){FTEX_MIP_ALIASED, review->level, .error = error, .limit = limit};
}

/* A fault of the whole that is no more than "it differs". */
static bool is_vague(ftex_mip_fault_kind kind)
{
    return kind == FTEX_MIP_UNRELATED || kind == FTEX_MIP_ALIASED;
}

static bool review_level(ftex_mip_review *review, ftex_mip_fault *fault)
{
    const ftex_survey *survey = review->survey;
    bool read = ftex_review_whole(review, fault);
    /* A black edge also spoils the whole of a small mip, but is the better description. */
    const double plainly_worse = 1.5;
    for (ftex_edge edge = 0; read && edge < FTEX_EDGES && (!fault->kind || is_vague(fault->kind));
         edge++) {
        ftex_mip_fault at_edge = {0};
        read = ftex_review_edge(review, edge, &at_edge);
        if (at_edge.kind && at_edge.error > plainly_worse * fault->error)
            *fault = at_edge;
    }
    for (size_t i = 0; read && !fault->kind && i < FTEX_SPOTS_KEPT; i++)
        read = ftex_review_spot(review, survey->levels[review->level].spots[i], fault);
    if (!fault->kind)
        *fault = survey->layout ? find_new_contrast(review) : find_blackout(review);
    const ftex_mip_fault lost = survey->layout ? (ftex_mip_fault){0} : find_lost_alpha(review);
    if (lost.kind && (!fault->kind || fault->kind == FTEX_MIP_ALPHA))
        *fault = lost;
    return read && ftex_explain_mip(review, fault);
}

/* Resizers that weight by alpha leave black where it is 0, whatever the parent has there. An alpha
 * that is clear throughout is unused, and hides nothing. */
static bool review_what_shows(ftex_mip_review *review, ftex_role role, ftex_mip_fault *fault)
{
    const ftex_survey *survey = review->survey;
    if (survey->layout || role == FTEX_ROLE_DATA || ftex_survey_is_opaque(survey) ||
        ftex_fit_variance(&survey->levels[1].fit[FTEX_ALPHA]) <= 1)
        return true;
    ftex_mip_fault visible = {0};
    review->spares_clear = true;
    const bool read = review_level(review, &visible);
    if (visible.kind == FTEX_MIP_UNDER_LOW_ALPHA)
        *fault = visible;
    if (!visible.kind)
        *fault = (ftex_mip_fault){FTEX_MIP_HIDDEN, fault->level, .error = fault->error,
                                  .limit = fault->limit};
    return read;
}

static bool is_known_mistake(ftex_mip_fault fault)
{
    static const bool is_known[FTEX_MIP_FAULT_KINDS] = {[FTEX_MIP_BLACK] = true,
                                                        [FTEX_MIP_INVERTED] = true,
                                                        [FTEX_MIP_RED_FOR_BLUE] = true,
                                                        [FTEX_MIP_UPSIDE_DOWN] = true,
                                                        [FTEX_MIP_FACES_INTERLEAVED] = true};
    return is_known[fault.kind] && fault.is_damage;
}

static bool add_faults_of_level(ftex_mip_review *review, ftex_role role, ftex_mip_faults *faults)
{
    const ftex_survey *survey = review->survey;
    const bool is_below_mip_1 = review->level > 1;
    review->spares_clear = false;
    review->edge_pull = pull_of_edges(survey, review->level) * is_below_mip_1;
    review->aliasing = aliasing_from_above(review) * is_below_mip_1;
    ftex_mip_fault found = {0};
    if (!review_level(review, &found))
        return false;
    /* Each mip of a lighting cube is blurred on purpose, with light from the other faces. */
    const bool may_be_prefiltered = survey->texture->face_count > 1 && !survey->layout;
    if (!found.kind || (may_be_prefiltered && !is_known_mistake(found)))
        return true;
    const size_t before = faults->count;
    if (!review_what_shows(review, role, &found) || !ftex_find_wrong_places(review, found, faults))
        return false;
    found.is_transparent =
        ftex_fit_mean(&survey->levels[1].fit[FTEX_ALPHA], true) > FTEX_BLACK_CODE &&
        ftex_fit_mean(&survey->levels[review->level].fit[FTEX_ALPHA], false) < FTEX_BLACK_CODE;
    if (faults->count == before)
        faults->items[faults->count++] = found;
    return true;
}

static int weight_of(ftex_mip_fault fault)
{
    return is_known_mistake(fault) + (fault.kind != FTEX_MIP_HIDDEN);
}

static void put_weightiest_first(ftex_mip_faults *faults)
{
    ftex_mip_fault *all = faults->items;
    unsigned broken = 0; /* a bit for each mip */
    size_t best = 0;
    for (size_t i = 0; i < faults->count; i++) {
        broken |= (unsigned)(all[i].kind != FTEX_MIP_HIDDEN) << all[i].level;
        best = weight_of(all[i]) > weight_of(all[best]) ? i : best;
    }
    /* One wrong mip breaks the chain twice. More breaks were made on purpose. */
    ftex_mip_fault first = all[best];
    first.is_damage &= is_known_mistake(first) || __builtin_popcount(broken) <= 2;
    all[best] = all[0];
    all[0] = first;
}

bool ftex_find_mip_faults(const ftex_survey *survey, bool has_background, ftex_role role,
                          ftex_mip_faults *faults, ftex_error *error)
{
    ftex_mip_review review; /* its hull is large, and filled before it is read */
    review.survey = survey;
    review.error = error;
    review.colors =
        survey->layout
            ? (ftex_channel_list){2, {survey->layout->x, survey->layout->y}}
            : (ftex_channel_list){FTEX_MIN(ftex_live_channels(survey->texture), FTEX_ALPHA),
                                  {FTEX_RED, FTEX_GREEN, FTEX_BLUE}};
    review.has_background = has_background;
    review.noise = ftex_noise_of(survey->texture->format);
    faults->count = 0;
    for (review.level = 1; review.level < survey->texture->mip_count; review.level++)
        if (survey->levels[review.level].fit[review.colors.items[0]].count &&
            !add_faults_of_level(&review, role, faults))
            return false;
    if (faults->count)
        put_weightiest_first(faults);
    return true;
}
