#include "inspect/classify/foreground.h"

static void summarise(const ftex_reading *sample, unsigned channels, ftex_foreground *foreground)
{
    foreground->background = 1 - (double)foreground->mask.count / fmax((double)sample->count, 1);
    for (unsigned c = 0; c < FTEX_CHANNELS; c++)
        foreground->channels[c] =
            c < channels
                ? ftex_reading_statistics()->summarise(&foreground->mask, sample->texels[c])
                : (ftex_channel_summary){.extreme = 1};
}

/* A hundred texels of the sample. Fewer can lie anywhere. */
static bool is_enough(const ftex_mask *mask)
{
    return (double)mask->count > (1 - FTEX_NEARLY_ALL) * (double)mask->length;
}

/* Leaves a colour out if it has this share of the foreground, and the rest centres elsewhere. */
static bool leave_out(const ftex_reading *sample, unsigned channels,
                      const uint8_t color[FTEX_CHANNELS], double share, ftex_foreground *foreground)
{
    ftex_foreground rest = *foreground;
    ftex_reading_statistics()->mask_color(sample, color, channels, &rest.mask);
    if (!is_enough(&rest.mask) ||
        (double)rest.mask.count > (1 - share) * (double)foreground->mask.count)
        return false;
    summarise(sample, channels, &rest);
    double distance = 0;
    unsigned flat_in_color = 0, flat_in_mean = 0;
    for (unsigned c = 0; c < channels; c++) {
        distance = fmax(distance, (c != FTEX_BLUE) * fabs(rest.channels[c].median - color[c]));
        flat_in_color += ftex_is_flat(color[c]);
        flat_in_mean += ftex_is_flat(foreground->channels[c].mean);
        rest.channels[c].fill = color[c];
    }
    /* Two channels are X and Y, in some layout. One side of a rib is balanced by the other, and
     * what is not flat in an atlas may be only its rims. */
    if (distance <= FTEX_APART ||
        (flat_in_color >= 2 ? ftex_is_atlas(foreground) : flat_in_mean >= 2))
        return false;
    rest.background = flat_in_color >= 2 ? foreground->background : rest.background;
    *foreground = rest;
    return true;
}

void ftex_find_foreground(const ftex_reading *sample, unsigned channels,
                          ftex_foreground *foreground)
{
    *foreground = (ftex_foreground){0};
    ftex_reading_statistics()->mask_directions(sample, channels > 2, false, &foreground->mask);
    /* Grey throughout may be one axis, with the other in alpha. */
    const size_t colored = foreground->mask.count;
    if (!is_enough(&foreground->mask))
        ftex_reading_statistics()->mask_directions(sample, channels > 2, true, &foreground->mask);
    foreground->is_grey = foreground->mask.count > 2 * colored;
    summarise(sample, channels, foreground);

    /* What an encoder that normalises makes of black and of white, where no Z shows them to be
     * grey. Any other colour matters only if it takes the median, with nearly half of the texels.
     */
    static const uint8_t black[FTEX_CHANNELS] = {54, 54}, white[FTEX_CHANNELS] = {201, 201};
    const double some = 1 - FTEX_NEARLY_ALL, nearly_half = 0.4;
    if (channels == 2 && (leave_out(sample, 2, black, some, foreground) ||
                          leave_out(sample, 2, white, some, foreground)))
        return;
    uint8_t median[FTEX_CHANNELS];
    for (unsigned c = 0; c < FTEX_CHANNELS; c++)
        median[c] = (uint8_t)foreground->channels[c].median;
    leave_out(sample, channels, median, nearly_half, foreground);
}
