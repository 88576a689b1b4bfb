/* The image that a texture is made from, as the judge is given it. */
#ifndef FTEX_VALIDATE_SOURCE_H
#define FTEX_VALIDATE_SOURCE_H

#include "validate/source_match.h"

/* By an image's header. A width of 0 means that it is not known. */
typedef struct ftex_image_size {
    uint32_t width, height;
    bool has_alpha;
} ftex_image_size;

typedef struct ftex_given_source {
    const char *path;    /* NULL if there is none, or several */
    ftex_source image;   /* empty if it cannot be read */
    const char *trouble; /* why it cannot be, though it exists */
    bool is_declared;    /* a project file or the user names it; else it only shares the stem */
} ftex_given_source;

/* All of the image, which is decoded on the first call. NULL on failure. */
const ftex_texture *ftex_source_pixels(const ftex_given_source *source, ftex_error *error);

/* Whether reading it has so far failed by its own fault, or drawn a warning from its decoder. */
bool ftex_source_is_damaged(const ftex_given_source *source);

ftex_image_size ftex_source_size(const ftex_given_source *source);

#endif
