/* UASTC, one mode at a time. Everything down to decode_lanes folds to constants for a given mode.
 */
#include "inspect/codec/uastc.h"

#include <pthread.h>
#include <string.h>

#include "inspect/codec/lines.h"

/* ASTC turns a digit and low bits into a byte through nine bits: the digit times `digit`, plus
 * sixteenths of the low bits but the last times `bits`, which spreads them as its table does. */
typedef struct digit_scale {
    uint16_t digit, bits;
} digit_scale;

/* By endpoint bits, which happen to tell trits from quints. */
static const digit_scale digit_scales[7] = {
    [2] = {93, 0x1160}, [3] = {26, 0x828}, [4] = {22, 0x410}, [5] = {6, 0x202}, [6] = {5, 0x101}};

static uint8_t mode_of_byte[256];
static partition_plan plans[FTEX_UASTC_MODES][32]; /* zeros for a pattern that does not exist */

static void make_plans(void)
{
    for (unsigned byte = 0; byte < 256; byte++)
        mode_of_byte[byte] = (uint8_t)ftex_uastc_named_mode((uint8_t)byte);
    for (unsigned m = 0; m < FTEX_UASTC_MODES; m++) {
        const ftex_uastc_mode *mode = &ftex_uastc_modes[m];
        unsigned count = mode->patterns ? ftex_uastc_pattern_sets[mode->patterns].count : 0;
        for (unsigned pattern = 0; pattern < count; pattern++) {
            const char *subsets = ftex_uastc_subsets[mode->patterns][pattern];
            unsigned second = (unsigned)strspn(subsets, (char[]){subsets[0], 0});
            unsigned third = (unsigned)strspn(subsets, (char[]){subsets[0], subsets[second], 0});
            plans[m][pattern] =
                plan_partition(subsets, second, third < 16 ? third : second, mode->weight_bits);
        }
    }
}

/* Grey and alpha are unpacked as two channels. */
FTEX_INLINE unsigned value_at(unsigned i, const ftex_uastc_mode *mode, unsigned first_component)
{
    unsigned subsets = ftex_uastc_subset_count(mode), end = i % (2 * subsets);
    unsigned component = first_component + i / (2 * subsets) % channels_per_vector(subsets);
    return 2 * (end / 2 * mode->components + FTEX_MIN(component, mode->components - 1U)) + end % 2;
}

typedef enum {
    BYTES,
    RAISE,
    BUNDLE_BYTES,
    BUNDLE_RAISE,
    BUNDLE_LOWER,
    RECIPROCAL
} endpoint_constant;

/* For word i of the vector that starts at a component. Spare words repeat one. */
FTEX_INLINE unsigned endpoint_word(unsigned i, unsigned m, unsigned component,
                                   endpoint_constant what)
{
    const ftex_uastc_mode *mode = &ftex_uastc_modes[m];
    unsigned value = value_at(i, mode, component), start = ftex_uastc_value_start(mode, value);
    ftex_uastc_digit digit = ftex_uastc_digit_of(mode, value);
    switch (what) {
    case BYTES:
        return bytes_at(start);
    case RAISE:
        return raise_by(start, mode->endpoint_bits);
    case BUNDLE_BYTES:
        return bytes_at(digit.start);
    case BUNDLE_RAISE:
        return raise_by(digit.start, digit.bits);
    case BUNDLE_LOWER:
        return 1U << digit.bits;
    default:
        return (32767 + digit.divisor) / digit.divisor;
    }
}

/* Leaves each endpoint, as a byte, in the high byte of its word. */
FTEX_INLINE vec unpack_endpoints(vec block, unsigned m, unsigned component)
{
    const ftex_uastc_mode *mode = &ftex_uastc_modes[m];
    const unsigned width = mode->endpoint_bits;
#define CONSTANT(what) EACH_WORD(endpoint_word, m, component, what)
    vec top = vec_mul16(vec_lookup(block, CONSTANT(BYTES)), CONSTANT(RAISE));
    if (width == 8)
        return top;
    if (mode->radix == 1)
        return vec_or(vec_and(top, vec_set16(0xFFFF << (16 - width))),
                      vec_shift_right16(top, width));

    vec bundle = vec_mul_high_u16(
        vec_mul16(vec_lookup(block, CONSTANT(BUNDLE_BYTES)), CONSTANT(BUNDLE_RAISE)),
        CONSTANT(BUNDLE_LOWER));
    vec digits = vec_mul_high_u16(vec_add16(bundle, bundle), CONSTANT(RECIPROCAL));
#undef CONSTANT
    vec higher = vec_mul_high_u16(digits, vec_set16(65536 / mode->radix + 1));
    vec digit = vec_sub16(digits, vec_mul16(higher, vec_set16(mode->radix)));

    /* In 64ths of the nine bits, whose top seven then fill the high byte. */
    const digit_scale scale = digit_scales[width];
    vec from_edge =
        vec_add16(vec_mul16(digit, vec_set16(64 * scale.digit)),
                  vec_mul16(vec_shift_right16(top, 17 - width), vec_set16(4 * scale.bits)));
    return vec_xor(from_edge, vec_greater16(vec_zero(), vec_shift_left16(top, width - 1)));
}

FTEX_INLINE unsigned weights_start(const ftex_uastc_mode *mode)
{
    return ftex_uastc_value_start(mode, ftex_uastc_value_count(mode));
}

FTEX_INLINE vec weights_of(vec indices, unsigned width)
{
    if (width < 5)
        return vec_lookup(vec_load_each_lane(ftex_uastc_weights[width]), indices);
    vec halves = vec_sub8(indices, vec_greater8(indices, vec_set8(15))); /* too many for a lookup */
    return vec_add8(halves, halves);
}

/* Mode 18's indices of 5 bits do not fit in 64. */
FTEX_INLINE vec five_bit_indices(vec block, unsigned start)
{
    vec low = raise_fields(block, start - 1, 5), high = raise_fields(block, start - 1 + 8 * 5, 5);
    /* Texel 0 has 4 bits, and so was read with the bit before it. */
    low = vec_mul_high_u16(low, WORDS(16, 32, 32, 32, 32, 32, 32, 32));
    return vec_pack_u8(low, vec_shift_right16(high, 11));
}

/* In every byte of a lane, a field of up to 8 bits. */
FTEX_INLINE vec broadcast_field(vec block, unsigned start, unsigned bits)
{
    return vec_and(vec_lookup(vec_shift_right64(block, start % 8), vec_set8(start / 8)),
                   vec_set8((1U << bits) - 1));
}

/* Returns whether a block names a pattern that does not exist. */
FTEX_INLINE bool decode_lanes(unsigned m, const lane_blocks *lanes, unsigned channels,
                              ftex_batch *batch)
{
    const ftex_uastc_mode *mode = &ftex_uastc_modes[m];
    const unsigned subsets = ftex_uastc_subset_count(mode), width = mode->weight_bits;
    const unsigned choice_start = ftex_uastc_choice_start(mode),
                   choice_bits = ftex_uastc_choice_bits(mode);
    vec block = vec_gather(lanes->bytes), subset_offsets = vec_zero(), first, second = vec_zero();
    bool stray = false;
    if (width == 5) {
        first = five_bit_indices(block, weights_start(mode));
    } else {
        vec bits = bits_from(block, weights_start(mode), (16 * width - subsets) * mode->planes);
        for (unsigned plane = 1; plane <= mode->planes; plane++)
            bits = insert_zero_at(bits, plane * width - 1);
        if (subsets > 1) {
            const partition_plan *chosen[VEC_LANES];
            for (unsigned lane = 0; lane < VEC_LANES; lane++) {
                unsigned pattern =
                    ftex_load_le64(lanes->bytes[lane]) >> choice_start & ((1U << choice_bits) - 1);
                stray |= pattern >= ftex_uastc_pattern_sets[mode->patterns].count;
                chosen[lane] = &plans[m][pattern];
            }
            subset_offsets = apply_plans(chosen, subsets, &bits);
        }
        vec indices = spread_indices(bits, width * mode->planes),
            mask = vec_set8((1U << width) - 1);
        first = mode->planes == 2 ? vec_and(indices, mask) : indices;
        second = vec_and(vec_shift_right16(indices, width), mask);
    }

    vec endpoints = vec_zero();
#pragma GCC unroll 4
    for (unsigned component = 0; component < mode->components; component++) {
        unsigned slot = component % channels_per_vector(subsets);
        unsigned channel = mode->components == 2 ? FTEX_ALPHA * component : component;
        if (channel >= channels)
            break;
        if (slot == 0)
            endpoints = unpack_endpoints(block, m, component);
        texel_places places = {subset_offsets, first, subsets, width};
        if (mode->planes == 2 && choice_bits)
            places.indices = vec_select(
                vec_equal8(broadcast_field(block, choice_start, choice_bits), vec_set8(channel)),
                second, first);
        else if (mode->planes == 2 && channel == FTEX_ALPHA)
            places.indices = second;
        vec texels = interpolate((line_rules){weights_of, astc_top_byte}, endpoints, slot, places);
        vec_scatter(batch->channel[channel], lanes->at, texels);
        for (unsigned c = FTEX_GREEN;
             mode->components == 2 && component == 0 && c < FTEX_MIN(channels, FTEX_ALPHA); c++)
            vec_scatter(batch->channel[c], lanes->at, texels);
    }
    if (mode->components == 3 && channels == FTEX_CHANNELS)
        vec_scatter(batch->channel[FTEX_ALPHA], lanes->at, vec_set8(255));
    return stray;
}

FTEX_INLINE bool decode_list(unsigned m, const uint8_t *source, const uint16_t *list, size_t count,
                             unsigned channels, ftex_batch *batch)
{
    bool stray = false;
    for (size_t i = 0; i < count; i += VEC_LANES) {
        lane_blocks lanes = lanes_of(source, list + i);
        if (m != FTEX_UASTC_SOLID)
            stray |= decode_lanes(m, &lanes, channels, batch);
        else
            for (unsigned c = 0; c < channels; c++)
                vec_scatter(batch->channel[c], lanes.at,
                            broadcast_field(vec_gather(lanes.bytes),
                                            ftex_uastc_value_start(&ftex_uastc_modes[m], c), 8));
    }
    return stray;
}

/* Returns whether any of the blocks is invalid. */
static bool decode_mode(unsigned m, const uint8_t *source, const uint16_t *list, size_t count,
                        unsigned channels, ftex_batch *batch)
{
#define CASE(mode)                                                                                 \
    case mode:                                                                                     \
        return decode_list(mode, source, list, count, channels, batch)
    switch (m) {
        CASE(0);
        CASE(1);
        CASE(2);
        CASE(3);
        CASE(4);
        CASE(5);
        CASE(6);
        CASE(7);
        CASE(8);
        CASE(9);
        CASE(10);
        CASE(11);
        CASE(12);
        CASE(13);
        CASE(14);
        CASE(15);
        CASE(16);
        CASE(17);
        CASE(18);
    default:
        return true;
    }
#undef CASE
}

static size_t paint_invalid(const ftex_format *format, const uint8_t *blocks, size_t count,
                            ftex_batch *batch)
{
    size_t invalid = 0;
    for (size_t at = 0; at < 16 * count; at += 16) {
        if (!ftex_uastc_is_invalid(format, blocks + at))
            continue;
        invalid++;
        for (unsigned c = 0; c < format->channels; c++)
            memset(batch->channel[c] + at, ftex_uastc_error_color[c], 16);
    }
    return invalid;
}

static size_t decode_batch(const ftex_format *format, const uint8_t *blocks, size_t count,
                           ftex_batch *batch)
{
    static pthread_once_t planned = PTHREAD_ONCE_INIT;
    pthread_once(&planned, make_plans);

    block_list lists[FTEX_UASTC_INVALID + 1];
    list_room rooms[FTEX_COUNT(lists)];
    sort_blocks(blocks, count, mode_of_byte, FTEX_COUNT(lists), rooms, lists);
    bool any_invalid = false;
    for (unsigned m = 0; m < FTEX_COUNT(lists); m++) {
        size_t found = pad_list(lists[m]);
        any_invalid |=
            found && decode_mode(m, blocks, lists[m].first, found, format->channels, batch);
    }
    return any_invalid ? paint_invalid(format, blocks, count, batch) : 0;
}

static size_t decode(const ftex_blocks *blocks, const ftex_planes *out, bool interleaved)
{
    return FTEX_PER_ISA(ftex_decode_in_batches)(decode_batch, blocks, out, interleaved);
}

DEFINE_DECODER(ftex_uastc_decoder, decode);
