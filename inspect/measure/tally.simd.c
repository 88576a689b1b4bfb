/* Most kernels walk down one vector's worth of columns at a time, so that their sums fit narrow
 * counters and only the last column of a tile needs a mask. */
#include "inspect/measure/tally.h"

#include "inspect/texture/normal.h"
#include "support/base/simd.h"

FTEX_INLINE vec widen_u16(vec words)
{
    return vec_dot16(words, vec_set16(1));
}

FTEX_INLINE vec add_u32_to_64(vec total, vec values)
{
    return vec_add64(total, vec_add64(vec_shift_right64(values, 32),
                                      vec_and(values, vec_zip_low32(vec_set8(255), vec_zero()))));
}

FTEX_INLINE uint64_t total_u16(vec words)
{
    return vec_total_u32(
        vec_add32(vec_zip_low16(words, vec_zero()), vec_zip_high16(words, vec_zero())));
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
    vec sizes; /* of the errors, for an edge */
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
    sums->sizes = vec_add16(sums->sizes, error);
    return error;
}

/* Returns, for each pair of columns, its worst 2x2 error times 256 plus the row of that. */
FTEX_INLINE vec fit_column(const ftex_planes *parent, const ftex_planes *child, unsigned channel,
                           size_t x, vec mask, fit_sums *totals, fit_sums *column)
{
    const uint8_t *above = parent->channel[channel] + 2 * x, *below = child->channel[channel] + x;
    const size_t stride = parent->stride, next_row = parent->height > 1 ? stride : 0;
    fit_sums sums = {.parent = vec_zero()};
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
    if (column)
        *column = sums;
    return worst;
}

FTEX_INLINE uint16_t word_at(vec words, size_t index)
{
    uint16_t all[VEC_BYTES / 2];
    vec_store(all, words);
    return all[index];
}

static void add_edge_column(const fit_sums *columns, size_t index, uint32_t height,
                            ftex_edge_tally *edge)
{
    edge->count += height;
    edge->parent_sum += word_at(columns->parent, index);
    edge->sum += word_at(columns->child, index);
    edge->errors += word_at(columns->sizes, index);
}

enum { FIT_STEP = VEC_BYTES / 2 };

static void add_edge_row(const ftex_planes *parent, const ftex_planes *child, unsigned channel,
                         uint32_t y, ftex_edge_tally *edge)
{
    const uint8_t *above = ftex_planes_row(parent, channel, 2 * y);
    const uint8_t *below = ftex_planes_row(child, channel, y);
    fit_sums sums = {.parent = vec_zero()}; /* 64 steps of 1,020 at most */
    for (size_t x = 0; x < child->width; x += FIT_STEP)
        fit_row(above + 2 * x, parent->height > 1 ? parent->stride : 0, below + x,
                vec_first_bytes(2 * (child->width - x)), &sums);
    edge->count += child->width;
    edge->parent_sum += total_u16(sums.parent);
    edge->sum += total_u16(sums.child);
    edge->errors += total_u16(sums.sizes);
}

static ftex_spot tally_fit(const ftex_planes *parent, const ftex_planes *child, unsigned channel,
                           ftex_fit_tally *tally, ftex_edge_tally *const edges[FTEX_EDGES])
{
    fit_sums totals = {.parent = vec_zero()};
    uint32_t worst[(FTEX_TILE_WIDTH / 2 + FIT_STEP) / 2];
    for (size_t x = 0; x < child->width; x += FIT_STEP) {
        size_t rest = child->width - x;
        if (x > 0 && rest > FIT_STEP) {
            vec_store(worst + x / 2,
                      fit_column(parent, child, channel, x, vec_set8(255), &totals, NULL));
            continue;
        }
        fit_sums columns;
        vec_store(worst + x / 2, fit_column(parent, child, channel, x, vec_first_bytes(2 * rest),
                                            &totals, &columns));
        if (x == 0 && edges[FTEX_LEFT])
            add_edge_column(&columns, 0, child->height, edges[FTEX_LEFT]);
        if (rest <= FIT_STEP && edges[FTEX_RIGHT])
            add_edge_column(&columns, rest - 1, child->height, edges[FTEX_RIGHT]);
    }
    if (edges[FTEX_TOP])
        add_edge_row(parent, child, channel, 0, edges[FTEX_TOP]);
    if (edges[FTEX_BOTTOM])
        add_edge_row(parent, child, channel, child->height - 1, edges[FTEX_BOTTOM]);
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

/* A code c and its inverse 255 - c give its component squared: 255² - 4c(255 - c). The lesser of
 * the two is how far it is from an extreme, and fits a signed byte. */
typedef struct code_pair {
    vec lesser, greater;
} code_pair;

FTEX_INLINE code_pair pair_of(vec codes, vec inverse)
{
    return (code_pair){vec_min_u8(codes, inverse), vec_max_u8(codes, inverse)};
}

/* Up to 255 vectors of each plane, `step` bytes apart. */
typedef struct vector_run {
    const uint8_t *const *planes;
    size_t at, step, count;
    vec mask;
} vector_run;

static void count_strays(vector_run run, ftex_vector_tally *tally)
{
    const vec within = vec_set16((2 * FTEX_UNIT_SQUARED - FTEX_OUTSIDE_DISC + 3) / 4);
    vec outside = vec_zero(), corners = vec_zero();
    for (; run.count > 0; run.count--, run.at += run.step) {
        vec xs = vec_load(run.planes[FTEX_X] + run.at), ys = vec_load(run.planes[FTEX_Y] + run.at);
        code_pair x = pair_of(xs, vec_xor(xs, vec_set8(255))),
                  y = pair_of(ys, vec_xor(ys, vec_set8(255)));
        vec low =
            vec_dot_u8_s8(vec_zip_low8(x.greater, y.greater), vec_zip_low8(x.lesser, y.lesser));
        vec high =
            vec_dot_u8_s8(vec_zip_high8(x.greater, y.greater), vec_zip_high8(x.lesser, y.lesser));
        outside = count_nonzero(outside, vec_pack_u8(vec_sub_clamped_u16(within, low),
                                                     vec_sub_clamped_u16(within, high)));
        corners = count_nonzero(corners, vec_sub_clamped_u8(vec_set8(FTEX_CORNER_MARGIN + 1),
                                                            vec_max_u8(x.lesser, y.lesser)));
    }
    tally->outside += vec_total64(add_bytes(vec_zero(), vec_and(run.mask, outside)));
    tally->corners += vec_total64(add_bytes(vec_zero(), vec_and(run.mask, corners)));
}

typedef struct axis_sums {
    vec codes, products, most, most_inverse;
} axis_sums;

/* Returns each code's distance from an extreme. */
FTEX_INLINE vec add_codes(const uint8_t *from, vec mask, axis_sums *sums)
{
    vec codes = vec_and(mask, vec_load(from)), inverse = vec_xor(codes, mask);
    code_pair pair = pair_of(codes, inverse);
    sums->codes = add_bytes(sums->codes, codes);
    sums->products = vec_add32(sums->products, widen_u16(vec_dot_u8_s8(pair.greater, pair.lesser)));
    sums->most = vec_max_u8(sums->most, codes);
    sums->most_inverse = vec_max_u8(sums->most_inverse, inverse);
    return pair.lesser;
}

/* Returns whether the run may have texels outside the disc. Most have none. */
FTEX_INLINE bool add_run(vector_run run, axis_sums *x, axis_sums *y)
{
    /* A texel whose two distances from an extreme add up to this is inside. */
    enum { WELL_INSIDE = 88 };
    const uint8_t *xs = run.planes[FTEX_X], *ys = run.planes[FTEX_Y];
    vec nearest = vec_set8(255);
    for (size_t at = run.at, end = at + run.count * run.step; at < end; at += run.step)
        nearest = vec_min_u8(
            nearest, vec_add8(add_codes(xs + at, run.mask, x), add_codes(ys + at, run.mask, y)));
    return vec_any(vec_sub_clamped_u8(vec_and(run.mask, vec_set8(WELL_INSIDE)), nearest));
}

FTEX_INLINE void total_axis(axis_sums sums, unsigned axis, uint64_t count, ftex_vector_tally *tally)
{
    uint8_t most = vec_largest_u8(sums.most), least = 255 - vec_largest_u8(sums.most_inverse);
    tally->sum[axis] += vec_total64(sums.codes);
    tally->squares[axis] += FTEX_UNIT_SQUARED * count - 4 * vec_total_u32(sums.products);
    tally->most[axis] = FTEX_MAX(tally->most[axis], most);
    tally->least[axis] = FTEX_MIN(tally->least[axis], least);
}

static void tally_codes(const uint8_t *const planes[2], const ftex_planes *tile,
                        ftex_vector_tally *tally)
{
    /* This is the first to touch the tile, and along rows the processor fetches ahead. */
    const size_t whole = tile->width / VEC_BYTES, rest = tile->width % VEC_BYTES;
    vector_run row = {planes, 0, VEC_BYTES, whole, vec_set8(255)};
    const vector_run column = {planes, whole * VEC_BYTES, tile->stride, tile->height,
                               vec_first_bytes(rest)};
    axis_sums x = {.codes = vec_zero()}, y = x;
    uint64_t doubtful_rows = 0;
    _Static_assert(FTEX_TILE_HEIGHT <= 64, "a bit for each row");
    for (uint32_t i = 0; i < tile->height && whole; i++, row.at += tile->stride)
        doubtful_rows |= (uint64_t)add_run(row, &x, &y) << i;
    const bool is_column_doubtful = rest && add_run(column, &x, &y);

    const uint64_t count = (uint64_t)tile->width * tile->height;
    tally->count += count;
    total_axis(x, FTEX_X, count, tally);
    total_axis(y, FTEX_Y, count, tally);
    for (row.at = 0; doubtful_rows; doubtful_rows >>= 1, row.at += tile->stride)
        if (doubtful_rows & 1)
            count_strays(row, tally);
    if (is_column_doubtful)
        count_strays(column, tally);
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

/* 6 log(1 + v²/4), within 2: one table for v under 16, and another for each 8 beyond. */
FTEX_INLINE vec misfit_of(vec v)
{
    static const uint8_t fine[16] = {0, 1, 4, 7, 10, 12, 14, 16, 17, 18, 20, 21, 22, 23, 23, 24};
    static const uint8_t coarse[16] = {0, 0, 3, 7, 10, 13, 15, 17, 18, 19, 21, 22, 23, 24, 24, 25};
    vec eighth = vec_and(vec_shift_right16(vec_min_u8(v, vec_set8(127)), 3), vec_set8(15));
    return vec_add8(vec_lookup(vec_load_each_lane(fine), vec_min_u8(v, vec_set8(15))),
                    vec_lookup(vec_load_each_lane(coarse), eighth));
}

/* 6 log 100: no cell is surer than a hundred to one. */
enum { MOST_EVIDENCE = 27 };

/* Bytes, for the two steps down a row of patches. */
typedef struct vote_bytes {
    vec opposite, weight;
} vote_bytes;

typedef struct patch_bytes {
    vote_bytes pairs[2], diagonals[2];
    vec misfit[2];
} patch_bytes;

FTEX_INLINE void add_votes(vote_bytes *sums, vec weight, vec are_opposite)
{
    sums->weight = vec_add8(sums->weight, weight);
    sums->opposite = vec_add8(sums->opposite, vec_and(are_opposite, weight));
}

/* Returns the weight of each cell's evidence. */
FTEX_INLINE vec weigh_pair(vec a, vec b, unsigned pair, patch_bytes *sums)
{
    vec size_a = vec_abs8(a), size_b = vec_abs8(b);
    vec greater = misfit_of(vec_add8(vec_min_u8(size_a, vec_set8(127)), size_b));
    vec lesser = vec_max_u8(misfit_of(vec_distance_u8(size_a, size_b)),
                            vec_sub_clamped_u8(greater, vec_set8(MOST_EVIDENCE)));
    vec weight = vec_sub8(greater, lesser);
    sums->misfit[pair] = vec_add8(sums->misfit[pair], lesser);
    add_votes(&sums->pairs[pair], weight, signs_differ(a, b));
    return weight;
}

typedef struct slope_sums {
    vec across[2], down[2], misfit[2];
    vote_bytes pairs[2], diagonals[2]; /* widened to 64 bits */
} slope_sums;

FTEX_INLINE void widen_votes(vote_bytes *total, vote_bytes bytes)
{
    total->opposite = add_bytes(total->opposite, bytes.opposite);
    total->weight = add_bytes(total->weight, bytes.weight);
}

/* Sums of four cells along a row, as 32 bits. */
FTEX_INLINE vec leads_of(vote_bytes votes)
{
    vec lead = vec_sub8(vec_add8(votes.opposite, votes.opposite), votes.weight);
    return widen_u16(vec_dot_u8_s8(vec_set8(1), lead));
}

/* A lane is two patches wide. Returns, in each, their two twists and then their two bends. */
FTEX_INLINE vec weigh_patches(const uint8_t *const planes[2], size_t at, size_t stride,
                              uint32_t steps, vec mask, slope_sums *sums)
{
    patch_bytes bytes = {.misfit = {vec_zero()}};
    for (; steps > 0; steps--, at += 4 * stride) {
        derivatives x = cells(planes[FTEX_X] + at, stride, mask);
        derivatives y = cells(planes[FTEX_Y] + at, stride, mask);
        sums->across[FTEX_X] = add_bytes(sums->across[FTEX_X], vec_abs8(x.across));
        sums->across[FTEX_Y] = add_bytes(sums->across[FTEX_Y], vec_abs8(y.across));
        sums->down[FTEX_X] = add_bytes(sums->down[FTEX_X], vec_abs8(x.down));
        sums->down[FTEX_Y] = add_bytes(sums->down[FTEX_Y], vec_abs8(y.down));

        weigh_pair(x.across, y.down, FTEX_BEND, &bytes);
        vec twist = weigh_pair(x.down, y.across, FTEX_TWIST, &bytes);
        vec slanted = vec_unless(vec_equal8(x.across, vec_zero()), twist);
        vec rising = signs_differ(x.across, x.down), opposite = signs_differ(x.down, y.across);
        add_votes(&bytes.diagonals[0], vec_and(rising, slanted), opposite);
        add_votes(&bytes.diagonals[1], vec_unless(rising, slanted), opposite);
    }
    for (unsigned i = 0; i < 2; i++) {
        sums->misfit[i] = add_bytes(sums->misfit[i], bytes.misfit[i]);
        widen_votes(&sums->pairs[i], bytes.pairs[i]);
        widen_votes(&sums->diagonals[i], bytes.diagonals[i]);
    }
    vec twists = leads_of(bytes.pairs[FTEX_TWIST]), bends = leads_of(bytes.pairs[FTEX_BEND]);
    return vec_add32(vec_zip_low64(twists, bends), vec_zip_high64(twists, bends));
}

enum { VEC_WORDS = VEC_BYTES / 4 };

/* A square root is exactly rounded on every processor, so these sums are the same everywhere. */
FTEX_INLINE void add_roots(const int32_t *leads, size_t count, int32_t roots[restrict VEC_WORDS],
                           int32_t weights[restrict VEC_WORDS])
{
    for (size_t at = 0; at < count; at += VEC_WORDS)
#pragma GCC unroll 1
        for (size_t i = 0; i < VEC_WORDS; i++) {
            int32_t lead = leads[at + i], size = lead < 0 ? -lead : lead;
            int32_t root = (int32_t)(sqrtf((float)size) * FTEX_ROOT_SCALE + 0.5F);
            roots[i] += lead < 0 ? -root : root;
            weights[i] += size;
        }
}

FTEX_INLINE void total_votes(ftex_votes *total, vote_bytes sums)
{
    uint64_t weight = vec_total64(sums.weight);
    total->lead += (int64_t)(2 * vec_total64(sums.opposite)) - (int64_t)weight;
    total->weight += weight;
}

/* The four sums of the diagonals' votes in one column of regions, as 16 bits of each 64. */
FTEX_INLINE vec pack_diagonals(const vote_bytes diagonals[2])
{
    return vec_or(vec_or(diagonals[0].opposite, vec_shift_left64(diagonals[0].weight, 16)),
                  vec_or(vec_shift_left64(diagonals[1].opposite, 32),
                         vec_shift_left64(diagonals[1].weight, 48)));
}

/* `packed` has one such value for every 8 columns. */
static void count_regions(const uint64_t *packed, size_t count, ftex_slope_tally *tally)
{
    enum { PER_REGION = FTEX_REGION_SIDE / 8 };
    for (size_t at = 0; at < count; at += PER_REGION) {
        uint64_t sums = 0;
        for (size_t i = at; i < FTEX_MIN(at + PER_REGION, count); i++)
            sums += packed[i];
        bool opposite = true, equal = true;
        for (unsigned i = 0; i < 2; i++, sums >>= 32) {
            const int64_t weight = (uint16_t)(sums >> 16), lead = 2 * (uint16_t)sums - weight;
            tally->diagonal_twist[i].lead += lead;
            tally->diagonal_twist[i].weight += (uint64_t)weight;
            opposite &= ftex_lead_is_plain(lead, weight);
            equal &= ftex_lead_is_plain(-lead, weight);
        }
        tally->plain_regions[0] += opposite;
        tally->plain_regions[1] += equal;
    }
}

static void tally_slopes(const uint8_t *const planes[2], const ftex_planes *tile,
                         ftex_slope_tally *tally)
{
    slope_sums sums = {.misfit = {vec_zero()}};
    int32_t leads[FTEX_TILE_WIDTH / 4 * (FTEX_REGION_SIDE / FTEX_PATCH_SIDE)];
    int32_t roots[VEC_WORDS] = {0}, weights[VEC_WORDS] = {0};
    uint64_t diagonals[FTEX_TILE_WIDTH / 8];
    const size_t width = tile->width / 2 * 2;
    const bool is_whole = tile->width == FTEX_TILE_WIDTH && tile->height == FTEX_TILE_HEIGHT;
    const uint32_t height = is_whole ? FTEX_TILE_HEIGHT / 2 : tile->height / 4 * 4;
    for (uint32_t top = 0; top < height; top += FTEX_REGION_SIDE) {
        size_t x = 0, count = 0;
        for (; x < width; x += VEC_BYTES) {
            const vec mask = vec_first_bytes(width - x);
            sums.diagonals[0] = sums.diagonals[1] = (vote_bytes){vec_zero(), vec_zero()};
            for (uint32_t y = top; y < FTEX_MIN(top + FTEX_REGION_SIDE, height);
                 y += FTEX_PATCH_SIDE, count += VEC_WORDS)
                vec_store(leads + count,
                          weigh_patches(planes, y * tile->stride + x, tile->stride,
                                        FTEX_MIN(height - y, FTEX_PATCH_SIDE) / 4, mask, &sums));
            vec_store(diagonals + x / 8, pack_diagonals(sums.diagonals));
        }
        add_roots(leads, count, roots, weights);
        count_regions(diagonals, x / 8, tally);
    }

    tally->cells += width * (height / 4);
    for (unsigned i = 0; i < 2; i++) {
        tally->across[i] += vec_total64(sums.across[i]);
        tally->down[i] += vec_total64(sums.down[i]);
        tally->pairs[i].misfit += vec_total64(sums.misfit[i]);
        total_votes(&tally->pairs[i].cells, sums.pairs[i]);
    }
    for (size_t i = 0; i < VEC_WORDS; i++) {
        tally->pairs[i / 2 % 2].patch_roots += roots[i];
        tally->pairs[i / 2 % 2].patch_weight += (uint32_t)weights[i];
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

FTEX_INLINE vec box_of(const uint8_t *top, size_t stride)
{
    const vec sum = vec_add16(vec_dot_u8_s8(vec_load(top), vec_set8(1)),
                              vec_dot_u8_s8(vec_load(top + stride), vec_set8(1)));
    return vec_shift_right16(vec_add16(sum, vec_set16(2)), 2);
}

static void slopes_of_half(ftex_planes *tile, unsigned x_channel, unsigned y_channel,
                           ftex_slope_tally *tally)
{
    uint8_t *const planes[2] = {tile->channel[x_channel], tile->channel[y_channel]};
    const size_t stride = tile->stride;
    tile->width /= 2;
    tile->height /= 2;
    for (unsigned axis = 0; axis < 2; axis++)
        for (uint32_t y = 0; y < tile->height; y++)
            for (size_t x = 0; x < tile->width; x += VEC_BYTES) {
                const uint8_t *from = planes[axis] + 2 * (y * stride + x);
                const vec halves =
                    vec_pack_u8(box_of(from, stride), box_of(from + VEC_BYTES, stride));
                vec_store(planes[axis] + y * stride + x, vec_order64(halves));
            }
    if (tile->height >= 4)
        tally_slopes((const uint8_t *const[]){planes[FTEX_X], planes[FTEX_Y]}, tile, tally);
}

static bool is_opaque(const ftex_planes *planes)
{
    const size_t last = (planes->width - 1) / VEC_BYTES * VEC_BYTES;
    for (uint32_t y = 0; y < planes->height; y++) {
        const uint8_t *row = ftex_planes_row(planes, FTEX_ALPHA, y);
        vec solid = vec_or(vec_load(row + last),
                           vec_unless(vec_first_bytes(planes->width - last), vec_set8(255)));
        for (size_t x = 0; x < last; x += VEC_BYTES)
            solid = vec_and(solid, vec_load(row + x));
        if (vec_any(vec_xor(solid, vec_set8(255))))
            return false;
    }
    return true;
}

static uint64_t count_at_least(const ftex_planes *planes, unsigned channel, uint8_t code)
{
    uint64_t count = 0;
    for (uint32_t y = 0; y < planes->height; y++) {
        const uint8_t *row = ftex_planes_row(planes, channel, y);
        uint16_t in_row = 0;
        for (size_t x = 0; x < planes->width; x++)
            in_row += row[x] >= code;
        count += in_row;
    }
    return count;
}

static uint64_t sum_seams(const uint8_t *row, size_t width)
{
    const vec before_seam = vec_shift_right64(vec_shift_left64(vec_set8(255), 56), 32);
    vec steps = vec_zero();
    for (size_t x = 0; x < width; x += VEC_BYTES) {
        vec codes = vec_and(vec_first_bytes(width - x), vec_load(row + x));
        steps = vec_add64(steps,
                          vec_distance_sum_u8(vec_and(before_seam, codes),
                                              vec_and(before_seam, vec_shift_right64(codes, 8))));
    }
    return vec_total64(steps);
}

const ftex_tally_kernels FTEX_PER_ISA(ftex_tally) = {tally_fit, tally_vectors,  slopes_of_half,
                                                     is_opaque, count_at_least, sum_seams};
