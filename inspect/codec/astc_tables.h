/* What ASTC's vector decoder and the searches of its blocks look up, in place of working it out. */
#ifndef FTEX_INSPECT_CODEC_ASTC_TABLES_H
#define FTEX_INSPECT_CODEC_ASTC_TABLES_H

#include "inspect/codec/astc.h"

/* Takes a byte for each number from any bit of a block. Even and odd numbers each have a word: the
 * two bytes that hold it, and the factor that moves it to the top. */
typedef struct ftex_astc_picker {
    _Alignas(64) uint16_t bytes[2][FTEX_ASTC_MOST_WEIGHTS / 2];
    uint16_t raise[2][FTEX_ASTC_MOST_WEIGHTS / 2];
    uint8_t mask[FTEX_ASTC_MOST_WEIGHTS];
} ftex_astc_picker;

typedef struct ftex_astc_sequence_plan {
    ftex_astc_picker low_bits, pieces; /* each piece lands where it is in the packed digits */
    uint64_t adder;                    /* times a group's pieces: their sum, in the top byte */
    const uint64_t *digits;            /* by that sum, a byte each */
    const uint8_t *meanings;           /* by number: the weight or the colour value */
    uint16_t digit_scale, group_size;
} ftex_astc_sequence_plan;

/* A block's texels in row order, rounded up to the words of the widest vector. */
enum { FTEX_ASTC_PADDED_TEXELS = 160 };

/* Stretches a grid over a block. Eight texels in a row take their weights from 16 bytes that start
 * at their window, and from those a row of the grid further on. Each texel has a pair of bytes. */
typedef struct ftex_astc_infill {
    _Alignas(64) uint8_t taps[FTEX_ASTC_PADDED_TEXELS][2];
    uint8_t shares[2][FTEX_ASTC_PADDED_TEXELS][2]; /* in the upper row and the lower */
    uint8_t windows[FTEX_ASTC_PADDED_TEXELS / 8];
} ftex_astc_infill;

/* For every block size. */
typedef struct ftex_astc_sequence_plans {
    ftex_astc_sequence_plan weights[FTEX_ASTC_WEIGHT_RANGES];
    ftex_astc_sequence_plan colors[2][FTEX_ASTC_RANGES]; /* with one partition, and with more */
    uint8_t color_ranges[FTEX_ASTC_MOST_VALUES / 2 + 1][8 * FTEX_ASTC_BYTES]; /* by pairs, bits */
} ftex_astc_sequence_plans;

typedef struct ftex_astc_tables {
    ftex_astc_infill infills[FTEX_MOST_BLOCK_SIDE - 1][FTEX_MOST_BLOCK_SIDE - 1]; /* from 2x2 */
    uint8_t places[FTEX_ASTC_PADDED_TEXELS][2];                                   /* x and y */
    ftex_astc_grid grids[FTEX_ASTC_GRID_CODES];
    const ftex_astc_sequence_plans *sequences;
} ftex_astc_tables;

/* Made on the first call for a block size, by any thread. */
const ftex_astc_tables *ftex_astc_tables_of(const ftex_format *format);

/* Illegal, or HDR. */
bool ftex_astc_is_invalid(const ftex_format *format, const uint8_t *block);

/* Whether any of `count` blocks is HDR, and whether any is illegal. */
bool ftex_astc_any_hdr(const ftex_format *format, const uint8_t *blocks, size_t count);
bool ftex_astc_any_illegal(const ftex_format *format, const uint8_t *blocks, size_t count);

#endif
