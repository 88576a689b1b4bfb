/* One file of a pair: a texture whose every mip can be decoded, or an image. */
#ifndef FTEX_GOLDEN_PAIR_FILE_H
#define FTEX_GOLDEN_PAIR_FILE_H

#include "inspect/classify/identity.h"

typedef enum ftex_condition {
    FTEX_ABSENT,
    FTEX_USABLE,
    FTEX_UNDECODABLE, /* a valid texture of a kind that we do not decode */
    FTEX_DAMAGED,
    FTEX_FOREIGN,      /* neither a texture nor an image */
    FTEX_INACCESSIBLE, /* the system would not let us read it */
} ftex_condition;

typedef struct ftex_pair_file {
    ftex_condition condition;
    ftex_texture *texture; /* may be NULL unless usable or undecodable */
    const char *name;      /* which may hint at a role */
    bool is_image;
    ftex_role slot_role;    /* that its model's materials give it, if it is in one */
    ftex_identity identity; /* left for the caller */
    ftex_error why;         /* unless usable or absent */
} ftex_pair_file;

ftex_pair_file ftex_pair_file_of(ftex_texture *texture, const char *name);

#endif
