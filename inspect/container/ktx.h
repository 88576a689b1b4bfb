/* What the two versions of KTX share: the shape's six words, and the key/value data. */
#ifndef FTEX_INSPECT_CONTAINER_KTX_H
#define FTEX_INSPECT_CONTAINER_KTX_H

#include "inspect/container/container.h"

/* No key/value data, descriptor or codebook that is larger is read. */
enum { FTEX_KTX_MAX_SECTION = 16 << 20 };

/* From the width's word, at `at`: sets the sides, and gives the counts, of which none is 0. False,
 * with a defect, if they are past use. */
bool ftex_ktx_read_shape(ftex_texture *texture, const ftex_head *head, size_t at,
                         ftex_shape *shape);
void ftex_ktx_write_shape(const ftex_texture *texture, ftex_head *head, size_t at);

/* Whether the file holds a section whose length is the word at `size_at`, and it is not too long.
 */
bool ftex_ktx_check_section(ftex_texture *texture, ftex_byte_range range, size_t size_at,
                            const char *what);

/* The size of the unit in which a format is stored, and whose bytes a big-endian file reverses. */
uint32_t ftex_ktx_type_size(const ftex_format *format);

/* `value` is `size` bytes at byte `at` of the file, and may lack its NUL. */
typedef void ftex_key_reader(ftex_texture *texture, const char *key, const char *value, size_t size,
                             uint64_t at);

/* Reads the entries up to the first defect. One that is not whole is a defect of the given kind.
 * Fails only if the file cannot be read. */
bool ftex_ktx_read_keys(ftex_texture *texture, ftex_byte_range range, ftex_key_reader *read,
                        ftex_defect_kind if_broken, ftex_error *error);

/* Appends an entry to `head`. */
void ftex_ktx_add_key(ftex_head *head, const char *key, const char *value);

#endif
