/* Opening whatever a user may name: a texture, or an image as a texture of one mip. */
#ifndef FTEX_INSPECT_IMAGE_LOAD_H
#define FTEX_INSPECT_IMAGE_LOAD_H

#include "inspect/texture/texture.h"

/* Takes over the input. `name` says what to expect; without a known extension, the bytes decide.
 * As with ftex_texture_parse, a damaged file opens, with defects; a damaged image has no format and
 * no surfaces. Fails only if the file cannot be read, or there is no memory for it. */
ftex_texture *ftex_load(ftex_input input, const char *name, ftex_error *error);

/* What ftex_load would give for an image whose header is sound, but with no texels: its one surface
 * is unsound. It borrows the input. NULL for any other file. */
ftex_texture *ftex_load_header(const ftex_input *input, const char *name);

/* The most memory that ftex_load will hold for an image, by its header; 0 for anything else. Take
 * that much from the run's ftex_budget until the texture is closed. */
uint64_t ftex_load_cost(const ftex_input *input, const char *name);

#endif
