/* Most kernels walk down one vector's worth of columns at a time, so that their sums fit narrow
 * counters and only the last column of a tile needs a mask. */
#include "inspect/measure/tally.h"

#include "inspect/texture/normal.h"
#include "support/base/simd.h"

enum { VOTE_CAP = 12 };

FTEX_INLINE vec widen_u16(vec words)
{
    return vec_dot16(words, vec_set16(1));
}

FTEX_INLINE vec add_u32_to_64(vec total, vec values)
{
    return vec_add64(total, vec_add64(vec_shift_right64(values, 32),
                                      vec_and(values, vec_zip_low32(vec_set8(255), vec_zero()))));
}

FTEX_INLINE vec add_bytes(vec total, vec bytes)
{
    return vec_add64(total, vec_distance_sum_u8(bytes, vec_zero()));
}

FTEX_INLINE vec count_nonzero(vec counts, vec bytes)
{
    return vec_add8(counts, vec_min_u8(bytes, vec_set8(1)));
}

typedef struct fit_sums {
    vec parent, child, squares, errors;
} fit_sums;

/* Returns the size of each error, in quarters of a code. */
FTEX_INLINE vec fit_row(const uint8_t *parent, size_t next_row, const uint8_t *child, vec mask,
                        fit_sums *sums)
{
    vec box = vec_and(mask, vec_add16(vec_dot_u8_s8(vec_load(parent), vec_set8(1)),
                                      vec_dot_u8_s8(vec_load(parent + next_row), vec_set8(1))));
    vec codes = vec_and(mask, vec_load_widened(child));
    vec error = vec_abs16(vec_sub16(box, vec_shift_left16(codes, 2)));
    sums->parent = vec_add16(sums->parent, box);
    sums->child = vec_add16(sums->child, codes);
    sums->squares = vec_add32(sums->squares, vec_dot16(codes, codes));
    sums->errors = vec_add32(sums->errors, vec_dot16(error, error));
    return error;
}

/* Returns, for each pair of columns, its worst 2x2 error times 256 plus the row of that. */
FTEX_INLINE vec fit_column(const ftex_planes *parent, const ftex_planes *child, unsigned channel,
                           size_t x, vec mask, fit_sums *totals)
{
    const uint8_t *above = parent->channel[channel] + 2 * x, *below = child->channel[channel] + x;
    const size_t stride = parent->stride, next_row = parent->height > 1 ? stride : 0;
    fit_sums sums = {vec_zero(), vec_zero(), vec_zero(), vec_zero()};
    vec worst = vec_zero(), row = vec_zero();
    for (uint32_t y = 0; y + 1 < child->height; y += 2) {
        vec errors =
            vec_add16(fit_row(above, stride, below, mask, &sums),
                      fit_row(above + 2 * stride, stride, below + child->stride, mask, &sums));
        worst = vec_max_u32(worst, vec_or(vec_dot16(errors, vec_set16(256)), row));
        row = vec_add32(row, vec_set32(2));
        above += 4 * stride;
        below += 2 * child->stride;
    }
    if (child->height % 2)
        fit_row(above, next_row, below, mask, &sums);
    totals->parent = vec_add32(totals->parent, widen_u16(sums.parent));
    totals->child = vec_add32(totals->child, widen_u16(sums.child));
    totals->squares = vec_add32(totals->squares, sums.squares);
    totals->errors = add_u32_to_64(totals->errors, sums.errors);
    return worst;
}

static ftex_spot tally_fit(const ftex_planes *parent, const ftex_planes *child, unsigned channel,
                           ftex_fit_tally *tally)
{
    enum { STEP = VEC_BYTES / 2 };
    fit_sums totals = {vec_zero(), vec_zero(), vec_zero(), vec_zero()};
    uint32_t worst[(FTEX_TILE_WIDTH / 2 + STEP) / 2];
    size_t x = 0;
    for (; x + STEP <= child->width; x += STEP)
        vec_store(worst + x / 2, fit_column(parent, child, channel, x, vec_set8(255), &totals));
    if (x < child->width)
        vec_store(worst + x / 2, fit_column(parent, child, channel, x,
                                            vec_first_bytes(2 * (child->width - x)), &totals));
    tally->count += (uint64_t)child->width * child->height;
    tally->parent_sum += vec_total_u32(totals.parent);
    tally->sum += vec_total_u32(totals.child);
    tally->squares += vec_total_u32(totals.squares);
    tally->error_squares += vec_total64(totals.errors);

    /* The column goes below the error and the row, so that one maximum finds all three. */
    uint32_t key = 0;
    for (uint32_t pair = 0; pair < child->width / 2; pair++)
        key = FTEX_MAX(key, worst[pair] << 8 | pair);
    return (ftex_spot){(key >> 16) / 16, 2 * (key & 255), key >> 8 & 255};
}

typedef struct vector_sums {
    vec sum[2], squares[2], least[2], most[2], outside, corners;
} vector_sums;

/* With u the distance of a code from 127.5 rounded down, its component squared is 4u(u+1) + 1. */
FTEX_INLINE vec products(vec distances)
{
    return vec_dot_u8_s8(vec_add8(distances, vec_set8(1)), distances);
}

/* Adds up to 255 vectors, `step` bytes apart. */
FTEX_INLINE void vector_run(const uint8_t *const planes[2], size_t at, size_t step, size_t count,
                            vec mask, vector_sums *sums)
{
    const vec limit = vec_set16((FTEX_OUTSIDE_DISC - 2) / 4);
    vec outside = vec_zero(), corners = vec_zero();
    for (; count > 0; count--, at += step) {
        vec distance[2];
        for (unsigned axis = 0; axis < 2; axis++) {
            vec codes = vec_and(mask, vec_load(planes[axis] + at));
            vec inverse = vec_xor(codes, mask);
            distance[axis] = vec_and(vec_max_u8(codes, inverse), vec_set8(127));
            sums->sum[axis] = add_bytes(sums->sum[axis], codes);
            sums->squares[axis] =
                vec_add32(sums->squares[axis], widen_u16(products(distance[axis])));
            sums->most[axis] = vec_max_u8(sums->most[axis], codes);
            sums->least[axis] = vec_max_u8(sums->least[axis], inverse);
        }
        vec low = products(vec_zip_low8(distance[FTEX_X], distance[FTEX_Y]));
        vec high = products(vec_zip_high8(distance[FTEX_X], distance[FTEX_Y]));
        vec beyond = vec_pack_u8(vec_sub_clamped_u16(low, limit), vec_sub_clamped_u16(high, limit));
        vec nearer = vec_min_u8(distance[FTEX_X], distance[FTEX_Y]);
        outside = count_nonzero(outside, beyond);
        corners =
            count_nonzero(corners, vec_sub_clamped_u8(nearer, vec_set8(126 - FTEX_CORNER_MARGIN)));
    }
    sums->outside = add_bytes(sums->outside, outside);
    sums->corners = add_bytes(sums->corners, corners);
}

static void tally_codes(const uint8_t *const planes[2], const ftex_planes *tile,
                        ftex_vector_tally *tally)
{
    const vec zero = vec_zero();
    vector_sums sums = {{zero, zero}, {zero, zero}, {zero, zero}, {zero, zero}, zero, zero};
    /* This is the first to touch the tile, and along rows the processor fetches ahead. */
    size_t whole = tile->width / VEC_BYTES, rest = tile->width % VEC_BYTES;
    for (uint32_t y = 0; y < tile->height && whole; y++)
        vector_run(planes, y * tile->stride, VEC_BYTES, whole, vec_set8(255), &sums);
    if (rest)
        vector_run(planes, whole * VEC_BYTES, tile->stride, tile->height, vec_first_bytes(rest),
                   &sums);

    uint64_t count = (uint64_t)tile->width * tile->height;
    tally->count += count;
    tally->outside += vec_total64(sums.outside);
    tally->corners += vec_total64(sums.corners);
    for (unsigned axis = 0; axis < 2; axis++) {
        uint8_t most = vec_largest_u8(sums.most[axis]),
                least = 255 - vec_largest_u8(sums.least[axis]);
        tally->sum[axis] += vec_total64(sums.sum[axis]);
        tally->squares[axis] += 4 * vec_total_u32(sums.squares[axis]) + count;
        tally->most[axis] = FTEX_MAX(tally->most[axis], most);
        tally->least[axis] = FTEX_MIN(tally->least[axis], least);
    }
}

typedef struct derivatives {
    vec across, down;
} derivatives;

FTEX_INLINE derivatives row_of_cells(const uint8_t *top, size_t stride, vec mask)
{
    const vec add = vec_and(mask, vec_set8(1)), subtract = vec_and(mask, vec_set16(0x01FF));
    vec upper = vec_load(top), lower = vec_load(top + stride);
    return (derivatives){vec_add16(vec_dot_u8_s8(upper, subtract), vec_dot_u8_s8(lower, subtract)),
                         vec_sub16(vec_dot_u8_s8(lower, add), vec_dot_u8_s8(upper, add))};
}

/* Two rows of cells, as signed bytes. */
FTEX_INLINE derivatives cells(const uint8_t *top, size_t stride, vec mask)
{
    derivatives first = row_of_cells(top, stride, mask);
    derivatives second = row_of_cells(top + 2 * stride, stride, mask);
    return (derivatives){vec_pack_s8(first.across, second.across),
                         vec_pack_s8(first.down, second.down)};
}

FTEX_INLINE vec signs_differ(vec a, vec b)
{
    return vec_greater8(vec_zero(), vec_xor(a, b));
}

/* The votes are bytes: a column has 16 steps, each of VOTE_CAP at most. */
enum { TWIST, BEND, RISING, FALLING, VOTES };
typedef struct slope_sums {
    vec across[2], down[2], twist_gap, bend_gap, opposite[VOTES], total[VOTES];
} slope_sums;

FTEX_INLINE void slope_column(const uint8_t *const planes[2], size_t column,
                              const ftex_planes *tile, vec mask, slope_sums *sums)
{
    const vec zero = vec_zero(), cap = vec_set8(VOTE_CAP);
    vec opposite[VOTES] = {zero, zero, zero, zero}, total[VOTES] = {zero, zero, zero, zero};
    const size_t stride = tile->stride;
    for (size_t at = column, steps = tile->height / 4; steps > 0; at += 4 * stride, steps--) {
        derivatives x = cells(planes[FTEX_X] + at, stride, mask);
        derivatives y = cells(planes[FTEX_Y] + at, stride, mask);
        vec x_across = vec_abs8(x.across), x_down = vec_abs8(x.down);
        vec y_across = vec_abs8(y.across), y_down = vec_abs8(y.down);
        sums->across[FTEX_X] = add_bytes(sums->across[FTEX_X], x_across);
        sums->across[FTEX_Y] = add_bytes(sums->across[FTEX_Y], y_across);
        sums->down[FTEX_X] = add_bytes(sums->down[FTEX_X], x_down);
        sums->down[FTEX_Y] = add_bytes(sums->down[FTEX_Y], y_down);
        sums->twist_gap = vec_add64(sums->twist_gap, vec_distance_sum_u8(x_down, y_across));
        sums->bend_gap = vec_add64(sums->bend_gap, vec_distance_sum_u8(x_across, y_down));

        vec twist = vec_min_u8(vec_min_u8(x_down, y_across), cap);
        vec diagonal = vec_unless(vec_equal8(x_across, zero), twist);
        vec rising = signs_differ(x.across, x.down), twist_signs = signs_differ(x.down, y.across);
        const vec weights[VOTES] = {twist, vec_min_u8(vec_min_u8(x_across, y_down), cap),
                                    vec_and(rising, diagonal), vec_unless(rising, diagonal)};
        for (unsigned vote = 0; vote < VOTES; vote++) {
            vec signs = vote == BEND ? signs_differ(x.across, y.down) : twist_signs;
            total[vote] = vec_add8(total[vote], weights[vote]);
            opposite[vote] = vec_add8(opposite[vote], vec_and(signs, weights[vote]));
        }
    }
    for (unsigned vote = 0; vote < VOTES; vote++) {
        sums->total[vote] = add_bytes(sums->total[vote], total[vote]);
        sums->opposite[vote] = add_bytes(sums->opposite[vote], opposite[vote]);
    }
}

static void tally_slopes(const uint8_t *const planes[2], const ftex_planes *tile,
                         ftex_slope_tally *tally)
{
    slope_sums sums = {.twist_gap = vec_zero()};
    size_t width = tile->width / 2 * 2;
    for (size_t x = 0; x < width; x += VEC_BYTES)
        slope_column(planes, x, tile, vec_first_bytes(width - x), &sums);

    tally->cells += width * (tile->height / 4);
    tally->twist_gap += vec_total64(sums.twist_gap);
    tally->bend_gap += vec_total64(sums.bend_gap);
    for (unsigned axis = 0; axis < 2; axis++) {
        tally->across[axis] += vec_total64(sums.across[axis]);
        tally->down[axis] += vec_total64(sums.down[axis]);
    }
    ftex_vote *votes[VOTES] = {&tally->twist, &tally->bend, &tally->diagonal_twist[0],
                               &tally->diagonal_twist[1]};
    for (unsigned vote = 0; vote < VOTES; vote++) {
        votes[vote]->opposite += vec_total64(sums.opposite[vote]);
        votes[vote]->total += vec_total64(sums.total[vote]);
    }
}

static void tally_vectors(const ftex_planes *tile, unsigned x_channel, unsigned y_channel,
                          ftex_vector_tally *tally)
{
    const uint8_t *const planes[2] = {tile->channel[x_channel], tile->channel[y_channel]};
    tally_codes(planes, tile, tally);
    if (tile->height >= 4)
        tally_slopes(planes, tile, &tally->slopes);
}

const ftex_tally_kernels FTEX_PER_ISA(ftex_tally) = {tally_fit, tally_vectors};
