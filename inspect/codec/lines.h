/* What the vector decoders of BC7 and UASTC share. Both split a block into subsets, and place
 * each texel on its subset's line. Blocks are sorted by mode first, so that each routine runs
 * without a branch. Fields are extracted with lookups and multiplications: no pdep, which is slow
 * on AMD before Zen 3. */
#ifndef FTEX_INSPECT_CODEC_LINES_H
#define FTEX_INSPECT_CODEC_LINES_H

#include "inspect/codec/batch.h"

/* The byte offsets, within a batch, of the blocks of one kind: from `first` to before `end`. */
typedef struct block_list {
    uint16_t *first, *end;
} block_list;

typedef uint16_t list_room[BATCH_BLOCKS + VEC_LANES];

/* Lists each block by its first byte. Neighbours are mostly of one kind, and each entry would wait
 * for the last one's place; so a list grows both ways from the middle of its room, in turns. */
FTEX_INLINE void sort_blocks(const uint8_t *blocks, size_t count, const uint8_t kind_of[256],
                             size_t kinds, list_room *rooms, block_list *lists)
{
    for (size_t kind = 0; kind < kinds; kind++)
        lists[kind].first = lists[kind].end = rooms[kind] + BATCH_BLOCKS / 2;
    const size_t in_pairs = 32 * (count / 2);
#pragma GCC unroll 2
    for (size_t at = 0; at < in_pairs; at += 32) {
        *--lists[kind_of[blocks[at]]].first = (uint16_t)at;
        *lists[kind_of[blocks[at + 16]]].end++ = (uint16_t)(at + 16);
    }
    if (count % 2)
        *lists[kind_of[blocks[in_pairs]]].end++ = (uint16_t)in_pairs;
}

/* Fills a list's last vector with repeats of its first block. Returns its length before that. */
FTEX_INLINE size_t pad_list(block_list list)
{
    for (unsigned lane = 0; lane < VEC_LANES && list.end > list.first; lane++)
        list.end[lane] = list.first[0];
    return (size_t)(list.end - list.first);
}

/* A vector's worth of listed blocks. */
typedef struct lane_blocks {
    size_t at[VEC_LANES];
    const uint8_t *bytes[VEC_LANES];
} lane_blocks;

FTEX_INLINE lane_blocks lanes_of(const uint8_t *source, const uint16_t *list)
{
    lane_blocks lanes;
    for (unsigned lane = 0; lane < VEC_LANES; lane++) {
        lanes.at[lane] = list[lane];
        lanes.bytes[lane] = source + list[lane];
    }
    return lanes;
}

typedef struct partition_plan {
    uint8_t subset_offset[16]; /* four times each texel's subset: where its endpoints lie */
    uint64_t from_anchor[2];   /* the index bits from each later anchor's missing bit upward */
} partition_plan;

/* `subsets` has a digit for each texel. The anchors are those after texel 0, or one of them twice.
 */
static inline partition_plan plan_partition(const char *subsets, unsigned anchor,
                                            unsigned other_anchor, unsigned index_width)
{
    partition_plan plan = {
        .from_anchor = {UINT64_MAX << ((FTEX_MIN(anchor, other_anchor) + 1) * index_width - 1),
                        UINT64_MAX << ((FTEX_MAX(anchor, other_anchor) + 1) * index_width - 1)}};
    for (unsigned i = 0; i < 16; i++)
        plan.subset_offset[i] = 4 * (subsets[i] - '0');
    return plan;
}

/* Adding a number's upper bits to it shifts them up by one, which inserts a zero below them. */
FTEX_INLINE vec insert_zero(vec bits, vec upper_mask)
{
    return vec_add64(bits, vec_and(bits, upper_mask));
}

FTEX_INLINE vec insert_zero_at(vec bits, unsigned bit)
{
    uint64_t upper = UINT64_MAX << bit;
    return insert_zero(bits, vec_load_each_lane(((const uint64_t[2]){upper, upper})));
}

FTEX_INLINE unsigned window_bytes(unsigned i, unsigned first_byte)
{
    return (first_byte + i % 4 * 2) * 0x0101 + 0x0100;
}

/* The `count` bits that start at `bit`, and some after them, in both halves of each lane. */
FTEX_INLINE vec bits_from(vec block, unsigned bit, unsigned count)
{
    unsigned first_byte = FTEX_MIN(bit / 8, 8), skipped = bit - 8 * first_byte;
    vec bits = vec_shift_right64(vec_lookup(block, EACH_WORD(window_bytes, first_byte)), skipped);
    if (skipped + count <= 64)
        return bits;
    return vec_or(bits, vec_shift_left64(vec_zip_high64(block, block), 64 - bit));
}

FTEX_INLINE unsigned index_bytes(unsigned i, unsigned first, unsigned width)
{
    return bytes_at(first + i * width);
}

FTEX_INLINE unsigned index_raise(unsigned i, unsigned first, unsigned width)
{
    return raise_by(first + i * width, width);
}

/* Eight fields of up to 8 bits, the first at bit `first` of each lane, each at the top of a word.
 */
FTEX_INLINE vec raise_fields(vec bits, unsigned first, unsigned width)
{
    return vec_mul16(vec_lookup(bits, EACH_WORD(index_bytes, first, width)),
                     EACH_WORD(index_raise, first, width));
}

/* Spreads the 16 fields of 1 to 4 bits at the start of each lane to one byte each. */
FTEX_INLINE vec spread_indices(vec bits, unsigned width)
{
    return split_pairs(raise_fields(bits, 0, 2 * width), width);
}

/* Restores the later anchors' top bits, and returns each texel's subset offset. */
FTEX_INLINE vec apply_plans(const partition_plan *const plans[VEC_LANES], unsigned subsets,
                            vec *indices)
{
    const uint8_t *offsets[VEC_LANES], *anchors[VEC_LANES];
    for (unsigned lane = 0; lane < VEC_LANES; lane++) {
        offsets[lane] = plans[lane]->subset_offset;
        anchors[lane] = (const uint8_t *)plans[lane]->from_anchor;
    }
    vec masks = vec_gather(anchors);
    *indices = insert_zero(*indices, masks);
    if (subsets == 3)
        *indices = insert_zero(*indices, vec_zip_high64(masks, masks));
    return vec_gather(offsets);
}

/* Endpoints are unpacked to the high bytes of words, as many channels to a vector as fit. */
FTEX_INLINE unsigned channels_per_vector(unsigned subsets)
{
    return 4 / subsets;
}

/* Where the two codecs differ. */
typedef struct line_rules {
    vec (*weights_of)(vec indices, unsigned width); /* the second endpoint's, out of 64 */
    vec (*round)(vec sums);                         /* from 64ths, in each word */
} line_rules;

/* A byte for each texel: its subset's offset, and its index on that line. */
typedef struct texel_places {
    vec subset_offsets, indices;
    unsigned subsets, index_width;
} texel_places;

/* The values of the first or last eight of 16 places, a word each. `slot` is the channel's number
 * in `endpoints`. */
FTEX_INLINE vec eight_values(line_rules rules, vec endpoints, unsigned slot, texel_places places,
                             bool last)
{
    vec second = rules.weights_of(places.indices, places.index_width),
        first = vec_sub8(vec_set8(64), second);
    vec where = vec_set16(0x0301 + 0x0404 * slot * places.subsets), offsets = places.subset_offsets;
    if (places.subsets > 1)
        where = vec_add8(where,
                         last ? vec_zip_high8(offsets, offsets) : vec_zip_low8(offsets, offsets));
    vec weights = last ? vec_zip_high8(first, second) : vec_zip_low8(first, second);
    return rules.round(vec_dot_u8_s8(vec_lookup(endpoints, where), weights));
}

/* One channel's 16 texels. If its lines have no more than eight places, it is cheaper to work those
 * out and look the texels up. */
FTEX_INLINE vec interpolate(line_rules rules, vec endpoints, unsigned slot, texel_places texels)
{
    if (texels.subsets << texels.index_width > 8)
        return vec_pack_u8(eight_values(rules, endpoints, slot, texels, false),
                           eight_values(rules, endpoints, slot, texels, true));
    vec counting = WORDS(0x0100, 0x0302, 0x0504, 0x0706);
    texel_places all = {WORDS(0, 0, 0x0404, 0x0404),
                        vec_and(counting, vec_set8((1U << texels.index_width) - 1)), texels.subsets,
                        texels.index_width};
    vec chosen = vec_or(texels.subset_offsets, texels.indices);
    return vec_lookup(eight_values(rules, endpoints, slot, all, false), vec_add8(chosen, chosen));
}

#endif
