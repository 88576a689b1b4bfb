/* What the rules about sidecars need to know of the forge pipeline. */
#ifndef FTEX_VALIDATE_TARGETS_FORGE_H
#define FTEX_VALIDATE_TARGETS_FORGE_H

#include "validate/targets/target.h"

/* The size that the pipeline gives a master. A `max_size` of 0 is its default. */
ftex_image_size ftex_forge_shrunk(ftex_image_size master, uint32_t max_size);

/* Whether a .ktx2's header shows that it was not encoded as a two-channel normal map. */
bool ftex_forge_lacks_flags(const ftex_texture *intermediate);

/* If the master's name made the pipeline pick the wrong flags, how to rename it. Owned, or NULL. */
char *ftex_forge_rename_cure(const ftex_context *context, ftex_role role);

/* Makes a normal map's .ktx2 read as the BC5 that it will become: X from colour, Y from alpha. */
void ftex_forge_view_as_transcoded(ftex_texture *intermediate, const ftex_context *context);

#endif
