#include "validate/repair/blocks.h"

#include <string.h>

#include "inspect/codec/bits.h"

enum { CHANNEL_BYTES = 8, BLOCK_BYTES = 16 };

/* The endpoints are negated and change places, which keeps their order and so the block's mode.
 * Each texel then takes the mirror image of its index. */
static void invert_channel(uint8_t *block, bool is_signed)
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
    ftex_store_le32(block, (uint32_t)after);
    ftex_store_le32(block + 4, (uint32_t)(after >> 32));
}

void ftex_bc5_invert_green(uint8_t *blocks, size_t size, bool is_signed)
{
    for (size_t at = 0; at < size; at += BLOCK_BYTES)
        invert_channel(blocks + at + CHANNEL_BYTES, is_signed);
}

void ftex_bc5_swap_channels(uint8_t *blocks, size_t size)
{
    for (uint8_t *block = blocks; block < blocks + size; block += BLOCK_BYTES) {
        uint8_t red[CHANNEL_BYTES];
        memcpy(red, block, CHANNEL_BYTES);
        memcpy(block, block + CHANNEL_BYTES, CHANNEL_BYTES);
        memcpy(block + CHANNEL_BYTES, red, CHANNEL_BYTES);
    }
}

/* The endpoints keep their order, but for -127 and -128, which become equal. */
void ftex_bc5_drop_sign(uint8_t *blocks, size_t size)
{
    for (uint8_t *block = blocks; block < blocks + size; block += CHANNEL_BYTES) {
        if ((int8_t)block[0] == -127 && (int8_t)block[1] == -128)
            memset(block + 2, 0, CHANNEL_BYTES - 2);
        block[0] = ftex_unsigned_of((int8_t)block[0]);
        block[1] = ftex_unsigned_of((int8_t)block[1]);
    }
}
