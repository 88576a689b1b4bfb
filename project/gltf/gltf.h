/* What reading a model's slots and opening its images share. */
#ifndef FTEX_PROJECT_GLTF_GLTF_H
#define FTEX_PROJECT_GLTF_GLTF_H

#include "project/gltf/material.h"

/* The JSON of a glTF or GLB file, for the caller to delete, and the offset at which it ends. */
cJSON *ftex_gltf_read(const ftex_input *input, uint64_t *end, ftex_refusal *refusal);

/* Fills in a zeroed ftex_material. */
void ftex_gltf_slots(const cJSON *json, ftex_material *material);

/* The first element of the array with this key, or NULL. */
const cJSON *ftex_gltf_first(const cJSON *json, const char *key);

/* Whether an element of "images" lies in a buffer view or a data URI. */
bool ftex_gltf_embeds(const cJSON *image);

/* These accept NULL. */
bool ftex_uri_is_data(const char *uri);
bool ftex_uri_is_file(const char *uri);

#endif
