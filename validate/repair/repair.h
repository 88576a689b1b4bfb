/* Applying a remedy in memory: a texture goes in, and a new one with its file comes out. */
#ifndef FTEX_VALIDATE_REPAIR_REPAIR_H
#define FTEX_VALIDATE_REPAIR_REPAIR_H

#include "inspect/codec/edit.h"
#include "validate/remedy.h"

/* Whether a repair can do this to the texture; `by` is not looked at. It decodes nothing. `texture`
 * is NULL for a .ftex that is missing. Of an image, only a PNG's green can be inverted; whether it
 * may be written is for the caller to say. */
bool ftex_can_repair(const ftex_texture *texture, const ftex_remedy *remedy, ftex_error *why);

/* For a repair that can be done: whether it is a rewrap that drops bytes other than zeros. */
bool ftex_repair_drops_data(const ftex_texture *texture, const ftex_remedy *remedy);

/* Whether it is a retag to bc5_snorm of a .ftex, which has no such tag: the blocks are then made
 * unsigned instead. */
bool ftex_retag_drops_sign(const ftex_texture *texture, const ftex_remedy *remedy);

typedef struct ftex_repair_result {
    ftex_texture *texture;    /* owned; ftex_texture_bytes gives its file. NULL on failure */
    bool is_refused;          /* the texture is the cause of the failure, and not the system */
    ftex_inversion_loss loss; /* over all mips; it has no texels unless blocks were inverted */
} ftex_repair_result;

/* `source` is for FTEX_REMEDY_ENCODE alone: a normal map's image, from ftex_load. It is resized to
 * the size that the remedy or else the texture states. Only linting the result shows whether the
 * remedy was the right one. */
ftex_repair_result ftex_apply_remedy(const ftex_texture *texture, const ftex_remedy *remedy,
                                     const ftex_texture *source, ftex_error *error);

/* The same, for the texture alone. */
ftex_texture *ftex_repaired(const ftex_texture *texture, const ftex_remedy *remedy,
                            const ftex_texture *source, ftex_error *error);

#endif
