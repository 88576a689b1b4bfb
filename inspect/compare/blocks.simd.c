/* Each 32-bit word of a vector stands for one block. Sums are over its 16 texels, or scaled to
 * that from more. */
#include <string.h>

#include "inspect/compare/kernels.h"
#include "support/base/simd.h"

/* A block's mean may move by an eighth of its contrast, and its average texel by so many eighths.
 * Past a steep contrast it may hold colours that no line passes near, and the room grows three
 * times as fast. */
enum { ERROR_EIGHTHS = 3, STEEP_CONTRAST = 64 };

/* After resizing, the sharper side's contrast counts, and so many halves of it: an edge may lie
 * just outside the block. */
enum { RESAMPLED_CONTRAST_HALVES = 3 };

/* A speck would excuse itself by the contrast it brings. But no encoder multiplies or divides
 * contrast by this much, and a part of what goes beyond counts as excess. */
enum { MOST_CONTRAST_RATIO = 3, SPECK_PARTS = 4 };

typedef struct block_row {
    const ftex_planes *planes;
    uint32_t top, height;
    uint32_t y[4]; /* of a 4x4 block; the last row stands in for those past it */
} block_row;

enum { BLOCKS_AT_ONCE = VEC_BYTES / 4, LARGEST_BLOCK = 12 };

/* What is measured of some blocks side by side. */
typedef struct block_sums {
    vec error[FTEX_CHANNELS], shift[FTEX_CHANNELS]; /* the second has a sign */
    vec judged[FTEX_SIDES], all[FTEX_SIDES];        /* contrasts, in those channels */
} block_sums;

FTEX_INLINE vec load_row(const block_row *row, unsigned side, unsigned channel, size_t x, int i)
{
    return vec_load(ftex_planes_row(&row->planes[side], channel, row->y[i]) + x);
}

FTEX_INLINE vec fold_largest(vec bytes)
{
    bytes = vec_max_u8(bytes, vec_shift_right32(bytes, 16));
    return vec_and(vec_max_u8(bytes, vec_shift_right32(bytes, 8)), vec_set32(255));
}

/* Largest minus least of the rows, over the bytes of each word. */
FTEX_INLINE vec fold_range(vec most, vec least)
{
    vec full = vec_set32(255), below_full = fold_largest(vec_xor(least, vec_set8(255)));
    return vec_sub32(vec_add32(fold_largest(most), below_full), full);
}

FTEX_INLINE vec contrast_of(const block_row *row, unsigned side, unsigned first, unsigned end,
                            size_t x)
{
    vec contrast = vec_zero();
    for (unsigned c = first; c < end; c++) {
        vec most = vec_zero(), least = vec_set8(255);
        for (int i = 0; i < 4; i++) {
            vec codes = load_row(row, side, c, x, i);
            most = vec_max_u8(most, codes);
            least = vec_min_u8(least, codes);
        }
        contrast = vec_max_u16(contrast, fold_range(most, least));
    }
    return contrast;
}

/* Sums of the errors, and of the differences with their signs. */
FTEX_INLINE void sum_channel(const block_row *row, unsigned c, size_t x, bool spare_hidden,
                             vec *error, vec *shift)
{
    const vec ones = vec_set8(1);
    vec rises = vec_zero(), falls = vec_zero();
    for (int i = 0; i < 4; i++) {
        vec golden = load_row(row, 0, c, x, i);
        vec new = load_row(row, 1, c, x, i);
        if (spare_hidden) {
            vec alpha =
                vec_min_u8(load_row(row, 0, FTEX_ALPHA, x, i), load_row(row, 1, FTEX_ALPHA, x, i));
            vec hidden = vec_equal8(vec_min_u8(alpha, vec_set8(FTEX_HIDDEN_UP_TO)), alpha);
            new = vec_select(hidden, golden, new);
        }
        rises = vec_add16(rises, vec_dot_u8_s8(vec_sub_clamped_u8(new, golden), ones));
        falls = vec_add16(falls, vec_dot_u8_s8(vec_sub_clamped_u8(golden, new), ones));
    }
    vec inside = vec_first_bytes(ftex_round_up(row->planes->width, 4) - x);
    *error = vec_and(vec_dot16(vec_add16(rises, falls), vec_set16(1)), inside);
    *shift = vec_and(vec_dot16(vec_sub16(rises, falls), vec_set16(1)), inside);
}

FTEX_INLINE block_sums sum_4x4_blocks(const ftex_comparison *comparison, const block_row *row,
                                      size_t x)
{
    block_sums sums;
    for (unsigned c = 0; c < comparison->judged; c++)
        sum_channel(row, c, x, comparison->spare_hidden && c != FTEX_ALPHA, &sums.error[c],
                    &sums.shift[c]);
    for (unsigned s = 0; s < FTEX_SIDES; s++) {
        sums.judged[s] = contrast_of(row, s, 0, comparison->judged, x);
        sums.all[s] = vec_max_u16(sums.judged[s], contrast_of(row, s, comparison->judged,
                                                              comparison->side[s].encoded, x));
    }
    return sums;
}

/* Larger blocks do not fit the words of a vector. Their columns are summed first, in loops that the
 * compiler vectorises. `width` texels from `x` make up to BLOCKS_AT_ONCE of them. */

static vec large_contrast_of(const block_row *row, unsigned side, unsigned channel, size_t x,
                             size_t width, size_t block_width)
{
    uint8_t most[BLOCKS_AT_ONCE * LARGEST_BLOCK + VEC_BYTES], least[sizeof most];
    for (size_t i = 0; i < width; i += VEC_BYTES) {
        vec high = vec_zero(), low = vec_set8(255);
        for (uint32_t y = row->top; y < row->top + row->height; y++) {
            const vec codes = vec_load(ftex_planes_row(&row->planes[side], channel, y) + x + i);
            high = vec_max_u8(high, codes);
            low = vec_min_u8(low, codes);
        }
        vec_store(most + i, high);
        vec_store(least + i, low);
    }
    uint32_t ranges[BLOCKS_AT_ONCE] = {0};
    for (size_t i = 0, block = 0; i < width; block++) {
        uint8_t high = 0, low = 255;
        for (const size_t end = FTEX_MIN(i + block_width, width); i < end; i++) {
            high = FTEX_MAX(high, most[i]);
            low = FTEX_MIN(low, least[i]);
        }
        ranges[block] = high - low;
    }
    return vec_load(ranges);
}

static void sum_large_channel(const block_row *row, unsigned c, size_t x, size_t width,
                              size_t block_width, bool spare_hidden, vec *error, vec *shift)
{
    int16_t distances[BLOCKS_AT_ONCE * LARGEST_BLOCK] = {0};
    int16_t differences[BLOCKS_AT_ONCE * LARGEST_BLOCK] = {0};
    for (uint32_t y = row->top; y < row->top + row->height; y++) {
        const uint8_t *codes[FTEX_SIDES], *alphas[FTEX_SIDES];
        for (unsigned s = 0; s < FTEX_SIDES; s++) {
            codes[s] = ftex_planes_row(&row->planes[s], c, y) + x;
            alphas[s] =
                spare_hidden ? ftex_planes_row(&row->planes[s], FTEX_ALPHA, y) + x : codes[s];
        }
        for (size_t i = 0; i < width; i++) {
            const bool is_hidden =
                spare_hidden & (FTEX_MIN(alphas[0][i], alphas[1][i]) <= FTEX_HIDDEN_UP_TO);
            const int16_t difference = (int16_t)((codes[1][i] - codes[0][i]) * !is_hidden);
            differences[i] = (int16_t)(differences[i] + difference);
            distances[i] = (int16_t)(distances[i] + abs(difference));
        }
    }
    int32_t errors[BLOCKS_AT_ONCE] = {0}, shifts[BLOCKS_AT_ONCE] = {0};
    for (size_t i = 0, block = 0; i < width; block++) {
        const size_t end = FTEX_MIN(i + block_width, width);
        const int32_t texels = (int32_t)((end - i) * row->height);
        for (; i < end; i++) {
            errors[block] += distances[i];
            shifts[block] += differences[i];
        }
        errors[block] = (16 * errors[block] + texels - 1) / texels; /* up, so that a change shows */
        shifts[block] = 16 * shifts[block] / texels;
    }
    *error = vec_load(errors);
    *shift = vec_load(shifts);
}

static block_sums sum_large_blocks(const ftex_comparison *comparison, const block_row *row,
                                   size_t x)
{
    const size_t step = comparison->block_width;
    const size_t width = FTEX_MIN(BLOCKS_AT_ONCE * step, row->planes->width - x);
    block_sums sums = {0};
    for (unsigned c = 0; c < comparison->judged; c++)
        sum_large_channel(row, c, x, width, step, comparison->spare_hidden && c != FTEX_ALPHA,
                          &sums.error[c], &sums.shift[c]);
    for (unsigned s = 0; s < FTEX_SIDES; s++)
        for (unsigned c = 0; c < FTEX_MAX(comparison->judged, comparison->side[s].encoded); c++) {
            sums.all[s] = vec_max_u16(sums.all[s], large_contrast_of(row, s, c, x, width, step));
            if (c < comparison->judged)
                sums.judged[s] = sums.all[s];
        }
    return sums;
}

/* The error that contrast does not explain. Also gives twice the contrast. A large block has fewer
 * weights than texels, and may well smooth grain or a speck away. */
FTEX_INLINE vec excess_of(const ftex_comparison *comparison, const block_sums *sums, vec error,
                          vec shift, vec *doubled)
{
    const vec *judged = sums->judged, *all = sums->all;
    *doubled = comparison->resampled
                   ? vec_mul16(vec_max_u16(all[0], all[1]), vec_set32(RESAMPLED_CONTRAST_HALVES))
               : ftex_has_large_blocks(comparison)
                   ? vec_mul16(vec_max_u16(all[0], all[1]), vec_set32(2))
                   : vec_add16(all[0], all[1]);
    vec steep = vec_sub_clamped_u16(*doubled, vec_set32(2 * STEEP_CONTRAST));
    vec room = vec_add16(*doubled, vec_add16(steep, steep));
    vec excess = vec_max_u16(vec_sub_clamped_u16(shift, room),
                             vec_sub_clamped_u16(error, vec_mul16(room, vec_set32(ERROR_EIGHTHS))));
    if (comparison->resampled || comparison->spare_hidden || ftex_has_large_blocks(comparison))
        return excess;
    vec least = vec_min_u16(judged[0], judged[1]), most = vec_max_u16(judged[0], judged[1]);
    vec unjudged = vec_sub16(*doubled, vec_add16(least, most));
    vec speck = vec_sub_clamped_u16(
        most, vec_add16(vec_mul16(least, vec_set32(MOST_CONTRAST_RATIO)), unjudged));
    return vec_max_u16(excess, vec_mul16(speck, vec_set32(16 / SPECK_PARTS)));
}

/* `bins` has the bin of each block in a row of blocks. */
static void note_excess(const uint32_t *bins, ftex_rect row, uint32_t block_width,
                        ftex_excess_table *table)
{
    const uint32_t count = (uint32_t)ftex_divide_up(row.width, block_width);
    uint32_t starts[FTEX_EXCESS_BINS] = {0}, ends[FTEX_EXCESS_BINS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        ends[bins[i]] = block_width * (i + 1);
        starts[bins[count - 1 - i]] = block_width * (count - 1 - i);
    }
    for (uint32_t first = 0; first < count; first += FTEX_RUN_BLOCKS) {
        const uint32_t end = FTEX_MIN(first + FTEX_RUN_BLOCKS, count);
        uint32_t worst = 0;
        for (uint32_t i = first; i < end; i++)
            worst = FTEX_MAX(worst, bins[i]);
        table->counts[worst] += worst > FTEX_LEAST_EXCESS ? end - first : 0;
    }
    for (size_t bin = FTEX_LEAST_EXCESS + 1; bin < FTEX_EXCESS_BINS; bin++)
        if (ends[bin])
            ftex_rect_include(&table->boxes[bin],
                              (ftex_rect){row.x + starts[bin], row.y,
                                          FTEX_MIN(ends[bin], row.width) - starts[bin],
                                          row.height});
}

FTEX_INLINE int64_t total_signed(vec words)
{
    int32_t parts[VEC_BYTES / 4], total = 0;
    vec_store(parts, words);
    for (size_t i = 0; i < FTEX_COUNT(parts); i++)
        total += parts[i];
    return total;
}

FTEX_INLINE void add_block_row(const ftex_comparison *comparison, const block_row *row,
                               ftex_rect place, ftex_block_tally *tally, ftex_excess_table *table)
{
    const vec zero = vec_zero();
    vec count = zero, errors = zero, contrasts = zero, excesses = zero, largest = zero;
    vec shifts[FTEX_CHANNELS] = {zero, zero, zero, zero};
    uint32_t bins[(FTEX_MAX_SIDE + VEC_BYTES) / 4];
    for (size_t first = 0; first * comparison->block_width < place.width; first += BLOCKS_AT_ONCE) {
        const size_t x = first * comparison->block_width;
        const block_sums sums = ftex_has_large_blocks(comparison)
                                    ? sum_large_blocks(comparison, row, x)
                                    : sum_4x4_blocks(comparison, row, x);
        vec error = zero, shift = zero;
        for (unsigned c = 0; c < comparison->judged; c++) {
            shifts[c] = vec_add32(shifts[c], sums.shift[c]);
            error = vec_max_u16(error, sums.error[c]);
            shift = vec_max_u16(shift, vec_and(vec_abs16(sums.shift[c]), vec_set32(0xFFFF)));
        }
        vec changed = vec_min_u16(error, vec_set32(1));
        vec doubled, excess = excess_of(comparison, &sums, error, shift, &doubled);
        excess = vec_mul16(excess, changed);
        count = vec_add32(count, changed);
        errors = vec_add32(errors, error);
        contrasts = vec_add32(contrasts, vec_mul16(doubled, changed));
        excesses = vec_add32(excesses, excess);
        largest = vec_max_u16(largest, excess);
        vec codes = vec_shift_right32(vec_add32(excess, vec_set32(15)), 4);
        vec_store(bins + first, vec_min_u16(codes, vec_set32(FTEX_EXCESS_BINS - 1)));
    }
    uint32_t words[VEC_BYTES / 4], most = 0;
    vec_store(words, largest);
    for (size_t i = 0; i < FTEX_COUNT(words); i++)
        most = FTEX_MAX(most, words[i]);
    if (table && most > 16 * FTEX_LEAST_EXCESS)
        note_excess(bins, (ftex_rect){place.x, place.y + row->top, place.width, row->height},
                    comparison->block_width, table);
    tally->max_excess = FTEX_MAX(tally->max_excess, most);
    tally->changed += total_signed(count);
    tally->error += total_signed(errors);
    tally->doubled_contrast += total_signed(contrasts);
    tally->excess += total_signed(excesses);
    for (unsigned c = 0; c < comparison->judged; c++)
        tally->shift[c] += total_signed(shifts[c]);
}

/* Repeats the last column up to a block's edge, as encoders do. */
static void pad_columns(const ftex_planes *planes)
{
    const uint32_t width = planes->width;
    for (unsigned c = 0; width % 4 && c < FTEX_CHANNELS; c++)
        for (uint32_t y = 0; y < planes->height; y++) {
            uint8_t *end = ftex_planes_row(planes, c, y) + width;
            memset(end, end[-1], 4 - width % 4);
        }
}

static void blocks(const ftex_comparison *comparison, const ftex_planes planes[FTEX_SIDES],
                   ftex_rect place, ftex_block_tally *tally, ftex_excess_table *excess)
{
    /* The commonest case is compiled on its own, with its loops unrolled. */
    static const ftex_comparison two_channels = {
        .side = {{.encoded = 2}, {.encoded = 2}}, .block_width = 4, .block_height = 4, .judged = 2};
    const bool plain_pair = comparison->judged == 2 && comparison->side[0].encoded == 2 &&
                            comparison->side[1].encoded == 2 && !comparison->resampled &&
                            !ftex_has_large_blocks(comparison);
    pad_columns(&planes[FTEX_GOLDEN]);
    pad_columns(&planes[FTEX_NEW]);
    for (uint32_t y = 0; y < place.height; y += comparison->block_height) {
        block_row row = {.planes = planes,
                         .top = y,
                         .height = FTEX_MIN(place.height - y, comparison->block_height)};
        for (uint32_t i = 0; i < 4; i++)
            row.y[i] = FTEX_MIN(y + i, place.height - 1);
        if (plain_pair)
            add_block_row(&two_channels, &row, place, tally, excess);
        else
            add_block_row(comparison, &row, place, tally, excess);
    }
}

const ftex_block_kernel_table FTEX_PER_ISA(ftex_block_kernels) = {blocks};
