#include "inspect/classify/drift.h"

/* In smaller mips, the filter's edges and the codec's rounding move the mean by several codes. */
enum { LEAST_SIDE = 8, STEADY_SIDE = 16 };

/* Over fewer, what a clamping filter does at the edges can pass for a trend. */
enum { LEAST_LEVELS = 3 };

static const double truncation = 0.5; /* in codes: what an encoder that rounds down loses */

static double rounding_of(const ftex_survey *survey)
{
    return ftex_noise_of(survey->texture->format)->mean_rounding;
}

static unsigned channel_of(const ftex_survey *survey, unsigned axis)
{
    return axis == FTEX_X ? survey->layout->x : survey->layout->y;
}

static double drift_of(const ftex_survey *survey, uint32_t level, unsigned axis)
{
    return ftex_vector_mean(&survey->levels[level].vectors, axis) -
           ftex_vector_mean(&survey->levels[0].vectors, axis);
}

/* Averaging light, not codes, raises the mean by (gamma - 1) / 2 times the variance that the filter
 * removes, over the mean. */
static double srgb_rise(const ftex_survey *survey, uint32_t level, unsigned axis)
{
    const ftex_vector_tally *top = &survey->levels[0].vectors;
    double removed = ftex_vector_variance(top, axis) -
                     ftex_vector_variance(&survey->levels[level].vectors, axis);
    const double srgb_gamma = 2.2;
    return (srgb_gamma - 1) / 2 * removed / fmax(ftex_vector_mean(top, axis), 1);
}

/* How far renormalising each mip can move the mean in one direction. It lengthens the mean vector,
 * and draws it towards the commonest one, which in a skewed map is some way off. */
static double renormalising_reach(const ftex_survey *survey, unsigned axis, double direction,
                                  double skew)
{
    const ftex_vector_tally *top = &survey->levels[0].vectors;
    double variance = ftex_vector_variance(top, FTEX_X) + ftex_vector_variance(top, FTEX_Y);
    double lean = copysign(1, direction) * (ftex_vector_mean(top, axis) - 127.5);
    return (fmax(lean, 0) + skew * sqrt(ftex_vector_variance(top, axis))) * variance /
           (127.5 * 127.5);
}

/* Whether every level rises by the prediction, give or take `tolerance` of it. */
static bool follows_srgb(const ftex_survey *survey, uint32_t last, unsigned axis, double tolerance)
{
    /* A sharp filter adds variance at the levels between, which blurs the prediction there. An
     * encoder that truncates takes half a code from them all. */
    const double blur = 0.1;
    double slack = blur * srgb_rise(survey, last, axis) + rounding_of(survey);
    bool follows[2] = {true, true};
    for (uint32_t level = 1; level <= last; level++) {
        double predicted = srgb_rise(survey, level, axis);
        for (int halves = 0; halves < 2; halves++)
            follows[halves] &= fabs(drift_of(survey, level, axis) + halves * truncation -
                                    predicted) <= tolerance * predicted + slack;
    }
    return follows[0] || follows[1];
}

/* A slight rise counts only if it has the very shape of sRGB filtering. basisu carries Y in alpha,
 * which it never filters so; other encoders treat both alike. */
static bool rises_slightly_as_srgb(const ftex_survey *survey, uint32_t last, unsigned axis)
{
    const double tolerance = 0.15;
    bool other_stays =
        axis == FTEX_X && fabs(drift_of(survey, last, FTEX_Y)) < truncation + rounding_of(survey);
    enum { PAST_CHANCE = 3 };
    double least = PAST_CHANCE * rounding_of(survey) + renormalising_reach(survey, axis, 1, 0);
    if (last < 2 || fmin(drift_of(survey, last, axis), srgb_rise(survey, last, axis)) < least)
        return false;
    /* What the edges of a clamping filter add does not keep step as the last detail goes. */
    for (uint32_t level = last + 1; level <= ftex_last_level_with(survey, 2); level++)
        if (2 * drift_of(survey, level, axis) < srgb_rise(survey, level, axis) - 2)
            return false;
    return follows_srgb(survey, last, axis, tolerance) &&
           (other_stays || follows_srgb(survey, last, 1 - axis, tolerance));
}

/* A codec that drops detail from mip 0 hides part of the variance, so this is loose. */
static bool rises_plainly_as_srgb(const ftex_survey *survey, uint32_t last, unsigned axis)
{
    double drift = drift_of(survey, last, axis), predicted = srgb_rise(survey, last, axis);
    return last >= LEAST_LEVELS &&
           drift >= FTEX_VISIBLE_DRIFT + fmax(rounding_of(survey) - truncation, 0) &&
           drift > 2 * renormalising_reach(survey, axis, 1, 0) &&
           drift < 2 * predicted + truncation && predicted < 2 * drift &&
           drift_of(survey, last, 1 - axis) > -1;
}

static ftex_drift find_srgb_drift(const ftex_survey *survey)
{
    uint32_t last = ftex_last_level_with(survey, LEAST_SIDE);
    uint32_t steady = ftex_last_level_with(survey, STEADY_SIDE);
    ftex_drift worst = {0};
    for (unsigned axis = 0; axis < 2; axis++) {
        double drift = drift_of(survey, last, axis);
        bool rises = rises_plainly_as_srgb(survey, last, axis) ||
                     rises_slightly_as_srgb(survey, steady, axis);
        if (rises && (!worst.kind || drift > worst.codes))
            worst = (ftex_drift){FTEX_DRIFT_SRGB, last, channel_of(survey, axis), drift,
                                 srgb_rise(survey, last, axis)};
    }
    return worst;
}

/* What one channel has lost by `last`, if it loses about the same at every level; or else 0.
 * Renormalising moves the mean where the detail goes, and a clamping filter's edges twice as much
 * at each level as at the one before. */
static double steady_loss(const ftex_survey *survey, uint32_t last, unsigned channel)
{
    const double least_step = 0.3; /* rounding down takes 3/8 of a code or more */
    double loss = 0, smallest = INFINITY;
    for (uint32_t level = 1; level <= last; level++) {
        const ftex_fit_tally *fit = &survey->levels[level].fit[channel];
        double step = ftex_fit_mean(fit, true) - ftex_fit_mean(fit, false);
        loss += step;
        smallest = fmin(smallest, step);
    }
    /* Endpoints of 5 bits can move a flat colour by as much on their own. */
    const double margin = 1.5;
    double least = 1 + margin * ftex_noise_of(survey->texture->format)->flat_error;
    return 2 * smallest * last > loss && loss > fmax(least_step * last, least) ? loss : 0;
}

static ftex_drift find_truncation(const ftex_survey *survey)
{
    enum { MARGIN = 8, RINGING_SPREAD = 50 };
    const ftex_drift none = {0};
    uint32_t last = ftex_last_level_with(survey, LEAST_SIDE / 2), falling = 0;
    if (last < LEAST_LEVELS)
        return none;
    last = FTEX_MAX(last - 1, LEAST_LEVELS);
    ftex_drift least = {FTEX_DRIFT_TRUNCATION, last, .codes = -INFINITY};
    for (unsigned c = 0; c < FTEX_CHANNELS; c++) {
        const ftex_fit_tally *top = &survey->levels[1].fit[c];
        double mean = ftex_fit_mean(top, false);
        if (mean < MARGIN || mean > 255 - MARGIN) /* it has nothing to lose */
            continue;
        /* Near white, a sharp filter's overshoot is clipped, which loses as much. */
        if (!survey->layout && sqrt(ftex_fit_variance(top)) > fmin(RINGING_SPREAD, 255 - mean))
            return none;
        double loss = steady_loss(survey, last, c);
        if (loss <=
            (survey->layout ? renormalising_reach(survey, c == survey->layout->y, -1, 0) : 0))
            return none;
        if (-loss > least.codes) {
            least.codes = -loss;
            least.channel = c;
        }
        falling++;
    }
    return falling >= 2 ? least : none;
}

static ftex_drift find_vector_drift(const ftex_survey *survey)
{
    /* The commonest vector of a sawtooth lies three quarters of a spread from the mean. */
    const double most_skew = 0.75;
    /* Where an axis is constant, 5-bit endpoints miss it by the same in every block. */
    double coarse = fmin(ftex_noise_of(survey->texture->format)->flat_error, 4);
    ftex_drift worst = {0};
    for (uint32_t level = 1; level <= ftex_last_level_with(survey, LEAST_SIDE); level++)
        for (unsigned axis = 0; axis < 2; axis++) {
            double drift = drift_of(survey, level, axis);
            double spread = sqrt(ftex_vector_variance(&survey->levels[0].vectors, axis));
            /* A clamping filter weighs the edges more, the smaller the mip. */
            double edges = spread / FTEX_MIN(survey->mips[level].width, survey->mips[level].height);
            /* A codec's error grows with the contrast, and in ribs is alike in every block. */
            double bias = ftex_noise_of(survey->texture->format)->roughness * spread / 32;
            double limit = FTEX_VISIBLE_DRIFT + coarse + rounding_of(survey) + edges + bias +
                           renormalising_reach(survey, axis, drift, most_skew);
            if (fabs(drift) > fmax(limit, fabs(worst.codes)))
                worst =
                    (ftex_drift){FTEX_DRIFT_OTHER, level, channel_of(survey, axis), drift, limit};
        }
    return worst;
}

/* A filter of codes keeps the mean, but for overshoot that is clipped. One of light raises it, to a
 * little past the root mean square at most. */
static ftex_drift find_color_drift(const ftex_survey *survey, const ftex_reading *reading)
{
    enum { VISIBLE_STEP = 10, CLIPPED_PARTS = 6 /* of the spread */ };
    const double a_little_past = 1.3;
    for (unsigned c = 0; c < FTEX_ALPHA && survey->channels >> c & 1; c++)
        for (uint32_t level = 1; level <= ftex_last_level_with(survey, STEADY_SIDE); level++) {
            const ftex_fit_tally *top = &survey->levels[1].fit[c];
            double mean = ftex_fit_mean(top, true);
            double drift = ftex_fit_mean(&survey->levels[level].fit[c], false) - mean;
            if (fabs(drift) <= VISIBLE_STEP)
                continue;
            double spread =
                fmax(ftex_reading_statistics()->spread(reading, c), sqrt(ftex_fit_variance(top)));
            double limit = VISIBLE_STEP + 4 * rounding_of(survey) + spread / CLIPPED_PARTS +
                           (drift > 0 ? a_little_past * (hypot(mean, spread) - mean) : 0);
            if (fabs(drift) > limit)
                return (ftex_drift){FTEX_DRIFT_OTHER, level, c, drift, limit};
        }
    return (ftex_drift){0};
}

ftex_drift ftex_classify_drift(const ftex_survey *survey, const ftex_appearance *appearance,
                               ftex_role role)
{
    ftex_drift drift = {0};
    /* The mips of a lighting cube gather light from the other faces. */
    if (!survey->mips[0].sound || (survey->texture->face_count > 1 && !survey->layout))
        return drift;
    bool is_normal_map = survey->layout && role == FTEX_ROLE_NORMAL;
    if (is_normal_map)
        drift = find_srgb_drift(survey);
    if (!drift.kind)
        drift = find_truncation(survey);
    if (!drift.kind && is_normal_map)
        drift = find_vector_drift(survey);
    if (!drift.kind && !survey->layout && ftex_survey_is_opaque(survey)) {
        drift = find_color_drift(survey, &appearance->reading);
        if (drift.kind && !role && ftex_may_hold_vectors(appearance))
            drift = (ftex_drift){0};
    }
    return drift;
}
