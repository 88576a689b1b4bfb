/* Bringing one side of a pair to the size of the other, so that their texels can be compared. */
#ifndef FTEX_GOLDEN_SHRINK_H
#define FTEX_GOLDEN_SHRINK_H

#include "inspect/texture/texture.h"

/* The first mip of a sound texture or image at another size, as an uncompressed texture with its
 * live channels, colour space and row order. Fails if it cannot be read, or for lack of memory. */
ftex_texture *ftex_shrink(const ftex_texture *texture, uint32_t width, uint32_t height,
                          ftex_error *error);

#endif
