/* Which way a mesh's bitangents point in its image, by area. A bitangent is
 * cross(normal, tangent.xyz) * tangent.w: where a normal map's green pushes the normal. */
#ifndef FTEX_PROJECT_TRIANGLES_H
#define FTEX_PROJECT_TRIANGLES_H

#include <string.h>

#include "support/base/base.h"

/* As meshes store it. */
static inline double ftex_load_float(const uint8_t *bytes)
{
    const uint32_t bits = ftex_load_le32(bytes);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Of the triangles that show some area of the image. Starts zeroed. */
typedef struct ftex_areas {
    double up, down, sideways; /* the last includes vectors of no length */
} ftex_areas;

/* Each argument has three corners, of 3, 3, 4 and 2 numbers. V grows down the image. The winding
 * makes no difference. */
void ftex_add_triangle(ftex_areas *areas, const double *positions, const double *normals,
                       const double *tangents, const double *uvs);

/* The same as shares that add up to 1, or all 0. */
ftex_areas ftex_shares_of(ftex_areas areas);

typedef enum ftex_way {
    FTEX_NO_WAY, /* no triangle shows any of the image */
    FTEX_WAY_UP,
    FTEX_WAY_DOWN,
    FTEX_BOTH_WAYS, /* so that no map can be right */
    FTEX_SIDEWAYS,  /* the tangents do not follow the texture coordinates */
} ftex_way;

ftex_way ftex_way_of(ftex_areas areas);

/* A sample of a large mesh comes in runs of neighbouring triangles, whose bytes one read brings. */
enum { FTEX_TRIANGLE_RUN = 4 };

/* The triangle that is number `sample` of `sample_count`, which is either `triangle_count` or a
 * smaller multiple of the run. They rise. */
uint32_t ftex_choose_triangle(uint32_t triangle_count, uint32_t sample_count, uint32_t sample);

#endif
