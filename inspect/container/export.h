/* Rewrapping a texture's blocks, unchanged, in another container. */
#ifndef FTEX_INSPECT_EXPORT_H
#define FTEX_INSPECT_EXPORT_H

#include "inspect/container/container.h"

/* Writes the container that `output_path`'s extension names, whole or not at all. `as` may be NULL,
 * or another tag for the same blocks. Refuses a damaged texture, one that the container cannot hold
 * with its meaning intact, and an output that is the input. */
bool ftex_export(const ftex_texture *texture, const char *input_path, const char *output_path,
                 const ftex_format *as, ftex_error *error);

/* The bytes of such a file, for a texture whose surfaces are all sound. */
bool ftex_export_to_memory(const ftex_texture *texture, const ftex_container *container,
                           ftex_input *file, ftex_error *error);

#endif
