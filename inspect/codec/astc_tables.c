#include "inspect/codec/astc_tables.h"

#include <pthread.h>
#include <stdatomic.h>

enum { SIZES = FTEX_ASTC_12X12 - FTEX_ASTC_4X4 + 1 };

static ftex_astc_sequence_plans sequences;
static uint64_t digits[2][256]; /* trits, quints */
static uint8_t weights[FTEX_ASTC_WEIGHT_RANGES][32], color_values[FTEX_ASTC_RANGES][256];

static void plan_pick(ftex_astc_picker *picker, unsigned number, unsigned bit, unsigned mask)
{
    picker->bytes[number % 2][number / 2] = bit / 8 % 16 | (bit / 8 + 1) % 16 << 8;
    picker->raise[number % 2][number / 2] = 256 >> bit % 8;
    picker->mask[number] = mask;
}

static void plan_sequence(ftex_astc_sequence_plan *plan, ftex_astc_range range, unsigned start,
                          unsigned count, const uint8_t *meanings)
{
    const ftex_astc_packing *packing = ftex_astc_packing_of(range.radix);
    for (unsigned i = 0; i < count; i++) {
        const unsigned bit = start + ftex_astc_sequence_bits(range, i);
        const uint8_t *piece = packing->piece_starts + i % packing->numbers;
        plan_pick(&plan->low_bits, i, bit, (1U << range.bits) - 1);
        plan_pick(&plan->pieces, i, bit + range.bits - piece[0],
                  (1U << piece[1]) - (1U << piece[0]));
    }
    plan->adder = UINT64_C(0x0101010101010101) << 8 * (8 - packing->numbers);
    plan->digits = digits[range.radix == 5];
    plan->meanings = meanings;
    plan->digit_scale = 1U << range.bits;
    plan->group_size = packing->numbers;
}

static void plan_sequences(void)
{
    for (unsigned packed = 0; packed < 256; packed++)
        for (unsigned quints = 0; quints < 2; quints++)
            ftex_astc_unpack_digits(quints ? 5 : 3, packed, (uint8_t *)&digits[quints][packed]);
    for (unsigned r = 0; r < FTEX_ASTC_WEIGHT_RANGES; r++) {
        const ftex_astc_range range = ftex_astc_ranges[r];
        for (unsigned number = 0; number < 1U * range.radix << range.bits; number++)
            weights[r][number] = ftex_astc_weight(range, number);
        plan_sequence(&sequences.weights[r], range, 0, FTEX_ASTC_MOST_WEIGHTS, weights[r]);
    }
    for (unsigned r = FTEX_ASTC_LEAST_COLOR_RANGE; r < FTEX_ASTC_RANGES; r++) {
        const ftex_astc_range range = ftex_astc_ranges[r];
        for (unsigned number = 0; number < 1U * range.radix << range.bits; number++)
            color_values[r][number] = ftex_astc_color_value(range, number);
        for (unsigned several = 0; several < 2; several++)
            plan_sequence(&sequences.colors[several][r], range, ftex_astc_values_start(1 + several),
                          FTEX_ASTC_MOST_VALUES, color_values[r]);
    }
    for (unsigned pairs = 1; pairs < FTEX_COUNT(sequences.color_ranges); pairs++)
        for (int bits = 0; bits < 8 * FTEX_ASTC_BYTES; bits++)
            sequences.color_ranges[pairs][bits] = ftex_astc_color_range(2 * pairs, bits);
}

static void plan_infill(const ftex_format *format, ftex_astc_grid grid, ftex_astc_tables *tables)
{
    ftex_astc_infill *infill = &tables->infills[grid.height - 2][grid.width - 2];
    if (infill->shares[0][0][0]) /* another code has the same sides */
        return;
    const unsigned texels = ftex_block_texels(format);
    for (unsigned i = 0; i < texels; i++) {
        const ftex_astc_taps taps =
            ftex_astc_taps_of(format, grid, tables->places[i][0], tables->places[i][1]);
        infill->taps[i][0] = taps.first;
        infill->windows[i / 8] = i % 8 ? FTEX_MIN(infill->windows[i / 8], taps.first) : taps.first;
        for (unsigned tap = 0; tap < 4; tap++)
            infill->shares[tap / 2][i][tap % 2] = taps.shares[tap];
    }
    for (unsigned i = 0; i < texels; i++) {
        infill->taps[i][0] -= infill->windows[i / 8];
        infill->taps[i][1] = infill->taps[i][0] + 1;
    }
}

static void make_tables(const ftex_format *format, ftex_astc_tables *tables)
{
    static pthread_once_t planned = PTHREAD_ONCE_INIT;
    pthread_once(&planned, plan_sequences);
    tables->sequences = &sequences;
    for (unsigned i = 0; i < ftex_block_texels(format); i++) {
        tables->places[i][0] = i % ftex_block_width(format);
        tables->places[i][1] = i / ftex_block_width(format);
    }
    for (unsigned code = 0; code < FTEX_ASTC_GRID_CODES; code++) {
        tables->grids[code] = ftex_astc_grid_of(format, code);
        if (tables->grids[code].count)
            plan_infill(format, tables->grids[code], tables);
    }
}

const ftex_astc_tables *ftex_astc_tables_of(const ftex_format *format)
{
    static ftex_astc_tables tables[SIZES];
    static atomic_bool is_made[SIZES];
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    const size_t size = format->codec - FTEX_ASTC_4X4;
    if (!is_made[size]) {
        pthread_mutex_lock(&lock);
        if (!is_made[size])
            make_tables(format, &tables[size]);
        is_made[size] = true;
        pthread_mutex_unlock(&lock);
    }
    return &tables[size];
}

static ftex_astc_profile profile_of(const ftex_astc_tables *tables, const uint8_t *block)
{
    return ftex_astc_profile_of(block, tables->grids[ftex_load_le16(block) % FTEX_ASTC_GRID_CODES]);
}

bool ftex_astc_is_invalid(const ftex_format *format, const uint8_t *block)
{
    return profile_of(ftex_astc_tables_of(format), block) != FTEX_ASTC_LDR;
}

/* The first word clears most blocks, and takes no branch to do so. */
static bool may_be_hdr(uint32_t head)
{
    const bool has_partitions = head >> 11 & 3, has_several_modes = head >> 23 & 3;
    const bool is_constant = (head & 0x1FF) == 0x1FC;
    const bool by_modes = ftex_astc_is_hdr_mode(head >> (13 + 12 * has_partitions) & 15) |
                          (has_partitions & has_several_modes);
    return (is_constant & head >> 9) | (by_modes & !is_constant);
}

bool ftex_astc_any_hdr(const ftex_format *format, const uint8_t *blocks, size_t count)
{
    enum { AT_ONCE = 512 };
    const ftex_astc_tables *tables = ftex_astc_tables_of(format);
    for (size_t first = 0; first < count; first += AT_ONCE) {
        const uint8_t *run = blocks + FTEX_ASTC_BYTES * first;
        const size_t size = FTEX_ASTC_BYTES * FTEX_MIN(count - first, AT_ONCE);
        uint16_t suspects[AT_ONCE] = {0};
        size_t found = 0;
        for (size_t at = 0; at < size; at += FTEX_ASTC_BYTES) {
            suspects[found] = (uint16_t)at;
            found += may_be_hdr(ftex_load_le32(run + at));
        }
        for (size_t i = 0; i < found; i++)
            if (profile_of(tables, run + suspects[i]) == FTEX_ASTC_HDR)
                return true;
    }
    return false;
}

bool ftex_astc_any_illegal(const ftex_format *format, const uint8_t *blocks, size_t count)
{
    const ftex_astc_tables *tables = ftex_astc_tables_of(format);
    for (size_t i = 0; i < count; i++)
        if (profile_of(tables, blocks + FTEX_ASTC_BYTES * i) == FTEX_ASTC_ILLEGAL)
            return true;
    return false;
}
