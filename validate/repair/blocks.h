/* Changes to BC5 blocks that need no encoding. `size` is in bytes, of whole blocks. */
#ifndef FTEX_VALIDATE_REPAIR_BLOCKS_H
#define FTEX_VALIDATE_REPAIR_BLOCKS_H

#include "support/base/base.h"

/* Each Y becomes exactly 255 - Y, or -Y if it is signed. */
void ftex_bc5_invert_green(uint8_t *blocks, size_t size, bool is_signed);

void ftex_bc5_swap_channels(uint8_t *blocks, size_t size);

/* Gives signed blocks the unsigned endpoints that mean the same, to within half a code. */
void ftex_bc5_drop_sign(uint8_t *blocks, size_t size);

#endif
