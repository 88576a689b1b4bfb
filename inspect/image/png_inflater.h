/* libpng can inflate only with zlib, which takes four times as long as ISA-L. So it is given a
 * PNG's image data already inflated: as IDAT chunks of deflate blocks that are merely stored. Their
 * checksums are zeros, for libpng to ignore; the file's own CRCs are checked here. */
#ifndef FTEX_INSPECT_IMAGE_PNG_INFLATER_H
#define FTEX_INSPECT_IMAGE_PNG_INFLATER_H

#include "inspect/image/reader.h"

enum { FTEX_PNG_CHUNK_HEAD = 8 };

typedef struct ftex_png_inflater ftex_png_inflater;

/* Starts on the IDAT chunk whose head has just been fetched. Release it with free(). NULL is a
 * failure of the decoding. */
ftex_png_inflater *ftex_png_inflater_start(ftex_decoding *decoding,
                                           const uint8_t head[FTEX_PNG_CHUNK_HEAD]);

/* As ftex_decoding_fetch, from the head of the first chunk on. */
size_t ftex_png_inflater_fetch(ftex_png_inflater *inflater, uint8_t *bytes, size_t size);

#endif
