#include "inspect/measure/cloud.h"

#include "inspect/texture/normal.h"

enum { EXTREME_MARGIN = 5, FILL_REACH = 8, NO_FILL = -1 };

typedef struct sums {
    uint16_t histogram[3][256];
    uint32_t count, products, outside;
    uint32_t unit, too_long, tilted, z_from_0;
} sums;

static bool is_corner(uint8_t x, uint8_t y)
{
    return FTEX_MIN(x, 255 - x) <= FTEX_CORNER_MARGIN && FTEX_MIN(y, 255 - y) <= FTEX_CORNER_MARGIN;
}

static void add_z(sums *total, uint8_t x, uint8_t y, uint8_t z)
{
    int flat = ftex_radius_squared(x, y), length = flat + ftex_component(z) * ftex_component(z);
    total->histogram[2][z]++;
    total->unit += length > FTEX_UNIT_SQUARED * 72 / 100 && length < FTEX_UNIT_SQUARED * 132 / 100;
    total->too_long += length > FTEX_UNIT_SQUARED * 121 / 100;
    /* From 20 degrees on, the two ways to store Z are 8 codes apart. */
    if (flat > FTEX_UNIT_SQUARED * 12 / 100) {
        float rebuilt = ftex_rebuild_z(x, y);
        total->tilted++;
        float apart = (255 - rebuilt) / 2, above = (float)z - rebuilt;
        total->z_from_0 += above < 0.6F * apart && above > -apart;
    }
}

static double median_of(const uint16_t histogram[256], uint32_t count)
{
    uint32_t code = 0;
    for (uint32_t seen = histogram[0]; 2 * seen < count;)
        seen += histogram[++code];
    return code;
}

static double share_between(const uint16_t histogram[256], int first, int last, uint32_t count)
{
    uint32_t inside = 0;
    for (int code = first; code <= last; code++)
        inside += histogram[code];
    return (double)inside / count;
}

static void describe_axis(const sums *total, unsigned axis, ftex_cloud *cloud)
{
    const uint16_t *histogram = total->histogram[axis];
    uint32_t sum = 0, squares = 0;
    for (uint32_t code = 0; code < 256; code++) {
        sum += histogram[code] * code;
        squares += histogram[code] * code * code;
    }
    double mean = (double)sum / total->count, median = median_of(histogram, total->count);
    cloud->mean[axis] = mean;
    cloud->median[axis] = median;
    cloud->spread[axis] = sqrt(ftex_variance(sum, squares, total->count));
    cloud->offset[axis] = fmax(fmin(mean, median) - 127.5, 0) + fmin(fmax(mean, median) - 127.5, 0);
    cloud->at_median[axis] = share_between(histogram, FTEX_MAX((int)median - 2, 0),
                                           FTEX_MIN((int)median + 2, 255), total->count);
    cloud->low[axis] = share_between(histogram, 0, EXTREME_MARGIN, total->count);
    cloud->high[axis] = share_between(histogram, 255 - EXTREME_MARGIN, 255, total->count);
}

/* Leaves out the corners, and texels of about the fill colour. */
static ftex_cloud describe(const ftex_reading *reading, const ftex_layout_info *layout, int fill_x,
                           int fill_y)
{
    const uint8_t *xs = reading->texels[layout->x], *ys = reading->texels[layout->y];
    sums total = {0};
    for (size_t i = 0; i < reading->count; i++) {
        uint8_t x = xs[i], y = ys[i];
        if (is_corner(x, y) ||
            (fill_x != NO_FILL && abs(x - fill_x) + abs(y - fill_y) <= FILL_REACH))
            continue;
        total.count++;
        total.histogram[FTEX_X][x]++;
        total.histogram[FTEX_Y][y]++;
        total.products += (uint32_t)x * y;
        total.outside += ftex_radius_squared(x, y) > FTEX_OUTSIDE_DISC;
        if (layout->z >= 0)
            add_z(&total, x, y, reading->texels[layout->z][i]);
    }
    ftex_cloud cloud = {.count = total.count, .background = 1};
    if (total.count == 0)
        return cloud;
    double count = total.count;
    cloud.background = 1 - count / (double)reading->count;
    describe_axis(&total, FTEX_X, &cloud);
    describe_axis(&total, FTEX_Y, &cloud);
    double spreads = cloud.spread[FTEX_X] * cloud.spread[FTEX_Y];
    if (spreads > 0.01)
        cloud.correlation =
            (total.products / count - cloud.mean[FTEX_X] * cloud.mean[FTEX_Y]) / spreads;
    cloud.outside = total.outside / count;
    if (layout->z >= 0) {
        cloud.z_median = median_of(total.histogram[2], total.count);
        cloud.upward = share_between(total.histogram[2], 120, 255, total.count);
        cloud.z_at_most = share_between(total.histogram[2], 250, 255, total.count);
        cloud.unit = total.unit / count;
        cloud.too_long = total.too_long / count;
        cloud.tilted = total.tilted / count;
        cloud.z_from_0 = total.tilted ? (double)total.z_from_0 / total.tilted : 0;
    }
    return cloud;
}

static size_t count_near(const ftex_reading *reading, const ftex_layout_info *layout, int x, int y)
{
    const uint8_t *xs = reading->texels[layout->x], *ys = reading->texels[layout->y];
    size_t count = 0;
    for (size_t i = 0; i < reading->count; i++)
        count += abs(xs[i] - x) + abs(ys[i] - y) <= FILL_REACH;
    return count;
}

/* Leaves a colour out of the cloud if it has this share and what remains is about centred. */
static bool drop_fill(const ftex_reading *reading, const ftex_layout_info *layout, int x, int y,
                      double share, ftex_cloud *cloud)
{
    if ((double)count_near(reading, layout, x, y) < share * (double)cloud->count)
        return false;
    ftex_cloud rest = describe(reading, layout, x, y);
    bool is_fill = rest.count > 0 && rest.count >= reading->count / 20 &&
                   fabs(rest.median[FTEX_X] - 127.5) < 2 * FTEX_CENTRED &&
                   fabs(rest.median[FTEX_Y] - 127.5) < 2 * FTEX_CENTRED;
    if (is_fill)
        *cloud = rest;
    return is_fill;
}

ftex_cloud ftex_cloud_of(const ftex_reading *reading, const ftex_layout_info *layout)
{
    /* What an encoder that normalises makes of a black or a white background. */
    enum { BLACK = 54, WHITE = 201 };
    ftex_cloud cloud = describe(reading, layout, NO_FILL, NO_FILL);
    if (cloud.correlation > 0.1 && (drop_fill(reading, layout, BLACK, BLACK, 0.03, &cloud) ||
                                    drop_fill(reading, layout, WHITE, WHITE, 0.03, &cloud)))
        return cloud;
    /* An atlas may be filled with any other colour too. One that pulls the median off flat is the
     * median. */
    if (!ftex_cloud_is_centred(&cloud) &&
        fmin(cloud.at_median[FTEX_X], cloud.at_median[FTEX_Y]) >= 0.4)
        drop_fill(reading, layout, (int)cloud.median[FTEX_X], (int)cloud.median[FTEX_Y], 0.4,
                  &cloud);
    return cloud;
}

double ftex_cloud_lean(const ftex_cloud *cloud)
{
    return fmax(fabs(cloud->offset[FTEX_X]), fabs(cloud->offset[FTEX_Y]));
}

bool ftex_cloud_is_centred(const ftex_cloud *cloud)
{
    return cloud->count > 0 && ftex_cloud_lean(cloud) <= FTEX_CENTRED;
}

bool ftex_cloud_is_peaked(const ftex_cloud *cloud)
{
    /* For a bell curve this product is 2, whatever its width. */
    return fmin(cloud->at_median[FTEX_X] * cloud->spread[FTEX_X],
                cloud->at_median[FTEX_Y] * cloud->spread[FTEX_Y]) > 3;
}

bool ftex_cloud_could_be_normals(const ftex_cloud *cloud)
{
    /* The rim of a background blurs into it, and so leaves the disc. */
    double extreme =
        fmax(cloud->low[FTEX_X] + cloud->high[FTEX_X], cloud->low[FTEX_Y] + cloud->high[FTEX_Y]);
    return ftex_cloud_is_centred(cloud) && extreme < 0.15 &&
           cloud->outside < (cloud->background > 0.01 ? 0.15 : 0.05);
}

int ftex_cloud_gamma_centre(const ftex_cloud *cloud)
{
    /* sRGB moves 128 to 55 or 188, and normalising afterwards to 71 or 178. The ranges take in
     * maps that centre 7 codes off flat, and powers from 2.0 to 2.4. Read as a tilt, their
     * nearer ends are 33 degrees along an exact diagonal, which no whole map has. */
    double least = fmin(cloud->median[FTEX_X], cloud->median[FTEX_Y]);
    double most = fmax(cloud->median[FTEX_X], cloud->median[FTEX_Y]);
    if (most - least > 20)
        return 0;
    if (least >= 45 && most <= 77)
        return 55;
    if (least >= 176 && most <= 197)
        return 188;
    return 0;
}
