/* One file of a pair: a texture whose every mip can be decoded, or an image. */
#ifndef FTEX_GOLDEN_SPECIMEN_H
#define FTEX_GOLDEN_SPECIMEN_H

#include "inspect/classify/identity.h"

typedef enum ftex_condition {
    FTEX_ABSENT,
    FTEX_USABLE,
    FTEX_UNDECODABLE, /* a valid texture of a kind that we do not decode */
    FTEX_DAMAGED,
    FTEX_FOREIGN,      /* neither a texture nor an image */
    FTEX_INACCESSIBLE, /* the system would not let us read it */
} ftex_condition;

typedef struct ftex_specimen {
    ftex_condition condition;
    ftex_texture *texture; /* owned; may be NULL unless usable or undecodable */
    bool is_image;
    ftex_identity identity; /* left for the caller */
    ftex_error why;         /* unless usable or absent */
} ftex_specimen;

/* `path` may be NULL. Images are known by content, and are foreign under a texture's name. */
void ftex_specimen_open(ftex_specimen *specimen, const char *path);

#endif
