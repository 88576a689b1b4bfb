/* The part of a sample that is no atlas's background, and what its cloud says by its place alone.
 */
#ifndef FTEX_INSPECT_CLASSIFY_ISLANDS_H
#define FTEX_INSPECT_CLASSIFY_ISLANDS_H

#include "inspect/measure/cloud.h"

/* In codes from flat. Baked maps centre within 7, as a lavender picture hardly ever does, and a
 * sample adds a few. Maps that were derived from a photograph may lean by 30. */
enum { FTEX_DEAD_CENTRE = 7, FTEX_CENTRED = 12, FTEX_LEANING = 36 };

/* A share that leaves room for what a codec does at edges. */
#define FTEX_NEARLY_ALL 0.95

/* A share above this is most of a sample. */
#define FTEX_HALF 0.5

/* The cloud of a reading, less any fill colour between the islands. */
ftex_cloud ftex_find_islands(const ftex_reading *reading, const ftex_layout_info *layout);

static inline bool ftex_is_centred(const ftex_cloud *cloud)
{
    return cloud->count > 0 && ftex_cloud_lean(cloud) <= FTEX_CENTRED;
}

/* Less background than this moves a mip's mean by under a code. */
static inline bool ftex_is_atlas(const ftex_cloud *cloud)
{
    const double least_background = 0.02;
    return cloud->left_out > least_background;
}

/* More than rounding makes it. */
static inline bool ftex_varies(const ftex_cloud *cloud)
{
    return cloud->spread[FTEX_X] + cloud->spread[FTEX_Y] > 2;
}

/* Light and shade move a picture's red and green together. So do diagonal ribs. */
bool ftex_moves_together(const ftex_cloud *cloud);

/* Centred, and inside the unit disc. */
bool ftex_could_be_normals(const ftex_cloud *cloud);

/* Whether most vectors have unit length. */
bool ftex_is_unit(const ftex_cloud *cloud);

/* Whether the third channel is some kind of Z in tangent space, if not of unit length. */
bool ftex_holds_z(const ftex_cloud *cloud);

/* Where a gamma curve has moved flat to: about 55, about 188, or 0 if it has not. */
int ftex_gamma_centre(const ftex_cloud *cloud);

#endif
