/* The bytes of a container's file that are neither its header nor the surfaces that it counts. */
#ifndef FTEX_INSPECT_CONTAINER_UNUSED_H
#define FTEX_INSPECT_CONTAINER_UNUSED_H

#include "inspect/container/container.h"

typedef struct ftex_unused {
    uint64_t size;
    bool has_data; /* they are not all zeros, or cannot be read */
} ftex_unused;

/* Where the last of the texture's parts ends. That may be past the end of a truncated file. */
uint64_t ftex_end_of_blocks(const ftex_texture *texture);

/* Those before `end`, in a file that is not damaged, or is only cut short. */
ftex_unused ftex_unused_bytes(const ftex_texture *texture, uint64_t end);

/* Whether they are enough for the start of a mip or a layer that the header might have left out. */
bool ftex_may_be_surfaces(const ftex_texture *texture, ftex_unused unused);

/* If a higher mip count or layer count accounts for them, sets `uncounted`, and makes the
 * file's `mip-layout` defect say so. Fails only if the file cannot be read. */
bool ftex_find_uncounted(ftex_texture *texture, const ftex_head *head, ftex_error *error);

#endif
