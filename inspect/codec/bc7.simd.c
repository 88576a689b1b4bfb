/* BC7. Blocks are sorted by mode first, so that each routine runs without a branch. Fields are
 * extracted with lookups and multiplications: no pdep, which is slow on AMD before Zen 3. */
#include "inspect/codec/bc7.h"

#include <pthread.h>

#include "inspect/codec/batch.h"

/* A variant is a mode with its rotation and selector, all of which lie in a block's first byte.
 * Variants 0 to 8 are the modes without either, and the reserved one. */
enum { FIRST_OF_MODE_4 = 9, FIRST_OF_MODE_5 = FIRST_OF_MODE_4 + 8, VARIANTS = FIRST_OF_MODE_5 + 4 };

typedef struct partition_plan {
    uint8_t subset_offset[16]; /* four times each texel's subset: where its endpoints lie */
    uint64_t from_anchor[2];   /* the index bits from each later anchor's missing bit upward */
} partition_plan;

static uint8_t variant_of[256];
static partition_plan plans[4][64]; /* by mode; mode 7 has the same as mode 3 */

static void plan_partition(const ftex_bc7_mode *mode, unsigned partition, partition_plan *plan)
{
    for (unsigned i = 0; i < 16; i++)
        plan->subset_offset[i] = 4 * (ftex_bc7_partitions[mode->subsets - 2][partition][i] - '0');
    unsigned first = ftex_bc7_anchor(mode->subsets, partition, 1);
    unsigned last = ftex_bc7_anchor(mode->subsets, partition, mode->subsets - 1U);
    plan->from_anchor[0] = UINT64_MAX << ((FTEX_MIN(first, last) + 1) * mode->index - 1);
    plan->from_anchor[1] = UINT64_MAX << ((FTEX_MAX(first, last) + 1) * mode->index - 1);
}

static void make_plans(void)
{
    for (unsigned byte = 0; byte < 256; byte++) {
        unsigned mode = ftex_bc7_mode_of(&(uint8_t){(uint8_t)byte});
        variant_of[byte] = (uint8_t)(mode == 4   ? FIRST_OF_MODE_4 + (byte >> 5)
                                     : mode == 5 ? FIRST_OF_MODE_5 + (byte >> 6)
                                                 : mode);
    }
    for (unsigned mode = 0; mode < FTEX_COUNT(plans); mode++)
        for (unsigned partition = 0; partition < 64; partition++)
            plan_partition(&ftex_bc7_modes[mode], partition, &plans[mode][partition]);
}

/* Where the fields lie. Everything down to decode_lanes folds to constants for a given mode. */

FTEX_INLINE unsigned endpoint_start(unsigned m, unsigned channel)
{
    const ftex_bc7_mode *mode = &ftex_bc7_modes[m];
    return m + 1 + mode->partition + mode->rotation + mode->selector +
           channel * 2 * mode->subsets * mode->color;
}

FTEX_INLINE unsigned p_start(unsigned m)
{
    return endpoint_start(m, FTEX_ALPHA) + 2U * ftex_bc7_modes[m].subsets * ftex_bc7_modes[m].alpha;
}

FTEX_INLINE unsigned index_start(unsigned m)
{
    const ftex_bc7_mode *mode = &ftex_bc7_modes[m];
    return p_start(m) + mode->subsets * (2U * mode->endpoint_p + mode->subset_p);
}

/* Endpoints are unpacked to words, as many channels to a vector as fit: 4, 2 or 1. */
FTEX_INLINE unsigned channels_per_vector(unsigned m)
{
    return 4 / ftex_bc7_modes[m].subsets;
}

typedef struct endpoint_field {
    unsigned bit, width, p_bit;
} endpoint_field;

/* The field for word i of the vector that starts at `channel`. Spare words repeat one. */
FTEX_INLINE endpoint_field endpoint_at(unsigned i, unsigned m, unsigned channel)
{
    const ftex_bc7_mode *mode = &ftex_bc7_modes[m];
    unsigned ends = 2U * mode->subsets, end = i % ends;
    channel += i / ends % channels_per_vector(m);
    if (channel == FTEX_ALPHA && !mode->alpha)
        channel = FTEX_BLUE;
    unsigned width = channel == FTEX_ALPHA ? mode->alpha : mode->color;
    return (endpoint_field){endpoint_start(m, channel) + end * width, width,
                            p_start(m) + (mode->endpoint_p ? end : end / 2)};
}

typedef enum { BYTES, RAISE, MASK, P_BYTES, P_RAISE, P_MASK, REPEAT } endpoint_constant;

FTEX_INLINE unsigned endpoint_word(unsigned i, unsigned m, unsigned channel, endpoint_constant what)
{
    endpoint_field field = endpoint_at(i, m, channel);
    unsigned p_width = ftex_bc7_modes[m].endpoint_p + ftex_bc7_modes[m].subset_p;
    switch (what) {
    case BYTES:
        return bytes_at(field.bit);
    case RAISE:
        return raise_by(field.bit, field.width);
    case MASK:
        return 0xFFFFU << (16 - field.width);
    case P_BYTES:
        return bytes_at(field.p_bit);
    case P_RAISE:
        return raise_by(field.p_bit, field.width + p_width);
    case P_MASK:
        return 0x8000U >> field.width;
    default:
        return 0x10000U >> (field.width + p_width);
    }
}

/* Leaves each endpoint, widened to 8 bits, in the high byte of its word. */
FTEX_INLINE vec unpack_endpoints(vec block, unsigned m, unsigned channel)
{
    const ftex_bc7_mode *mode = &ftex_bc7_modes[m];
#define CONSTANT(what) EACH_WORD(endpoint_word, m, channel, what)
    vec ends =
        vec_and(vec_mul16(vec_lookup(block, CONSTANT(BYTES)), CONSTANT(RAISE)), CONSTANT(MASK));
    if (mode->endpoint_p || mode->subset_p) {
        vec p = vec_mul16(vec_lookup(block, CONSTANT(P_BYTES)), CONSTANT(P_RAISE));
        ends = vec_or(ends, vec_and(p, CONSTANT(P_MASK)));
    }
    if (mode->color + mode->endpoint_p < 8)
        ends = vec_or(ends, vec_mul_high_u16(ends, CONSTANT(REPEAT)));
#undef CONSTANT
    return ends;
}

FTEX_INLINE unsigned window_bytes(unsigned i, unsigned first_byte)
{
    return (first_byte + i % 4 * 2) * 0x0101 + 0x0100;
}

/* Adding a number's upper bits to it shifts them up by one, which inserts a zero below them. */
FTEX_INLINE vec insert_zero(vec bits, vec upper_mask)
{
    return vec_add64(bits, vec_and(bits, upper_mask));
}

FTEX_INLINE vec each_half(uint64_t value)
{
    return vec_load_each_lane(((const uint64_t[2]){value, value}));
}

/* The indices that start at `bit`, in both halves of each lane, with texel 0's made full width. */
FTEX_INLINE vec index_bits(vec block, unsigned bit, unsigned width)
{
    unsigned first_byte = FTEX_MIN(bit / 8, 8);
    vec bits = vec_lookup(block, EACH_WORD(window_bytes, first_byte));
    bits = vec_shift_right64(bits, bit - 8 * first_byte);
    return insert_zero(bits, each_half(UINT64_MAX << (width - 1)));
}

/* Byte pairs for texels 0 to 7 and 8 to 15: weights, or where their endpoints lie. */
typedef struct texel_pairs {
    vec low, high;
} texel_pairs;

FTEX_INLINE texel_pairs zip(vec first, vec second)
{
    return (texel_pairs){vec_zip_low8(first, second), vec_zip_high8(first, second)};
}

FTEX_INLINE texel_pairs weights_of(vec bits, unsigned width)
{
    vec weights =
        vec_lookup(vec_load_each_lane(ftex_bc7_weights[width]), spread_indices(bits, 0, width));
    return zip(vec_sub8(vec_set8(64), weights), weights);
}

FTEX_INLINE vec interpolate(vec endpoints, texel_pairs where, texel_pairs weights)
{
    vec low = vec_dot_u8_s8(vec_lookup(endpoints, where.low), weights.low);
    vec high = vec_dot_u8_s8(vec_lookup(endpoints, where.high), weights.high);
    vec over_64 = vec_set16(512);
    return vec_pack_u8(vec_mul_round16(low, over_64), vec_mul_round16(high, over_64));
}

/* Restores the later anchors' top bits, and returns each texel's subset offset. */
FTEX_INLINE vec apply_partitions(unsigned m, const uint8_t *const blocks[VEC_LANES], vec *indices)
{
    const ftex_bc7_mode *mode = &ftex_bc7_modes[m];
    const uint8_t *offsets[VEC_LANES], *anchors[VEC_LANES];
    for (unsigned lane = 0; lane < VEC_LANES; lane++) {
        unsigned partition =
            ftex_load_le16(blocks[lane]) >> (m + 1) & ((1U << mode->partition) - 1);
        const partition_plan *plan = &plans[m % 4][partition];
        offsets[lane] = plan->subset_offset;
        anchors[lane] = (const uint8_t *)plan->from_anchor;
    }
    vec masks = vec_gather(anchors);
    *indices = insert_zero(*indices, masks);
    if (mode->subsets == 3)
        *indices = insert_zero(*indices, vec_zip_high64(masks, masks));
    return vec_gather(offsets);
}

/* Decodes the blocks that lie at these offsets in `source`, to the same offsets in `planes`. */
FTEX_INLINE void decode_lanes(unsigned m, bool selector, const uint8_t *source,
                              const size_t at[VEC_LANES], uint8_t *const planes[FTEX_CHANNELS])
{
    const ftex_bc7_mode *mode = &ftex_bc7_modes[m];
    const uint8_t *blocks[VEC_LANES];
    for (unsigned lane = 0; lane < VEC_LANES; lane++)
        blocks[lane] = source + at[lane];
    vec block = vec_gather(blocks);

    vec indices = index_bits(block, index_start(m), mode->index);
    vec subsets = mode->subsets > 1 ? apply_partitions(m, blocks, &indices) : vec_zero();
    texel_pairs first = weights_of(indices, mode->index), second = first;
    if (mode->second_index) {
        unsigned start = index_start(m) + 16U * mode->index - 1;
        second = weights_of(index_bits(block, start, mode->second_index), mode->second_index);
    }

    texel_pairs subset_pairs = zip(subsets, subsets);
    vec endpoints = vec_zero();
#pragma GCC unroll 4
    for (unsigned c = 0; c < FTEX_CHANNELS; c++) {
        if (c == FTEX_ALPHA && !mode->alpha) {
            vec_scatter(planes[c], at, vec_set8(255));
            break;
        }
        unsigned slot = c % channels_per_vector(m);
        if (slot == 0)
            endpoints = unpack_endpoints(block, m, c);
        vec high_bytes = vec_set16(0x0301 + 0x0404 * slot * mode->subsets);
        texel_pairs where = {high_bytes, high_bytes};
        if (mode->subsets > 1)
            where = (texel_pairs){vec_add8(subset_pairs.low, high_bytes),
                                  vec_add8(subset_pairs.high, high_bytes)};
        bool uses_second = (c == FTEX_ALPHA) != selector;
        vec_scatter(planes[c], at, interpolate(endpoints, where, uses_second ? second : first));
    }
}

/* `offsets` has been padded to whole vectors. */
FTEX_INLINE void decode_variant(unsigned m, unsigned rotation, bool selector, const uint8_t *source,
                                const uint16_t *offsets, size_t count, ftex_batch *batch)
{
    uint8_t *const planes[FTEX_CHANNELS] = {batch->channel[rotation == 1 ? FTEX_ALPHA : FTEX_RED],
                                            batch->channel[rotation == 2 ? FTEX_ALPHA : FTEX_GREEN],
                                            batch->channel[rotation == 3 ? FTEX_ALPHA : FTEX_BLUE],
                                            batch->channel[(rotation + 3) % 4]};
    for (size_t i = 0; i < count; i += VEC_LANES) {
        size_t at[VEC_LANES];
        for (unsigned lane = 0; lane < VEC_LANES; lane++)
            at[lane] = offsets[i + lane];
        if (m < FTEX_BC7_MODES)
            decode_lanes(m, selector, source, at, planes);
        else
            for (unsigned c = 0; c < FTEX_CHANNELS; c++)
                vec_scatter(planes[c], at, vec_zero());
    }
}

/* Returns the variant's mode. */
static unsigned decode_sorted(unsigned variant, const uint8_t *source, const uint16_t *offsets,
                              size_t count, ftex_batch *batch)
{
#define DECODE_AS(m, rotation, selector)                                                           \
    (decode_variant(m, rotation, selector, source, offsets, count, batch), m)
    if (variant >= FIRST_OF_MODE_5)
        return DECODE_AS(5, variant - FIRST_OF_MODE_5, false);
    if (variant >= FIRST_OF_MODE_4 + 4)
        return DECODE_AS(4, variant - FIRST_OF_MODE_4 - 4, true);
    if (variant >= FIRST_OF_MODE_4)
        return DECODE_AS(4, variant - FIRST_OF_MODE_4, false);
    switch (variant) {
    case 0:
        return DECODE_AS(0, 0, false);
    case 1:
        return DECODE_AS(1, 0, false);
    case 2:
        return DECODE_AS(2, 0, false);
    case 3:
        return DECODE_AS(3, 0, false);
    case 6:
        return DECODE_AS(6, 0, false);
    case 7:
        return DECODE_AS(7, 0, false);
    default:
        return DECODE_AS(FTEX_BC7_RESERVED, 0, false);
    }
#undef DECODE_AS
}

void FTEX_PER_ISA(ftex_decode_bc7_batch)(const uint8_t *blocks, size_t count, ftex_batch *batch,
                                         ftex_mode_census *census)
{
    static pthread_once_t planned = PTHREAD_ONCE_INIT;
    pthread_once(&planned, make_plans);

    uint16_t offsets[VARIANTS][BATCH_BLOCKS + VEC_LANES];
    uint16_t *ends[VARIANTS];
    for (unsigned variant = 0; variant < VARIANTS; variant++)
        ends[variant] = offsets[variant];
#pragma GCC unroll 4
    for (size_t at = 0; at < 16 * count; at += 16)
        *ends[variant_of[blocks[at]]]++ = (uint16_t)at;

    for (unsigned variant = 0; variant < VARIANTS; variant++) {
        size_t found = (size_t)(ends[variant] - offsets[variant]);
        if (found == 0)
            continue;
        for (unsigned lane = 0; lane < VEC_LANES; lane++)
            ends[variant][lane] = offsets[variant][0];
        unsigned mode = decode_sorted(variant, blocks, offsets[variant], found, batch);
        if (census)
            census->blocks[mode] += found;
    }
}
