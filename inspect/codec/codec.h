/* The codec table: what the rest of the code may know of a way to store texels. Formats of one
 * codec store a texel in the same bits, and differ only in their tags. */
#ifndef FTEX_INSPECT_CODEC_CODEC_H
#define FTEX_INSPECT_CODEC_CODEC_H

#include "support/base/cpu.h"

typedef enum ftex_codec {
    FTEX_BC1,
    FTEX_BC2,
    FTEX_BC3,
    FTEX_BC4,
    FTEX_BC5,
    FTEX_BC7,
    FTEX_UASTC,
    FTEX_ETC1S,
    FTEX_ETC1S_ALPHA,
    FTEX_ETC1,
    FTEX_ETC2_RGB,
    FTEX_ETC2_RGBA1,
    FTEX_ETC2_RGBA,
    FTEX_EAC_R11,
    FTEX_EAC_RG11,
    FTEX_ASTC_4X4,
    FTEX_ASTC_5X4,
    FTEX_ASTC_5X5,
    FTEX_ASTC_6X5,
    FTEX_ASTC_6X6,
    FTEX_ASTC_8X5,
    FTEX_ASTC_8X6,
    FTEX_ASTC_8X8,
    FTEX_ASTC_10X5,
    FTEX_ASTC_10X6,
    FTEX_ASTC_10X8,
    FTEX_ASTC_10X10,
    FTEX_ASTC_12X10,
    FTEX_ASTC_12X12,
    FTEX_R8, /* uncompressed from here on, with channels named from the lowest bit up */
    FTEX_RG8,
    FTEX_RGB8,
    FTEX_BGR8,
    FTEX_RGBA8,
    FTEX_BGRA8,
    FTEX_ARGB8,
    FTEX_ABGR8,
    FTEX_L8,
    FTEX_A8,
    FTEX_R16,
    FTEX_RG16,
    FTEX_RGB16,
    FTEX_RGBA16,
    FTEX_L16,
    FTEX_RGB10A2,
    FTEX_B5G6R5,
    FTEX_BGR5A1,
    FTEX_BGRA4,
    FTEX_L4A4,
    FTEX_B2G3R3,
    FTEX_CODECS,
} ftex_codec;

/* The error that a correct encoder may leave, in codes of 0 to 255. */
typedef struct ftex_noise_model {
    double flat_error;    /* of a flat colour, beyond what 7 or 8 bits leave */
    double smooth_error;  /* of a texel in a smooth picture */
    double roughness;     /* what each code of a block's range adds to that */
    double inheritance;   /* the part of a parent's range that its error leaves in its mip */
    double mean_rounding; /* how far rounding alone moves the mean of a whole mip */
    double blunder;       /* by how much more a hasty encoder may miss a whole block */
    bool fits_one_line;   /* red, green and blue share a palette, so X and Y compete for it */
    bool one_hue;         /* the texels of a block differ only in brightness */
    bool separate_alpha;  /* alpha has a palette of its own, and so suits X or Y */
    bool punch_through;   /* alpha is one bit, and a transparent texel's colour is of no account */
} ftex_noise_model;

enum { FTEX_MOST_BLOCK_SIDE = 12, FTEX_MOST_BLOCK_TEXELS = 12 * 12 };

struct ftex_format;
struct ftex_decoder;

/* Writes a block's texels in row order, as R, G, B, A. Channels that the format lacks may be left
 * alone. Any bytes are safe. */
typedef void ftex_block_decoder(const struct ftex_format *format, const uint8_t *block,
                                uint8_t texels[][4]);

/* Inverts one of the format's channels in a block, or is false. edit.h has the terms. */
typedef bool ftex_inverter(const struct ftex_format *format, unsigned channel, uint8_t *block);

/* `size` is in bytes, of whole blocks. */
typedef void ftex_block_edit(uint8_t *blocks, size_t size);

/* Declares the builds of a decoder that a .simd.c file defines; see kernel.h. */
#define FTEX_DECLARE_VECTOR_DECODER(name)                                                          \
    FTEX_EACH_VECTOR_ISA(FTEX_DECLARE_BUILD, struct ftex_decoder, name)

/* Where a channel lies in an uncompressed texel, which is little-endian. */
typedef struct ftex_bit_field {
    uint8_t shift, bits; /* no bits: the channel is 0 */
} ftex_bit_field;

/* How a KTX2 descriptor describes blocks that have a vkFormat. The samples share their bits
 * equally, in this order. */
typedef struct ftex_khronos_model {
    uint8_t model, sample_count, channel_ids[2];
    bool overlaid; /* each sample has all of the bits instead */
} ftex_khronos_model;

enum { FTEX_MOST_MODES = 19 };

typedef struct ftex_codec_info {
    const char *name; /* "BC5" */
    uint8_t block_width, block_height;
    ftex_noise_model noise;
    bool any_size;                                     /* no API asks that mip 0 be whole blocks */
    ftex_block_decoder *decode;                        /* the reference */
    const struct ftex_decoder *vector[FTEX_MOST_ISAS]; /* by instruction set; NULL: the reference */
    ftex_bit_field fields[4];                          /* of R, G, B and A, if uncompressed */
    ftex_khronos_model khronos;

    /* If blocks have modes: how many, and a valid block's own; see ftex_block_mode. */
    unsigned mode_count;
    const char *const *mode_names; /* NULL if they go by their numbers */
    unsigned (*mode_of)(const uint8_t *block);

    /* If the specification leaves some blocks without a meaning: a test for them, what they are
     * ("reserved BC7 mode") and what becomes of them ("they decode to transparent black"). */
    bool (*is_invalid)(const struct ftex_format *format, const uint8_t *block);
    const char *invalid_what, *invalid_effect;
    bool invalid_is_tolerated; /* real encoders write them, and most GPUs agree on them */

    /* Changes that need no encoding; NULL if the codec cannot take them. */
    ftex_inverter *invert;
    ftex_block_edit *swap_red_and_green;
    ftex_block_edit *drop_sign; /* to the unsigned blocks that mean the same, within half a code */
} ftex_codec_info;

extern const ftex_codec_info ftex_codecs[FTEX_CODECS];

#endif
