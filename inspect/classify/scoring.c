#include "inspect/classify/scoring.h"

#include <pthread.h>

/* For each code: what it was before the inverse of the sRGB curve, and before that curve. */
static uint8_t uncurved[2][256];

static void fill_uncurved(void)
{
    const double gamma = 2.24; /* which moves 128 to 55 and to 188, as the true curve does */
    for (unsigned code = 0; code < 256; code++) {
        uncurved[0][code] = (uint8_t)lround(255 * pow(code / 255.0, 1 / gamma));
        uncurved[1][code] = (uint8_t)lround(255 * pow(code / 255.0, gamma));
    }
}

/* The table that takes a channel's median towards flat. */
static const uint8_t *straightener_of(const ftex_channel_summary *channel)
{
    static pthread_once_t filled = PTHREAD_ONCE_INIT;
    pthread_once(&filled, fill_uncurved);
    return uncurved[channel->median > 127.5];
}

/* A curve on both X and Y is on Z too. */
static ftex_cloud cloud_of(const ftex_candidate *it, const ftex_axis_state states[2])
{
    const ftex_layout_info *layout = ftex_layout_of(it->layout);
    const ftex_reading *reading = &it->appearance->reading;
    const uint8_t *codes[3] = {reading->texels[layout->x], reading->texels[layout->y],
                               reading->texels[FTEX_MAX(layout->z, 0)]};
    const size_t count = reading->count;
    uint8_t undone[3][FTEX_SAMPLE_TEXELS];
    for (unsigned i = 0; i < 2U + (states[FTEX_X] == states[FTEX_Y]); i++)
        if (states[i % 2] == FTEX_CURVED) {
            const uint8_t *table = straightener_of(it->axes[i % 2]), *curved = codes[i];
            for (size_t at = 0; at < count; at++)
                undone[i][at] = table[curved[at]];
            codes[i] = undone[i];
        }
    return ftex_reading_statistics()->cloud(&it->appearance->foreground.mask, codes[FTEX_X],
                                            codes[FTEX_Y], layout->z < 0 ? NULL : codes[2]);
}

void ftex_take_cloud(ftex_candidate *it)
{
    const ftex_appearance *appearance = it->appearance;
    const ftex_channel_summary *x = it->axes[FTEX_X], *y = it->axes[FTEX_Y];
    const bool is_red_and_green = x == &appearance->foreground.channels[FTEX_RED] && y == x + 1;
    it->cloud = is_red_and_green ? appearance->rgb
                                 : cloud_of(it, (ftex_axis_state[]){FTEX_INTACT, FTEX_INTACT});
    /* In squared codes. Where X and Y share a palette, they share its rounding errors too. */
    const bool fits_one_line = ftex_noise_of(appearance->sample.texture->format)->fits_one_line;
    const double noise = is_red_and_green && fits_one_line ? FTEX_APART : 1;
    it->correlation = it->cloud.covariance / (x->spread * y->spread + noise);
    it->flat = fmax(it->cloud.flat, ftex_is_flat(x->fill) && ftex_is_flat(y->fill));
}

/* One value is all there is to a placeholder, however small. */
double ftex_chance_offset(const ftex_candidate *it, unsigned axis)
{
    const ftex_appearance *appearance = it->appearance;
    const bool is_plain = !ftex_varies(it->axes[axis]) && !ftex_is_atlas(&appearance->foreground);
    return is_plain
               ? 0
               : 255 * ftex_chance((1 - appearance->foreground.background) * appearance->texels);
}

/* A picture's channel may centre anywhere. A real axis centres within a few codes of flat, with the
 * long tail of Student's distribution, and does not stay at an extreme. A flat fill shows where it
 * centres, whatever the rest does. */
static double score_axis(const ftex_candidate *it, unsigned axis)
{
    const double usual_offset = 3;
    const ftex_channel_summary *channel = it->axes[axis];
    const bool has_flat_fill = ftex_is_flat(channel->fill);
    double mean = channel->mean, median = channel->median, least = -INFINITY;
    if (it->states[axis] == FTEX_LOST)
        return -FTEX_DECISIVE * has_flat_fill;
    if (it->states[axis] == FTEX_CURVED) {
        mean = straightener_of(channel)[(uint8_t)(mean + 0.5)];
        median = straightener_of(channel)[(uint8_t)median];
    } else if (has_flat_fill) {
        least = FTEX_WEAK;
    }
    const double chance = ftex_chance_offset(it, axis),
                 offset = ftex_offset_from_flat(mean, median);
    const double scale = sqrt(usual_offset * usual_offset + chance * chance);
    const double tail = 2 + offset * offset / (scale * scale);
    return fmax(log(255 / (scale * tail * sqrt(tail))), least) - FTEX_STRONG * channel->extreme;
}

double ftex_score_centring(const ftex_candidate *it)
{
    return score_axis(it, FTEX_X) + score_axis(it, FTEX_Y);
}

/* Random colours are unit vectors four times in ten. A Z that is merely high says little, and in a
 * plain colour nothing: a placeholder keeps its Z at the top. */
static double score_z(const ftex_candidate *it, const ftex_channel_summary *z, ftex_cloud undone)
{
    enum { HIGH_Z = 200 }; /* 55 degrees off flat, or a much shortened vector */
    const bool varies = ftex_varies(it->axes[FTEX_X]) || ftex_varies(it->axes[FTEX_Y]);
    /* An encoder may have normalised them after the mistake. */
    const bool is_unit = fmax(undone.unit, fmin(it->cloud.unit, it->cloud.upward)) > FTEX_MOST &&
                         (varies || z->median > 255 - FTEX_GREY_SLACK);
    const bool is_filler = it->layout == FTEX_LAYOUT_RXGB && z->mean == 255; /* of DXT5nm */
    if (undone.upward < FTEX_MOST || is_filler || (!is_unit && z->median < HIGH_Z))
        return -INFINITY;
    return FTEX_STRONG * (is_unit && ftex_are_slopes(it->kind)) +
           FTEX_WEAK * (varies && (ftex_are_slopes(it->kind) || z->median >= HIGH_Z));
}

/* Light and shade move a picture's red and green together: this is their mutual information. So do
 * diagonal ribs, which the relief makes up for, and the rims of flat islands. */
static double score_shading(const ftex_candidate *it)
{
    const double rims = it->flat * ftex_is_atlas(&it->appearance->foreground);
    const double together = fmax(it->correlation, 0) * (1 - rims);
    return fmax(FTEX_FAIR * log(1 - together * together), -FTEX_DECISIVE);
}

double ftex_score_cloud(const ftex_candidate *it)
{
    const int8_t z = ftex_layout_of(it->layout)->z;
    const ftex_cloud undone = it->kind == FTEX_VECTORS_GAMMA ? cloud_of(it, it->states) : it->cloud;
    double score = it->kind == FTEX_VECTORS_X_TWICE ? 0 : score_shading(it);
    if (z >= 0)
        score += score_z(it, &it->appearance->foreground.channels[z], undone);
    if (ftex_are_slopes(it->kind))
        score -= FTEX_STRONG * undone.outside;
    /* A mesh bake is exactly flat between its details, as smoke and masks never are. */
    if (ftex_has_axis_in_alpha(it->layout) &&
        it->axes[FTEX_X]->spread + it->axes[FTEX_Y]->spread > 0)
        score += FTEX_FAIR * undone.flat;
    return score;
}

double ftex_score_relief(const ftex_candidate *it, const ftex_relief *relief)
{
    static const double as_surface[FTEX_RELIEF_KINDS] = {[FTEX_RELIEF_HINTED] = FTEX_STRONG,
                                                         [FTEX_RELIEF_SURFACE] = FTEX_DECISIVE,
                                                         [FTEX_RELIEF_SWAPPED] = FTEX_DECISIVE - 1,
                                                         [FTEX_RELIEF_MIXED_PARTS] = FTEX_DECISIVE,
                                                         [FTEX_RELIEF_MIXED_SCALES] =
                                                             FTEX_DECISIVE};
    const double surface = as_surface[relief->kind];
    if (it->layout == FTEX_LAYOUT_BGR) /* without a surface, it is something salmon */
        return it->kind == FTEX_VECTORS_SOUND && surface > FTEX_STRONG ? surface : -INFINITY;
    if (it->kind == FTEX_VECTORS_X_TWICE) /* in colour and without detail, it is a gradient */
        return relief->has_detail || ftex_has_axis_in_alpha(it->layout) ? 0 : -INFINITY;
    if (!ftex_are_slopes(it->kind)) /* what is left has detail around flat, as no colour need */
        return FTEX_WEAK * relief->has_detail;
    /* Nine real maps in ten have an excess under a half. A mesh bake is no height field. */
    const double against = FTEX_FAIR * (relief->kind == FTEX_RELIEF_UNRELATED) +
                           FTEX_DECISIVE * fmax(relief->excess_of_y - 0.5, 0);
    return surface > 0 ? surface : -against * (1 - it->flat);
}
