/* The three ways in which a DDS header names its format: FourCC, bit masks and DXGI number. */
#ifndef FTEX_INSPECT_CONTAINER_DDS_FORMAT_H
#define FTEX_INSPECT_CONTAINER_DDS_FORMAT_H

#include "inspect/container/container.h"

bool ftex_dds_is_dx10(const ftex_head *head);

/* Sets the format or `undecodable`, the traits and `block`. False, with a defect, if the header
 * names no format. */
bool ftex_dds_read_format(ftex_texture *texture, const ftex_head *head, ftex_footprint *block);

/* Writes the fields that say the same. Fails if DDS has no way to say it. */
bool ftex_dds_write_format(const ftex_texture *texture, ftex_head *head, ftex_error *error);

#endif
