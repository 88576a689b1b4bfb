/* For codecs whose blocks all take the same steps. Each 32-bit word of a vector works for one
 * block, so that a lookup in the blocks' palettes gives a row of texels as it is stored. */
#ifndef FTEX_INSPECT_CODEC_ROWS_H
#define FTEX_INSPECT_CODEC_ROWS_H

#include "inspect/codec/kernel.h"

enum { GROUP_BLOCKS = 4 * VEC_LANES, GROUP_TEXELS = 4 * GROUP_BLOCKS };

/* Gives row y of a group of blocks; words[i] holds the i-th 32 bits of each. It is inlined for all
 * four rows, and the compiler does their common work once. */
typedef void row_decoder(const vec words[4], unsigned y, vec texels[FTEX_CHANNELS]);

FTEX_INLINE unsigned row_pair_bit(unsigned i, unsigned y, unsigned width)
{
    return i / 2 * 32 + (4 * y + i % 2 * 2) * width;
}

FTEX_INLINE unsigned row_pair_bytes(unsigned i, unsigned y, unsigned width)
{
    return bytes_at(row_pair_bit(i, y, width));
}

FTEX_INLINE unsigned row_pair_raise(unsigned i, unsigned y, unsigned width)
{
    return raise_by(row_pair_bit(i, y, width), 2 * width);
}

/* A byte for each field of row y, where each block's 32 bits hold rows of four fields. */
FTEX_INLINE vec row_of_fields(vec fields, unsigned y, unsigned width)
{
    return split_pairs(vec_mul16(vec_lookup(fields, EACH_WORD(row_pair_bytes, y, width)),
                                 EACH_WORD(row_pair_raise, y, width)),
                       width);
}

/* Where each block's 32 bits start in its lane, in all four of their bytes. */
#define OWN_WORD WORDS(0, 0, 0x0404, 0x0404, 0x0808, 0x0808, 0x0C0C, 0x0C0C)

/* Fills each block's 32 bits with those of its bytes that the four bytes of `which` name. */
FTEX_INLINE vec own_bytes(vec words, uint32_t which)
{
    return vec_lookup(words, vec_add8(OWN_WORD, vec_set32(which)));
}

/* For looking up row y in palettes of four bytes, from indices of 2 bits. */
FTEX_INLINE vec palette_indices(vec indices, unsigned y)
{
    return vec_or(row_of_fields(indices, y, 2), OWN_WORD);
}

/* Planes want the blocks in order; interleaving wants them dealt out to the lanes in turn. */
FTEX_INLINE void load_group(const uint8_t *from, size_t block_bytes, bool interleaved, vec words[4])
{
    if (block_bytes == 16) {
#pragma GCC unroll 4
        for (unsigned i = 0; i < 4; i++)
            words[i] = vec_load(from + i * VEC_BYTES);
        transpose(words);
#pragma GCC unroll 4
        for (unsigned i = 0; i < 4; i++)
            words[i] = interleaved ? words[i] : vec_order32(words[i]);
        return;
    }
    vec first = vec_load(from), second = vec_load(from + VEC_BYTES);
    vec low = vec_zip_low32(first, second), high = vec_zip_high32(first, second);
    words[0] = vec_order64(vec_zip_low32(low, high));
    words[1] = vec_order64(vec_zip_high32(low, high));
#pragma GCC unroll 2
    for (unsigned i = 0; i < 2; i++) {
        words[i] = interleaved ? vec_deal32(words[i]) : words[i];
        words[i + 2] = vec_zero();
    }
}

typedef struct row_codec {
    row_decoder *decode;
    size_t block_bytes;
    unsigned channels;
} row_codec;

/* `absent` is what a colour channel that the codec lacks reads as. */
FTEX_INLINE void decode_group(row_codec codec, const uint8_t *from, bool interleaved, vec absent,
                              uint8_t *const to[FTEX_CHANNELS], size_t at, size_t stride)
{
    const unsigned stores = interleaved ? FTEX_CHANNELS : codec.channels;
    vec words[4];
    load_group(from, codec.block_bytes, interleaved, words);
#pragma GCC unroll 4
    for (unsigned y = 0; y < 4; y++, at += stride) {
        vec texels[FTEX_CHANNELS];
        codec.decode(words, y, texels);
#pragma GCC unroll 4
        for (unsigned c = codec.channels; c < FTEX_CHANNELS; c++)
            texels[c] = c == FTEX_ALPHA ? vec_set8(255) : absent;
        if (interleaved)
            interleave(texels);
#pragma GCC unroll 4
        for (unsigned c = 0; c < stores; c++)
            vec_store(interleaved ? to[0] + at + c * VEC_BYTES : to[c] + at, texels[c]);
    }
}

FTEX_INLINE void decode_rows(row_codec codec, const ftex_blocks *blocks, const ftex_planes *out,
                             bool interleaved)
{
    const ftex_blocks in = *blocks; /* copies, which no store can change */
    const ftex_planes planes = *out;
    const vec absent = vec_set8(ftex_absent_value(in.format, FTEX_RED));
    const size_t group_bytes = GROUP_BLOCKS * codec.block_bytes;
    const size_t end = (in.height - 1) / 4 * in.pitch + (in.width + 3) / 4 * codec.block_bytes;
    uint8_t last_blocks[4 * VEC_BYTES] = {0}, edge[4][4 * GROUP_TEXELS];
    for (size_t y = 0; y < in.height; y += 4)
        for (size_t x = 0, at = y / 4 * in.pitch; x < in.width;
             x += GROUP_TEXELS, at += group_bytes) {
            /* A group may run on into the next row's blocks, but not past the last. */
            const uint8_t *from = in.data + at;
            if (__builtin_expect(at + group_bytes > end, false))
                from = memcpy(last_blocks, from, end - at);
            /* Planes have room for a whole group, but an image has not. */
            bool cut = interleaved && (x + GROUP_TEXELS > in.width || y + 4 > in.height);
            size_t place = y * planes.stride + (interleaved ? 4 * x : x);
            uint8_t *const to[FTEX_CHANNELS] = {cut ? edge[0] : planes.channel[0],
                                                planes.channel[1], planes.channel[2],
                                                planes.channel[3]};
            decode_group(codec, from, interleaved, absent, to, cut ? 0 : place,
                         cut ? sizeof edge[0] : planes.stride);
            for (size_t row = 0; cut && row < FTEX_MIN(in.height - y, 4); row++)
                memcpy(planes.channel[0] + place + row * planes.stride, edge[row],
                       4 * FTEX_MIN(in.width - x, GROUP_TEXELS));
        }
}

FTEX_INLINE size_t count_invalid(const ftex_blocks *blocks,
                                 bool (*is_invalid)(const ftex_format *, const uint8_t *))
{
    const ftex_format *format = blocks->format;
    size_t count = 0, row_bytes = ftex_row_pitch(format, blocks->width);
    for (size_t row = 0, rows = ftex_blocks_down(format, blocks->height); row < rows; row++)
        for (size_t at = 0; at < row_bytes; at += format->block_bytes)
            count += is_invalid(format, blocks->data + row * blocks->pitch + at);
    return count;
}

#endif
