/* The images of a glTF or GLB model, wherever they lie, and the slots that use them. Only the JSON
 * and the image asked for are read. */
#ifndef FTEX_PROJECT_GLTF_MODEL_H
#define FTEX_PROJECT_GLTF_MODEL_H

#include "inspect/texture/texture.h"
#include "project/gltf/slots.h"

typedef struct ftex_model_image {
    char *name; /* its "name", or NULL */
    char *path; /* from the model's folder; NULL unless it is a file of its own */
    bool is_embedded;
    const char *container; /* the extension of the one that its type or URI names, or "" */
    /* Those that name it, less any that ask the same of it as an earlier one. */
    const ftex_gltf_slot *slots;
    size_t slot_count;
} ftex_model_image;

/* Any number of threads may open its images. */
typedef struct ftex_model {
    ftex_model_image *images;
    size_t image_count;
    ftex_gltf_slots slots;
    ftex_gltf_slot *slots_by_image;
    ftex_gltf gltf; /* the rest borrows nothing from it */
} ftex_model;

/* Whether the extension is .gltf or .glb, in any letter case. */
bool ftex_is_model_name(const char *name);

bool ftex_holds_glb(const ftex_input *input);

/* It keeps no file open, and its images outlast it. Free the model whatever the result. */
bool ftex_model_open(ftex_model *model, const char *path, ftex_refusal *refusal);
void ftex_model_free(ftex_model *model);

/* Fills in a model that is zeroed but for its document. */
void ftex_model_list_images(ftex_model *model);

/* Gives each image its slots again, after some have been dropped. */
void ftex_model_share_out_slots(ftex_model *model);

/* As ftex_load, a damaged image opens, with defects. Fails if the model does not hold its bytes. */
ftex_texture *ftex_model_open_image(const ftex_model *model, size_t index, ftex_refusal *refusal);

/* The first half of that, for a caller that has to make room. Returns the name to give ftex_load
 * with the input, or NULL on failure. */
const char *ftex_model_find_image(const ftex_model *model, size_t index, ftex_input *input,
                                  ftex_refusal *refusal);

bool ftex_model_embeds_images(const ftex_model *model);

/* Whether it is a PNG, JPEG or the like, as far as the model says. */
bool ftex_model_image_is_plain(const ftex_model_image *image);

bool ftex_model_image_is_normal_map(const ftex_model_image *image);

/* Whether any slot takes it before all other images. */
bool ftex_model_image_is_preferred(const ftex_model_image *image);

/* The role that its slots give an image. Of several, the one that suits `format`, which may be
 * NULL.
 */
ftex_role_claim ftex_model_image_role(const ftex_model_image *image, const ftex_format *format);

#endif
