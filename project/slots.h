/* What can be told of a material's slot in any engine. */
#ifndef FTEX_PROJECT_SLOTS_H
#define FTEX_PROJECT_SLOTS_H

#include "validate/use.h"

/* Whether the name of a custom shader's slot suggests a normal map. */
bool ftex_sounds_like_normal(const char *slot);

/* Whether a tiling, whose two factors are given as text, turns one axis round and not the other. */
bool ftex_is_mirroring(const char *x, const char *y);

/* Such a tiling leaves the mesh's tangents as they are, so either green may be the right one. */
void ftex_mirror_use(ftex_use *use);

#endif
