/* Opening whatever a user may name: a texture, or an image as a texture of one mip. */
#ifndef FTEX_INSPECT_IMAGE_LOAD_H
#define FTEX_INSPECT_IMAGE_LOAD_H

#include "inspect/texture/texture.h"

/* Takes over the input. `name` says what to expect; without a known extension, the bytes decide.
 * As with ftex_texture_parse, a damaged file opens, with defects. */
ftex_texture *ftex_load(ftex_input input, const char *name, ftex_error *error);

#endif
