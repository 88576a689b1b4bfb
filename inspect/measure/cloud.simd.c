/* Plain loops without branches, which the compiler vectorises. Their sums are integers. */
#include "inspect/measure/cloud.h"

#include "inspect/texture/normal.h"
#include "support/base/simd.h"

enum { EXTREME_MARGIN = 5, MEDIAN_MARGIN = 2, FILL_REACH = 6, SURFACE_CODE = 120 };

FTEX_INLINE uint8_t distance(uint8_t a, uint8_t b)
{
    return (uint8_t)(FTEX_MAX(a, b) - FTEX_MIN(a, b));
}

FTEX_INLINE uint8_t is_extreme(uint8_t code)
{
    return (uint8_t)(code + FTEX_CORNER_MARGIN + 1) <= 2 * FTEX_CORNER_MARGIN + 1;
}

/* Of 0.85 to 1.15 times `one`, given both squared. */
FTEX_INLINE unsigned is_about(float length, float one)
{
    return (length > 0.72F * one) & (length < 1.32F * one);
}

FTEX_INLINE float centred(uint8_t code)
{
    return (float)code - 127.5F;
}

static double share(size_t count, size_t total)
{
    return total ? (double)count / (double)total : 0;
}

/* The texels that make up a cloud: 255 for each, and 0 for the rest, up to a whole vector. */
typedef struct selection {
    size_t length, count;
    uint8_t chosen[FTEX_SAMPLE_TEXELS + VEC_BYTES];
} selection;

static unsigned count_between(const selection *texels, const uint8_t *codes, int least, int most)
{
    least = FTEX_MAX(least, 0);
    const vec first = vec_set8(least), span = vec_set8(FTEX_MIN(most, 255) - least);
    vec counts = vec_zero(); /* a lane sees 128 texels at most */
    for (size_t i = 0; i < texels->length; i += VEC_BYTES) {
        vec beyond = vec_sub_clamped_u8(vec_sub8(vec_load(codes + i), first), span);
        counts =
            vec_sub8(counts, vec_and(vec_equal8(beyond, vec_zero()), vec_load(texels->chosen + i)));
    }
    return (unsigned)vec_total64(vec_distance_sum_u8(counts, vec_zero()));
}

static double share_between(const selection *texels, const uint8_t *codes, int least, int most)
{
    return share(count_between(texels, codes, least, most), texels->count);
}

static int median_of(const selection *texels, const uint8_t *codes)
{
    int median = 0;
    for (int bit = 128; bit > 0; bit /= 2)
        median += 2 * count_between(texels, codes, 0, median + bit - 1) < texels->count ? bit : 0;
    return median;
}

static void select_directions(const ftex_reading *reading, const ftex_layout_info *layout,
                              ftex_fill fill, selection *restrict texels)
{
    const uint8_t *xs = reading->texels[layout->x], *ys = reading->texels[layout->y];
    const uint8_t *zs = reading->texels[FTEX_MAX(layout->z, 0)], has_z = layout->z >= 0;
    texels->length = reading->count;
    for (size_t i = 0; i < reading->count; i++) {
        uint8_t x = xs[i], y = ys[i];
        uint8_t is_corner = is_extreme(x) & is_extreme(y);
        uint8_t is_fill = FTEX_MAX(distance(x, fill.x), distance(y, fill.y)) <= FILL_REACH;
        uint8_t is_grey =
            has_z & (distance(x, y) <= FTEX_GREY_SLACK) & (distance(y, zs[i]) <= FTEX_GREY_SLACK);
        texels->chosen[i] = (uint8_t)((is_corner | is_fill | is_grey) - 1);
    }
    vec_store(texels->chosen + reading->count, vec_zero());
    texels->count = count_between(texels, xs, 0, 255);
}

static uint32_t sum_of_products(const selection *texels, const uint8_t *a, const uint8_t *b)
{
    int32_t sum = 0;
    for (size_t i = 0; i < texels->length; i++)
        sum += (int16_t)(a[i] & texels->chosen[i]) * (int16_t)b[i];
    return (uint32_t)sum;
}

static void describe_axis(const selection *texels, const uint8_t *codes, unsigned axis,
                          ftex_cloud *cloud)
{
    double count = (double)texels->count,
           sum = sum_of_products(texels, codes, texels->chosen) / 255.0;
    double mean = sum / count;
    int median = median_of(texels, codes);
    cloud->mean[axis] = mean;
    cloud->median[axis] = median;
    cloud->spread[axis] = sqrt(ftex_variance(sum, sum_of_products(texels, codes, codes), count));
    cloud->offset[axis] = fmax(fmin(mean, median) - 127.5, 0) + fmin(fmax(mean, median) - 127.5, 0);
    cloud->at_median[axis] =
        share_between(texels, codes, median - MEDIAN_MARGIN, median + MEDIAN_MARGIN);
    cloud->low[axis] = share_between(texels, codes, 0, EXTREME_MARGIN);
    cloud->high[axis] = share_between(texels, codes, 255 - EXTREME_MARGIN, 255);
}

static ftex_cloud cloud_of(const ftex_reading *reading, const ftex_layout_info *layout,
                           ftex_fill fill)
{
    selection texels;
    select_directions(reading, layout, fill, &texels);
    ftex_cloud cloud = {.count = texels.count, .left_out = 1 - share(texels.count, reading->count)};
    if (texels.count == 0)
        return cloud;
    const uint8_t *xs = reading->texels[layout->x], *ys = reading->texels[layout->y];
    const uint8_t *zs = reading->texels[FTEX_MAX(layout->z, 0)];
    describe_axis(&texels, xs, FTEX_X, &cloud);
    describe_axis(&texels, ys, FTEX_Y, &cloud);
    double spreads = cloud.spread[FTEX_X] * cloud.spread[FTEX_Y];
    double covariance = share(sum_of_products(&texels, xs, ys), texels.count) -
                        cloud.mean[FTEX_X] * cloud.mean[FTEX_Y];
    cloud.correlation = spreads > 0.01 ? covariance / spreads : 0;

    uint32_t outside = 0, unit = 0;
    for (size_t i = 0; i < texels.length; i++) {
        float flat = centred(xs[i]) * centred(xs[i]) + centred(ys[i]) * centred(ys[i]);
        float length = flat + centred(zs[i]) * centred(zs[i]);
        outside += texels.chosen[i] & (flat > FTEX_OUTSIDE_DISC / 4.0F);
        unit += texels.chosen[i] & is_about(length, FTEX_UNIT_SQUARED / 4.0F);
    }
    cloud.outside = share(outside, texels.count);
    if (layout->z >= 0) {
        cloud.z_median = median_of(&texels, zs);
        cloud.upward = share_between(&texels, zs, SURFACE_CODE, 255);
        cloud.unit = share(unit, texels.count);
    }
    return cloud;
}

FTEX_INLINE float z_of(float x, float y)
{
    return sqrtf(FTEX_MAX(1 - x * x - y * y, 0));
}

static ftex_lengths lengths_of(const ftex_reading *reading)
{
    const float tilt_squared = 0.12F, slack = 8; /* codes of blue: two steps of BC1's palette */
    uint32_t tilted = 0, unit = 0, from_zero = 0, on_cube = 0, packed = 0;
    uint32_t clear = 0, translucent = 0, under_alpha = 0;
    for (size_t i = 0; i < reading->count; i++) {
        float red = reading->texels[FTEX_RED][i], green = reading->texels[FTEX_GREEN][i];
        float blue = reading->texels[FTEX_BLUE][i], alpha = reading->texels[FTEX_ALPHA][i];
        float x = red / 127.5F - 1, y = green / 127.5F - 1, z = z_of(x, y);
        float off_unit = fabsf(blue - 127.5F * (1 + z)), off_from_zero = fabsf(blue - 255 * z);
        float off_cube = 127.5F - FTEX_MAX(blue - 127.5F, 127.5F * FTEX_MAX(fabsf(x), fabsf(y)));
        float reach = FTEX_MAX(slack, 127.5F * (1 - z)); /* steep blocks are coarser */
        float best = FTEX_MIN(FTEX_MIN(off_unit, off_from_zero), FTEX_MIN(off_cube, reach));
        uint32_t is_tilted = (x * x + y * y > tilt_squared) & (blue > SURFACE_CODE) &
                             (fabsf(blue - red) + fabsf(blue - green) > 2 * FTEX_GREY_SLACK);
        tilted += is_tilted;
        unit += is_tilted & (off_unit == best);
        from_zero += is_tilted & (off_from_zero == best);
        on_cube += is_tilted & (off_cube == best);
        packed += fabsf(blue - 255 * z_of(red / 255, green / 255)) < slack;

        float half = alpha / 2, dx = red - half, dy = green - half, dz = blue - half;
        uint32_t is_translucent = (alpha >= 32) & (alpha < 224);
        clear += alpha < 32;
        translucent += is_translucent;
        under_alpha +=
            is_translucent & (dz > 0) & is_about(dx * dx + dy * dy + dz * dz, half * half);
    }
    return (ftex_lengths){.tilted = share(tilted, reading->count),
                          .fits = {share(unit, tilted), share(from_zero, tilted),
                                   share(on_cube, tilted), share(packed, reading->count)},
                          .clear = share(clear, reading->count),
                          .translucent = share(translucent, reading->count),
                          .unit_under_alpha = share(under_alpha, translucent)};
}

static double share_within(const ftex_reading *reading, unsigned channel, uint8_t least,
                           uint8_t most)
{
    const uint8_t *codes = reading->texels[channel];
    uint16_t count = 0;
    for (size_t i = 0; i < reading->count; i++)
        count += (codes[i] >= least) & (codes[i] <= most);
    return share(count, reading->count);
}

static double share_alike(const ftex_reading *reading, unsigned a, unsigned b, uint8_t slack)
{
    uint16_t count = 0;
    for (size_t i = 0; i < reading->count; i++)
        count += distance(reading->texels[a][i], reading->texels[b][i]) <= slack;
    return share(count, reading->count);
}

static double spread_of(const ftex_reading *reading, unsigned channel)
{
    const uint8_t *codes = reading->texels[channel];
    int32_t sum = 0, squares = 0;
    for (size_t i = 0; i < reading->count; i++) {
        sum += codes[i];
        squares += (int16_t)codes[i] * (int16_t)codes[i];
    }
    return sqrt(ftex_variance(sum, squares, (double)reading->count));
}

const ftex_reading_kernels FTEX_PER_ISA(ftex_reading_statistics) = {
    cloud_of, lengths_of, share_within, share_alike, spread_of};
