/* Inverting green in a PNG file, without loss. The bit depth, the interlacing, each row's filter
 * and all other chunks stay as they are; only the pixels, or else the palette, are written again.
 */
#ifndef FTEX_INSPECT_CONTAINER_PNG_INVERT_H
#define FTEX_INSPECT_CONTAINER_PNG_INVERT_H

#include "support/os/input.h"

/* By its first chunks alone. A grey image has no green of its own, and an animated one has more
 * than one picture. */
bool ftex_png_can_invert_green(const ftex_input *png, ftex_error *why);

/* `inverted` is in memory; close it after success. */
bool ftex_png_invert_green(const ftex_input *png, ftex_input *inverted, ftex_error *error);

#endif
