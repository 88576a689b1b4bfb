/* What each container that can hold ASTC needs to know of it. */
#ifndef FTEX_INSPECT_CONTAINER_ASTC_H
#define FTEX_INSPECT_CONTAINER_ASTC_H

#include "inspect/container/container.h"

/* The format with 2D blocks of these sides; NULL if there is none. */
const ftex_format *ftex_astc_format(uint32_t width, uint32_t height, bool srgb);

/* The 3D block at a place in OpenGL's order; it has no bytes if the place is past the last. */
ftex_footprint ftex_astc_3d_block(uint32_t place);

/* For HDR blocks or 3D ones, whose sides are in the texture's footprint. */
void ftex_set_undecodable_astc(ftex_texture *texture, bool is_hdr);

/* Makes a parsed texture undecodable if its blocks are HDR, which only KTX2's header would say. */
bool ftex_check_astc_profile(ftex_texture *texture, ftex_error *error);

#endif
