#include "inspect/compare/codec_limits.h"

#include "inspect/compare/bleeding.h"
#include "inspect/compare/spread.h"

/* Encoders weigh the channels unequally and round their ends, and so leave up to this many times
 * the squared error of the best line. */
#define LINE_FIT_SLACK 3.0

/* An encoder may miss a flat colour by so many codes, and leave so many times the squared error of
 * the best one. Another picture of the same strength leaves twice that. */
#define FLAT_ROUNDING 2.0
#define FLAT_SLACK 1.1

/* Blocks of three hues, or of unrelated masks, lie far from any line. */
static bool excuse_line_fit(const ftex_comparison *comparison, const ftex_difference *difference,
                            ftex_explanation *explanation, ftex_error *error)
{
    ftex_noise others = explanation->noise;
    others.error.value = 0;
    if (!ftex_is_within_limits(&others))
        return true;
    ftex_spread spread;
    if (!ftex_measure_spread(comparison, &spread, error))
        return false;
    const double least =
        comparison->side[FTEX_NEW].noise.one_hue ? spread.from_grey : spread.from_line;
    explanation->is_noise = ftex_judged_error(comparison, difference) <= LINE_FIT_SLACK * least;
    return true;
}

/* The limits grow with a block's contrast, which in a coarse codec lets one faint, grainy picture
 * pass for another. But no encoder does much worse than one flat colour would. A filter that lets
 * fine detail alias can. */
static bool refuse_if_unrelated(const ftex_comparison *comparison,
                                const ftex_difference *difference, ftex_explanation *explanation,
                                ftex_error *error)
{
    if (!explanation->is_noise || explanation->cause || comparison->resampled)
        return true;
    const double rounding = FLAT_ROUNDING + comparison->side[FTEX_NEW].noise.flat_error;
    const double unexcused = (double)ftex_judged_error(comparison, difference) -
                             rounding * rounding * comparison->judged * (double)difference->texels;
    bool is_unrelated;
    if (!ftex_find_if_flat_is_nearer(comparison, unexcused / FLAT_SLACK, &is_unrelated, error))
        return false;
    explanation->is_noise = !is_unrelated;
    return true;
}

bool ftex_allow_for_codec(const ftex_comparison *comparison, const ftex_difference *difference,
                          double margin, ftex_explanation *explanation, ftex_error *error)
{
    const ftex_noise_model *codec = &comparison->side[FTEX_NEW].noise;
    const bool is_edit = explanation->cause == FTEX_CAUSE_LOCAL_EDIT;
    if (explanation->cause && !is_edit)
        return true;
    /* A hasty encoder now and then ruins one block altogether. */
    explanation->is_noise |= is_edit && codec->blunder > 0 &&
                             explanation->region.width <= comparison->block_width &&
                             explanation->region.height <= comparison->block_height;
    if (!explanation->is_noise && codec->fits_one_line &&
        !excuse_line_fit(comparison, difference, explanation, error))
        return false;
    if (!explanation->is_noise && codec->one_hue && !comparison->normals &&
        comparison->judged > FTEX_BLUE &&
        !ftex_find_bleeding(comparison, margin - codec->blunder, &explanation->is_noise, error))
        return false;
    return refuse_if_unrelated(comparison, difference, explanation, error);
}
