/* How a KTX 1 header names its format, in OpenGL's numbers. `head` is little-endian here. */
#ifndef FTEX_INSPECT_CONTAINER_KTX1_FORMAT_H
#define FTEX_INSPECT_CONTAINER_KTX1_FORMAT_H

#include "inspect/container/container.h"

/* Sets the format or `undecodable`, and the footprint. False, with a defect, if it names none. */
bool ftex_ktx1_read_format(ftex_texture *texture, const ftex_head *head);

/* Fails if OpenGL has no numbers for it. */
bool ftex_ktx1_write_format(const ftex_format *format, ftex_head *head, ftex_error *error);

#endif
