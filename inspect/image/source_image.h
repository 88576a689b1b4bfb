/* The image that a texture is made from, decoded once for all who want it: the comparison, the
 * check of the image itself, a repair and a page. Nothing is read until it is asked for. One that
 * is too large to hold, or finds the budget spent, is decoded again as stream.h says.
 * Use and close it on the thread that opened it. */
#ifndef FTEX_INSPECT_IMAGE_SOURCE_IMAGE_H
#define FTEX_INSPECT_IMAGE_SOURCE_IMAGE_H

#include "inspect/image/stream.h"

typedef struct ftex_source_image ftex_source_image;

/* Borrows all three. `name` is ftex_image_describe's, and `budget` may be NULL. */
ftex_source_image *ftex_source_image_open(const ftex_input *file, const char *name,
                                          ftex_budget *budget);

/* Borrows an image that ftex_load opened, damaged or not, or one from ftex_texture_of_texels. */
ftex_source_image *ftex_source_image_of(const ftex_texture *decoded);

void ftex_source_image_close(ftex_source_image *source); /* accepts NULL */

/* Reads the header, the first time. Fails as ftex_image_describe does. */
bool ftex_source_image_describe(ftex_source_image *source, ftex_error *error);

/* All that is known so far. After any failure here, its `is_at_fault` says whether the file is to
 * blame; after all texels have been read, its `decoder_warned` is valid. */
const ftex_image *ftex_source_image_facts(const ftex_source_image *source);

/* The whole image, as ftex_load would give it, until the source is closed. NULL if it cannot be
 * decoded. May wait for the budget. */
const ftex_texture *ftex_source_image_texture(ftex_source_image *source, ftex_error *error);

/* The rows of a described image, until the source is closed. `reduction` is ftex_stream_open's. */
ftex_stream *ftex_source_image_rows(ftex_source_image *source, unsigned reduction);

#endif
