#include "inspect/classify/appearance.h"

#include "inspect/texture/reader.h"

bool ftex_read_again(const ftex_appearance *appearance, const ftex_format *format,
                     ftex_appearance *other, ftex_error *error)
{
    other->chain = appearance->chain;
    other->sample = appearance->sample;
    return ftex_read_sample(&other->sample, format, &other->reading, error);
}

void ftex_measure_appearance(ftex_appearance *appearance, unsigned channels)
{
    const ftex_reading *reading = &appearance->reading;
    const ftex_sample *sample = &appearance->sample;
    appearance->channels = channels;
    appearance->texels = (double)ftex_mip_side(sample->texture->width, sample->level) *
                         ftex_mip_side(sample->texture->height, sample->level);
    ftex_find_foreground(reading, channels, &appearance->foreground);
    appearance->usable_channels = appearance->foreground.mask.count ? channels : 0;
    appearance->rgb = ftex_reading_statistics()->cloud(
        &appearance->foreground.mask, reading->texels[FTEX_RED], reading->texels[FTEX_GREEN],
        channels > FTEX_BLUE ? reading->texels[FTEX_BLUE] : NULL);
}

bool ftex_take_appearance(const ftex_texture *texture, uint32_t chain, ftex_appearance *appearance,
                          ftex_error *error)
{
    appearance->chain = chain;
    if (!ftex_take_sample(texture, chain, &appearance->sample, error) ||
        !ftex_read_sample(&appearance->sample, texture->format, &appearance->reading, error))
        return false;
    ftex_measure_appearance(appearance,
                            appearance->reading.count ? ftex_live_channels(texture) : 0);
    return true;
}

void ftex_appearance_free(ftex_appearance *appearance)
{
    free(appearance->sample.storage.data);
}

bool ftex_is_cut_out(const ftex_appearance *appearance)
{
    const ftex_reading *reading = &appearance->reading;
    return ftex_share_within(reading, FTEX_ALPHA, 0, FTEX_GREY_SLACK) > 1 - FTEX_NEARLY_ALL &&
           ftex_share_at_extremes(reading, FTEX_ALPHA) > FTEX_MOST;
}

/* A packed texture nearly always has one mask that is fully on or off while another is far from
 * it, and is far from grey in most places. */
static bool holds_separate_masks(const ftex_reading *reading)
{
    enum { NEAR_GREY = 64 };
    double least = 1, most = 0;
    for (unsigned c = 0; c < FTEX_ALPHA; c++) {
        least = fmin(least, ftex_share_at_extremes(reading, c));
        most = fmax(most, ftex_share_at_extremes(reading, c));
    }
    return most - least >= 1 - FTEX_MOST && 2 * ftex_share_grey(reading, NEAR_GREY) <= 1;
}

bool ftex_looks_like_picture(const ftex_appearance *appearance, bool packed)
{
    const double all_but_strays = 0.995;
    if (ftex_share_grey(&appearance->reading, 2) > all_but_strays)
        return packed || ftex_is_cut_out(appearance);
    return !holds_separate_masks(&appearance->reading);
}

bool ftex_has_data_in_blue(const ftex_appearance *appearance)
{
    return appearance->usable_channels > FTEX_BLUE &&
           appearance->rgb.upward < FTEX_WELL_OVER_MOST &&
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
           (2 * black_or_white > 1 ||
            fmin(rgb->unit, rgb->upward) * (1 - appearance->foreground.background) > fair_part);
}
