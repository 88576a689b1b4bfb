#include "inspect/classify/misreading.h"

/* Misread blocks are noise, with steps of 60 codes and more from one to the next. Only a flat map
 * gives the same wrong block throughout. */
enum { NOISY_SEAM = 16 };

/* A rough map has steps of its own, but noise has twice as great ones, except by chance in a few
 * blocks. Four codes keep two smooth readings alike. */
static bool is_smoother(const ftex_appearance *tagged, const ftex_appearance *other, double times)
{
    const double plainly = 1.5;
    return (tagged->reading.seam + 4) / (other->reading.seam + 4) >
           times * plainly + 4 * ftex_chance(tagged->sample.patches);
}

static double score_as_normals(const ftex_appearance *appearance, const ftex_layout_info *axes)
{
    const ftex_best_reading best = ftex_read_axes(appearance, axes, &(ftex_relief){0});
    return best.kind == FTEX_VECTORS_SOUND ? best.score : -INFINITY;
}

bool ftex_find_other_codec(const ftex_appearance *appearance, bool is_normal_map,
                           ftex_misreading *found, ftex_error *error)
{
    const ftex_codec codec = appearance->sample.texture->format->codec;
    const bool is_bc5 = codec == FTEX_BC5, is_noisy = appearance->reading.seam >= NOISY_SEAM;
    *found = (ftex_misreading){0};
    /* Fine ribs have steps as large as noise has, but noise strays from the unit disc. */
    const double few_strays = 0.01;
    if ((!is_bc5 && codec != FTEX_BC7) ||
        (is_normal_map && !(is_noisy && appearance->rgb.outside > few_strays)))
        return true;

    const ftex_format *format = ftex_format_named(is_bc5 ? "bc7_unorm" : "bc5_unorm");
    ftex_appearance other;
    if (!ftex_read_again(appearance, format, &other, error))
        return false;
    if (other.reading.has_invalid || other.reading.seam > appearance->reading.seam + 1)
        return true;
    ftex_measure_appearance(&other, format->channels);
    const double score = score_as_normals(&other, ftex_layout_of(FTEX_LAYOUT_RG));
    const bool holds_vectors = score > -FTEX_FAIR;
    /* Random bytes choose BC7's modes with alpha one time in eight, and give it no Z. */
    const bool is_opaque =
        ftex_share_within(&other.reading, FTEX_ALPHA, 255 - FTEX_GREY_SLACK, 255) > FTEX_NEARLY_ALL;
    if (is_bc5
            ? score > FTEX_DECISIVE || (is_noisy && is_opaque && is_smoother(appearance, &other, 2))
            : holds_vectors && is_smoother(appearance, &other, 1))
        *found =
            (ftex_misreading){format, appearance->reading.seam, other.reading.seam, holds_vectors};
    return true;
}

bool ftex_find_other_sign(const ftex_appearance *appearance, const ftex_layout_info *axes,
                          ftex_misreading *found, ftex_error *error)
{
    const ftex_format *tagged = appearance->sample.texture->format;
    const ftex_format *twin = ftex_format_retagged(tagged, false, !tagged->is_signed);
    const ftex_format *format = twin ? twin : tagged;
    ftex_appearance other;
    *found = (ftex_misreading){0};
    if (!ftex_read_again(appearance, format, &other, error))
        return false;
    /* Without a signed twin, the image was wrapped before it was encoded. */
    for (size_t i = 0; !twin && i < other.reading.count; i++) {
        other.reading.texels[axes->x][i] ^= 128;
        other.reading.texels[axes->y][i] ^= 128;
    }
    ftex_measure_appearance(&other, appearance->channels);
    /* Read the wrong way, neighbours jump between the extremes. So they do in a picture in black
     * and white, which unwraps to no relief. One value is no evidence, unless it is the unsigned
     * flat. */
    const ftex_channel_summary *channels = other.foreground.channels;
    const bool jumps = is_smoother(appearance, &other, 1) &&
                       (ftex_varies(&channels[axes->x]) || ftex_varies(&channels[axes->y]));
    const bool is_unsigned_flat = tagged->is_signed && !appearance->usable_channels;
    if ((jumps || is_unsigned_flat) && score_as_normals(&other, axes) > 0)
        *found = (ftex_misreading){format, appearance->reading.seam, other.reading.seam, true};
    return true;
}
