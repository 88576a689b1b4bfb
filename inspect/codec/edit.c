#include "inspect/codec/edit.h"

#include <string.h>

#include "inspect/codec/bc7.h"
#include "inspect/codec/bits.h"

enum { HALF_BYTES = 8, BLOCK_BYTES = 16 };

static void store_le64(uint8_t *bytes, uint64_t value)
{
    ftex_store_le32(bytes, (uint32_t)value);
    ftex_store_le32(bytes + 4, (uint32_t)(value >> 32));
}

/* Flips the bits of a block that `mask` has when it is moved up by `start`. */
static void flip_bits(uint8_t *block, unsigned start, uint64_t mask)
{
    mask <<= start % 8;
    for (block += start / 8; mask; mask >>= 8)
        *block++ ^= (uint8_t)mask;
}

/* Widening repeats an endpoint's bits, so flipping them inverts it exactly. The order of the two
 * chooses the palette: if that changes, they change places, and the indices follow. */
static void invert_colors(uint8_t *block, unsigned channel, bool allow_three_colors)
{
    static const uint16_t masks[3] = {0xF800, 0x07E0, 0x001F};
    const uint32_t low_bits = 0x55555555;
    const bool was_descending = ftex_load_le16(block) > ftex_load_le16(block + 2);
    const uint32_t first = ftex_load_le16(block) ^ masks[channel],
                   second = ftex_load_le16(block + 2) ^ masks[channel];
    if ((first > second) == was_descending) {
        ftex_store_le32(block, first | second << 16);
        return;
    }
    /* Of three colours, the one between and the transparent one keep their indices. */
    const uint32_t indices = ftex_load_le32(block + 4);
    const uint32_t kept = allow_three_colors && !was_descending ? indices >> 1 : 0;
    ftex_store_le32(block, second | first << 16);
    ftex_store_le32(block + 4, indices ^ (low_bits & ~kept));
}

/* The endpoints are negated and change places, which keeps their order and so the block's mode.
 * Each texel then takes the mirror image of its index. */
static void invert_bc4_half(uint8_t *block, bool is_signed)
{
    static const uint8_t of_eight[8] = {1, 0, 7, 6, 5, 4, 3, 2};
    static const uint8_t of_six[8] = {1, 0, 5, 4, 3, 2, 7, 6};
    static const uint8_t all_first[8] = {0};
    int a = is_signed ? (int8_t)block[0] : block[0], b = is_signed ? (int8_t)block[1] : block[1];
    /* -127 and -128 both mean -1, and have only one opposite, so their order cannot be kept. */
    const uint8_t *mirrored = a <= b ? of_six : a == -127 ? all_first : of_eight;
    uint8_t first = (uint8_t)(is_signed ? -FTEX_MAX(b, -127) : 255 - b);
    uint8_t second = (uint8_t)(is_signed ? -FTEX_MAX(a, -127) : 255 - a);
    uint64_t before = ftex_load_le64(block), after = first | (uint64_t)second << 8;
    for (unsigned at = 16; at < 64; at += 3)
        after |= (uint64_t)mirrored[before >> at & 7] << at;
    store_le64(block, after);
}

bool ftex_invert_bc1(const ftex_format *format, unsigned channel, uint8_t *block)
{
    (void)format;
    if (channel != FTEX_ALPHA)
        invert_colors(block, channel, true);
    return channel != FTEX_ALPHA;
}

bool ftex_invert_bc2(const ftex_format *format, unsigned channel, uint8_t *block)
{
    (void)format;
    if (channel == FTEX_ALPHA)
        flip_bits(block, 0, UINT64_MAX);
    else
        invert_colors(block + HALF_BYTES, channel, false);
    return true;
}

bool ftex_invert_bc3(const ftex_format *format, unsigned channel, uint8_t *block)
{
    (void)format;
    if (channel == FTEX_ALPHA)
        invert_bc4_half(block, false);
    else
        invert_colors(block + HALF_BYTES, channel, false);
    return true;
}

bool ftex_invert_bc4(const ftex_format *format, unsigned channel, uint8_t *block)
{
    invert_bc4_half(block + HALF_BYTES * channel, format->is_signed);
    return true;
}

/* Flips the channel's bits in every endpoint. A low bit that it shares with the others must stay.
 */
bool ftex_invert_bc7(const ftex_format *format, unsigned channel, uint8_t *block)
{
    (void)format;
    const unsigned number = ftex_bc7_mode_of(block);
    if (number == FTEX_BC7_RESERVED)
        return true;
    const ftex_bc7_mode *mode = &ftex_bc7_modes[number];
    ftex_block_bits bits = {block, number + 1 + mode->partition};
    const unsigned rotation = ftex_take_bits(&bits, mode->rotation), ends = 2U * mode->subsets;
    const unsigned stored = rotation && channel == FTEX_ALPHA ? rotation - 1
                            : channel + 1 == rotation         ? FTEX_ALPHA
                                                              : channel;
    const unsigned width = stored == FTEX_ALPHA ? mode->alpha : mode->color;
    flip_bits(block, bits.position + mode->selector + stored * ends * mode->color,
              (UINT64_C(1) << ends * width) - 1);
    return width > 0;
}

/* An index's top bit chooses between a step up and a step down that is one longer. The base makes
 * up for that one, if there is room. */
static bool invert_eac_half(uint8_t *block, bool is_signed)
{
    const int base =
        (is_signed ? -FTEX_MAX((int8_t)block[0], -127) : 255 - block[0]) + block[1] / 16;
    block[0] = (uint8_t)base;
    store_le64(block, ftex_load_le64(block) ^ __builtin_bswap64(UINT64_C(0x924924924924)));
    return base <= (is_signed ? 127 : 255);
}

bool ftex_invert_eac(const ftex_format *format, unsigned channel, uint8_t *block)
{
    return invert_eac_half(block + HALF_BYTES * channel, format->is_signed);
}

bool ftex_invert_etc_alpha(const ftex_format *format, unsigned channel, uint8_t *block)
{
    (void)format;
    return channel == FTEX_ALPHA && invert_eac_half(block, false);
}

bool ftex_invert_uncompressed(const ftex_format *format, unsigned channel, uint8_t *block)
{
    const ftex_bit_field *fields = ftex_codec_of(format)->fields, field = fields[channel];
    const bool is_grey = fields[FTEX_GREEN].bits && fields[FTEX_GREEN].shift == fields[0].shift;
    const uint32_t all = (1U << field.bits) - 1;
    uint32_t change = all;
    if (format
            ->is_signed) { /* its fields are whole bytes, and the two lowest values both mean -1 */
        const uint8_t *bytes = block + field.shift / 8;
        const uint32_t value = field.bits == 8 ? bytes[0] : ftex_load_le16(bytes);
        change = value == all / 2 + 1 ? all : (value ^ -value) & all;
    }
    flip_bits(block, field.shift, change);
    return field.bits && (channel == FTEX_ALPHA || !is_grey);
}

void ftex_swap_halves(uint8_t *blocks, size_t size)
{
    for (uint8_t *block = blocks; block < blocks + size; block += BLOCK_BYTES) {
        const uint64_t red = ftex_load_le64(block);
        memcpy(block, block + HALF_BYTES, HALF_BYTES);
        store_le64(block + HALF_BYTES, red);
    }
}

/* The endpoints keep their order, but for -127 and -128, which become equal. */
void ftex_drop_bc4_sign(uint8_t *blocks, size_t size)
{
    for (uint8_t *block = blocks; block < blocks + size; block += HALF_BYTES) {
        if ((int8_t)block[0] == -127 && (int8_t)block[1] == -128)
            memset(block + 2, 0, HALF_BYTES - 2);
        block[0] = ftex_unsigned_of((int8_t)block[0]);
        block[1] = ftex_unsigned_of((int8_t)block[1]);
    }
}

bool ftex_can_invert(const ftex_format *format, unsigned channel)
{
    uint8_t easy[BLOCK_BYTES]; /* in BC7 a mode with alpha, and in EAC a base with room */
    memset(easy, 0x40, sizeof easy);
    ftex_inverter *invert = ftex_codec_of(format)->invert;
    return invert && channel < format->channels && invert(format, channel, easy);
}

/* A run of blocks is decoded as one row of them, before and after. */
enum { RUN_TEXELS = 2048 };

static void add_loss(const uint8_t *before, const uint8_t *after, unsigned channel, size_t texels,
                     ftex_inversion_loss *loss)
{
    uint32_t counted = 0, total = 0, largest = loss->largest;
    for (size_t i = 0; i < texels; i++) {
        const int sum = before[4 * i + channel] + after[4 * i + channel];
        const bool has_color = sum > 0; /* one that stays 0 is transparent or reserved */
        const uint32_t miss = has_color ? (uint32_t)abs(255 - sum) : 0;
        counted += has_color;
        total += miss;
        largest = FTEX_MAX(largest, miss);
    }
    *loss = (ftex_inversion_loss){loss->texels + counted, loss->total + total, largest};
}

bool ftex_invert_blocks(const ftex_format *format, unsigned channel, uint8_t *blocks, size_t size,
                        ftex_inversion_loss *loss)
{
    if (!ftex_can_invert(format, channel))
        return false;
    ftex_inverter *invert = ftex_codec_of(format)->invert;
    const size_t run_bytes = (size_t)RUN_TEXELS / ftex_block_texels(format) * format->block_bytes;
    for (size_t at = 0; at < size; at += run_bytes) {
        const uint32_t count = (uint32_t)(FTEX_MIN(size - at, run_bytes) / format->block_bytes);
        const ftex_blocks run = ftex_whole_blocks(
            format, blocks + at, count * ftex_block_width(format), ftex_block_height(format));
        uint8_t before[4 * RUN_TEXELS], after[4 * RUN_TEXELS];
        if (loss)
            ftex_decode_rgba(&run, before, (size_t)4 * run.width);
        for (size_t i = 0; i < count; i++)
            if (!invert(format, channel, blocks + at + i * format->block_bytes))
                return false;
        if (loss) {
            ftex_decode_rgba(&run, after, (size_t)4 * run.width);
            add_loss(before, after, channel, (size_t)run.width * run.height, loss);
        }
    }
    return true;
}
