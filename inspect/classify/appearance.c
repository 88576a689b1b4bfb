#include "inspect/classify/appearance.h"

#include "inspect/texture/reader.h"

bool ftex_take_appearance(const ftex_texture *texture, uint32_t chain, ftex_appearance *appearance,
                          ftex_error *error)
{
    appearance->chain = chain;
    if (!ftex_take_sample(texture, chain, &appearance->sample, error) ||
        !ftex_read_sample(&appearance->sample, texture->format, &appearance->reading, error))
        return false;
    appearance->channels = appearance->reading.count ? ftex_live_channels(texture) : 0;
    appearance->rgb = ftex_find_islands(
        &appearance->reading,
        ftex_layout_of(appearance->channels > 2 ? FTEX_LAYOUT_RGB : FTEX_LAYOUT_RG));
    return true;
}

void ftex_appearance_free(ftex_appearance *appearance)
{
    free(appearance->sample.storage.data);
}

/* An icon's alpha: some of it clear, and little in between. */
static bool is_cut_out(const ftex_reading *reading)
{
    const double least_clear = 0.05, least_on_or_off = 0.75;
    return ftex_share_within(reading, FTEX_ALPHA, 0, FTEX_GREY_SLACK) > least_clear &&
           ftex_share_at_extremes(reading, FTEX_ALPHA) > least_on_or_off;
}

/* A packed texture nearly always has one mask that is fully on or off while another is far from
 * it, and is far from grey in most places. */
static bool holds_separate_masks(const ftex_reading *reading)
{
    const double extremes_apart = 0.3;
    enum { NEAR_GREY = 64 };
    double least = 1, most = 0;
    for (unsigned c = 0; c < FTEX_ALPHA; c++) {
        least = fmin(least, ftex_share_at_extremes(reading, c));
        most = fmax(most, ftex_share_at_extremes(reading, c));
    }
    return most - least >= extremes_apart && ftex_share_grey(reading, NEAR_GREY) <= FTEX_HALF;
}

bool ftex_looks_like_picture(const ftex_appearance *appearance, bool packed)
{
    const double all_but_strays = 0.995;
    enum { ROUNDING = 2 };
    const ftex_reading *reading = &appearance->reading;
    if (reading->count == 0)
        return false;
    if (ftex_share_grey(reading, ROUNDING) > all_but_strays)
        return packed || is_cut_out(reading);
    return !holds_separate_masks(reading);
}

bool ftex_has_data_in_blue(const ftex_appearance *appearance)
{
    const double most_upward = 0.85; /* a Z leaves room for rims */
    return appearance->channels > FTEX_BLUE && appearance->rgb.count > 0 &&
           appearance->rgb.upward < most_upward &&
           ftex_share_within(&appearance->reading, FTEX_BLUE, 0, FTEX_GREY_SLACK) < FTEX_NEARLY_ALL;
}

bool ftex_may_hold_vectors(const ftex_appearance *appearance)
{
    const double fair_part = 0.1;
    /* A black background becomes grey, so a sparse atlas changes the most. */
    double black_or_white = fmin(ftex_share_at_extremes(&appearance->reading, FTEX_RED),
                                 ftex_share_at_extremes(&appearance->reading, FTEX_GREEN));
    const ftex_cloud *rgb = &appearance->rgb;
    return !appearance->sample.texture->format->srgb &&
           (black_or_white > FTEX_HALF ||
            fmin(rgb->unit, rgb->upward) * (1 - rgb->left_out) > fair_part);
}
