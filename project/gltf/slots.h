/* The texture slots of a model's materials, followed to their images. */
#ifndef FTEX_PROJECT_GLTF_SLOTS_H
#define FTEX_PROJECT_GLTF_SLOTS_H

#include "project/gltf/document.h"
#include "validate/use.h"

/* How a texture names an image. Of several, a loader takes the last that it can. */
typedef enum ftex_gltf_route {
    FTEX_BY_SOURCE,
    FTEX_BY_WEBP,
    FTEX_BY_AVIF,
    FTEX_BY_DDS, /* from here on, the image is a compressed texture */
    FTEX_BY_ASTC,
    FTEX_BY_BASIS,
    FTEX_GLTF_ROUTES,
} ftex_gltf_route;

static inline bool ftex_route_is_plain(ftex_gltf_route route)
{
    return route < FTEX_BY_DDS;
}

/* One slot of one material, by one route. */
typedef struct ftex_gltf_slot {
    ftex_use use; /* with no target, file or tangents */
    uint32_t material, image;
    ftex_gltf_route route;
    bool is_fallback;  /* a later route names another image */
    uint32_t fallback; /* the image in "source" that must show the same, or FTEX_GLTF_NONE */
    bool is_custom;    /* an extension that we do not know has a say in how it is read */
    bool is_dropped;   /* by the import of an engine, whose own material may name the same image */
    uint32_t texcoord;
    bool is_mirrored; /* by KHR_texture_transform */
} ftex_gltf_slot;

/* In the order of their materials. Nothing in it borrows from the document. */
typedef struct ftex_gltf_slots {
    ftex_gltf_slot *items;
    size_t count;
    char *bad_index; /* says which index, the first, leads nowhere; or NULL */
} ftex_gltf_slots;

ftex_gltf_slots ftex_gltf_find_slots(const ftex_gltf *gltf);
void ftex_gltf_slots_free(ftex_gltf_slots *slots);

#endif
