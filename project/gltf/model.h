/* The images of a glTF or GLB model, wherever they lie: in a buffer view of the GLB or of a .bin
 * file, in a data URI, or in files of their own. Only the JSON and the image asked for are read. */
#ifndef FTEX_PROJECT_GLTF_MODEL_H
#define FTEX_PROJECT_GLTF_MODEL_H

#include "inspect/texture/texture.h"
#include "project/gltf/material.h"

typedef struct ftex_model_image {
    const char *name; /* its "name", or NULL */
    bool is_embedded;
    bool is_plain;                     /* a PNG, JPEG or WebP, as far as the model says */
    const ftex_slot *uses[FTEX_ROLES]; /* the first slot of each role that names it, or NULL */
    uint8_t last_channel;              /* that any of its slots reads */
    double alpha_cutoff;               /* the highest of theirs */
    const cJSON *json;
} ftex_model_image;

/* Whether it lies inside the model, and is a texture or else a normal map. */
static inline bool ftex_model_image_is_linted(const ftex_model_image *image)
{
    return image->is_embedded && (!image->is_plain || image->uses[FTEX_ROLE_NORMAL]);
}

/* Any number of threads may open its images. */
typedef struct ftex_model {
    ftex_model_image *images;
    size_t image_count;

    char *path;
    cJSON *json;
    uint64_t json_end;
    ftex_material material;
    const cJSON **views, **buffers;
    size_t view_count, buffer_count;
} ftex_model;

/* Whether the extension is .gltf or .glb, in any letter case. */
bool ftex_is_model_name(const char *name);

bool ftex_holds_glb(const ftex_input *input);

/* Free the model whatever the result. */
bool ftex_model_open(ftex_model *model, const char *path, ftex_refusal *refusal);
void ftex_model_free(ftex_model *model);

/* As ftex_load, a damaged image opens, with defects. Fails if the model does not hold its bytes. */
ftex_texture *ftex_model_open_image(const ftex_model *model, size_t index, ftex_refusal *refusal);

/* The first half of that, for a caller that has to make room. Returns the name to give ftex_load
 * with the input, or NULL on failure. */
const char *ftex_model_find_image(const ftex_model *model, size_t index, ftex_input *input,
                                  ftex_refusal *refusal);

/* The role that its slots give an image. `format` is as for ftex_role_that_suits. */
ftex_role_claim ftex_model_image_role(const ftex_model_image *image, const ftex_format *format);

/* `image 2 (wall_normal)`, or `image 2`. Owned. */
char *ftex_model_image_label(const ftex_model *model, size_t index);

#endif
