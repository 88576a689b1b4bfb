/* Shrinking a picture, to compare it with a smaller one. */
#ifndef FTEX_INSPECT_IMAGE_RESAMPLE_H
#define FTEX_INSPECT_IMAGE_RESAMPLE_H

#include "inspect/texture/texture.h"

typedef enum ftex_filter { FTEX_FILTER_AREA, FTEX_FILTER_LANCZOS } ftex_filter;

/* What the codes are averaged as. */
typedef enum ftex_blend {
    FTEX_BLEND_CODES,
    FTEX_BLEND_LIGHT,   /* red, green and blue are sRGB */
    FTEX_BLEND_VECTORS, /* they are X, Y and Z, and the result has unit length */
} ftex_blend;

typedef struct ftex_resampling {
    uint32_t width, height;             /* of the result */
    double source_width, source_height; /* what it covers; the last texel may count in part */
    ftex_filter filter;
    ftex_blend blend;
} ftex_resampling;

/* `source` came from ftex_image_decode, and so does the result, in effect. */
ftex_texture *ftex_resample(const ftex_texture *source, const ftex_resampling *how);

/* The sRGB curve and its inverse, on 0..1. */
double ftex_srgb_to_light(double value);
double ftex_light_to_srgb(double value);

#endif
