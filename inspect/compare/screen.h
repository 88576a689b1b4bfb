/* A quick look at a JPEG: at an eighth of its size, each texel is the mean of an 8x8 cell.
 * The cells are taken from the texture's mip 0, so that no mip filter comes into it. */
#ifndef FTEX_INSPECT_COMPARE_SCREEN_H
#define FTEX_INSPECT_COMPARE_SCREEN_H

#include "inspect/compare/comparison.h"
#include "inspect/image/image.h"

/* Whether the quick look is possible, and saves enough to be worth what it cannot see. */
bool ftex_can_screen(const ftex_texture *texture, const ftex_image *image);

/* Sets `clear` if the texture plainly matches the image. If not, only a full comparison can tell.
 * `eighth` is the image decoded at FTEX_MAX_REDUCTION. Fails if the texture cannot be read. */
bool ftex_screen(const ftex_comparand *subject, ftex_role role, const ftex_image *image,
                 const ftex_texture *eighth, bool *clear, ftex_error *error);

#endif
