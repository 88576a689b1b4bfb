/* Which way the bitangents of a model's primitives point in the image. */
#ifndef FTEX_PROJECT_GLTF_BITANGENTS_H
#define FTEX_PROJECT_GLTF_BITANGENTS_H

#include "project/gltf/document.h"
#include "project/triangles.h"

/* One primitive that has normals and tangents, under one set of texture coordinates. */
typedef struct ftex_bitangents {
    const cJSON *primitive;
    uint32_t texcoord;

    /* The rest starts zeroed. */
    ftex_areas shares;
    ftex_refusal *refusal; /* owned; why it cannot be read. Invalid if the model is at fault */
} ftex_bitangents;

/* Measures them all. Large primitives are sampled: the same triangles on every run, and more of
 * them where the first do not agree. */
void ftex_measure_bitangents(const ftex_gltf *gltf, ftex_bitangents *all, size_t count);

/* The number of a primitive's TEXCOORD_n, as JSON, or NULL. */
const cJSON *ftex_gltf_texcoords(const cJSON *primitive, uint32_t set);

bool ftex_gltf_has_triangles(const cJSON *primitive);

#endif
