/* The slots of Unity's own shaders. */
#ifndef FTEX_PROJECT_UNITY_SHADERS_H
#define FTEX_PROJECT_UNITY_SHADERS_H

#include "project/unity/yaml.h"
#include "validate/use.h"

/* One bit each, since many slots are shared. */
typedef enum ftex_unity_shader {
    FTEX_UNITY_CUSTOM = 0,
    FTEX_UNITY_STANDARD = 1 << 0,
    FTEX_UNITY_STANDARD_SPECULAR = 1 << 1,
    FTEX_UNITY_AUTODESK = 1 << 2,
    FTEX_UNITY_LEGACY_BUMPED = 1 << 3,
    FTEX_UNITY_URP_LIT = 1 << 4,
    FTEX_UNITY_URP_SIMPLE = 1 << 5,
    FTEX_UNITY_HDRP_LIT = 1 << 6,
    FTEX_UNITY_TERRAIN_LAYER = 1 << 7,
    FTEX_UNITY_OTHER_STOCK = 1 << 8, /* none of whose slots is read */
} ftex_unity_shader;

ftex_unity_shader ftex_unity_shader_of(ftex_unity_reference reference);

/* Whether the shader samples this slot, given the material's keywords as " A B ". If so, sets the
 * role and channels of `use`. */
bool ftex_unity_find_slot(ftex_unity_shader shader, const char *keywords, const char *slot,
                          ftex_use *use);

/* The slot whose tiling the shader applies to its normal map. */
const char *ftex_unity_tiled_slot(ftex_unity_shader shader);

#endif
