#include "inspect/classify/mip_fault.h"

#include "inspect/classify/mip_review.h"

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
    enum { NARROW_PULL = 24 }; /* a tenth of full contrast */
    const double border_weight = 2 * 0.4;
    double pull = 0;
    for (ftex_edge edge = 0; edge < FTEX_EDGES && level > 1; edge++)
        for (unsigned c = 0; c < FTEX_CHANNELS; c++) {
            const ftex_edge_tally *top = &survey->levels[1].edges[edge][c];
            const ftex_fit_tally *whole = &survey->levels[1].fit[c];
            if (top->count && survey->levels[level - 1].fit[c].count)
                pull = fmax(pull,
                            border_weight * fabs((double)top->parent_sum / 4 / (double)top->count -
                                                 mean_along(&survey->levels[level - 1], edge, c)));
            else if (whole->count) /* so narrow that it is all edge */
                pull = fmax(fmax(pull, NARROW_PULL), sqrt(ftex_fit_variance(whole)));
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
    for (unsigned c = 0; c < FTEX_CHANNELS && review->level > 1; c++) {
        const ftex_fit_tally *fit = &review->survey->levels[1].fit[c];
        if (fit->count)
            most = fmax(most, ftex_fit_variance(fit) +
                                  (double)fit->error_squares / 16 / (double)fit->count);
    }
    const double at_odd_ratio = 0.2, in_one_texel = 0.3; /* parts of the spread */
    return ((whole_ratio ? 0 : at_odd_ratio) + in_one_texel / sqrt(ftex_review_texels(review))) *
           sqrt(most);
}

static double mean_of(const ftex_survey *survey, uint32_t level, unsigned channel, bool of_parent)
{
    const ftex_fit_tally *fit = &survey->levels[level].fit[channel];
    return fit->count ? ftex_fit_mean(fit, of_parent) : 0;
}

/* The allowances for a few texels are wide, but every filter keeps some of a picture's light. */
static ftex_mip_fault find_blackout(const ftex_mip_review *review)
{
    const ftex_survey *survey = review->survey;
    double left = 0, light = 0;
    for (unsigned c = 0; c < FTEX_ALPHA; c++) {
        left = fmax(left, mean_of(survey, review->level, c, false));
        light =
            fmax(light, fmin(mean_of(survey, 1, c, true), mean_of(survey, review->level, c, true)));
    }
    bool is_out = ftex_survey_is_opaque(survey) && left < FTEX_BLACK_CODE && light > FTEX_LIT_CODE;
    return (ftex_mip_fault){is_out ? FTEX_MIP_BLACK : FTEX_MIP_SOUND, review->level,
                            .error = light - left, .limit = FTEX_LIT_CODE - FTEX_BLACK_CODE,
                            .is_damage = is_out && ftex_review_texels(review) >= FTEX_FEW_TEXELS};
}

/* Keeping coverage scales alpha, but never until all is gone or all is solid. */
static ftex_mip_fault find_lost_alpha(const ftex_mip_review *review)
{
    enum { SOME = 16, ROUNDING = 2, FAR_FROM_SOLID = 255 - 4 * SOME };
    const ftex_survey *survey = review->survey;
    double before = mean_of(survey, review->level, FTEX_ALPHA, true),
           after = mean_of(survey, review->level, FTEX_ALPHA, false);
    bool is_lost =
        !review->noise->punch_through &&
        survey->levels[review->level].fit[FTEX_ALPHA].count >= FTEX_STEADY_ALPHA_TEXELS &&
        ((after < ROUNDING && before > SOME) ||
         (after > 255 - ROUNDING && before < FAR_FROM_SOLID));
    return (ftex_mip_fault){is_lost ? FTEX_MIP_ALPHA : FTEX_MIP_SOUND, review->level,
                            .error = fabs(after - before), .limit = SOME - ROUNDING,
                            .is_damage = is_lost && review->level == 1};
}

/* Filters take contrast away, and sharpening puts some back; but a mip that is further from a box
 * filter than twice its parent's whole spread was sampled from something else. A coarse codec's
 * allowances can hide that from the hull. */
static ftex_mip_fault find_new_contrast(const ftex_mip_review *review)
{
    enum { ENOUGH_TEXELS = 256, VISIBLE = 16 };
    const ftex_level_survey *level = &review->survey->levels[review->level];
    double errors = 0, parent_variance = 0;
    for (unsigned c = 0; c < FTEX_CHANNELS; c++) {
        if (!(review->colors >> c & 1))
            continue;
        if (level->fit[c].count < ENOUGH_TEXELS || !level[-1].fit[c].count)
            return (ftex_mip_fault){0};
        errors += (double)level->fit[c].error_squares / 16 / (double)level->fit[c].count;
        parent_variance += ftex_fit_variance(&level[-1].fit[c]);
    }
    double error = sqrt(errors),
           limit = fmax(2 * sqrt(parent_variance), VISIBLE) + review->aliasing;
    return (ftex_mip_fault){error > limit ? FTEX_MIP_ALIASED : FTEX_MIP_SOUND, review->level,
                            .error = error, .limit = limit};
}

static bool review_level(ftex_mip_review *review, ftex_mip_fault *fault)
{
    const ftex_survey *survey = review->survey;
    review->edge_pull = pull_of_edges(survey, review->level);
    review->aliasing = aliasing_from_above(review);
    bool read = ftex_review_whole(review, fault);
    /* A black edge also spoils the whole of a small mip, but is the better description. */
    const double plainly_worse = 1.5;
    for (ftex_edge edge = 0; read && edge < FTEX_EDGES; edge++) {
        ftex_mip_fault at_edge = {0};
        if (!fault->kind || fault->kind == FTEX_MIP_UNRELATED || fault->kind == FTEX_MIP_ALIASED)
            read = ftex_review_edge(review, edge, &at_edge);
        if (at_edge.kind && (!fault->kind || at_edge.error > plainly_worse * fault->error))
            *fault = at_edge;
    }
    for (size_t i = 0; read && !fault->kind && i < FTEX_SPOTS_KEPT; i++)
        read = ftex_review_spot(review, survey->levels[review->level].spots[i], fault);
    if (!fault->kind && survey->layout)
        *fault = find_new_contrast(review);
    if (!fault->kind && !survey->layout)
        *fault = find_blackout(review);
    ftex_mip_fault lost = survey->layout ? (ftex_mip_fault){0} : find_lost_alpha(review);
    if (lost.kind && (!fault->kind || fault->kind == FTEX_MIP_ALPHA))
        *fault = lost;
    return read &&
           (!fault->kind || fault->kind == FTEX_MIP_BLACK || ftex_explain_mip(review, fault));
}

/* An alpha that is clear throughout is unused, and hides nothing. */
static bool may_hide_colors(const ftex_survey *survey, ftex_role role)
{
    return !survey->layout && role != FTEX_ROLE_DATA && !ftex_survey_is_opaque(survey) &&
           survey->levels[1].fit[FTEX_ALPHA].count &&
           ftex_fit_variance(&survey->levels[1].fit[FTEX_ALPHA]) > 1;
}

/* Resizers that weight by alpha leave black where it is 0, whatever the parent has there. */
static bool review_what_shows(ftex_mip_review *review, ftex_mip_fault *fault)
{
    ftex_mip_fault visible = {0};
    review->spares_clear = true;
    bool read = review_level(review, &visible);
    review->spares_clear = false;
    if (!visible.kind)
        *fault = (ftex_mip_fault){FTEX_MIP_HIDDEN, fault->level, .error = fault->error,
                                  .limit = fault->limit};
    return read;
}

static bool is_known_mistake(ftex_mip_fault fault)
{
    return fault.kind && fault.kind <= FTEX_MIP_FACES_INTERLEAVED && fault.is_damage;
}

static int weight_of(ftex_mip_fault fault)
{
    return is_known_mistake(fault) + (fault.kind != FTEX_MIP_HIDDEN);
}

static void put_weightiest_first(ftex_mip_faults *faults)
{
    /* One wrong mip breaks the chain twice. More breaks were made on purpose. */
    enum { MOST_BREAKS = 2 };
    ftex_mip_fault *all = faults->items;
    unsigned breaks = 0;
    size_t best = 0;
    for (size_t i = 0; i < faults->count; i++) {
        breaks += all[i].kind != FTEX_MIP_HIDDEN;
        best = weight_of(all[i]) > weight_of(all[best]) ? i : best;
    }
    ftex_mip_fault first = all[best];
    first.is_damage &= is_known_mistake(first) || breaks <= MOST_BREAKS;
    all[best] = all[0];
    all[0] = first;
}

bool ftex_find_mip_faults(const ftex_survey *survey, bool has_background, ftex_role role,
                          ftex_mip_faults *faults, ftex_error *error)
{
    ftex_mip_review review; /* its hull is large, and filled before it is read */
    review.survey = survey;
    review.error = error;
    review.colors = survey->layout ? survey->channels : survey->channels & ~(1U << FTEX_ALPHA);
    review.has_background = has_background;
    review.spares_clear = false;
    review.noise = ftex_noise_of(survey->texture->format);
    /* Each mip of a lighting cube is blurred on purpose, with light from the other faces. */
    bool may_be_prefiltered = survey->texture->face_count > 1 && !survey->layout;

    faults->count = 0;
    for (review.level = 1; review.level < survey->texture->mip_count; review.level++) {
        ftex_mip_fault found = {0};
        if (survey->mips[review.level].sound && survey->mips[review.level - 1].sound &&
            !review_level(&review, &found))
            return false;
        if (found.kind && may_hide_colors(survey, role) && !review_what_shows(&review, &found))
            return false;
        if (found.kind && (!may_be_prefiltered || is_known_mistake(found)))
            faults->items[faults->count++] = found;
    }
    if (faults->count)
        put_weightiest_first(faults);
    return true;
}
