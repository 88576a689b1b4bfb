#include "inspect/measure/content.h"

#include <math.h>

#include "inspect/texture/reader.h"

/* The share of texels in which a channel lies between two codes. */
static double share_within(const ftex_reading *reading, unsigned channel, int least, int most)
{
    unsigned count = 0;
    for (size_t i = 0; i < reading->count; i++)
        count += reading->texels[channel][i] >= least && reading->texels[channel][i] <= most;
    return (double)count / (double)reading->count;
}

/* The share of texels in which two channels are equal, but for so many codes. */
static double share_alike(const ftex_reading *reading, unsigned a, unsigned b, int slack)
{
    unsigned count = 0;
    for (size_t i = 0; i < reading->count; i++)
        count += abs(reading->texels[a][i] - reading->texels[b][i]) <= slack;
    return (double)count / (double)reading->count;
}

static double share_at_extremes(const ftex_reading *reading, unsigned channel)
{
    return 1 - share_within(reading, channel, 9, 246);
}

static double share_grey(const ftex_reading *reading, int slack)
{
    return fmin(share_alike(reading, FTEX_RED, FTEX_GREEN, slack),
                share_alike(reading, FTEX_GREEN, FTEX_BLUE, slack));
}

static bool varies(const ftex_cloud *cloud)
{
    return cloud->spread[FTEX_X] + cloud->spread[FTEX_Y] > 2;
}

/* Light and shade move red and green together. Diagonal ribs do too, but around exactly flat. */
static bool is_shaded(const ftex_cloud *cloud)
{
    return cloud->correlation > 0.8 &&
           fabs(cloud->offset[FTEX_X]) + fabs(cloud->offset[FTEX_Y]) > 6;
}

/* X and Y both vary, and each in its own way, as two channels of a picture seldom do. */
static bool is_relief(const ftex_cloud *cloud)
{
    return fmin(cloud->spread[FTEX_X], cloud->spread[FTEX_Y]) > 6 && fabs(cloud->correlation) < 0.6;
}

/* Looser than ftex_cloud_could_be_normals, for use beside other evidence. */
static bool is_roughly_normals(const ftex_cloud *cloud)
{
    return cloud->count > 0 && ftex_cloud_lean(cloud) <= FTEX_LEANING &&
           cloud->background + cloud->outside < 0.15;
}

static bool has_z(const ftex_cloud *cloud)
{
    /* Without a unit length, Z may still be stored as 0..1 or left at 255. */
    bool placed = ftex_cloud_is_centred(cloud) ||
                  (is_roughly_normals(cloud) && is_relief(cloud) && cloud->unit > 0.7);
    return placed && !is_shaded(cloud) && cloud->upward > 0.85 &&
           (cloud->unit > 0.7 || cloud->z_at_most > 0.8 ||
            (cloud->z_from_0 > 0.7 && cloud->z_median > 200));
}

static bool has_z_under_gamma(const ftex_cloud *cloud)
{
    return ftex_cloud_gamma_centre(cloud) && varies(cloud) && fabs(cloud->correlation) < 0.7 &&
           cloud->z_median > 215;
}

static ftex_layout layout_with_alpha(const ftex_reading *reading)
{
    bool grey = share_grey(reading, 8) > 0.9;
    ftex_cloud cloud =
        ftex_cloud_of(reading, ftex_layout_of(grey ? FTEX_LAYOUT_XXXY : FTEX_LAYOUT_RXGB));
    /* Many masks hover around a half, so one without relief must lie closer to flat. */
    double reach = is_relief(&cloud) ? FTEX_CENTRED : 7;
    if (!ftex_cloud_could_be_normals(&cloud) || ftex_cloud_lean(&cloud) > reach ||
        cloud.correlation > 0.95)
        return FTEX_LAYOUT_UNKNOWN;
    if (grey) /* one flat value in alpha would be mere translucency */
        return cloud.spread[FTEX_Y] > 0.4 ? FTEX_LAYOUT_XXXY : FTEX_LAYOUT_UNKNOWN;
    if (share_at_extremes(reading, FTEX_RED) < 0.95)
        return FTEX_LAYOUT_UNKNOWN;
    if (has_z(&cloud) && cloud.z_at_most < 0.99)
        return FTEX_LAYOUT_RXGB;
    bool spare_blue = share_at_extremes(reading, FTEX_BLUE) > 0.95 ||
                      share_alike(reading, FTEX_GREEN, FTEX_BLUE, 8) > 0.9;
    return spare_blue ? FTEX_LAYOUT_DXT5NM : FTEX_LAYOUT_UNKNOWN;
}

static bool is_bgr(const ftex_reading *reading)
{
    if (share_within(reading, FTEX_RED, 200, 255) < 0.3)
        return false;
    /* Flat, this is salmon pink or a mask; only vectors keep their length while they vary. */
    ftex_cloud cloud = ftex_cloud_of(reading, ftex_layout_of(FTEX_LAYOUT_BGR));
    return has_z(&cloud) && cloud.unit > 0.95 && cloud.z_at_most < 0.99 && cloud.z_median > 215 &&
           fmin(cloud.spread[FTEX_X], cloud.spread[FTEX_Y]) > 2 && fabs(cloud.correlation) < 0.7 &&
           fabs(cloud.offset[FTEX_X]) + fabs(cloud.offset[FTEX_Y]) < 8;
}

static ftex_layout find_plain_layout(const ftex_reading *reading, const ftex_cloud *rgb,
                                     unsigned channels)
{
    if (reading->count == 0 || channels < 2)
        return FTEX_LAYOUT_UNKNOWN;
    if (channels > 2 && has_z(rgb))
        return FTEX_LAYOUT_RGB;
    if (channels == FTEX_CHANNELS && share_within(reading, FTEX_ALPHA, 64, 191) > 0.05) {
        ftex_layout layout = layout_with_alpha(reading);
        if (layout)
            return layout;
    }
    /* Blue left at 0 under a flat olive green: a two-channel map in a wider format. */
    bool two_channels =
        channels == 2 ||
        (rgb->z_median <= 2 && rgb->upward == 0 && varies(rgb) &&
         fabs(rgb->offset[FTEX_X]) + fabs(rgb->offset[FTEX_Y]) < 6 && fabs(rgb->correlation) < 0.7);
    if (two_channels && ftex_cloud_could_be_normals(rgb))
        return FTEX_LAYOUT_RG;
    if (channels > 2 && has_z_under_gamma(rgb))
        return FTEX_LAYOUT_RGB;
    return channels > 2 && is_bgr(reading) ? FTEX_LAYOUT_BGR : FTEX_LAYOUT_UNKNOWN;
}

bool ftex_probe_content(const ftex_texture *texture, uint32_t chain, ftex_content *content,
                        ftex_error *error)
{
    if (!ftex_take_sample(texture, chain, &content->sample, error))
        return false;
    ftex_read_sample(&content->sample, texture->format, &content->reading);
    unsigned channels = texture->format ? ftex_live_channels(texture) : 0;
    content->rgb = ftex_cloud_of(&content->reading,
                                 ftex_layout_of(channels > 2 ? FTEX_LAYOUT_RGB : FTEX_LAYOUT_RG));
    content->plain_layout = find_plain_layout(&content->reading, &content->rgb, channels);
    return true;
}

void ftex_content_free(ftex_content *content)
{
    free(content->sample.storage.data);
}

bool ftex_content_resembles_normals(const ftex_content *content)
{
    const ftex_cloud *cloud = &content->rgb;
    if (content->plain_layout || content->reading.count == 0 ||
        ftex_live_channels(content->sample.texture) == 2)
        return true;
    if (ftex_cloud_could_be_normals(cloud) && cloud->correlation < 0.7 &&
        share_grey(&content->reading, 8) < 0.9)
        return true;
    /* One axis is sound and Z is high: the other axis is tilted, lost or foreign. In sRGB, that is
     * more likely something blue. */
    bool one_axis = fmin(fabs(cloud->offset[FTEX_X]), fabs(cloud->offset[FTEX_Y])) < 4;
    return cloud->count > 0 && !content->sample.texture->format->srgb && one_axis &&
           cloud->z_median > 215 && cloud->correlation < 0.7;
}

bool ftex_content_resembles_picture(const ftex_content *content, bool packed)
{
    const ftex_reading *reading = &content->reading;
    if (reading->count == 0)
        return false;
    if (share_grey(reading, 2) > 0.995) {
        bool is_cut_out = share_within(reading, FTEX_ALPHA, 0, 8) > 0.05 &&
                          share_at_extremes(reading, FTEX_ALPHA) > 0.75;
        return packed || is_cut_out;
    }
    /* A packed texture nearly always has one mask that is fully on or off while another is far from
     * it. */
    double least = 1, most = 0, alike = 1;
    for (unsigned c = 0; c < FTEX_ALPHA; c++) {
        least = fmin(least, share_at_extremes(reading, c));
        most = fmax(most, share_at_extremes(reading, c));
        alike = fmin(alike, share_alike(reading, c, (c + 1) % 3, 64));
    }
    return most - least < 0.3 || alike > 0.5;
}

bool ftex_content_has_data_in_blue(const ftex_content *content)
{
    const ftex_reading *reading = &content->reading;
    if (reading->count == 0 || ftex_live_channels(content->sample.texture) <= FTEX_BLUE)
        return false;
    /* An atlas's background is black or grey. */
    return share_within(reading, FTEX_BLUE, 0, 120) - share_grey(reading, 8) > 0.15 &&
           share_within(reading, FTEX_BLUE, 0, 8) < 0.98;
}

bool ftex_content_may_hold_vectors(const ftex_content *content)
{
    return !content->sample.texture->format->srgb &&
           (content->rgb.background > 0.5 || fmin(content->rgb.unit, content->rgb.upward) > 0.1);
}

void ftex_content_spreads(const ftex_content *content, double spread[FTEX_ALPHA])
{
    const ftex_reading *reading = &content->reading;
    for (unsigned c = 0; c < FTEX_ALPHA; c++) {
        uint32_t sum = 0, squares = 0;
        for (size_t i = 0; i < reading->count; i++) {
            sum += reading->texels[c][i];
            squares += (uint32_t)reading->texels[c][i] * reading->texels[c][i];
        }
        spread[c] = sqrt(ftex_variance(sum, squares, (double)reading->count));
    }
}

ftex_misreading ftex_find_other_codec(const ftex_content *content)
{
    const ftex_format *tagged = content->sample.texture->format;
    ftex_misreading none = {0};
    bool from_bc5 = tagged->codec == FTEX_BC5;
    if ((!from_bc5 && tagged->codec != FTEX_BC7) || content->reading.count == 0 ||
        (content->plain_layout && content->reading.seam < 24))
        return none;

    const ftex_format *format = ftex_format_named(from_bc5 ? "bc7_unorm" : "bc5_unorm");
    ftex_reading other;
    ftex_read_sample(&content->sample, format, &other);
    ftex_misreading found = {format, content->reading.seam, other.seam, true};
    /* Misread blocks are noise. Only a flat map gives the same wrong block throughout. */
    bool smoother = 3 * other.seam + 4 < found.seam, no_rougher = other.seam <= found.seam + 1;
    if (other.has_reserved || !no_rougher)
        return none;
    ftex_cloud cloud =
        ftex_cloud_of(&other, ftex_layout_of(from_bc5 ? FTEX_LAYOUT_RGB : FTEX_LAYOUT_RG));
    if (from_bc5) {
        found.is_normal_map = has_z(&cloud);
        bool opaque = share_within(&other, FTEX_ALPHA, 250, 255) > 0.98;
        return (found.is_normal_map && !content->plain_layout) ||
                       (smoother && opaque && found.seam > 16)
                   ? found
                   : none;
    }
    /* All four endpoint bytes at flat, which no BC7 encoder has a reason to write. */
    bool flat = fabs(cloud.median[FTEX_X] - 127.5) + fabs(cloud.median[FTEX_Y] - 127.5) < 4 &&
                cloud.background < 0.01 && (2 * other.seam < found.seam || !varies(&cloud));
    bool rough_map = is_roughly_normals(&cloud) && 1.6 * other.seam + 16 < found.seam;
    return rough_map || (ftex_cloud_could_be_normals(&cloud) && (smoother || flat)) ? found : none;
}

/* Signed data has gentle negative slopes, which are high bytes; a black background has none. Where
 * most is black, signed maps have as many high codes as middling ones, and atlases far fewer. */
static bool has_negative_bytes(const ftex_reading *reading, const ftex_layout_info *layout,
                               const ftex_cloud *cloud)
{
    double high =
        share_within(reading, layout->x, 200, 255) + share_within(reading, layout->y, 200, 255);
    double middling =
        share_within(reading, layout->x, 32, 199) + share_within(reading, layout->y, 32, 199);
    return high >= 0.005 && (cloud->background < 0.5 || high > 0.5 * middling);
}

ftex_misreading ftex_find_other_sign(const ftex_content *content, const ftex_layout_info *layout,
                                     const ftex_cloud *cloud)
{
    const ftex_format *tagged = content->sample.texture->format;
    ftex_misreading none = {0};
    /* Wrapped around, flat lands in the corners and gentle slopes outside the disc. */
    if (cloud->background + cloud->outside < 0.05)
        return none;

    if (!tagged->is_signed && !has_negative_bytes(&content->reading, layout, cloud))
        return none;
    const ftex_format *twin = ftex_format_retagged(tagged, false, !tagged->is_signed);
    ftex_reading other;
    ftex_read_sample(&content->sample, twin ? twin : tagged, &other);
    for (size_t i = 0; !twin && i < other.count; i++) {
        other.texels[layout->x][i] ^= 128;
        other.texels[layout->y][i] ^= 128;
    }
    ftex_cloud unwrapped = ftex_cloud_of(&other, layout);
    if (!is_roughly_normals(&unwrapped) || (!twin && !ftex_cloud_is_centred(&unwrapped)))
        return none;
    /* Read the wrong way, neighbours jump between the extremes. An atlas that is nearly all
     * background unwraps to flat too, as does a stuck channel, but neither gets smoother. */
    bool sound_as_tagged =
        twin ? other.seam > 0.7 * content->reading.seam
             : cloud->count > 0 && fmin(cloud->spread[FTEX_X], cloud->spread[FTEX_Y]) < 90;
    bool has_islands = cloud->count >= 16 && cloud->outside < 0.02 &&
                       ftex_cloud_lean(cloud) <= FTEX_LEANING &&
                       fmax(cloud->spread[FTEX_X], cloud->spread[FTEX_Y]) < 45;
    /* One unvarying value is no evidence, unless it is the unsigned flat. */
    bool blank = content->reading.seam == 0 && !(tagged->is_signed && cloud->count == 0);
    return sound_as_tagged || has_islands || blank
               ? none
               : (ftex_misreading){twin ? twin : tagged, content->reading.seam, other.seam, true};
}
