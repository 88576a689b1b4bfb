/* Applying a remedy in memory: a texture goes in, and the bytes of a new file come out. */
#ifndef FTEX_VALIDATE_REPAIR_REPAIR_H
#define FTEX_VALIDATE_REPAIR_REPAIR_H

#include "inspect/texture/texture.h"
#include "validate/remedy.h"

/* Whether ftex_repair can do this to the texture; `by` is not looked at. It reads no more than the
 * header. `texture` is NULL for a .ftex that is missing. */
bool ftex_can_repair(const ftex_texture *texture, const ftex_remedy *remedy, ftex_error *why);

/* Whether it is a retag to bc5_snorm of a .ftex, which has no such tag: the blocks are then made
 * unsigned instead. */
bool ftex_retag_drops_sign(const ftex_texture *texture, const ftex_remedy *remedy);

/* `source` is for FTEX_REMEDY_ENCODE alone: a normal map's image, from ftex_load. It is resized to
 * the size that the remedy or else the texture states. After success, close `file`. Only linting
 * it shows whether the remedy was the right one. */
bool ftex_repair(const ftex_texture *texture, const ftex_remedy *remedy, const ftex_texture *source,
                 ftex_input *file, ftex_error *error);

/* The same, parsed; NULL on failure. */
ftex_texture *ftex_repaired(const ftex_texture *texture, const ftex_remedy *remedy,
                            const ftex_texture *source, ftex_error *error);

#endif
