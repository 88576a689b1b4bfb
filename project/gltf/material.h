/* The texture slots of a file of materials: the engine's .fmat, or a glTF or GLB model. */
#ifndef FTEX_PROJECT_GLTF_MATERIAL_H
#define FTEX_PROJECT_GLTF_MATERIAL_H

#include "inspect/texture/planes.h"
#include "inspect/texture/role.h"
#include "support/os/json_reader.h"

enum { FTEX_ROLES = FTEX_ROLE_DATA + 1 };

typedef enum ftex_slot_kind {
    FTEX_SLOT_IMAGE, /* whose sidecar leads to the texture */
    FTEX_SLOT_WEBP,  /* the same, by EXT_texture_webp */
    FTEX_SLOT_DDS,   /* the texture itself, by MSFT_texture_dds */
    FTEX_SLOT_BASIS, /* the same, by KHR_texture_basisu; the loader transcodes it */
    FTEX_SLOT_KINDS,
} ftex_slot_kind;

typedef struct ftex_slot {
    const char *name;     /* static: "normal_texture" */
    ftex_role role;       /* unknown if only alpha is read, which suits any colour space */
    uint8_t last_channel; /* as in ftex_role_claim */
    ftex_slot_kind kind;
    char *path;          /* from the material's folder; NULL if the image is embedded */
    uint32_t image;      /* its index in a model */
    bool is_fallback;    /* an extension names another image to take first */
    double alpha_cutoff; /* under alphaMode MASK; else 0 */
} ftex_slot;

static inline bool ftex_slot_names_image(const ftex_slot *slot)
{
    return slot->kind <= FTEX_SLOT_WEBP;
}

/* Whether glTF's own rules hold for the file, a plain image or not, that a model's slot names. */
static inline bool ftex_slot_follows_gltf(const ftex_slot *slot, bool is_image)
{
    return is_image ? ftex_slot_names_image(slot) : slot->kind == FTEX_SLOT_BASIS;
}

/* Of several slots that name one file, the one with the highest rank asks the most of it. */
static inline int ftex_slot_rank(const ftex_slot *slot, bool is_image)
{
    return 2 * ftex_slot_follows_gltf(slot, is_image) + !slot->is_fallback;
}

typedef struct ftex_material {
    ftex_slot *slots;
    size_t slot_count;
    size_t count; /* of the materials in the file */
    bool embeds_images;
    const char *dangling_slot; /* the name of one whose texture or image a model lacks, or NULL */
} ftex_material;

/* Each fills in a zeroed ftex_material. Free it whatever the result. */
ftex_parser ftex_parse_fmat;
ftex_parser ftex_parse_gltf; /* text or GLB, of which only the JSON is read */
void ftex_material_free(ftex_material *material);

#endif
