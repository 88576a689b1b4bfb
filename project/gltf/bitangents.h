/* Which way the bitangents of a model's primitives point in the image, by area. A bitangent is
 * cross(normal, tangent.xyz) * tangent.w: where a normal map's green pushes the normal. */
#ifndef FTEX_PROJECT_GLTF_BITANGENTS_H
#define FTEX_PROJECT_GLTF_BITANGENTS_H

#include "project/gltf/document.h"

/* One primitive that has normals and tangents, under one set of texture coordinates. */
typedef struct ftex_bitangents {
    const cJSON *primitive;
    uint32_t texcoord;

    /* The rest starts zeroed. The shares are of the area of the triangles that show some area of
     * the image, and add up to 1 if there are any. */
    double up, down, sideways; /* the last includes vectors of no length */
    ftex_refusal *refusal;     /* owned; why it cannot be read. Invalid if the model is at fault */
} ftex_bitangents;

/* Measures them all. Large primitives are sampled: the same triangles on every run, and more of
 * them where the first do not agree. */
void ftex_measure_bitangents(const ftex_gltf *gltf, ftex_bitangents *all, size_t count);

/* The number of a primitive's TEXCOORD_n, as JSON, or NULL. */
const cJSON *ftex_gltf_texcoords(const cJSON *primitive, uint32_t set);

bool ftex_gltf_has_triangles(const cJSON *primitive);

#endif
