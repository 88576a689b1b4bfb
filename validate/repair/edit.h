/* Repairs that change a texture's blocks without encoding them: inverting Y, exchanging X and Y,
 * and a retag that drops the sign. The codec's row says which it can take. */
#ifndef FTEX_VALIDATE_REPAIR_EDIT_H
#define FTEX_VALIDATE_REPAIR_EDIT_H

#include "inspect/codec/edit.h"
#include "validate/remedy.h"

/* Whether a sampler finds X in the stored red, and Y in the stored green. */
bool ftex_stores_xy_in_red_and_green(const ftex_texture *texture, ftex_error *why);

/* For FTEX_REMEDY_INVERT_GREEN or FTEX_REMEDY_SWAP_XY. */
bool ftex_can_edit_blocks(const ftex_texture *texture, const ftex_remedy *remedy, ftex_error *why);

/* Changes a copy of all of the texture's blocks. Fails only if one cannot hold its inverse. */
bool ftex_edit_blocks(const ftex_texture *texture, const ftex_remedy *remedy, uint8_t *blocks,
                      size_t size, ftex_inversion_loss *loss, ftex_error *why);

#endif
