/* What the reference decoders share. */
#ifndef FTEX_INSPECT_CODEC_BITS_H
#define FTEX_INSPECT_CODEC_BITS_H

#include "support/base/base.h"

/* Reads a block's fields from its lowest bit up. */
typedef struct ftex_block_bits {
    const uint8_t *block;
    unsigned position;
} ftex_block_bits;

static inline unsigned ftex_take_bits(ftex_block_bits *bits, unsigned count)
{
    unsigned value = 0;
    for (unsigned i = 0; i < count; i++, bits->position++)
        value |= (bits->block[bits->position / 8] >> bits->position % 8 & 1U) << i;
    return value;
}

/* The low 4 to 8 bits of a value as a byte, by repeating the top ones. */
static inline uint8_t ftex_widen(unsigned value, unsigned bits)
{
    unsigned top = value << (8 - bits) & 255;
    return (uint8_t)(top | top >> bits);
}

/* The value `step` of `steps` along the way from a to b, rounded to nearest. */
static inline unsigned ftex_mix(unsigned a, unsigned b, unsigned step, unsigned steps)
{
    return (a * (steps - step) + b * step + steps / 2) / steps;
}

/* Unlike BC7, ASTC interpolates in 16 bits and keeps the top 8. The weight is b's, out of 64. */
static inline uint8_t ftex_astc_mix(uint8_t a, uint8_t b, unsigned weight)
{
    return (uint8_t)(ftex_mix(257U * a, 257U * b, weight, 64) >> 8);
}

static inline int ftex_clamp(int value, int least, int most)
{
    return FTEX_MIN(FTEX_MAX(value, least), most);
}

/* A signed byte on the unsigned scale. -128 means the same as -127. */
static inline uint8_t ftex_unsigned_of(int8_t value)
{
    return (uint8_t)(value >= 0 ? value + 128 : value > -128 ? value + 127 : 0);
}

#endif
