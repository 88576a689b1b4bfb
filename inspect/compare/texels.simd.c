#include <string.h>

#include "inspect/compare/kernels.h"
#include "inspect/texture/normal.h"
#include "support/base/simd.h"

static void swap_bytes(uint8_t *restrict a, uint8_t *restrict b, size_t count, ptrdiff_t b_step)
{
    for (size_t i = 0; i < count; i++) {
        uint8_t held = a[i];
        a[i] = b[(ptrdiff_t)i * b_step];
        b[(ptrdiff_t)i * b_step] = held;
    }
}

/* With weights between those of Rec. 601 and 709, since encoders use either. */
FTEX_INLINE void make_grey(uint8_t *restrict reds, uint8_t *restrict greens,
                           uint8_t *restrict blues, size_t width)
{
    for (size_t x = 0; x < width; x++)
        reds[x] = greens[x] = blues[x] =
            (uint8_t)((8 * reds[x] + 21 * greens[x] + 3 * blues[x]) / 32);
}

static void alter(const ftex_side *side, const ftex_planes *planes, unsigned channels)
{
    const size_t width = planes->width;
    const uint32_t height = planes->height;
    for (unsigned c = 0; c < channels; c++) {
        for (uint32_t y = 0; side->flip_y && y < height / 2; y++)
            swap_bytes(ftex_planes_row(planes, c, y), ftex_planes_row(planes, c, height - 1 - y),
                       width, 1);
        for (uint32_t y = 0; y < height; y++) {
            uint8_t *restrict row = ftex_planes_row(planes, c, y);
            const uint8_t *restrict curve = side->curve;
            if (side->flip_x)
                swap_bytes(row, row + width - 1, width / 2, -1);
            if (side->inverted >> c & 1)
                for (size_t x = 0; x < width; x++)
                    row[x] ^= 255;
            if (!(side->curved >> c & 1))
                continue;
            if (curve[0] == curve[255]) /* curves never fall, so this one is flat */
                memset(row, curve[0], width);
            else
                for (size_t x = 0; x < width; x++)
                    row[x] = curve[row[x]];
        }
    }
    for (uint32_t y = 0; side->as_grey && y < height; y++)
        make_grey(ftex_planes_row(planes, FTEX_RED, y), ftex_planes_row(planes, FTEX_GREEN, y),
                  ftex_planes_row(planes, FTEX_BLUE, y), width);
}

/* From the first hole in a row to the last. There is one. */
static ftex_rect span_of_holes(const uint8_t *golden, const uint8_t *new, ftex_rect row)
{
    uint32_t left = 0, right = row.width - 1;
    while (golden[left] != 255 || new[left] != 0)
        left++;
    while (golden[right] != 255 || new[right] != 0)
        right--;
    return (ftex_rect){row.x + left, row.y, right + 1 - left, 1};
}

static void cutout(const ftex_comparison *comparison, const ftex_planes planes[FTEX_SIDES],
                   ftex_rect place, ftex_cutout_tally *tally)
{
    const size_t width = place.width;
    for (uint32_t y = 0; y < place.height; y++) {
        uint8_t *restrict golden = ftex_planes_row(&planes[FTEX_GOLDEN], FTEX_ALPHA, y);
        uint8_t *restrict new = ftex_planes_row(&planes[FTEX_NEW], FTEX_ALPHA, y);
        uint16_t transparent = 0, holes = 0, fills = 0; /* the widest row fits */
        for (size_t x = 0; x < width; x++) {
            transparent += new[x] == 0;
            holes += (golden[x] == 255) & (new[x] == 0);
            fills += (golden[x] == 0) & (new[x] != 0);
        }
        tally->transparent += transparent;
        tally->holes += holes;
        tally->fills += fills;
        if (holes)
            ftex_rect_include(
                &tally->holes_box,
                span_of_holes(golden, new, (ftex_rect){place.x, place.y + y, place.width, 1}));
        /* Under soft alpha that was dropped, the colour may still be a premultiplying tool's. */
        for (size_t x = 0; x < width; x++)
            golden[x] = golden[x] == 255 ? 255 : FTEX_MIN(golden[x], new[x]);
        if (comparison->judged <= FTEX_ALPHA)
            memcpy(new, golden, width);
        else
            for (size_t x = 0; x < width; x++)
                new[x] = golden[x] == 0 || golden[x] == 255 ? new[x] : golden[x];
    }
}

FTEX_INLINE vec load_at(const ftex_planes *planes, unsigned channel, size_t x, uint32_t y)
{
    return vec_load(ftex_planes_row(planes, channel, y) + x);
}

static void drop_hidden(const ftex_planes planes[FTEX_SIDES])
{
    const ftex_planes golden = planes[FTEX_GOLDEN], new = planes[FTEX_NEW];
    for (uint32_t y = 0; y < new.height; y++)
        for (size_t x = 0; x < new.width; x += VEC_BYTES) {
            vec alpha =
                vec_min_u8(load_at(&golden, FTEX_ALPHA, x, y), load_at(&new, FTEX_ALPHA, x, y));
            vec hidden = vec_equal8(vec_min_u8(alpha, vec_set8(FTEX_HIDDEN_UP_TO)), alpha);
            hidden = vec_and(hidden, vec_first_bytes(new.width - x));
            for (unsigned c = 0; c < FTEX_ALPHA; c++)
                vec_store(ftex_planes_row(&new, c, y) + x,
                          vec_select(hidden, load_at(&golden, c, x, y), load_at(&new, c, x, y)));
        }
}

FTEX_INLINE vec distance_at(const ftex_planes *planes, unsigned channel, size_t x, uint32_t y)
{
    return vec_distance_u8(load_at(&planes[0], channel, x, y), load_at(&planes[1], channel, x, y));
}

static void add_channel(const ftex_planes *planes, unsigned c, ftex_difference *difference)
{
    const size_t width = planes->width;
    const vec zero = vec_zero();
    vec largest = zero, total = zero;
    for (uint32_t y = 0; y < planes->height; y++) {
        vec squares = zero; /* the widest row fits 32 bits */
        for (size_t x = 0; x < width; x += VEC_BYTES) {
            vec error = vec_and(distance_at(planes, c, x, y), vec_first_bytes(width - x));
            vec low = vec_zip_low8(error, zero), high = vec_zip_high8(error, zero);
            squares = vec_add32(squares, vec_add32(vec_dot16(low, low), vec_dot16(high, high)));
            largest = vec_max_u8(largest, error);
        }
        total = vec_add64(total,
                          vec_add64(vec_zip_low32(squares, zero), vec_zip_high32(squares, zero)));
    }
    uint8_t most = vec_largest_u8(largest);
    difference->squared_error[c] += vec_total64(total);
    difference->max_error[c] = FTEX_MAX(difference->max_error[c], most);
}

/* The largest error among the channels, and 0 past the row's end. */
FTEX_INLINE vec largest_distance(const ftex_planes *planes, unsigned channels, size_t x, uint32_t y)
{
    vec error = vec_zero();
    for (unsigned c = 0; c < channels; c++)
        error = vec_max_u8(error, distance_at(planes, c, x, y));
    return vec_and(error, vec_first_bytes(planes->width - x));
}

static void texels(const ftex_comparison *comparison, const ftex_planes planes[FTEX_SIDES],
                   ftex_rect place, ftex_difference *difference)
{
    uint8_t columns[FTEX_MAX_SIDE + VEC_BYTES];
    uint32_t top = place.height, bottom = 0, left = 0, right = place.width;
    vec count = vec_zero();
    memset(columns, 0, ftex_round_up(place.width, VEC_BYTES));
    for (uint32_t y = 0; y < place.height; y++) {
        vec in_row = vec_zero();
        for (size_t x = 0; x < place.width; x += VEC_BYTES) {
            vec changed =
                vec_min_u8(largest_distance(planes, comparison->channels, x, y), vec_set8(1));
            in_row = vec_add64(in_row, vec_distance_sum_u8(changed, vec_zero()));
            vec_store(columns + x, vec_or(vec_load(columns + x), changed));
        }
        count = vec_add64(count, in_row);
        if (vec_any(in_row)) {
            top = FTEX_MIN(top, y);
            bottom = y + 1;
        }
    }
    if (bottom == 0)
        return;
    while (!columns[left])
        left++;
    while (!columns[right - 1])
        right--;
    difference->changed_texels += vec_total64(count);
    ftex_rect_include(&difference->changed_box,
                      (ftex_rect){place.x + left, place.y + top, right - left, bottom - top});
    for (unsigned c = 0; c < comparison->channels; c++)
        add_channel(planes, c, difference);
}

enum { ANGLES_AT_ONCE = 256 };

typedef float floats __attribute__((vector_size(VEC_BYTES)));
typedef int32_t ints __attribute__((vector_size(VEC_BYTES)));

#define floats_of(v) __builtin_convertvector((ints)(v), floats)
#define root_of(v) VEC_OP(sqrt_ps)(v)

/* Of two normals. Both the cross and the dot product need only the product of their Zs, which
 * saves a square root. Each 32-bit word of `a` and `b` holds X and Y in 255ths, and of `b_turned`,
 * Y and -X. */
FTEX_INLINE void sine_and_cosine(vec a, vec b, vec b_turned, floats *sine, floats *cosine)
{
    const vec unit = vec_set32(FTEX_UNIT_SQUARED);
    const vec a_flat = vec_dot16(a, a), b_flat = vec_dot16(b, b);
    const floats a_z2 = floats_of(vec_sub32(vec_max_u32(a_flat, unit), a_flat));
    const floats b_z2 = floats_of(vec_sub32(vec_max_u32(b_flat, unit), b_flat));
    const floats dot = floats_of(vec_dot16(a, b)), twist = floats_of(vec_dot16(a, b_turned));
    const floats z_product = root_of(a_z2 * b_z2);
    *sine = root_of(floats_of(a_flat) * b_z2 + floats_of(b_flat) * a_z2 + twist * twist -
                    (dot + dot) * z_product);
    *cosine = dot + z_product;
}

/* In hundredths of a degree. Unlike an arc cosine, this is exact near zero and needs no unit
 * vectors. The polynomial is the arc tangent to 0.001 degrees. */
FTEX_INLINE vec angle_of(floats sine, floats cosine)
{
    const ints sign = (ints)cosine & INT32_MIN;
    const floats along = (floats)((ints)cosine ^ sign);
    const floats t = (along - sine) / (along + sine), s = t * t;
    const floats past_45 =
        t * (5728.810F + s * (-1892.477F + s * (1032.132F + s * (-487.776F + s * 119.376F))));
    return (vec) __builtin_convertvector(9000.5F - (floats)((ints)(4500 + past_45) ^ sign), ints);
}

FTEX_INLINE vec components_at(const uint8_t *codes)
{
    vec wide = vec_load_widened(codes);
    return vec_sub16(vec_add16(wide, wide), vec_set16(255));
}

/* `count` is a multiple of VEC_BYTES. The slow steps have two loops, since one long chain of them
 * would leave the processor waiting. */
FTEX_INLINE void measure_angles(const ftex_planes *planes, size_t left, uint32_t row, size_t count,
                                uint16_t *restrict out)
{
    enum { STEP = VEC_BYTES / 2 };
    const uint8_t *codes[FTEX_SIDES][2];
    for (unsigned i = 0; i < 4; i++)
        codes[i / 2][i % 2] = ftex_planes_row(&planes[i / 2], i % 2, row) + left;
    floats sines[ANGLES_AT_ONCE / STEP][2], cosines[ANGLES_AT_ONCE / STEP][2];
    for (size_t i = 0; i < count / STEP; i++) {
        vec ax = components_at(codes[0][0] + STEP * i), ay = components_at(codes[0][1] + STEP * i);
        vec bx = components_at(codes[1][0] + STEP * i), by = components_at(codes[1][1] + STEP * i);
        vec minus_bx = vec_sub16(vec_zero(), bx);
        sine_and_cosine(vec_zip_low16(ax, ay), vec_zip_low16(bx, by), vec_zip_low16(by, minus_bx),
                        &sines[i][0], &cosines[i][0]);
        sine_and_cosine(vec_zip_high16(ax, ay), vec_zip_high16(bx, by),
                        vec_zip_high16(by, minus_bx), &sines[i][1], &cosines[i][1]);
    }
    for (size_t i = 0; i < count / STEP; i++)
        vec_store(out + STEP * i, VEC_OP(packs_epi32)(angle_of(sines[i][0], cosines[i][0]),
                                                      angle_of(sines[i][1], cosines[i][1])));
}

static unsigned errors(const ftex_comparison *comparison, const ftex_planes planes[FTEX_SIDES],
                       uint32_t y, uint16_t *restrict out)
{
    const size_t width = planes->width, padded = ftex_round_up(width, VEC_BYTES);
    if (comparison->angles) {
        for (size_t x = 0; x < padded; x += ANGLES_AT_ONCE)
            measure_angles(planes, x, y, FTEX_MIN(padded - x, ANGLES_AT_ONCE), out + x);
        memset(out + width, 0, (padded - width) * sizeof *out);
    } else {
        for (size_t x = 0; x < width; x += VEC_BYTES) {
            uint8_t codes[VEC_BYTES];
            vec_store(codes, largest_distance(planes, comparison->channels, x, y));
            for (size_t i = 0; i < VEC_BYTES; i++)
                out[x + i] = codes[i];
        }
    }
    uint16_t largest = 0;
    for (size_t x = 0; x < padded; x++)
        largest = FTEX_MAX(largest, out[x]);
    return largest;
}

/* A bit for each byte that is 0. */
FTEX_INLINE uint64_t zero_bytes(vec v)
{
#if VEC_LANES == 4
    return _mm512_testn_epi8_mask(v, v);
#else
    return (uint32_t)VEC_OP(movemask_epi8)(vec_equal8(v, vec_zero()));
#endif
}

static uint64_t count_angles(const uint16_t *angles, size_t count, unsigned floor, uint32_t *counts)
{
    const vec ones = vec_set16(1), bar = vec_set16(floor);
    vec sums = vec_zero();
    for (size_t x = 0; x < count; x += VEC_BYTES) {
        vec low = vec_load(angles + x), high = vec_load(angles + x + VEC_BYTES / 2);
        sums = vec_add32(sums, vec_add32(vec_dot16(low, ones), vec_dot16(high, ones)));
        vec over = vec_pack_u8(vec_sub_clamped_u16(low, bar), vec_sub_clamped_u16(high, bar));
        uint64_t bits = ~zero_bytes(vec_order64(over)) & UINT64_MAX >> (64 - VEC_BYTES);
        for (; bits; bits &= bits - 1)
            counts[angles[x + __builtin_ctzll(bits)]]++;
    }
    return vec_total_u32(sums);
}

const ftex_texel_kernel_table FTEX_PER_ISA(ftex_texel_kernels) = {alter,  cutout, drop_hidden,
                                                                  texels, errors, count_angles};
