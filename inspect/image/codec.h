/* What the reader of each kind of image provides. */
#ifndef FTEX_INSPECT_IMAGE_CODEC_H
#define FTEX_INSPECT_IMAGE_CODEC_H

#include "inspect/image/image.h"

typedef struct ftex_image_codec {
    const char *name;
    const char *magic;
    /* Fills in what the header says. */
    bool (*describe)(ftex_image *image, ftex_error *error);
    /* Writes packed rows of RGBA. */
    bool (*decode)(const ftex_image *image, unsigned reduction, uint8_t *rgba, ftex_error *error);
} ftex_image_codec;

extern const ftex_image_codec ftex_png_codec, ftex_jpeg_codec;

#endif
