/* The levels of a KTX 1 file. Each starts with its size, has its rows padded to 4 bytes, and has
 * its texels in the file's byte order. */
#ifndef FTEX_INSPECT_CONTAINER_KTX1_LEVELS_H
#define FTEX_INSPECT_CONTAINER_KTX1_LEVELS_H

#include "inspect/container/container.h"

/* For a texture whose surfaces are made and whose header's size is in its map: places them, and
 * completes the map. Fails only if the file cannot be read. */
bool ftex_ktx1_read_levels(ftex_texture *texture, ftex_error *error);

/* For ftex_container. */
bool ftex_ktx1_append_blocks(const ftex_texture *texture, const ftex_texture *blocks,
                             ftex_draft *draft, ftex_error *error);
void ftex_ktx1_set_level(const ftex_texture *texture, uint8_t *file, uint32_t level,
                         ftex_byte_range range);

#endif
