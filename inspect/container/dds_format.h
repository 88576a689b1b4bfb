/* The three ways in which a DDS header names its format: FourCC, bit masks and DXGI number. */
#ifndef FTEX_INSPECT_CONTAINER_DDS_FORMAT_H
#define FTEX_INSPECT_CONTAINER_DDS_FORMAT_H

#include "inspect/container/container.h"

bool ftex_dds_is_dx10(const ftex_head *head);

/* 0 if it has none. Of these, ASTC's are read and retagged, but Direct3D does not load them. */
uint32_t ftex_dds_dxgi_number(const ftex_format *format);

/* Sets the format or `undecodable`, the traits and the footprint. False, with a defect, if the
 * header names no format. */
bool ftex_dds_read_format(ftex_texture *texture, const ftex_head *head);

/* The format itself or, if loaders do not know its order of channels, the one that they know. */
const ftex_format *ftex_dds_usual_order(const ftex_format *format);

/* Writes the fields that say the same. Fails if DDS has no way to say it. */
bool ftex_dds_write_format(const ftex_texture *texture, ftex_head *head, ftex_error *error);

#endif
