/* Plain loops without branches, which the compiler vectorises. Their sums are integers. */
#include "inspect/measure/cloud.h"

#include "inspect/texture/normal.h"
#include "support/base/simd.h"

enum { EXTREME_MARGIN = 5, FLAT_MARGIN = 2, COLOR_REACH = 6, SURFACE_CODE = 120 };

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

static unsigned count_between(const ftex_mask *mask, const uint8_t *codes, int least, int most)
{
    const vec first = vec_set8(least), span = vec_set8(most - least);
    vec counts = vec_zero(); /* a lane sees 128 texels at most */
    for (size_t i = 0; i < mask->length; i += VEC_BYTES) {
        vec beyond = vec_sub_clamped_u8(vec_sub8(vec_load(codes + i), first), span);
        counts =
            vec_sub8(counts, vec_and(vec_equal8(beyond, vec_zero()), vec_load(mask->chosen + i)));
    }
    return (unsigned)vec_total64(vec_distance_sum_u8(counts, vec_zero()));
}

static double share_between(const ftex_mask *mask, const uint8_t *codes, int least, int most)
{
    return share(count_between(mask, codes, least, most), mask->count);
}

static int median_of(const ftex_mask *mask, const uint8_t *codes)
{
    int median = 0;
    for (int bit = 128; bit > 0; bit /= 2)
        median += 2 * count_between(mask, codes, 0, median + bit - 1) < mask->count ? bit : 0;
    return median;
}

static void count_chosen(ftex_mask *mask)
{
    vec_store(mask->chosen + mask->length, vec_zero());
    mask->count = count_between(mask, mask->chosen, 255, 255);
}

static void mask_directions(const ftex_reading *reading, bool has_blue, bool spares_translucent,
                            ftex_mask *restrict mask)
{
    const uint8_t greys = has_blue, any_alpha = !spares_translucent;
    mask->length = reading->count;
    for (size_t i = 0; i < reading->count; i++) {
        const uint8_t red = reading->texels[FTEX_RED][i], green = reading->texels[FTEX_GREEN][i];
        const uint8_t apart =
            FTEX_MAX(distance(red, green), distance(green, reading->texels[FTEX_BLUE][i]));
        const uint8_t is_blank =
            (is_extreme(red) & is_extreme(green)) | (greys & (apart <= FTEX_GREY_SLACK));
        mask->chosen[i] =
            (uint8_t)((is_blank & (any_alpha | is_extreme(reading->texels[FTEX_ALPHA][i]))) - 1);
    }
    count_chosen(mask);
}

static void mask_color(const ftex_reading *reading, const uint8_t color[FTEX_CHANNELS],
                       unsigned channels, ftex_mask *mask)
{
    for (size_t i = 0; i < mask->length; i += VEC_BYTES) {
        vec furthest = vec_zero();
        for (unsigned c = 0; c < channels; c++)
            furthest = vec_max_u8(
                furthest, vec_distance_u8(vec_load(reading->texels[c] + i), vec_set8(color[c])));
        const vec is_near =
            vec_equal8(vec_sub_clamped_u8(furthest, vec_set8(COLOR_REACH)), vec_zero());
        vec_store(mask->chosen + i, vec_unless(is_near, vec_load(mask->chosen + i)));
    }
    count_chosen(mask);
}

static uint32_t sum_of_products(const ftex_mask *mask, const uint8_t *a, const uint8_t *b)
{
    int32_t sum = 0;
    for (size_t i = 0; i < mask->length; i++)
        sum += (int16_t)(a[i] & mask->chosen[i]) * (int16_t)b[i];
    return (uint32_t)sum;
}

static double mean_of(const ftex_mask *mask, const uint8_t *codes)
{
    vec sums = vec_zero();
    for (size_t i = 0; i < mask->length; i += VEC_BYTES)
        sums = vec_add64(
            sums, vec_distance_sum_u8(vec_and(vec_load(codes + i), vec_load(mask->chosen + i)),
                                      vec_zero()));
    return share(vec_total64(sums), mask->count);
}

static ftex_channel_summary summarise(const ftex_mask *mask, const uint8_t *codes)
{
    const double mean = mean_of(mask, codes);
    const double squares = share(sum_of_products(mask, codes, codes), mask->count);
    const unsigned moderate = count_between(mask, codes, EXTREME_MARGIN + 1, 254 - EXTREME_MARGIN);
    return (ftex_channel_summary){mean, median_of(mask, codes),
                                  sqrt(ftex_variance(mean, squares, 1)),
                                  share(mask->count - moderate, mask->count), 0};
}

static ftex_cloud cloud_of(const ftex_mask *mask, const uint8_t *xs, const uint8_t *ys,
                           const uint8_t *zs)
{
    const uint8_t *thirds = zs ? zs : xs;
    uint32_t outside = 0, unit = 0;
    uint16_t flat = 0;
    for (size_t i = 0; i < mask->length; i++) {
        float radius = centred(xs[i]) * centred(xs[i]) + centred(ys[i]) * centred(ys[i]);
        float length = radius + centred(thirds[i]) * centred(thirds[i]);
        outside += mask->chosen[i] & (radius > FTEX_OUTSIDE_DISC / 4.0F);
        unit += mask->chosen[i] & is_about(length, FTEX_UNIT_SQUARED / 4.0F);
    }
    for (size_t i = 0; i < mask->length; i++)
        flat +=
            mask->chosen[i] & (FTEX_MAX(distance(xs[i], 128), distance(ys[i], 128)) <= FLAT_MARGIN);
    return (ftex_cloud){.covariance = share(sum_of_products(mask, xs, ys), mask->count) -
                                      mean_of(mask, xs) * mean_of(mask, ys),
                        .flat = share(flat, mask->count),
                        .outside = share(outside, mask->count),
                        .upward = zs ? share_between(mask, zs, SURFACE_CODE, 255) : 0,
                        .unit = zs ? share(unit, mask->count) : 0};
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
    mask_directions, mask_color,   summarise,   cloud_of,
    lengths_of,      share_within, share_alike, spread_of};
