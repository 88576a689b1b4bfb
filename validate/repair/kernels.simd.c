#include "validate/repair/kernels.h"

#include <math.h>
#include <string.h>

#include "support/base/simd.h"

/* A BC5 block is two BC4 blocks. Each 16-bit word of a vec works on one of those, so a vec covers
 * the X and Y of VEC_BYTES columns. */
enum { TEXELS = 16, BLOCK_BYTES = 16, BATCH_BYTES = VEC_BYTES / 4 * BLOCK_BYTES };

#define vec_min16 VEC_OP(min_epi16)
#define vec_max16 VEC_OP(max_epi16)
#define vec_add_clamped16 VEC_OP(adds_epi16)
#define vec_sign16(v) VEC_OP(srai_epi16)(v, 15) /* all ones where negative */

typedef struct batch {
    vec texels[TEXELS]; /* times `scale` */
    vec scale;          /* a multiple of 14 that stretches the block's range over most of 15 bits */
    vec top;            /* the code of +1 */
} batch;

/* A choice of endpoints, and the sum of the squared errors that it leaves. */
typedef struct fit {
    vec low, high, error;
} fit;

/* Evenly spaced values lie symmetrically about their centre. Folding a texel about that, and then
 * twice more, lays all of them on `half_step`: the rest is its error, and the sides that it was
 * folded from tell which value is nearest. No division is needed. */
typedef struct ladder {
    vec centre, folds[2], half_step;
} ladder;

FTEX_INLINE void load_texels(const ftex_planes *normals, uint32_t left, uint32_t top, vec *texels)
{
    const vec low_words = vec_set32(0xFFFF), low_bytes = vec_set16(0xFF);
    for (uint32_t row = 0; row < 4; row++, texels += 4) {
        vec x = vec_load(ftex_planes_row(normals, FTEX_RED, top + row) + left);
        vec y = vec_load(ftex_planes_row(normals, FTEX_GREEN, top + row) + left);
        vec first = vec_or(vec_and(x, low_words), VEC_OP(slli_epi32)(y, 16));
        vec second = vec_or(vec_shift_right32(x, 16), vec_unless(low_words, y));
        texels[0] = vec_and(first, low_bytes);
        texels[1] = vec_shift_right16(first, 8);
        texels[2] = vec_and(second, low_bytes);
        texels[3] = vec_shift_right16(second, 8);
    }
}

FTEX_INLINE vec scale_for(vec range)
{
    static const uint8_t by_sixteens[16] = {128, 64, 42, 32, 25, 21, 18, 16,
                                            14,  12, 11, 10, 9,  9,  8,  8};
    vec row = vec_or(vec_shift_right16(range, 4), vec_set16(0x8000));
    return vec_mul16(vec_lookup(vec_load_each_lane(by_sixteens), row), vec_set16(14));
}

/* Products may wrap, since only their differences are used. */
FTEX_INLINE ladder ladder_of(const batch *blocks, vec low, vec high, vec six_values)
{
    vec half_span = vec_mul16(vec_sub16(high, low), vec_shift_right16(blocks->scale, 1));
    vec half_step = vec_mul_high_u16(
        half_span, vec_select(six_values, vec_set16(65536 / 5 + 1), vec_set16(65536 / 7 + 1)));
    vec less = vec_and(six_values, half_step);
    return (ladder){vec_add16(vec_mul16(low, blocks->scale), half_span),
                    {vec_sub16(vec_shift_left16(half_step, 2), less),
                     vec_sub16(vec_shift_left16(half_step, 1), less)},
                    half_step};
}

FTEX_INLINE vec squared_error(vec texel, const ladder *values)
{
    vec rest = vec_abs16(vec_sub16(texel, values->centre));
    rest = vec_abs16(vec_sub16(rest, values->folds[0]));
    rest = vec_abs16(vec_sub16(rest, values->folds[1]));
    rest = vec_sub16(rest, values->half_step);
    return vec_mul_round16(rest, rest);
}

FTEX_INLINE fit fit_eight(const batch *blocks, vec low, vec high)
{
    fit tried = {vec_max16(low, vec_zero()), vec_min16(high, blocks->top), vec_zero()};
    ladder values = ladder_of(blocks, tried.low, tried.high, vec_zero());
    for (size_t i = 0; i < TEXELS; i++)
        tried.error = vec_add_clamped16(tried.error, squared_error(blocks->texels[i], &values));
    return tried;
}

/* Returns where `tried` is the better. */
FTEX_INLINE vec keep_better(fit *best, fit tried)
{
    vec better = vec_greater16(best->error, tried.error);
    *best = (fit){vec_select(better, tried.low, best->low),
                  vec_select(better, tried.high, best->high), vec_min16(best->error, tried.error)};
    return better;
}

/* Moves each endpoint either way by a 16th of the range, then by a 32nd: half a step, then a
 * quarter. Each move is a code at least. */
FTEX_INLINE void refine(const batch *blocks, fit *best)
{
    vec range = vec_sub16(best->high, best->low);
    vec move = vec_shift_right16(range, 4);
    for (int round = 0; round < 2; round++, move = vec_shift_right16(move, 1)) {
        move = vec_max16(move, vec_set16(1));
        vec low = best->low, high = best->high;
        keep_better(best, fit_eight(blocks, vec_add16(low, move), high));
        keep_better(best, fit_eight(blocks, vec_sub16(low, move), high));
        keep_better(best, fit_eight(blocks, best->low, vec_sub16(high, move)));
        keep_better(best, fit_eight(blocks, best->low, vec_add16(high, move)));
    }
}

FTEX_INLINE vec is_extreme(const batch *blocks, vec code)
{
    return vec_or(vec_greater16(vec_set16(1), code),
                  vec_greater16(code, vec_sub16(blocks->top, vec_set16(1))));
}

/* The other mode has -1 and +1 for free, which suits the edge of an atlas's black background. */
FTEX_INLINE fit fit_six(const batch *blocks, const vec *codes)
{
    fit tried = {blocks->top, vec_zero(), vec_zero()};
    for (size_t i = 0; i < TEXELS; i++) {
        vec extreme = is_extreme(blocks, codes[i]);
        tried.low = vec_min_u16(tried.low, vec_or(extreme, codes[i]));
        tried.high = vec_max_u16(tried.high, vec_unless(extreme, codes[i]));
    }
    tried.high = vec_max16(tried.high, tried.low);
    ladder values = ladder_of(blocks, tried.low, tried.high, vec_set16(-1));
    for (size_t i = 0; i < TEXELS; i++)
        tried.error =
            vec_add_clamped16(tried.error, vec_unless(is_extreme(blocks, codes[i]),
                                                      squared_error(blocks->texels[i], &values)));
    return tried;
}

FTEX_INLINE vec index_of(vec texel, const ladder *values, vec six_values)
{
    /* By mode, then by the side of each fold, which is 1 for below. */
    static const uint8_t indices[16] = {0, 2, 4, 3, 1, 7, 5, 6, 1, 5, 4, 5, 0, 2, 3, 2};
    vec first = vec_sub16(texel, values->centre);
    vec second = vec_sub16(vec_abs16(first), values->folds[0]);
    vec third = vec_sub16(vec_abs16(second), values->folds[1]);
    vec sides = vec_or(
        vec_or(vec_and(vec_sign16(first), vec_set16(4)), vec_and(vec_sign16(second), vec_set16(2))),
        vec_shift_right16(third, 15));
    vec mode = vec_or(vec_and(six_values, vec_set16(8)), vec_set16(0x8000));
    return vec_lookup(vec_load_each_lane(indices), vec_or(sides, mode));
}

/* `rows` has the 12 index bits of each row of texels. */
FTEX_INLINE void store_blocks(vec endpoints, const vec rows[4], uint8_t *out)
{
    vec first = vec_or(rows[0], vec_shift_left16(rows[1], 12));
    vec second = vec_or(vec_shift_right16(rows[1], 4), vec_shift_left16(rows[2], 8));
    vec third = vec_or(vec_shift_right16(rows[2], 8), vec_shift_left16(rows[3], 4));
    vec starts[2] = {vec_zip_low16(endpoints, first), vec_zip_high16(endpoints, first)};
    vec ends[2] = {vec_zip_low16(second, third), vec_zip_high16(second, third)};
    size_t lanes[VEC_LANES];
    for (size_t lane = 0; lane < VEC_LANES; lane++)
        lanes[lane] = lane * 4 * BLOCK_BYTES;
    for (size_t half = 0; half < 2; half++, out += 2 * BLOCK_BYTES) {
        vec_scatter(out, lanes, vec_zip_low32(starts[half], ends[half]));
        vec_scatter(out + BLOCK_BYTES, lanes, vec_zip_high32(starts[half], ends[half]));
    }
}

/* Signed blocks are fitted on a scale of 0 to 254, and their endpoints then lose 127. */
FTEX_INLINE void encode_batch(vec codes[TEXELS], bool is_signed, uint8_t *out)
{
    batch blocks = {.top = vec_set16(255 - is_signed)};
    vec low = blocks.top, high = vec_zero();
    for (size_t i = 0; i < TEXELS; i++) {
        if (is_signed)
            codes[i] = vec_sub16(codes[i], vec_shift_right16(codes[i], 7));
        low = vec_min16(low, codes[i]);
        high = vec_max16(high, codes[i]);
    }
    const vec seven = vec_set16(7), range = vec_sub16(high, low);
    blocks.scale = scale_for(range);
    for (size_t i = 0; i < TEXELS; i++)
        blocks.texels[i] = vec_mul16(codes[i], blocks.scale);

    /* Endpoints seven codes apart give every code between them, so a narrower block is exact. */
    vec wide = vec_greater16(range, seven), six_values = vec_zero();
    vec has_extreme = vec_and(wide, vec_or(is_extreme(&blocks, low), is_extreme(&blocks, high)));
    low = vec_min16(low, vec_sub16(blocks.top, seven));
    fit best = {low, vec_max16(high, vec_add16(low, seven)), vec_zero()};
    if (vec_any(wide)) {
        best = fit_eight(&blocks, best.low, best.high);
        refine(&blocks, &best);
    }
    if (vec_any(has_extreme)) {
        fit tried = fit_six(&blocks, codes);
        tried.error = vec_select(has_extreme, tried.error, best.error);
        six_values = keep_better(&best, tried);
    }

    ladder values = ladder_of(&blocks, best.low, best.high, six_values);
    vec rows[4] = {vec_zero(), vec_zero(), vec_zero(), vec_zero()};
    for (size_t i = TEXELS; i-- > 0;) {
        vec index = index_of(blocks.texels[i], &values, six_values);
        if (vec_any(six_values))
            index = vec_select(vec_and(six_values, is_extreme(&blocks, codes[i])),
                               vec_add16(vec_set16(6), vec_shift_right16(codes[i], 7)), index);
        rows[i / 4] = vec_or(vec_shift_left16(rows[i / 4], 3), index);
    }
    vec endpoints = vec_or(vec_select(six_values, best.low, best.high),
                           vec_shift_left16(vec_select(six_values, best.high, best.low), 8));
    store_blocks(vec_sub8(endpoints, vec_set8(is_signed ? 127 : 0)), rows, out);
}

static void encode(const ftex_planes *normals, bool is_signed, uint8_t *blocks)
{
    for (uint32_t top = 0; top < normals->height; top += 4)
        for (uint32_t left = 0; left < normals->width; left += VEC_BYTES) {
            vec codes[TEXELS];
            uint8_t partial[BATCH_BYTES];
            size_t columns = FTEX_MIN(normals->width - left, VEC_BYTES);
            size_t size = (size_t)ftex_divide_up(columns, 4) * BLOCK_BYTES;
            load_texels(normals, left, top, codes);
            encode_batch(codes, is_signed, size == BATCH_BYTES ? blocks : partial);
            if (size < BATCH_BYTES)
                memcpy(blocks, partial, size);
            blocks += size;
        }
}

/* Vectors are in codes from flat, so that a unit vector's length is 127.5. */
#define UNIT 127.5F

/* Rows of weighted sums: of X, Y and Z, and of the squared length. */
enum { SUM_X, SUM_Y, SUM_Z, SUM_LENGTH, SUMS };

/* Z is what a shader would rebuild, whatever the source had in blue. */
FTEX_INLINE void add_row(const uint8_t *restrict x_codes, const uint8_t *restrict y_codes,
                         size_t width, float share, bool is_first, float *restrict sums)
{
    for (size_t i = 0; i < width; i++) {
        float x = (float)x_codes[i] - UNIT, y = (float)y_codes[i] - UNIT;
        float across = x * x + y * y, length = FTEX_MAX(across, UNIT * UNIT);
        const float values[SUMS] = {x, y, sqrtf(length - across), length};
        for (size_t s = 0; s < SUMS; s++)
            sums[s * width + i] =
                is_first ? share * values[s] : share * values[s] + sums[s * width + i];
    }
}

FTEX_INLINE uint8_t code_of(float component)
{
    int code = (int)(component + UNIT + 0.5F);
    return (uint8_t)FTEX_MIN(FTEX_MAX(code, 0), 255);
}

/* The mean gets back the length that its parts had. That is 1 but outside the unit disc, where it
 * keeps an atlas's background as it is. `taps` is 1, 2 or 3, and a constant. */
FTEX_INLINE void merge_columns(const float *restrict sums, uint32_t width, unsigned taps,
                               uint8_t *restrict x, uint8_t *restrict y)
{
    const float against_zero = 1e-6F; /* opposite vectors on the horizon cancel */
    const size_t count = FTEX_MAX(width / 2, 1);
    for (size_t i = 0; i < count; i++) {
        float mean[SUMS] = {0};
        for (unsigned tap = 0; tap < taps; tap++) {
            float share = ftex_shrink_share(width, taps, (uint32_t)i, tap);
            for (size_t s = 0; s < SUMS; s++)
                mean[s] += share * sums[s * width + 2 * i + tap];
        }
        float length = mean[SUM_X] * mean[SUM_X] + mean[SUM_Y] * mean[SUM_Y] +
                       mean[SUM_Z] * mean[SUM_Z] + against_zero;
        float stretch = sqrtf(mean[SUM_LENGTH] / length);
        x[i] = code_of(mean[SUM_X] * stretch);
        y[i] = code_of(mean[SUM_Y] * stretch);
    }
}

static void shrink(const ftex_planes *parent, const float *shares, float *scratch, uint8_t *x,
                   uint8_t *y)
{
    const uint32_t width = parent->width;
    add_row(parent->channel[FTEX_RED], parent->channel[FTEX_GREEN], width, shares[0], true,
            scratch);
    for (uint32_t row = 1; row < parent->height; row++)
        add_row(ftex_planes_row(parent, FTEX_RED, row), ftex_planes_row(parent, FTEX_GREEN, row),
                width, shares[row], false, scratch);
    if (width == 1)
        merge_columns(scratch, width, 1, x, y);
    else if (width % 2 == 0)
        merge_columns(scratch, width, 2, x, y);
    else
        merge_columns(scratch, width, 3, x, y);
}

const ftex_encoder FTEX_PER_ISA(ftex_encoder_build) = {encode, shrink};
