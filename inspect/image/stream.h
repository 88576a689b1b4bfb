/* An image whose rows are decoded, and perhaps resized, as they are asked for. Decoded rows are
 * kept if all of them fit 64 MiB and the budget. If not, going down is cheap, and going back up
 * decodes the image again. For one thread. */
#ifndef FTEX_INSPECT_IMAGE_STREAM_H
#define FTEX_INSPECT_IMAGE_STREAM_H

#include "inspect/image/image.h"
#include "inspect/image/resample.h"

typedef struct ftex_stream ftex_stream;

/* Borrows the image and the budget, which may be NULL. `reduction` is ftex_decoding_start's. */
ftex_stream *ftex_stream_open(ftex_image *image, unsigned reduction, ftex_budget *budget);

/* Borrows a decoded image. */
ftex_stream *ftex_stream_of(const ftex_texture *decoded);

/* Borrows `larger`. */
ftex_stream *ftex_stream_resized(ftex_stream *larger, const ftex_resampling *how);

void ftex_stream_close(ftex_stream *stream); /* accepts NULL */

/* Gives the size and format of the rows. Its surface cannot be read. */
const ftex_texture *ftex_stream_shape(const ftex_stream *stream);

/* Packed rows, which last until the next call. After a failure, every call fails alike. */
const uint8_t *ftex_stream_rows(ftex_stream *stream, uint32_t top, uint32_t count,
                                ftex_error *error);

/* All rows of an image at its own size, which last as long as the stream. May wait for the
 * budget. */
const uint8_t *ftex_stream_hold_all(ftex_stream *stream, ftex_error *error);

/* Keeps a copy of some rows, in place of any kept before, so that going back to them is free. */
bool ftex_stream_keep(ftex_stream *stream, uint32_t top, uint32_t count, ftex_error *error);

#endif
