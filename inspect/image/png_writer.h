/* Writing PNG. Files carry no colour profile, and are the same for any number of threads. */
#ifndef FTEX_INSPECT_IMAGE_PNG_WRITER_H
#define FTEX_INSPECT_IMAGE_PNG_WRITER_H

#include "inspect/image/picture.h"
#include "support/os/input.h"

/* Receives a file piece by piece, in order. */
typedef void ftex_byte_sink(void *context, const uint8_t *bytes, size_t size);

/* Fails if the drawing does, or for lack of memory. Its sides are 16384 at most. */
bool ftex_png_encode(ftex_drawing drawing, ftex_byte_sink *sink, void *context, ftex_error *error);

/* The file appears whole or not at all; missing folders are made. */
bool ftex_png_write(const char *path, ftex_drawing drawing, ftex_error *error);

/* Whether a file was written by one of the above. */
bool ftex_png_is_ours(const ftex_input *input);

/* Writes an image that the user keeps, and that is therefore not marked as ours. */
bool ftex_png_encode_unmarked(ftex_drawing drawing, FILE *stream, ftex_error *error);

#endif
