/* How ASTC's fields are coded: the formulas that the plain decoder calls, and that the vector one
 * has tables of. */
#include "inspect/codec/astc.h"

#include "inspect/codec/bits.h"

const ftex_astc_range ftex_astc_ranges[FTEX_ASTC_RANGES] = {
    {1, 1}, {3, 0}, {1, 2}, {5, 0}, {3, 1}, {1, 3}, {5, 1}, {3, 2}, {1, 4}, {5, 2}, {3, 3},
    {1, 5}, {5, 3}, {3, 4}, {1, 6}, {5, 4}, {3, 5}, {1, 7}, {5, 5}, {3, 6}, {1, 8}};

const ftex_astc_packing *ftex_astc_packing_of(unsigned radix)
{
    static const ftex_astc_packing packings[] = {
        {5, {0}}, {5, {0, 2, 4, 5, 7, 8}}, {3, {0, 3, 5, 7}}};
    return &packings[radix / 2];
}

static void unpack_trits(unsigned packed, uint8_t digits[5])
{
    const bool two_twos = (packed >> 2 & 7) == 7, last_is_two = (packed >> 5 & 3) == 3;
    const unsigned rest = two_twos ? (packed >> 5) << 2 | (packed & 3) : packed & 31;
    digits[4] = two_twos || last_is_two ? 2 : packed >> 7;
    digits[3] = two_twos ? 2 : last_is_two ? packed >> 7 : packed >> 5 & 3;
    const unsigned low = rest & 3, middle = rest >> 2 & 3, high = rest >> 4;
    digits[2] = low == 3 || middle == 3 ? 2 : high;
    digits[1] = low == 3 ? high : FTEX_MIN(middle, 2);
    digits[0] = low == 3 ? FTEX_MIN(middle, 2) : low;
}

static void unpack_quints(unsigned packed, uint8_t digits[5])
{
    const unsigned middle = packed >> 3 & 3, high = packed >> 5 & 3;
    const bool escapes = (packed & 6) == 6;
    if (escapes && high == 0) {
        digits[0] = digits[1] = 4;
        digits[2] = packed & 1 ? 4 : middle;
        return;
    }
    const unsigned low = escapes ? (3 - high) << 1 | (packed & 1) : packed & 7;
    digits[2] = escapes ? 4 : high;
    digits[1] = low == 5 ? 4 : middle;
    digits[0] = low == 5 ? middle : low;
}

void ftex_astc_unpack_digits(unsigned radix, unsigned packed, uint8_t digits[5])
{
    if (radix == 5)
        unpack_quints(packed, digits);
    else
        unpack_trits(packed, digits); /* zeros, where nothing is packed */
}

unsigned ftex_astc_sequence_bits(ftex_astc_range range, unsigned count)
{
    const unsigned fifteenths = range.radix == 3 ? 24 : range.radix == 5 ? 35 : 0;
    return count * range.bits + (count * fifteenths + 14) / 15;
}

unsigned ftex_astc_color_range(unsigned count, int bits)
{
    unsigned range = FTEX_ASTC_RANGES - 1;
    while (range > FTEX_ASTC_LEAST_COLOR_RANGE &&
           (int)ftex_astc_sequence_bits(ftex_astc_ranges[range], count) > bits)
        range--;
    return range;
}

static unsigned repeat_bits(unsigned value, unsigned bits, unsigned wanted)
{
    unsigned repeated = 0, filled = 0;
    for (; filled < wanted; filled += bits)
        repeated = repeated << bits | value;
    return repeated >> (filled - wanted);
}

/* A number with a digit lies so far from one end of the scale, and its lowest bit says which. That
 * is, in quarters, the digit times `digit`, plus sixteenths of its other low bits times `bits`. */
typedef struct scale {
    uint16_t digit, bits;
} scale;

static unsigned apply_scale(scale by, ftex_astc_range range, unsigned number, unsigned most)
{
    const unsigned digit = number >> range.bits, low = number & ((1U << range.bits) - 1);
    const unsigned from_end = (digit * by.digit + low / 2 * by.bits / 16) / 4;
    return low % 2 ? most - from_end : from_end;
}

uint8_t ftex_astc_color_value(ftex_astc_range range, unsigned number)
{
    static const scale scales[2][6] = {
        {{204, 0}, {93, 0x1160}, {44, 0x850}, {22, 0x410}, {11, 0x204}, {5, 0x101}},
        {{113, 0}, {54, 0x10C0}, {26, 0x828}, {13, 0x408}, {6, 0x202}}};
    return range.radix == 1
               ? repeat_bits(number, range.bits, 8)
               : apply_scale(scales[range.radix == 5][range.bits - 1], range, number, 255);
}

uint8_t ftex_astc_weight(ftex_astc_range range, unsigned number)
{
    static const scale scales[2][3] = {{{50, 0}, {23, 0x450}, {11, 0x210}}, {{28, 0}, {13, 0x420}}};
    if (range.bits == 0)
        return 64 * number / (range.radix - 1U);
    const unsigned weight =
        range.radix == 1 ? repeat_bits(number, range.bits, 6)
                         : apply_scale(scales[range.radix == 5][range.bits - 1], range, number, 63);
    return weight + (weight > 32);
}

/* Such a code has its height where the others have their planes and precision. */
static bool is_large_grid(unsigned code)
{
    return (code & 0x183) == 0x100;
}

/* Sides of 0 for a reserved code. The count and the bits are left out. */
static ftex_astc_grid named_grid(unsigned code)
{
    const uint8_t a = code >> 5 & 3, b = code >> 7 & 3, planes = (code >> 10) + 1;
    const unsigned coarse = code & 3 ? code & 3 : code >> 2 & 3, row = code >> 2 & 3;
    if (coarse == 0)
        return (ftex_astc_grid){0};
    const uint8_t low_range = 2 * (coarse - 1) + (code >> 4 & 1);
    if (is_large_grid(code))
        return (ftex_astc_grid){a + 6, (code >> 9) + 6, 1, .range = low_range};
    const uint8_t sides[2][5][2] = {
        {{b + 4, a + 2}, {b + 8, a + 2}, {a + 2, b + 8}, {a + 2, b + 6}, {b, a + 2}},
        {{12, a + 2}, {a + 2, 12}, {0, 0}, {6, 10}, {10, 6}}};
    const uint8_t *side = code & 3 ? sides[0][row + (row == 3 && b >= 2)]
                          : b < 3  ? sides[1][b]
                          : a < 2  ? sides[1][3 + a]
                                   : sides[1][2];
    return (ftex_astc_grid){side[0], side[1], planes, .range = low_range + 6 * (code >> 9 & 1)};
}

ftex_astc_grid ftex_astc_grid_of(const ftex_format *format, unsigned code)
{
    enum { FEWEST_BITS = 24, MOST_BITS = 96 };
    ftex_astc_grid grid = named_grid(code % FTEX_ASTC_GRID_CODES);
    const unsigned count = 1U * grid.width * grid.height * grid.planes;
    const unsigned bits = ftex_astc_sequence_bits(ftex_astc_ranges[grid.range], count);
    if (grid.width > ftex_block_width(format) || grid.height > ftex_block_height(format) ||
        count > FTEX_ASTC_MOST_WEIGHTS || bits < FEWEST_BITS || bits > MOST_BITS)
        return (ftex_astc_grid){0};
    grid.count = count;
    grid.bits = bits;
    return grid;
}

unsigned ftex_astc_mode_of(const uint8_t *block)
{
    const unsigned head = ftex_load_le16(block);
    const bool two_planes = head >> 10 & 1 && !is_large_grid(head);
    return ftex_astc_is_constant(block) ? 0 : (head >> 11 & 3) + 1 + 4 * two_planes;
}

/* In sixteenths of a step from one weight to the next. */
static unsigned place_in_grid(unsigned texel, unsigned texels, unsigned weights)
{
    return ((1024 + texels / 2) / (texels - 1) * texel * (weights - 1) + 32) / 64;
}

ftex_astc_taps ftex_astc_taps_of(const ftex_format *format, ftex_astc_grid grid, unsigned x,
                                 unsigned y)
{
    const unsigned across = place_in_grid(x, ftex_block_width(format), grid.width);
    const unsigned down = place_in_grid(y, ftex_block_height(format), grid.height);
    const unsigned right = across % 16, below = down % 16, both = (right * below + 8) / 16;
    return (ftex_astc_taps){across / 16 + down / 16 * grid.width,
                            {16 + both - right - below, right - both, below - both, both}};
}

static uint32_t scramble(uint32_t seed)
{
    seed ^= seed >> 15;
    seed *= (1 - (1U << 17)) * (1 + (1U << 7)) * (1 + (1U << 4));
    seed ^= seed >> 5;
    seed *= 1 + (1U << 16);
    seed ^= seed >> 7;
    seed ^= seed >> 3;
    seed ^= seed << 6;
    return seed ^ seed >> 17;
}

void ftex_astc_ramps_of(unsigned texels, unsigned partitions, unsigned pattern,
                        ftex_astc_ramp ramps[FTEX_ASTC_MOST_PARTITIONS])
{
    const uint32_t random = scramble(pattern + 1024 * (partitions - 1));
    const unsigned shifts[2] = {partitions == 3 ? 6 : 5, pattern & 2 ? 4 : 5};
    const unsigned steepness = texels < 31 ? 2 : 1;
    for (unsigned i = 0; i < FTEX_ASTC_MOST_PARTITIONS; i++) {
        const uint32_t own = i < partitions ? random : 0;
        const unsigned x = own >> 8 * i & 15, y = own >> (8 * i + 4) & 15;
        ramps[i] = (ftex_astc_ramp){steepness * (x * x >> shifts[pattern % 2]),
                                    steepness * (y * y >> shifts[1 - pattern % 2]),
                                    own >> (14 - 4 * i) & 63};
    }
}
