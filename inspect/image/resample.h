/* Resizing a picture with a Lanczos filter, a row at a time or whole. */
#ifndef FTEX_INSPECT_IMAGE_RESAMPLE_H
#define FTEX_INSPECT_IMAGE_RESAMPLE_H

#include "inspect/texture/texture.h"

/* What the codes are averaged as. */
typedef enum ftex_blend {
    FTEX_BLEND_CODES,
    FTEX_BLEND_LIGHT,               /* red, green and blue are sRGB */
    FTEX_BLEND_VECTORS,             /* they are X, Y and Z, and the result has unit length */
    FTEX_BLEND_BY_ALPHA,            /* a colour counts by its alpha, as in Pillow and ImageMagick */
    FTEX_BLEND_PREMULTIPLIED,       /* and stays multiplied by it */
    FTEX_BLEND_PREMULTIPLIED_LIGHT, /* the same in linear light, as texconv does for sRGB */
    FTEX_BLENDS,
} ftex_blend;

static inline bool ftex_blend_premultiplies(ftex_blend blend)
{
    return blend == FTEX_BLEND_PREMULTIPLIED || blend == FTEX_BLEND_PREMULTIPLIED_LIGHT;
}

typedef struct ftex_resampling {
    uint32_t width, height;             /* of the result */
    double source_width, source_height; /* what it covers; the last texel may count in part */
    ftex_blend blend;
} ftex_resampling;

/* Gives a row of the source, which lasts until the next call. They are asked for in order. */
typedef const uint8_t *ftex_row_source(void *context, uint32_t y, ftex_error *error);

typedef struct ftex_resampler ftex_resampler;

/* `shape` has the size and format of a decoded image; the results have that format too. */
ftex_resampler *ftex_resampler_make(const ftex_texture *shape, const ftex_resampling *how,
                                    ftex_row_source *source, void *context, ftex_error *error);

/* Writes the next rows of the result, packed. */
bool ftex_resampler_read(ftex_resampler *resampler, uint8_t *rows, uint32_t count,
                         ftex_error *error);

/* Makes row `y` of the result the next. Only for a resampler that has made none yet. */
void ftex_resampler_start_at(ftex_resampler *resampler, uint32_t y);

void ftex_resampler_free(ftex_resampler *resampler); /* accepts NULL */

/* Resizes all of an image that ftex_load opened. Fails only for lack of memory. */
ftex_texture *ftex_try_resample(const ftex_texture *image, const ftex_resampling *how,
                                ftex_error *error);

/* The sRGB curve and its inverse, on 0..1. */
double ftex_srgb_to_light(double value);
double ftex_light_to_srgb(double value);

#endif
