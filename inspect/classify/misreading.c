#include "inspect/classify/misreading.h"

/* Misread blocks are noise, with steps of 60 codes and more from one to the next. Only a flat map
 * gives the same wrong block throughout. */
enum { NOISY_SEAM = 16 };

/* Looser than ftex_could_be_normals about the centre, and stricter about a background. */
static bool is_roughly_normals(const ftex_cloud *cloud)
{
    const double most_strays = 0.15;
    return cloud->count > 0 && ftex_cloud_lean(cloud) <= FTEX_LEANING &&
           cloud->left_out + cloud->outside < most_strays;
}

static bool is_much_smoother(double seam, double than)
{
    enum { TIMES = 3, CODEC_STEP = 4 }; /* the latter keeps two smooth readings alike */
    return TIMES * seam + CODEC_STEP < than;
}

static bool is_bc7_picture(const ftex_reading *tagged, const ftex_reading *other)
{
    /* Random bytes choose modes with alpha one time in eight. */
    const double opaque_share = 0.98;
    return tagged->seam > NOISY_SEAM && is_much_smoother(other->seam, tagged->seam) &&
           ftex_share_within(other, FTEX_ALPHA, 255 - FTEX_GREY_SLACK, 255) > opaque_share;
}

static bool is_bc5_map(const ftex_reading *tagged, const ftex_reading *other,
                       const ftex_cloud *cloud)
{
    /* A rough map has steps of its own, but noise has far greater ones. */
    const double far_greater = 1.6;
    bool is_rough = far_greater * other->seam + NOISY_SEAM < tagged->seam;
    return (is_roughly_normals(cloud) && is_rough) ||
           (ftex_could_be_normals(cloud) && is_much_smoother(other->seam, tagged->seam));
}

bool ftex_find_other_codec(const ftex_appearance *appearance, bool is_normal_map,
                           ftex_misreading *found, ftex_error *error)
{
    const ftex_reading *tagged = &appearance->reading;
    ftex_codec codec = appearance->sample.texture->format->codec;
    *found = (ftex_misreading){0};
    /* Fine ribs have steps as large as noise has, but noise strays from the unit disc. */
    const double few_strays = 0.01;
    bool is_noisy = tagged->seam >= NOISY_SEAM && appearance->rgb.outside > few_strays;
    if ((codec != FTEX_BC5 && codec != FTEX_BC7) || (is_normal_map && !is_noisy))
        return true;

    const ftex_format *format = ftex_format_named(codec == FTEX_BC5 ? "bc7_unorm" : "bc5_unorm");
    ftex_reading other;
    if (!ftex_read_sample(&appearance->sample, format, &other, error))
        return false;
    if (other.has_invalid || other.seam > tagged->seam + 1)
        return true;
    ftex_cloud cloud = ftex_find_islands(
        &other, ftex_layout_of(codec == FTEX_BC5 ? FTEX_LAYOUT_RGB : FTEX_LAYOUT_RG));
    bool holds_vectors = codec == FTEX_BC5 ? is_roughly_normals(&cloud) && ftex_holds_z(&cloud)
                                           : is_bc5_map(tagged, &other, &cloud);
    if (codec == FTEX_BC5 ? (holds_vectors && !is_normal_map) || is_bc7_picture(tagged, &other)
                          : holds_vectors)
        *found = (ftex_misreading){format, tagged->seam, other.seam, holds_vectors};
    return true;
}

/* Signed data has gentle negative slopes, which are high bytes; a black background has none. Where
 * most is black, signed maps have as many high codes as middling ones, and atlases far fewer. */
static bool has_negative_bytes(const ftex_reading *reading, const ftex_layout_info *layout,
                               const ftex_cloud *cloud)
{
    enum { MIDDLING = 32, HIGH = 200 };
    const double more_than_strays = 0.005;
    double high = 0, middling = 0;
    for (unsigned axis = 0; axis < 2; axis++) {
        unsigned channel = axis == FTEX_X ? layout->x : layout->y;
        high += ftex_share_within(reading, channel, HIGH, 255);
        middling += ftex_share_within(reading, channel, MIDDLING, HIGH - 1);
    }
    return high >= more_than_strays && (cloud->left_out < FTEX_HALF || 2 * high > middling);
}

/* For a format without a signed twin: the image was wrapped before it was encoded. */
static void unwrap(ftex_reading *reading, const ftex_layout_info *layout)
{
    for (size_t i = 0; i < reading->count; i++) {
        reading->texels[layout->x][i] ^= 128;
        reading->texels[layout->y][i] ^= 128;
    }
}

bool ftex_find_other_sign(const ftex_appearance *appearance, const ftex_layout_info *layout,
                          const ftex_cloud *cloud, ftex_misreading *found, ftex_error *error)
{
    const ftex_reading *reading = &appearance->reading;
    const ftex_format *tagged = appearance->sample.texture->format;
    *found = (ftex_misreading){0};
    /* Wrapped around, flat lands in the corners and gentle slopes outside the disc. One unvarying
     * value is no evidence, unless it is the unsigned flat. */
    if (cloud->left_out + cloud->outside < 1 - FTEX_NEARLY_ALL ||
        (reading->seam == 0 && !(tagged->is_signed && cloud->count == 0)) ||
        (!tagged->is_signed && !has_negative_bytes(reading, layout, cloud)))
        return true;

    const ftex_format *twin = ftex_format_retagged(tagged, false, !tagged->is_signed);
    ftex_reading other;
    if (!ftex_read_sample(&appearance->sample, twin ? twin : tagged, &other, error))
        return false;
    if (!twin)
        unwrap(&other, layout);
    ftex_cloud unwrapped = ftex_find_islands(&other, layout);
    /* Read the wrong way, neighbours jump between the extremes. A stuck channel unwraps to flat
     * too, and a clipped map nearly so, but neither gets much smoother. So does a picture in black
     * and white, but to no relief. */
    enum { BOTH_EXTREMES = 90 };
    bool jumps = twin ? 2 * other.seam <= reading->seam
                      : ftex_is_centred(&unwrapped) && ftex_varies(&unwrapped) &&
                            !ftex_moves_together(&unwrapped) &&
                            (cloud->count == 0 ||
                             fmin(cloud->spread[FTEX_X], cloud->spread[FTEX_Y]) > BOTH_EXTREMES);
    if (jumps && is_roughly_normals(&unwrapped))
        *found = (ftex_misreading){twin ? twin : tagged, reading->seam, other.seam, true};
    return true;
}
