/* The textures that a material or a terrain layer puts in slots. */
#ifndef FTEX_PROJECT_UNITY_MATERIAL_H
#define FTEX_PROJECT_UNITY_MATERIAL_H

#include "project/unity/yaml.h"
#include "validate/use.h"

typedef struct ftex_unity_binding {
    ftex_unity_guid texture;
    char *slot;
    uint32_t line;
    bool is_stock; /* then all of `use` is filled in but its target, file and slot */
    ftex_use use;
} ftex_unity_binding;

typedef struct ftex_unity_material {
    bool is_binary; /* and so is not read */
    /* A material keeps the slots of the shaders that it has had. Under a stock shader these are
     * only the ones that it samples. */
    ftex_unity_binding *bindings;
    size_t binding_count;
} ftex_unity_material;

/* The ftex_parser of a .mat or .terrainlayer. */
bool ftex_unity_parse_material(const ftex_input *input, void *result, ftex_refusal *refusal);

void ftex_unity_material_free(void *material);

#endif
