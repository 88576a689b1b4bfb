/* The targets that the project readers bring. */
#ifndef FTEX_PROJECT_TARGETS_H
#define FTEX_PROJECT_TARGETS_H

#include "validate/target.h"

extern const ftex_target ftex_forge_target, ftex_gltf_target;

/* The engine whose own kind of file this is, by its container or else its name; or NULL. `texture`
 * may be NULL. */
const ftex_target *ftex_target_of_file(const ftex_texture *texture, const char *name);

#endif
