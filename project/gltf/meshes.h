/* What a model's meshes do to the green that its normal maps must have. */
#ifndef FTEX_PROJECT_GLTF_MESHES_H
#define FTEX_PROJECT_GLTF_MESHES_H

#include "project/gltf/slots.h"

enum { FTEX_TANGENT_KINDS = FTEX_TANGENTS_UNKNOWN + 1 };

/* The kinds of mesh that one image is the normal map of. For a normal map, there is at least one.
 */
typedef struct ftex_image_meshes {
    bool has[FTEX_TANGENT_KINDS];
    char *words[FTEX_TANGENT_KINDS]; /* for the first of each kind, as ftex_use's `mesh` */
} ftex_image_meshes;

/* Nothing in it borrows from the document. */
typedef struct ftex_gltf_meshes {
    ftex_image_meshes *images;
    size_t image_count;

    /* The primitives whose bitangents point both ways, and the worst of them. */
    size_t mixed_count;
    char *mixed_mesh;
    double mixed_up, mixed_down; /* shares of its area */
    bool is_mixed_custom;        /* as their slots all are */

    char *bad_accessor; /* says what is wrong with the first, or NULL */
} ftex_gltf_meshes;

/* Reads only the primitives that have tangents, and a normal map in one of these slots. */
ftex_gltf_meshes ftex_gltf_read_meshes(const ftex_gltf *gltf, const ftex_gltf_slots *slots);
void ftex_gltf_meshes_free(ftex_gltf_meshes *meshes);

#endif
