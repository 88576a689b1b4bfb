/* What a container's file provides, and the checks that all of their parsers share. */
#ifndef FTEX_INSPECT_CONTAINER_CONTAINER_H
#define FTEX_INSPECT_CONTAINER_CONTAINER_H

#include "inspect/container/draft.h"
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

static inline uint32_t ftex_load_word(const uint8_t *bytes, bool is_big_endian)
{
    return is_big_endian ? __builtin_bswap32(ftex_load_le32(bytes)) : ftex_load_le32(bytes);
}

static inline void ftex_store_word(uint8_t *bytes, uint32_t value, bool is_big_endian)
{
    ftex_store_le32(bytes, is_big_endian ? __builtin_bswap32(value) : value);
}

/* What a header counts. `depth` is 0 or 1 unless it is a volume. */
typedef struct ftex_shape {
    uint32_t mips, layers, faces, depth;
} ftex_shape;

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
    bool states_only_shape; /* so a file can be made anew, and loses nothing by it */

    /* Fills in a texture whose `file` is open, and its map. Faults in the bytes become defects; it
     * fails only if the file cannot be read. The counts are taken from `head` alone. */
    bool (*parse)(ftex_texture *texture, const ftex_head *head, ftex_error *error);

    /* Plans a file for a texture with a format and sized surfaces: completes `head`, which is zeros
     * after the magic number. Fails if the container cannot hold the texture. */
    bool (*wrap)(ftex_texture *texture, ftex_head *head, ftex_error *error);

    /* Each of the rest is NULL where it does not apply. */

    /* Adds `blocks` after the header of a parsed or planned texture of their shape. Without it,
     * the surfaces follow one another as they are. */
    bool (*append_blocks)(const ftex_texture *texture, const ftex_texture *blocks,
                          ftex_draft *draft, ftex_error *error);

    /* Makes a copy of the texture's header name another format, or fails if it cannot. */
    bool (*retag)(const ftex_texture *texture, const ftex_format *format, ftex_draft *header,
                  ftex_error *error);

    /* Changes a count, and returns its offset; or 0 if this header has no such count. */
    size_t (*set_count)(ftex_head *head, ftex_count count);

    /* Records in a new file that a part of the texture's map now lies in `range`. */
    void (*set_level)(const ftex_texture *texture, uint8_t *file, uint32_t level,
                      ftex_byte_range range);
} ftex_container;

extern const ftex_container *const ftex_containers[];
extern const size_t ftex_container_count;

/* By the extension, in any letter case; NULL if there is none. */
const ftex_container *ftex_container_for_name(const char *name);

/* NULL for an image, or a file that is no texture. */
const ftex_container *ftex_container_of(const ftex_texture *texture);

/* Sets the format, which may be NULL, and with it the footprint. */
void ftex_set_format(ftex_texture *texture, const ftex_format *format);

/* Bytes in one level of one chain, and in all of the surfaces, by the footprint and the depth. */
uint64_t ftex_level_bytes(const ftex_texture *texture, uint32_t level);
uint64_t ftex_total_bytes(const ftex_texture *texture);

/* Says what the file holds in place of a format that we decode. */
FTEX_PRINTF(2, 3) void ftex_set_undecodable(ftex_texture *texture, const char *format, ...);

static inline ftex_defect ftex_defect_at(ftex_defect_kind kind, uint64_t offset, uint64_t found,
                                         uint64_t expected)
{
    return (ftex_defect){kind, FTEX_NO_MIP, offset, found, expected, NULL, NULL};
}

/* A defect in the header's word at this offset. */
ftex_defect ftex_word_defect(ftex_defect_kind kind, const ftex_head *head, size_t offset,
                             uint64_t expected);

/* Records a defect, with the message given here. Only the first of each kind in a mip table is
 * kept, since one wrong formula spoils every later entry. */
FTEX_PRINTF(3, 4)
void ftex_add_defect(ftex_texture *texture, ftex_defect defect, const char *format, ...);

void ftex_remove_defects(ftex_texture *texture, ftex_defect_kind kind);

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

/* What is asked of any shape, once the footprint is known: whole blocks and square faces. Sets the
 * depth; a volume is undecodable. */
void ftex_check_shape(ftex_texture *texture, ftex_shape shape, uint64_t width_at,
                      uint64_t height_at);

/* Records a mip count that is 0 or over `full`, as a defect of this kind. */
bool ftex_check_mip_count(ftex_texture *texture, ftex_defect_kind kind, uint32_t count,
                          uint32_t full, uint64_t offset);

/* Sets the counts, already checked against their limits, and makes unsound surfaces for them. */
bool ftex_try_make_surfaces(ftex_texture *texture, uint32_t mips, uint32_t layers, uint32_t faces,
                            ftex_error *error);

/* The same for a few, such as one chain. */
void ftex_make_surfaces(ftex_texture *texture, uint32_t mips, uint32_t layers, uint32_t faces);

/* For surfaces that follow the header chain after chain, with nothing between them: places them and
 * makes the map. Returns where they end. */
uint64_t ftex_place_in_order(ftex_texture *texture, uint64_t header_size);

/* For a file with defects that is longer than `proper_size` (0 if unknown): if a text conversion
 * explains that, makes it the only defect. Fails only if the file cannot be read. */
bool ftex_check_line_ends(ftex_texture *texture, uint64_t proper_size, ftex_error *error);

#endif
