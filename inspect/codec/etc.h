/* ETC1, ETC2 and EAC, and their blocks taken apart into fields. Blocks are big-endian, and store
 * their texels by column; the fields here have them by row. */
#ifndef FTEX_INSPECT_CODEC_ETC_H
#define FTEX_INSPECT_CODEC_ETC_H

#include "inspect/codec/decode.h"

enum { FTEX_ETC_BYTES = 8 };

/* ETC1 has the first two. ETC2 names the others by a difference that overflows. */
typedef enum ftex_etc_mode {
    FTEX_ETC_INDIVIDUAL,
    FTEX_ETC_DIFFERENTIAL,
    FTEX_ETC_T,
    FTEX_ETC_H,
    FTEX_ETC_PLANAR,
    FTEX_ETC_MODES,
} ftex_etc_mode;

/* By intensity: the small and the large step by which a texel is darker or lighter. */
extern const uint8_t ftex_etc_steps[8][2];

/* The one step of a T or H block. */
extern const uint8_t ftex_etc_distances[16];

/* By index, then table: the steps up from an EAC block's base. Those down are one longer. */
extern const uint8_t ftex_eac_steps[4][16];

typedef struct ftex_etc_block {
    ftex_etc_mode mode;
    uint8_t colors[3][3]; /* two, widened; if planar, those at 0,0 and 4,0 and 0,4 */
    /* The rest is 0 if it is planar. */
    uint8_t palette[2][4][FTEX_CHANNELS]; /* by half; T and H have only the first */
    uint8_t half[16], index[16];
} ftex_etc_block;

/* With punch-through alpha, the bit that would choose the individual mode allows holes instead. */
ftex_etc_block ftex_etc_unpack(const uint8_t block[FTEX_ETC_BYTES], bool punch_through);

/* ETC2's alpha has 8 bits, and a channel of EAC has 11. */
typedef enum ftex_eac_kind { FTEX_EAC_ALPHA, FTEX_EAC_UNSIGNED, FTEX_EAC_SIGNED } ftex_eac_kind;

typedef struct ftex_eac_block {
    int base;
    unsigned multiplier, table;
    uint8_t palette[8]; /* rounded to the nearest of 256 codes */
    uint8_t index[16];
} ftex_eac_block;

ftex_eac_block ftex_eac_unpack(const uint8_t block[FTEX_ETC_BYTES], ftex_eac_kind kind);

/* Of a whole block of ETC1 or ETC2 RGB, of punch-through, and of RGBA. */
unsigned ftex_etc_mode_of(const uint8_t *block);
unsigned ftex_etc_rgba1_mode_of(const uint8_t *block);
unsigned ftex_etc_rgba_mode_of(const uint8_t *block);

/* Such a block is decoded as ETC2, as every GPU that has ETC2 does. */
static inline bool ftex_etc1_is_undefined(const ftex_format *format, const uint8_t *block)
{
    (void)format;
    /* Each channel's five bits plus its signed three, plus 32: bit 5 is set unless it overflows. */
    const uint32_t head = ftex_load_le32(block);
    const uint32_t sums = (head >> 3 & 0x1F1F1F) + ((head & 0x070707) ^ 0x040404) + 0x1C1C1C;
    return head >> 25 & ((~sums & 0x202020) != 0);
}

ftex_block_decoder ftex_decode_etc, ftex_decode_eac;
FTEX_DECLARE_VECTOR_DECODER(ftex_etc_decoder)
FTEX_DECLARE_VECTOR_DECODER(ftex_eac_decoder)

#endif
