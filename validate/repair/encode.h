/* Encoding a normal map as BC5, with mips that average directions and not codes. */
#ifndef FTEX_VALIDATE_REPAIR_ENCODE_H
#define FTEX_VALIDATE_REPAIR_ENCODE_H

#include "inspect/texture/texture.h"

/* A sound surface of any format, and the channels in which it holds X and Y. */
typedef struct ftex_normals {
    const ftex_texture *texture;
    const ftex_surface *surface;
    ftex_layout layout;
} ftex_normals;

/* What a new normal map is given, and whether a format is one that the encoder writes. */
const ftex_format *ftex_default_normal_format(void);
bool ftex_can_encode_as(const ftex_format *format, ftex_error *why);

/* Writes the blocks of `count` mips, the first of the surface's own size, to levels[0] and on. A
 * level that is NULL is left out. The bytes depend on neither the threads nor the processor. */
bool ftex_encode_normals(const ftex_normals *normals, const ftex_format *format,
                         uint8_t *const *levels, uint32_t count, ftex_error *error);

#endif
