/* The codec table: what the rest of the code may know of a way to store texels. */
#ifndef FTEX_INSPECT_CODEC_CODEC_H
#define FTEX_INSPECT_CODEC_CODEC_H

#include "support/base/base.h"

typedef enum ftex_codec {
    FTEX_BC1,
    FTEX_BC2,
    FTEX_BC3,
    FTEX_BC4,
    FTEX_BC5,
    FTEX_BC7,
    FTEX_RG8,
    FTEX_RGBA8,
    FTEX_BGRA8,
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
    bool separate_alpha;  /* alpha has a palette of its own, and so suits X or Y */
    bool punch_through;   /* alpha is one bit, and a transparent texel has no colour */
} ftex_noise_model;

typedef struct ftex_codec_info {
    const char *name; /* "BC5" */
    uint8_t block_width, block_height;
    ftex_noise_model noise;
} ftex_codec_info;

extern const ftex_codec_info ftex_codecs[FTEX_CODECS];

#endif
