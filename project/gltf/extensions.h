/* An extension that we do not know may change how a texture is read. */
#ifndef FTEX_PROJECT_GLTF_EXTENSIONS_H
#define FTEX_PROJECT_GLTF_EXTENSIONS_H

#include "support/os/json_reader.h"

/* Whether an object has one, or any object inside it does. Accepts NULL. */
bool ftex_gltf_has_unknown_extension(const cJSON *object);

/* Whether a model has one in this list: "extensionsUsed" or "extensionsRequired". */
bool ftex_gltf_lists_unknown_extension(const cJSON *model, const char *list);

bool ftex_gltf_lists_extension(const cJSON *model, const char *name);

/* Whether it lists one that is on no object, and so speaks of the whole file. */
bool ftex_gltf_is_unknown_dialect(const cJSON *model);

#endif
