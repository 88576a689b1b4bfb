/* Whether a texture is opaque where its image would let the background through. */
#ifndef FTEX_INSPECT_COMPARE_LOST_ALPHA_H
#define FTEX_INSPECT_COMPARE_LOST_ALPHA_H

#include "inspect/image/source_image.h"

/* The source has been described, and mip 0 is sound. `cutoff` is that of an alpha test, from 0 to
 * 1, or 0 if alpha is blended. Fails if either cannot be read. */
bool ftex_find_lost_alpha(const ftex_texture *texture, ftex_source_image *source, double cutoff,
                          bool *is_lost, ftex_error *error);

#endif
