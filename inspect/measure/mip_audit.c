#include "inspect/measure/mip_audit.h"

#include "inspect/measure/mip_review.h"

/* Of mip 0's X and Y together. Only a normal map's is known. */
static double top_variance(const ftex_survey *survey)
{
    const ftex_vector_tally *top = &survey->levels[0].vectors;
    return top->count ? ftex_vector_variance(top, FTEX_X) + ftex_vector_variance(top, FTEX_Y) : 0;
}

/* A mip may have been filtered straight from mip 0, and then shows things that its parent does not.
 * A wide filter that clamps gives mip 0's outermost lines up to two fifths of a border texel. The
 * survey knows only the mean of the outermost two, which halves a thin frame's contrast. */
static double pull_of_edges(const ftex_survey *survey, uint32_t level)
{
    enum { NARROW_PULL = 24 }; /* a tenth of full contrast */
    double pull = 0;
    for (ftex_edge edge = 0; edge < FTEX_EDGES && level > 1; edge++)
        for (unsigned c = 0; c < FTEX_CHANNELS; c++) {
            const ftex_fit_tally *top = &survey->levels[1].edges[edge][c];
            const ftex_fit_tally *near = &survey->levels[level - 1].edges[edge][c];
            near = near->count ? near : &survey->levels[level - 1].fit[c];
            const ftex_fit_tally *whole = &survey->levels[1].fit[c];
            if (top->count && near->count)
                pull =
                    fmax(pull, fabs(ftex_fit_mean(top, true) - ftex_fit_mean(near, false)) * 0.8);
            else if (whole->count) /* so narrow that it is all edge */
                pull = fmax(fmax(pull, NARROW_PULL),
                            sqrt(fmax(ftex_fit_variance(whole), top_variance(survey) / 4)));
        }
    return pull;
}

/* And at a ratio that is no whole number, a box filter lets some of mip 0's detail through;
 * in the last few texels, any filter does. */
static double aliasing_from_above(const ftex_mip_review *check)
{
    const ftex_surface *top = check->survey->mips, *mip = top + check->level;
    bool whole_ratio = top->width % mip->width == 0 && top->height % mip->height == 0;
    double most = 0;
    for (unsigned c = 0; c < FTEX_CHANNELS && check->level > 1; c++) {
        const ftex_fit_tally *fit = &check->survey->levels[1].fit[c];
        if (fit->count)
            most = fmax(most, ftex_fit_variance(fit) +
                                  (double)fit->error_squares / 16 / (double)fit->count);
    }
    return ((whole_ratio ? 0 : 0.2) + 0.3 / sqrt(ftex_review_texels(check))) * sqrt(most);
}

static double mean_of(const ftex_survey *survey, uint32_t level, unsigned channel, bool of_parent)
{
    const ftex_fit_tally *fit = &survey->levels[level].fit[channel];
    return fit->count ? ftex_fit_mean(fit, of_parent) : 0;
}

/* The allowances for a few texels are wide, but every filter keeps some of a picture's light. */
static ftex_mip_fault find_blackout(const ftex_mip_review *check)
{
    enum { BLACK = 3, LIT = 24 };
    const ftex_survey *survey = check->survey;
    double left = 0, light = 0;
    for (unsigned c = 0; c < FTEX_ALPHA; c++) {
        left = fmax(left, mean_of(survey, check->level, c, false));
        light =
            fmax(light, fmin(mean_of(survey, 1, c, true), mean_of(survey, check->level, c, true)));
    }
    bool is_out = ftex_survey_is_opaque(survey) && left < BLACK && light > LIT;
    return (ftex_mip_fault){is_out ? FTEX_MIP_BLACK : FTEX_MIP_SOUND, check->level,
                            .error = light - left, .limit = LIT - BLACK};
}

/* Keeping coverage scales alpha, but never until all is gone or all is solid. */
static ftex_mip_fault find_lost_alpha(const ftex_mip_review *check)
{
    enum { SOME = 16 };
    const ftex_survey *survey = check->survey;
    double before = mean_of(survey, check->level, FTEX_ALPHA, true),
           after = mean_of(survey, check->level, FTEX_ALPHA, false);
    bool is_lost = !ftex_noise_of(survey->texture->format)->punch_through &&
                   survey->levels[check->level].fit[FTEX_ALPHA].count >= 256 &&
                   ((after < 2 && before > SOME) || (after > 253 && before < 255 - 4 * SOME));
    return (ftex_mip_fault){is_lost ? FTEX_MIP_ALPHA : FTEX_MIP_SOUND, check->level,
                            .error = fabs(after - before), .limit = SOME - 2};
}

static bool audit_level(ftex_mip_review *check, ftex_mip_fault *fault)
{
    const ftex_level_survey *level = &check->survey->levels[check->level];
    check->edge_pull = pull_of_edges(check->survey, check->level);
    check->aliasing = aliasing_from_above(check);
    bool read = ftex_review_whole(check, fault);
    /* A black edge also spoils the whole of a small mip, but is the better description. */
    for (ftex_edge edge = 0; read && edge < FTEX_EDGES; edge++) {
        ftex_mip_fault at_edge = {0};
        if (!fault->kind || fault->kind == FTEX_MIP_UNRELATED)
            read = ftex_review_edge(check, edge, &at_edge);
        if (at_edge.kind && (!fault->kind || at_edge.error > 1.5 * fault->error))
            *fault = at_edge;
    }
    for (size_t i = 0; read && !fault->kind && i < FTEX_SPOTS_KEPT; i++)
        read = ftex_review_spot(check, level->spots[i], fault);
    bool is_picture = !check->survey->layout;
    if (is_picture && !fault->kind)
        *fault = find_blackout(check);
    if (is_picture && !fault->kind)
        *fault = find_lost_alpha(check);
    return read;
}

bool ftex_audit_mips(const ftex_survey *survey, ftex_mip_fault *fault, ftex_error *error)
{
    ftex_mip_review check;
    check.survey = survey;
    check.error = error;
    check.colors = survey->layout ? survey->channels : survey->channels & ~(1U << FTEX_ALPHA);
    const ftex_noise_model *noise = ftex_noise_of(survey->texture->format);
    check.noise = noise->smooth_error;
    check.roughness = noise->roughness;
    check.inheritance = noise->inheritance;

    *fault = (ftex_mip_fault){0};
    for (uint32_t level = 1; level < survey->texture->mip_count && !fault->kind; level++) {
        check.level = level;
        if (survey->mips[level].sound && survey->mips[level - 1].sound &&
            !audit_level(&check, fault))
            return false;
    }
    return true;
}
