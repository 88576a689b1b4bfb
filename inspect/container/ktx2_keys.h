/* The key/value data of a KTX2 file, which holds the swizzle and the orientation. */
#ifndef FTEX_INSPECT_CONTAINER_KTX2_KEYS_H
#define FTEX_INSPECT_CONTAINER_KTX2_KEYS_H

#include "inspect/container/container.h"

/* Sets the traits, after the format is known. Stops at the first defect. */
void ftex_ktx2_read_keys(ftex_texture *texture, ftex_section keys);

/* Appends the entries to `head`. */
void ftex_ktx2_write_keys(const ftex_traits *traits, ftex_head *head);

#endif
