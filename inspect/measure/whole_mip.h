/* Measurements that read all of one mip again, and so are taken only when they are called for. */
#ifndef FTEX_INSPECT_MEASURE_WHOLE_MIP_H
#define FTEX_INSPECT_MEASURE_WHOLE_MIP_H

#include "inspect/texture/planes.h"
#include "inspect/texture/texture.h"

enum { FTEX_THUMBNAIL_SIDE = 16 };

/* The mean of each cell of a grid. */
typedef struct ftex_thumbnail {
    uint32_t width, height;
    double cells[FTEX_CHANNELS][FTEX_THUMBNAIL_SIDE][FTEX_THUMBNAIL_SIDE]; /* by row */
} ftex_thumbnail;

/* The caller sets the thumbnail's sides, which are no longer than the sound mip's. */
bool ftex_take_thumbnail(const ftex_texture *texture, const ftex_surface *mip,
                         ftex_thumbnail *thumbnail, ftex_error *error);

/* The share of a sound mip's texels that an alpha test keeps. The cutoff is from 0 to 1. */
bool ftex_measure_coverage(const ftex_texture *texture, const ftex_surface *mip, double cutoff,
                           double *coverage, ftex_error *error);

#endif
