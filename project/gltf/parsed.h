/* What the reader keeps of each model of a project, and what its files share. */
#ifndef FTEX_PROJECT_GLTF_PARSED_H
#define FTEX_PROJECT_GLTF_PARSED_H

#include <pthread.h>

#include "project/gltf/meshes.h"
#include "project/gltf/model.h"
#include "project/reader.h"
#include "validate/target.h"

typedef struct ftex_parsed_image {
    ftex_asset *fallback_file; /* if it is a file, and another image falls back on it */
    bool is_left_to_engine;    /* whose import discards it, or extracts it to a file */
} ftex_parsed_image;

typedef struct ftex_parsed_model {
    ftex_model model; /* without its document, which may be large */
    bool is_version_1;
    ftex_parsed_image *images;
    ftex_strings material_names;     /* each may be NULL */
    ftex_strings buffer_paths;       /* the same, unless the buffer is a file */
    const ftex_asset **buffer_files; /* NULL too if it is absent, or is no .bin */

    pthread_mutex_t lock; /* on the rest */
    ftex_gltf left_open;  /* by its check, for whoever opens its images next; or zeroed */
    bool has_meshes;
    ftex_gltf_meshes meshes;
} ftex_parsed_model;

/* The first call reads them: from the document, or if that is NULL, from the file. */
const ftex_gltf_meshes *ftex_meshes_of_model(const ftex_asset *file, const ftex_gltf *gltf);

/* Opens the whole document of a model that has been parsed. Free it whatever the result. */
bool ftex_reopen_model(const ftex_asset *file, ftex_gltf *gltf, ftex_refusal *refusal);

/* Frees it, unless the model has images inside it, for which it is about to be reopened. */
void ftex_put_model_down(const ftex_asset *file, ftex_gltf *gltf);

const ftex_target *ftex_target_of_slot(const ftex_model *model, const ftex_gltf_slot *slot);

/* Adds a use for each kind of mesh that a slot is on. `gltf` may be NULL, here and below. */
void ftex_add_uses_of_slot(const ftex_asset *file, const ftex_gltf *gltf,
                           const ftex_gltf_slot *slot, ftex_description *description);

/* Makes the slot's fallback the source, unless it has none or a source is declared already. */
void ftex_offer_fallback(const ftex_asset *file, const ftex_gltf *gltf, const ftex_gltf_slot *slot,
                         ftex_description *description);

void ftex_check_model(const ftex_asset *file, ftex_description *description,
                      ftex_findings *findings);

extern const ftex_rule_group ftex_model_rules;
extern const ftex_embedding ftex_model_embedding;

#endif
