/* What a container's file provides, and the checks that all containers share. */
#ifndef FTEX_INSPECT_CONTAINER_CONTAINER_H
#define FTEX_INSPECT_CONTAINER_CONTAINER_H

#include "inspect/texture.h"

/* The start of a file, enough for any header with its level table. Bytes past `size` are 0. */
typedef struct ftex_head {
    uint8_t bytes[1024];
    size_t size;
} ftex_head;

typedef struct ftex_container {
    const char *extension; /* ".ftex" */
    const char *magic;
    size_t magic_size;
    /* Fills in a texture whose `file` is open. Faults in the bytes become defects; it fails only
     * if the file cannot be read. */
    bool (*parse)(ftex_texture *texture, const ftex_head *head, ftex_error *error);
} ftex_container;

extern const ftex_container *const ftex_containers[];
extern const size_t ftex_container_count;

/* Records a defect, with the message given here. Only the first of each kind in a mip table is
 * kept, since one wrong formula spoils every later entry. */
FTEX_PRINTF(3, 4)
void ftex_add_defect(ftex_texture *texture, ftex_defect defect, const char *format, ...);

/* Records "WHAT at byte OFFSET is FOUND, expected EXPECTED" unless they are equal; returns
 * whether they are. */
bool ftex_expect_field(ftex_texture *texture, ftex_defect field, const char *what);

/* Whether the file has `needed` bytes; if not, records that it ends inside `what`. */
bool ftex_expect_bytes(ftex_texture *texture, uint64_t needed, const char *what);

/* Checks width and height, which lie at these offsets: not 0, and within the limit. */
bool ftex_check_extent(ftex_texture *texture, uint64_t width_at, uint64_t height_at);

/* Records that level 0 is not made of whole blocks, if so. */
void ftex_check_block_alignment(ftex_texture *texture, uint64_t width_at, uint64_t height_at);

/* Sets the counts, already checked against their limits, and makes unsound surfaces for them. */
void ftex_make_surfaces(ftex_texture *texture, uint32_t mips, uint32_t layers, uint32_t faces);

#endif
