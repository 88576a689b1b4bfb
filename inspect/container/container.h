/* What a container's file provides, and the checks that all containers share. */
#ifndef FTEX_INSPECT_CONTAINER_CONTAINER_H
#define FTEX_INSPECT_CONTAINER_CONTAINER_H

#include "inspect/texture/texture.h"

/* The start of a file, enough for any header with its level table. Bytes past `size` are 0. */
typedef struct ftex_head {
    uint8_t bytes[1024];
    size_t size;
} ftex_head;

static inline uint32_t ftex_head_word(const ftex_head *head, size_t offset)
{
    return ftex_load_le32(head->bytes + offset);
}

static inline void ftex_set_head_word(ftex_head *head, size_t offset, uint32_t value)
{
    ftex_store_le32(head->bytes + offset, value);
}

/* A range of the file, which has been read. */
typedef struct ftex_section {
    const uint8_t *bytes;
    uint64_t offset;
    uint32_t size;
} ftex_section;

typedef struct ftex_container {
    const char *extension; /* ".ftex" */
    const char *magic;
    size_t magic_size;
    /* Fills in a texture whose `file` is open. Faults in the bytes become defects; it fails only
     * if the file cannot be read. */
    bool (*parse)(ftex_texture *texture, const ftex_head *head, ftex_error *error);
    /* Plans a file for a texture with a format: completes `head`, which is zeros after the magic
     * number, and sets each surface's `offset`. Fails if the container cannot hold the texture. */
    bool (*wrap)(ftex_texture *texture, ftex_head *head, ftex_error *error);
} ftex_container;

extern const ftex_container *const ftex_containers[];
extern const size_t ftex_container_count;

/* By the extension, in any letter case; NULL if there is none. */
const ftex_container *ftex_container_for_name(const char *name);

/* How texels take up bytes, which is known even of formats that we do not decode. */
typedef struct ftex_footprint {
    uint32_t width, height, depth; /* of a block, in texels */
    uint32_t bytes;                /* 0 if unknown */
} ftex_footprint;

ftex_footprint ftex_footprint_of(const ftex_format *format);

/* Bytes in one level of one chain. `depth` is level 0's, and 0 or 1 unless it is a volume. */
uint64_t ftex_level_bytes(const ftex_texture *texture, ftex_footprint block, uint32_t depth,
                          uint32_t level);

/* Says what the file holds in place of a format that we decode. */
FTEX_PRINTF(2, 3) void ftex_set_undecodable(ftex_texture *texture, const char *format, ...);

/* Bytes in all of the surfaces, once they are made. */
uint64_t ftex_total_bytes(const ftex_texture *texture, ftex_footprint block);

/* A defect in the header's word at this offset. */
ftex_defect ftex_word_defect(ftex_defect_kind kind, const ftex_head *head, size_t offset,
                             uint64_t expected);

/* Records a defect, with the message given here. Only the first of each kind in a mip table is
 * kept, since one wrong formula spoils every later entry. */
FTEX_PRINTF(3, 4)
void ftex_add_defect(ftex_texture *texture, ftex_defect defect, const char *format, ...);

/* Records "WHAT at byte OFFSET is FOUND, expected EXPECTED" unless they are equal; returns
 * whether they are. */
bool ftex_expect_field(ftex_texture *texture, ftex_defect field, const char *what);

/* The same for a word of the header, where a difference is a `bad-header`. */
bool ftex_expect_word(ftex_texture *texture, const ftex_head *head, size_t offset,
                      uint32_t expected, const char *what);

/* Whether the file has `needed` bytes; if not, records that it ends inside `what`. */
bool ftex_expect_bytes(ftex_texture *texture, uint64_t needed, const char *what);

/* Records the bytes after `end`, if any. */
void ftex_check_trailing_bytes(ftex_texture *texture, uint64_t end);

/* Whether a count in the header, such as that of the layers, is at most FTEX_MAX_LAYERS. */
bool ftex_check_layers(ftex_texture *texture, const char *what, uint32_t count, uint64_t offset);

/* Checks width and height, which lie at these offsets: not 0, and within the limit. */
bool ftex_check_extent(ftex_texture *texture, uint64_t width_at, uint64_t height_at);

/* Records that level 0 is not made of whole blocks, if so. */
void ftex_check_block_alignment(ftex_texture *texture, uint64_t width_at, uint64_t height_at);

/* What DDS and KTX2 ask of any shape: whole blocks and square faces. A volume is undecodable. */
void ftex_check_shape(ftex_texture *texture, uint32_t faces, uint32_t depth, uint64_t width_at,
                      uint64_t height_at);

/* Records a mip count that is 0 or over `full`, as a defect of this kind. */
bool ftex_check_mip_count(ftex_texture *texture, ftex_defect_kind kind, uint32_t count,
                          uint32_t full, uint64_t offset);

/* Sets the counts, already checked against their limits, and makes unsound surfaces for them. */
bool ftex_try_make_surfaces(ftex_texture *texture, uint32_t mips, uint32_t layers, uint32_t faces,
                            ftex_error *error);

/* The same for a few, such as one chain. */
void ftex_make_surfaces(ftex_texture *texture, uint32_t mips, uint32_t layers, uint32_t faces);

/* For a file with defects that is longer than `proper_size` (0 if unknown): if a text conversion
 * explains that, makes it the only defect. Fails only if the file cannot be read. */
bool ftex_check_line_ends(ftex_texture *texture, uint64_t proper_size, ftex_error *error);

/* Fails, for a container that cannot say so, if the texels are not stored from the top left. */
bool ftex_require_top_left(const ftex_traits *traits, const char *container, ftex_error *error);

/* Fails for a format that the container has no number for, naming the nearest that it has. */
bool ftex_refuse_format(const ftex_format *format, const char *container, ftex_error *error);

/* The swizzle that turns a layout with X in alpha into plain RG or RGB; NULL for the others. */
const char *ftex_layout_swizzle(ftex_layout layout);

/* Gives the surfaces offsets from `start`, chain after chain, with no gaps. */
void ftex_pack_surfaces(ftex_texture *texture, uint64_t start);

#endif
