#include "project/triangles.h"

#include <math.h>

/* Smoothing turns a sound bitangent by some tens of degrees; beyond 60 it says nothing of green. */
#define LEAST_COSINE 0.5
/* The share of a mesh's area that must point each way for it to be wrong with any map. Seams
 * and slivers of sound meshes stay below 0.01, and a mirrored half is 0.5. */
#define MIXED_SHARE 0.1

typedef struct vector {
    double x, y, z;
} vector;

static vector vector_at(const double *values)
{
    return (vector){values[0], values[1], values[2]};
}

static vector add_scaled(vector a, vector b, double scale)
{
    return (vector){a.x + b.x * scale, a.y + b.y * scale, a.z + b.z * scale};
}

static vector cross(vector a, vector b)
{
    return (vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static double dot(vector a, vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

void ftex_add_triangle(ftex_areas *areas, const double *positions, const double *normals,
                       const double *tangents, const double *uvs)
{
    const vector origin = vector_at(positions);
    const vector first = add_scaled(vector_at(positions + 3), origin, -1);
    const vector second = add_scaled(vector_at(positions + 6), origin, -1);
    const vector face = cross(first, second);
    const double area = sqrt(dot(face, face));
    const double du1 = uvs[2] - uvs[0], dv1 = uvs[3] - uvs[1];
    const double du2 = uvs[4] - uvs[0], dv2 = uvs[5] - uvs[1];
    if (!isnormal(area) || !isnormal(du1 * dv2 - du2 * dv1))
        return;

    /* The gradient of V is square to the tangent, however U shears. */
    const vector up = cross(face, add_scaled(add_scaled((vector){0}, second, dv1), first, -dv2));
    vector bitangent = {0};
    for (size_t i = 0; i < 3; i++)
        bitangent =
            add_scaled(bitangent, cross(vector_at(normals + 3 * i), vector_at(tangents + 4 * i)),
                       tangents[4 * i + 3]);
    const double cosine = dot(bitangent, up) / sqrt(dot(bitangent, bitangent) * dot(up, up));
    *(cosine >= LEAST_COSINE    ? &areas->up
      : cosine <= -LEAST_COSINE ? &areas->down
                                : &areas->sideways) += area;
}

ftex_areas ftex_shares_of(ftex_areas areas)
{
    const double total = areas.up + areas.down + areas.sideways;
    return total > 0 ? (ftex_areas){areas.up / total, areas.down / total, areas.sideways / total}
                     : areas;
}

ftex_way ftex_way_of(ftex_areas areas)
{
    const ftex_areas shares = ftex_shares_of(areas);
    if (FTEX_MIN(shares.up, shares.down) >= MIXED_SHARE)
        return FTEX_BOTH_WAYS;
    if (shares.sideways > FTEX_MAX(shares.up, shares.down))
        return FTEX_SIDEWAYS;
    return shares.up > shares.down ? FTEX_WAY_UP : shares.down > 0 ? FTEX_WAY_DOWN : FTEX_NO_WAY;
}

/* One run from each of equal stretches, at a place that no grid's period can keep in step with. */
uint32_t ftex_choose_triangle(uint32_t triangle_count, uint32_t sample_count, uint32_t sample)
{
    if (sample_count == triangle_count)
        return sample;
    const uint64_t run = sample / FTEX_TRIANGLE_RUN, runs = sample_count / FTEX_TRIANGLE_RUN;
    const uint64_t start = run * triangle_count / runs;
    const uint64_t room = (run + 1) * triangle_count / runs - start - FTEX_TRIANGLE_RUN + 1;
    const uint32_t golden_fraction = (uint32_t)((run + 1) * 0x9E3779B9U);
    return (uint32_t)(start + (golden_fraction * room >> 32)) + sample % FTEX_TRIANGLE_RUN;
}
