/* How a KTX2 file names its format: vkFormat, and the data format descriptor that must agree. */
#ifndef FTEX_INSPECT_CONTAINER_KTX2_FORMAT_H
#define FTEX_INSPECT_CONTAINER_KTX2_FORMAT_H

#include "inspect/container/container.h"

/* Sets the format or `undecodable`, the traits, the basis facts and the footprint. False, with a
 * defect, if the format cannot be told. */
bool ftex_ktx2_read_format(ftex_texture *texture, const ftex_head *head, ftex_section descriptor);

/* Writes the descriptor of a texture with a format into zeroed bytes, and returns its size. */
uint32_t ftex_ktx2_write_descriptor(const ftex_texture *texture, uint8_t *bytes);

#endif
