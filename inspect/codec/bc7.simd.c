/* BC7, one mode at a time. */
#include "inspect/codec/bc7.h"

#include <pthread.h>

#include "inspect/codec/lines.h"

/* A variant is a mode with its rotation and selector, all of which lie in a block's first byte.
 * Variants 0 to 8 are the modes without either, and the reserved one. */
enum { FIRST_OF_MODE_4 = 9, FIRST_OF_MODE_5 = FIRST_OF_MODE_4 + 8, VARIANTS = FIRST_OF_MODE_5 + 4 };

static uint8_t variant_of[256];
static partition_plan plans[4][64]; /* by mode; mode 7 has the same as mode 3 */

static void make_plans(void)
{
    for (unsigned byte = 0; byte < 256; byte++) {
        unsigned mode = ftex_bc7_mode_of(&(uint8_t){(uint8_t)byte});
        variant_of[byte] = (uint8_t)(mode == 4   ? FIRST_OF_MODE_4 + (byte >> 5)
                                     : mode == 5 ? FIRST_OF_MODE_5 + (byte >> 6)
                                                 : mode);
    }
    for (unsigned m = 0; m < FTEX_COUNT(plans); m++) {
        const unsigned subsets = ftex_bc7_modes[m].subsets;
        for (unsigned partition = 0; partition < 64; partition++)
            plans[m][partition] = plan_partition(
                ftex_bc7_partitions[subsets - 2][partition], ftex_bc7_anchor(subsets, partition, 1),
                ftex_bc7_anchor(subsets, partition, subsets - 1), ftex_bc7_modes[m].index);
    }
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

typedef struct endpoint_field {
    unsigned bit, width, p_bit;
} endpoint_field;

/* The field for word i of the vector that starts at `channel`. Spare words repeat one. */
FTEX_INLINE endpoint_field endpoint_at(unsigned i, unsigned m, unsigned channel)
{
    const ftex_bc7_mode *mode = &ftex_bc7_modes[m];
    unsigned ends = 2U * mode->subsets, end = i % ends;
    channel += i / ends % channels_per_vector(mode->subsets);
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

/* The indices that start at `bit`, with texel 0's made full width. */
FTEX_INLINE vec index_bits(vec block, unsigned bit, unsigned width)
{
    return insert_zero_at(bits_from(block, bit, FTEX_MIN(16 * width - 1, 128 - bit)), width - 1);
}

FTEX_INLINE vec weights_of(vec indices, unsigned width)
{
    return vec_lookup(vec_load_each_lane(ftex_bc7_weights[width]), indices);
}

FTEX_INLINE vec round_64ths(vec sums)
{
    return vec_mul_round16(sums, vec_set16(32768 / 64));
}

FTEX_INLINE vec apply_partitions(unsigned m, const lane_blocks *lanes, vec *indices)
{
    const ftex_bc7_mode *mode = &ftex_bc7_modes[m];
    const partition_plan *chosen[VEC_LANES];
    for (unsigned lane = 0; lane < VEC_LANES; lane++)
        chosen[lane] = &plans[m % 4][ftex_load_le16(lanes->bytes[lane]) >> (m + 1) &
                                     ((1U << mode->partition) - 1)];
    return apply_plans(chosen, mode->subsets, indices);
}

FTEX_INLINE void decode_lanes(unsigned m, bool selector, const lane_blocks *lanes,
                              uint8_t *const planes[FTEX_CHANNELS])
{
    const ftex_bc7_mode *mode = &ftex_bc7_modes[m];
    vec block = vec_gather(lanes->bytes);
    vec indices = index_bits(block, index_start(m), mode->index);
    vec subset_offsets = mode->subsets > 1 ? apply_partitions(m, lanes, &indices) : vec_zero();
    texel_places first = {subset_offsets, spread_indices(indices, mode->index), mode->subsets,
                          mode->index},
                 second = first;
    if (mode->second_index) {
        unsigned start = index_start(m) + 16U * mode->index - 1;
        second.index_width = mode->second_index;
        second.indices =
            spread_indices(index_bits(block, start, second.index_width), second.index_width);
    }

    vec endpoints = vec_zero();
#pragma GCC unroll 4
    for (unsigned c = 0; c < FTEX_CHANNELS; c++) {
        if (c == FTEX_ALPHA && !mode->alpha) {
            vec_scatter(planes[c], lanes->at, vec_set8(255));
            break;
        }
        unsigned slot = c % channels_per_vector(mode->subsets);
        if (slot == 0)
            endpoints = unpack_endpoints(block, m, c);
        bool uses_second = (c == FTEX_ALPHA) != selector;
        vec_scatter(planes[c], lanes->at,
                    interpolate((line_rules){weights_of, round_64ths}, endpoints, slot,
                                uses_second ? second : first));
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
        lane_blocks lanes = lanes_of(source, offsets + i);
        if (m < FTEX_BC7_MODES)
            decode_lanes(m, selector, &lanes, planes);
        else
            for (unsigned c = 0; c < FTEX_CHANNELS; c++)
                vec_scatter(planes[c], lanes.at, vec_zero());
    }
}

static void decode_sorted(unsigned variant, const uint8_t *source, const uint16_t *offsets,
                          size_t count, ftex_batch *batch)
{
#define DECODE_AS(m, rotation, selector)                                                           \
    decode_variant(m, rotation, selector, source, offsets, count, batch)
    if (variant >= FIRST_OF_MODE_5)
        DECODE_AS(5, variant - FIRST_OF_MODE_5, false);
    else if (variant >= FIRST_OF_MODE_4 + 4)
        DECODE_AS(4, variant - FIRST_OF_MODE_4 - 4, true);
    else if (variant >= FIRST_OF_MODE_4)
        DECODE_AS(4, variant - FIRST_OF_MODE_4, false);
    else if (variant == 0)
        DECODE_AS(0, 0, false);
    else if (variant == 1)
        DECODE_AS(1, 0, false);
    else if (variant == 2)
        DECODE_AS(2, 0, false);
    else if (variant == 3)
        DECODE_AS(3, 0, false);
    else if (variant == 6)
        DECODE_AS(6, 0, false);
    else if (variant == 7)
        DECODE_AS(7, 0, false);
    else
        DECODE_AS(FTEX_BC7_RESERVED, 0, false);
#undef DECODE_AS
}

static size_t decode_batch(const ftex_format *format, const uint8_t *blocks, size_t count,
                           ftex_batch *batch)
{
    (void)format;
    static pthread_once_t planned = PTHREAD_ONCE_INIT;
    pthread_once(&planned, make_plans);

    block_list lists[VARIANTS];
    list_room rooms[VARIANTS];
    sort_blocks(blocks, count, variant_of, VARIANTS, rooms, lists);
    for (unsigned variant = 0; variant < VARIANTS; variant++) {
        size_t found = pad_list(lists[variant]);
        if (found)
            decode_sorted(variant, blocks, lists[variant].first, found, batch);
    }
    return (size_t)(lists[FTEX_BC7_RESERVED].end - lists[FTEX_BC7_RESERVED].first);
}

static size_t decode(const ftex_blocks *blocks, const ftex_planes *out, bool interleaved)
{
    return FTEX_PER_ISA(ftex_decode_in_batches)(decode_batch, blocks, out, interleaved);
}

DEFINE_DECODER(ftex_bc7_decoder, decode);
