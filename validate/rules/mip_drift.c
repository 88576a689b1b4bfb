#include "validate/rules/mip_drift.h"

#include <math.h>

/* In smaller mips, the filter's edges and the codec's rounding move the mean by several codes. */
enum { STEADY_SIDE = 16 };

/* The last of the unbroken run of mips below mip 0 whose sides are at least this long. */
static uint32_t last_level_with(const ftex_survey *survey, uint32_t side)
{
    uint32_t level = 0;
    while (level + 1 < survey->texture->mip_count && survey->mips[level].sound &&
           survey->mips[level + 1].sound &&
           FTEX_MIN(survey->mips[level + 1].width, survey->mips[level + 1].height) >= side)
        level++;
    return level;
}

static double drift_of(const ftex_survey *survey, uint32_t level, unsigned axis)
{
    return ftex_vector_mean(&survey->levels[level].vectors, axis) -
           ftex_vector_mean(&survey->levels[0].vectors, axis);
}

/* Averaging light, not codes, raises the mean by (2.2 - 1) / 2 times the variance that the filter
 * removes, over the mean. */
static double srgb_rise(const ftex_survey *survey, uint32_t level, unsigned axis)
{
    const ftex_vector_tally *top = &survey->levels[0].vectors;
    double removed = ftex_vector_variance(top, axis) -
                     ftex_vector_variance(&survey->levels[level].vectors, axis);
    return 0.6 * removed / ftex_vector_mean(top, axis);
}

/* The most that renormalising each mip can move the mean: it grows with the tilt and the spread. */
static double renormalising_reach(const ftex_survey *survey, unsigned axis, double spreads)
{
    if (!survey->layout)
        return 0;
    const ftex_vector_tally *top = &survey->levels[0].vectors;
    double variance = ftex_vector_variance(top, FTEX_X) + ftex_vector_variance(top, FTEX_Y);
    double lean =
        fabs(ftex_vector_mean(top, axis) - 127.5) + spreads * sqrt(ftex_vector_variance(top, axis));
    return lean * variance / (127.5 * 127.5);
}

/* What rounding alone does to a mip's mean. BC1 to BC3 have 5-bit endpoints. */
static double rounding_of(const ftex_survey *survey)
{
    return ftex_noise_of(survey->texture->format)->mean_rounding;
}

/* `bias` is what every mip below mip 0 has lost to truncation. */
static bool follows_srgb(const ftex_survey *survey, uint32_t last, unsigned axis, double bias)
{
    /* A sharp filter adds variance at the levels between, which blurs the prediction there. */
    double slack = 0.1 * srgb_rise(survey, last, axis) + rounding_of(survey);
    for (uint32_t level = 1; level <= last; level++) {
        double predicted = srgb_rise(survey, level, axis);
        if (fabs(drift_of(survey, level, axis) + bias - predicted) > 0.15 * predicted + slack)
            return false;
    }
    return true;
}

/* basisu carries Y in alpha, which it never filters as sRGB; other encoders treat both alike. */
static bool rises_as_srgb(const ftex_survey *survey, uint32_t last, unsigned axis, double least)
{
    bool other_stays =
        axis == FTEX_X && fabs(drift_of(survey, last, FTEX_Y)) < 0.5 + rounding_of(survey);
    if (last < 2 || fmin(drift_of(survey, last, axis), srgb_rise(survey, last, axis)) < least)
        return false;
    /* What the edges of a clamping filter add does not keep step as the last detail goes. */
    for (uint32_t level = last + 1; level <= last_level_with(survey, 2); level++)
        if (drift_of(survey, level, axis) < 0.5 * srgb_rise(survey, level, axis) - 1)
            return false;
    for (int halves = 0; halves < 2; halves++)
        if (follows_srgb(survey, last, axis, halves / 2.0) &&
            (other_stays || follows_srgb(survey, last, 1 - axis, halves / 2.0)))
            return true;
    return false;
}

static bool report_srgb_mips(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_survey *survey = &evidence->measured->survey;
    /* Renormalising a tilted map moves its mean in much the same way. */
    if (!ftex_cloud_is_centred(&evidence->measured->cloud))
        return false;
    /* A broad pattern rises only in smaller mips, where it has to rise further. */
    for (unsigned attempt = 0; attempt < 4; attempt++) {
        unsigned axis = attempt % 2, small = attempt / 2;
        uint32_t last = last_level_with(survey, small ? STEADY_SIDE / 2 : STEADY_SIDE);
        if (!rises_as_srgb(survey, last, axis, 3 * rounding_of(survey) + (small ? 1.25 : 0)))
            continue;
        ftex_finding *finding = ftex_blame_texels(
            evidence, last,
            ftex_slip_words(evidence, FTEX_SLIP_SRGB_MIPS,
                            "not encoded as a normal map, so the mips were filtered as sRGB"),
            ftex_add_finding(findings,
                             "%c rises by %.1f codes from mip 0 to mip %u, so distant surfaces "
                             "will lean; filtering as sRGB predicts %.1f",
                             axis == FTEX_X ? 'X' : 'Y', drift_of(survey, last, axis), last,
                             srgb_rise(survey, last, axis)));
        finding->amount = drift_of(survey, last, axis);
        if (finding->amount < 3)
            finding->severity = evidence->target->severity[FTEX_SLIGHT_DRIFT];
        return true;
    }
    return false;
}

/* Rounding down loses 3/8 of a code or more at every level, in every channel that has any to lose.
 */
static bool report_truncation(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_survey *survey = &evidence->measured->survey;
    uint32_t last = last_level_with(survey, STEADY_SIDE / 2), falling = 0;
    double least_loss = INFINITY;
    for (unsigned c = 0; c < FTEX_CHANNELS && last >= 3; c++) {
        const ftex_fit_tally *top = &survey->levels[1].fit[c];
        double mean = top->count ? ftex_fit_mean(top, false) : 0, loss = 0, least_step = INFINITY;
        if (mean < 8 || mean > 247 || (c == FTEX_ALPHA && !survey->layout))
            continue;
        /* Near white, a sharp filter's overshoot is clipped, which loses as much. */
        if (!survey->layout && sqrt(ftex_fit_variance(top)) > fmin(50, 255 - mean))
            return false;
        for (uint32_t level = 1; level <= last; level++) {
            const ftex_fit_tally *fit = &survey->levels[level].fit[c];
            double step = ftex_fit_mean(fit, true) - ftex_fit_mean(fit, false);
            if (step < 0.15)
                return false;
            loss += step;
            least_step = fmin(least_step, step);
        }
        unsigned axis = survey->layout && c == survey->layout->y ? FTEX_Y : FTEX_X;
        /* Truncation takes the same from every level. Renormalising moves the mean where the detail
         * goes, and a clamping filter's edges twice as much at each level as at the one before. */
        double least =
            fmax(0.3 * last, ftex_noise_of(survey->texture->format)->flat_error > 0 ? 6 : 1.25);
        if (least_step < 0.55 * loss / last || loss < least + renormalising_reach(survey, axis, 0))
            return false;
        least_loss = fmin(least_loss, loss);
        falling++;
    }
    /* Weighting by a varying alpha moves the colours' means too. */
    const ftex_fit_tally *alpha = &survey->levels[1].fit[FTEX_ALPHA];
    if (falling < 2 || (!survey->layout && alpha->sum < 250 * alpha->count))
        return false;
    ftex_blame_texels(evidence, last, "the mip filter rounds down, not to nearest",
                      ftex_add_finding(findings,
                                       "every level is darker than the one above, by %.1f codes in "
                                       "all at mip %u, so distant surfaces will %s",
                                       least_loss, last, survey->layout ? "lean" : "darken"));
    return true;
}

static bool report_other_drift(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_survey *survey = &evidence->measured->survey;
    for (uint32_t level = 1; level <= last_level_with(survey, STEADY_SIDE / 2); level++)
        for (unsigned axis = 0; axis < 2; axis++) {
            double drift = drift_of(survey, level, axis);
            /* Where an axis is constant, 5-bit endpoints miss it by the same in every block. */
            double coarse = fmin(ceil(ftex_noise_of(survey->texture->format)->flat_error), 4);
            double limit =
                5 + coarse + rounding_of(survey) + renormalising_reach(survey, axis, 0.75);
            if (fabs(drift) <= limit)
                continue;
            ftex_blame_texels(
                evidence, level, "the mip filter does not keep the mean of the vectors",
                ftex_add_finding(findings,
                                 "%c moves by %+.1f codes from mip 0 to mip %u, where %.1f is "
                                 "allowed, so distant surfaces will lean",
                                 axis == FTEX_X ? 'X' : 'Y', drift, level, limit));
            return true;
        }
    return false;
}

/* A filter of codes keeps the mean, but for overshoot that is clipped. One of light raises it, to a
 * little past the root mean square at most. */
static void report_color_drift(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_survey *survey = &evidence->measured->survey;
    bool may_be_renormalised = !evidence->identity.role && evidence->measured->may_hold_vectors;
    if (survey->layout || may_be_renormalised || !ftex_survey_is_opaque(survey))
        return;
    for (uint32_t level = 1; level <= last_level_with(survey, STEADY_SIDE); level++)
        for (unsigned c = 0; c < FTEX_ALPHA && survey->channels >> c & 1; c++) {
            const ftex_fit_tally *top = &survey->levels[1].fit[c];
            double mean = ftex_fit_mean(top, true),
                   drift = ftex_fit_mean(&survey->levels[level].fit[c], false) - mean;
            double spread = fmax(evidence->measured->spread[c], sqrt(ftex_fit_variance(top)));
            double limit = 8 + 8 * rounding_of(survey) + spread / 6 +
                           (drift > 0 ? 1.3 * (hypot(mean, spread) - mean) : 0);
            if (fabs(drift) <= limit)
                continue;
            ftex_blame_texels(evidence, level,
                              "the mip filter changes brightness, as when it converts from or to "
                              "sRGB only one way",
                              ftex_add_finding(findings,
                                               "%s moves by %+.1f codes from mip 0 to mip %u, "
                                               "where %.1f is allowed, so distant surfaces will %s",
                                               ftex_channel_name(c), drift, level, limit,
                                               drift > 0 ? "brighten" : "darken"));
            return;
        }
}

void ftex_check_mip_drift(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_survey *survey = &evidence->measured->survey;
    /* A background bleeds into the lower mips, and moves their means. */
    if (!survey->mips || !survey->mips[0].sound || survey->has_background)
        return;
    bool normals = ftex_is_judged_as_normals(evidence);
    if ((normals && report_srgb_mips(evidence, findings)) || report_truncation(evidence, findings))
        return;
    if (normals)
        report_other_drift(evidence, findings);
    else
        report_color_drift(evidence, findings);
}
