/* Blocks from all over a texture's largest sound mip, for the questions that ask what kind of
 * picture it is. Faults that could hide between them are the survey's business. */
#ifndef FTEX_INSPECT_MEASURE_SAMPLE_H
#define FTEX_INSPECT_MEASURE_SAMPLE_H

#include "inspect/codec/decode.h"
#include "inspect/texture/texture.h"

enum { FTEX_SAMPLE_TEXELS = 2048 };

/* Patches of 8x4 texels, side by side. Release `storage.data` with free(). */
typedef struct ftex_sample {
    const ftex_texture *texture;
    ftex_buffer storage;
    ftex_blocks blocks;
    uint32_t patches;                   /* 0 if no mip is sound */
    uint32_t patch_width, patch_height; /* less than 8x4 only in a tiny mip */
    uint32_t level;
} ftex_sample;

/* The sample decoded as one format. */
typedef struct ftex_reading {
    size_t count;
    uint8_t texels[FTEX_CHANNELS][FTEX_SAMPLE_TEXELS];
    double seam;      /* the mean step from block to block, in the roughest channel */
    bool has_invalid; /* blocks, in another format than the texture's */
} ftex_reading;

bool ftex_take_sample(const ftex_texture *texture, uint32_t chain, ftex_sample *sample,
                      ftex_error *error);

/* `format` is the texture's, or has the same bytes in a block of 4x4 or of one texel, as it has. */
bool ftex_read_sample(const ftex_sample *sample, const ftex_format *format, ftex_reading *reading,
                      ftex_error *error);

#endif
