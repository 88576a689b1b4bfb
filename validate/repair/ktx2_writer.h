/* Putting a KTX2 file together again from its own parts, some of them changed. */
#ifndef FTEX_VALIDATE_REPAIR_KTX2_WRITER_H
#define FTEX_VALIDATE_REPAIR_KTX2_WRITER_H

#include "inspect/texture/texture.h"

bool ftex_ktx2_can_retag(const ftex_texture *texture, const ftex_format *format, ftex_error *why);

/* `format` is another tag, or NULL. `blocks` is a texture of the same shape, whose levels are
 * supercompressed as the old ones were; with NULL, the levels are copied as they are stored. */
bool ftex_ktx2_rewrite(const ftex_texture *texture, const ftex_format *format,
                       const ftex_texture *blocks, bool drops_trailing_bytes, ftex_input *file,
                       ftex_error *error);

#endif
