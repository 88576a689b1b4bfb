#include "inspect/classify/vectors.h"

/* In codes. A map of a few broad facets lies off flat by chance, and shingles do by their shape. */
static double lean_of(const ftex_survey *survey, const ftex_vectors *vectors)
{
    const uint32_t level = ftex_last_level_with(survey, 4);
    double offset[2], excuse[2];
    for (unsigned axis = 0; axis < 2; axis++) {
        const ftex_channel_summary *channel = &vectors->axes[axis];
        const double broad =
            level ? sqrt(ftex_vector_variance(&survey->levels[level].vectors, axis)) : 0;
        offset[axis] =
            ftex_offset_from_flat(channel->mean, channel->median) * !ftex_is_flat(channel->fill);
        excuse[axis] = offset[axis] *
                       fmax(fmax(broad / 2, channel->spread / 3), 4 * vectors->best.chance[axis]);
    }
    const double lean = hypot(offset[FTEX_X], offset[FTEX_Y]);
    return lean - hypot(excuse[FTEX_X], excuse[FTEX_Y]) / fmax(lean, 1);
}

/* Good maps have under 0.5% outside the disc; the rim of a background adds to that. Only the sample
 * knows a fill colour, and only the survey every texel. */
static double share_too_long(const ftex_vector_tally *top, double background, double sampled)
{
    const double corners = (double)top->corners, directions = (double)top->count - corners;
    const bool has_rims = background > 2 * sampled;
    const double share =
        has_rims ? sampled : ((double)top->outside - corners) / fmax(directions, 1);
    const double most = 1 - (has_rims ? FTEX_MOST : FTEX_NEARLY_ALL);
    return share > most + 2 * ftex_chance(directions) * !has_rims ? share : 0;
}

static ftex_z_formula z_formula_of(const ftex_reading *reading, const ftex_vectors *vectors)
{
    const double least_tilted = 0.01; /* 20 texels of the sample */
    const ftex_lengths *lengths = &vectors->lengths;
    if (ftex_varies(&vectors->axes[FTEX_X]) && lengths->fits[FTEX_Z_FROM_PACKED] > FTEX_MOST)
        return FTEX_Z_FROM_PACKED;
    /* Both of the others leave flat at the top, which a merely shortened Z does not. */
    const double at_top = ftex_share_within(reading, FTEX_BLUE, 255 - FTEX_GREY_SLACK, 255);
    const ftex_z_formula better = lengths->fits[FTEX_Z_FROM_ZERO] > lengths->fits[FTEX_Z_ON_CUBE]
                                      ? FTEX_Z_FROM_ZERO
                                      : FTEX_Z_ON_CUBE;
    return fmin(at_top, lengths->tilted) > least_tilted && lengths->fits[better] > FTEX_MOST
               ? better
               : FTEX_Z_UNIT;
}

/* A stray black block or two is damage. */
static bool has_background(const ftex_vector_tally *top, const ftex_foreground *foreground)
{
    enum { TWO_BLOCKS = 32, LARGE_PARTS = 1000 };
    return top->corners > FTEX_MAX(top->count / LARGE_PARTS, TWO_BLOCKS) ||
           ftex_is_atlas(foreground);
}

/* Alpha is never encoded so. */
static bool is_encoded_as_srgb(const ftex_layout_info *layout, const ftex_vectors *vectors)
{
    const bool *is_curved = vectors->best.is_curved;
    return is_curved[FTEX_X] == (layout->x != FTEX_ALPHA) &&
           is_curved[FTEX_Y] == (layout->y != FTEX_ALPHA) &&
           vectors->axes[is_curved[FTEX_Y]].median > 128;
}

bool ftex_classify_vectors(const ftex_appearance *appearance, const ftex_survey *survey,
                           ftex_layout stored, ftex_vectors *vectors, ftex_error *error)
{
    const ftex_layout_info *read = survey->layout;
    const ftex_foreground *foreground = &appearance->foreground;
    const ftex_vector_tally *top = &survey->levels[appearance->sample.level].vectors;
    *vectors =
        (ftex_vectors){.relief = ftex_classify_relief(survey),
                       .axes = {foreground->channels[read->x], foreground->channels[read->y]},
                       .has_background = has_background(top, foreground),
                       .is_all_background = !appearance->usable_channels};
    vectors->best = ftex_read_axes(appearance, read, &vectors->relief);
    vectors->too_long = share_too_long(top, foreground->background, vectors->best.cloud.outside);
    if (read == ftex_layout_of(FTEX_LAYOUT_RGB)) {
        vectors->lengths = ftex_reading_statistics()->lengths(&appearance->reading);
        vectors->z_formula = z_formula_of(&appearance->reading, vectors);
        vectors->lacks_z = 2 * appearance->rgb.upward < 1;
    }
    if (foreground->background + vectors->best.cloud.outside > 1 - FTEX_NEARLY_ALL &&
        !ftex_find_other_sign(appearance, read, &vectors->other_sign, error))
        return false;
    vectors->holds_other_data =
        ftex_count_other_data(appearance, vectors->best.layout, FTEX_CHANNELS) > 0;
    vectors->kind = vectors->best.kind;
    if (stored && !ftex_have_same_axes(ftex_layout_of(stored), read))
        vectors->kind = FTEX_VECTORS_ELSEWHERE;
    else if (vectors->other_sign.format)
        vectors->kind = FTEX_VECTORS_WRONG_SIGN;
    else if (appearance->sample.texture->format->srgb && is_encoded_as_srgb(read, vectors))
        vectors->kind = FTEX_VECTORS_SRGB_ENCODED;
    else if (vectors->kind == FTEX_VECTORS_SOUND && lean_of(survey, vectors) > FTEX_APART)
        vectors->kind = FTEX_VECTORS_LEANING;
    return true;
}
