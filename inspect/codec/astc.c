#include "inspect/codec/astc.h"

#include <string.h>

#include "inspect/codec/bits.h"

/* A last group that is not full lacks the last pieces of its packed digits, which count as 0. */
static void take_sequence(ftex_block_bits bits, ftex_astc_range range, unsigned count,
                          uint8_t *numbers)
{
    const ftex_astc_packing *packing = ftex_astc_packing_of(range.radix);
    for (unsigned first = 0; first < count; first += packing->numbers) {
        const unsigned in_group = FTEX_MIN(count - first, packing->numbers);
        unsigned packed = 0;
        for (unsigned i = 0; i < in_group; i++) {
            const uint8_t *piece = packing->piece_starts + i;
            numbers[first + i] = ftex_take_bits(&bits, range.bits);
            packed |= ftex_take_bits(&bits, piece[1] - piece[0]) << piece[0];
        }
        uint8_t digits[5] = {0};
        ftex_astc_unpack_digits(range.radix, packed, digits);
        for (unsigned i = 0; i < in_group; i++)
            numbers[first + i] |= digits[i] << range.bits;
    }
}

/* The second value lends its top bit to the first, and the rest of it is a signed offset. */
static void apply_offset(int pair[2])
{
    pair[0] = pair[0] >> 1 | (pair[1] & 128);
    pair[1] = pair[0] + ((pair[1] >> 1 & 63) ^ 32) - 32;
}

/* Ends that are stored darker last are exchanged, and have red and green drawn halfway to blue. */
static void undo_blue_contraction(int ends[FTEX_CHANNELS][2])
{
    int rise = 0;
    for (unsigned c = 0; c < FTEX_ALPHA; c++)
        rise += ends[c][1] - ends[c][0];
    for (unsigned c = 0; rise < 0 && c < FTEX_CHANNELS; c++) {
        const int *toward = ends[c < FTEX_BLUE ? FTEX_BLUE : c];
        const int first = (ends[c][1] + toward[1]) / 2, second = (ends[c][0] + toward[0]) / 2;
        ends[c][0] = first;
        ends[c][1] = second;
    }
}

static void make_endpoints(unsigned mode, const uint8_t *values,
                           uint8_t endpoints[2][FTEX_CHANNELS])
{
    const unsigned pairs = ftex_astc_values_in(mode) / 2;
    const bool is_scaled = mode % 4 == 2, is_grey = pairs <= 2 && !is_scaled;
    const bool has_alpha = pairs == 4 || mode == 4 || mode == 5 || mode == 10;
    int ends[FTEX_CHANNELS][2] = {[FTEX_ALPHA] = {255, 255}};
    for (unsigned c = 0; c < 3U + has_alpha; c++) {
        const uint8_t *pair = values + 2 * (c == FTEX_ALPHA ? pairs - 1 : is_grey ? 0 : c);
        if (is_scaled && c != FTEX_ALPHA) {
            ends[c][0] = values[c] * values[3] >> 8;
            ends[c][1] = values[c];
        } else if (mode == 1) {
            ends[c][0] = pair[0] >> 2 | (pair[1] & 0xC0);
            ends[c][1] = ends[c][0] + (pair[1] & 63);
        } else {
            ends[c][0] = pair[0];
            ends[c][1] = pair[1];
            if (mode % 4 == 1)
                apply_offset(ends[c]);
        }
    }
    if (!is_grey && !is_scaled)
        undo_blue_contraction(ends);
    for (unsigned c = 0; c < FTEX_CHANNELS; c++)
        for (unsigned end = 0; end < 2; end++)
            endpoints[end][c] = (uint8_t)ftex_clamp(ends[c][end], 0, 255);
}

static void set_both_ends(uint8_t endpoints[2][FTEX_CHANNELS], const uint8_t color[FTEX_CHANNELS])
{
    memcpy(endpoints[0], color, FTEX_CHANNELS);
    memcpy(endpoints[1], color, FTEX_CHANNELS);
}

static void unpack_endpoints(const uint8_t *block, ftex_astc_block *fields)
{
    const ftex_astc_header *header = &fields->header;
    fields->color_range = ftex_astc_color_range(header->value_count, header->value_bits);
    const ftex_astc_range range = ftex_astc_ranges[fields->color_range];
    uint8_t values[FTEX_ASTC_MOST_VALUES] = {0};
    take_sequence((ftex_block_bits){block, header->values_start}, range, header->value_count,
                  values);
    for (unsigned i = 0; i < header->value_count; i++)
        values[i] = ftex_astc_color_value(range, values[i]);
    for (unsigned i = 0, first = 0; i < header->partitions; i++) {
        const unsigned mode = header->color_modes >> 4 * i & 15;
        if (ftex_astc_is_hdr_mode(mode))
            set_both_ends(fields->endpoints[i], ftex_astc_error_color);
        else
            make_endpoints(mode, values + first, fields->endpoints[i]);
        first += ftex_astc_values_in(mode);
    }
}

static void unpack_weights(const ftex_format *format, const uint8_t *block, ftex_astc_block *fields)
{
    const ftex_astc_grid grid = fields->grid;
    const ftex_astc_range range = ftex_astc_ranges[grid.range];
    uint8_t reversed[FTEX_ASTC_BYTES] = {0}; /* they are stored from the top bit down */
    for (unsigned i = 0; i < grid.bits; i++)
        reversed[i / 8] |= (block[15 - i / 8] >> (7 - i % 8) & 1) << i % 8;
    uint8_t weights[2 * FTEX_ASTC_MOST_WEIGHTS] = {0}; /* a tap past the grid has no share */
    take_sequence((ftex_block_bits){reversed, 0}, range, grid.count, weights);
    for (unsigned i = 0; i < grid.count; i++)
        weights[i] = ftex_astc_weight(range, weights[i]);

    const unsigned width = ftex_block_width(format);
    for (unsigned i = 0; i < ftex_block_texels(format); i++) {
        const ftex_astc_taps taps = ftex_astc_taps_of(format, grid, i % width, i / width);
        for (unsigned plane = 0; plane < grid.planes; plane++) {
            unsigned sum = 8;
            for (unsigned tap = 0; tap < 4; tap++)
                sum += taps.shares[tap] *
                       weights[(taps.first + tap % 2 + tap / 2 * grid.width) * grid.planes + plane];
            fields->weight[plane][i] = sum / 16;
        }
    }
}

static void unpack_partitions(const ftex_format *format, ftex_astc_block *fields)
{
    const unsigned width = ftex_block_width(format), texels = ftex_block_texels(format);
    ftex_astc_ramp ramps[FTEX_ASTC_MOST_PARTITIONS];
    ftex_astc_ramps_of(texels, fields->header.partitions, fields->header.pattern, ramps);
    for (unsigned i = 0; i < texels; i++)
        for (unsigned p = 0, highest = 0; p < fields->header.partitions; p++) {
            const unsigned height =
                (ramps[p].per_x * (i % width) + ramps[p].per_y * (i / width) + ramps[p].start) % 64;
            fields->partition[i] = height > highest ? p : fields->partition[i];
            highest = FTEX_MAX(highest, height);
        }
}

ftex_astc_block ftex_astc_unpack(const ftex_format *format, const uint8_t block[FTEX_ASTC_BYTES])
{
    const ftex_astc_grid grid = ftex_astc_grid_of(format, ftex_load_le16(block));
    ftex_astc_block fields = {.profile = ftex_astc_profile_of(block, grid), .header.partitions = 1};
    if (grid.count == 0 || fields.profile == FTEX_ASTC_ILLEGAL) {
        const uint8_t constant[FTEX_CHANNELS] = {block[9], block[11], block[13], block[15]};
        set_both_ends(fields.endpoints[0],
                      fields.profile == FTEX_ASTC_LDR ? constant : ftex_astc_error_color);
        return fields;
    }
    fields.grid = grid;
    fields.header = ftex_astc_header_of(block, grid);
    unpack_endpoints(block, &fields);
    unpack_weights(format, block, &fields);
    if (fields.header.partitions > 1)
        unpack_partitions(format, &fields);
    return fields;
}

/* The specification's decode_unorm8. An sRGB format rounds otherwise, by a code at most; that is
 * not followed, so that a tag changes no texel. */
void ftex_decode_astc(const ftex_format *format, const uint8_t *block,
                      uint8_t texels[][FTEX_CHANNELS])
{
    const ftex_astc_block fields = ftex_astc_unpack(format, block);
    for (unsigned i = 0; i < ftex_block_texels(format); i++)
        for (unsigned c = 0; c < FTEX_CHANNELS; c++) {
            const unsigned plane = fields.grid.planes == 2 && c == fields.header.second_channel;
            texels[i][c] =
                ftex_astc_mix(fields.endpoints[fields.partition[i]][0][c],
                              fields.endpoints[fields.partition[i]][1][c], fields.weight[plane][i]);
        }
}
