/* Deciding what a texture is for, from all that is known of it. */
#ifndef FTEX_INSPECT_IDENTITY_H
#define FTEX_INSPECT_IDENTITY_H

#include "inspect/texture/texture.h"

typedef struct ftex_identity {
    ftex_role role;
    ftex_role_source role_from;
    ftex_layout layout;       /* where a renderer will look for X and Y */
    ftex_layout plain_layout; /* the layout in which the content is plainly a normal map, if any */
    uint8_t last_channel; /* the last of R, G and B that is known to hold something of its own */
} ftex_identity;

/* The first that speaks decides: `stated` (which may be zeroed), the format, the file's name, the
 * content. A name that the content contradicts does not speak. Reads a few blocks, or the
 * first chain if only the content suggests X or Y in alpha. */
bool ftex_identify(const ftex_texture *texture, const char *path, ftex_role_claim stated,
                   ftex_identity *identity, ftex_error *error);

/* The same, for content that has been probed already. */
struct ftex_content;
bool ftex_identify_content(const struct ftex_content *content, const char *path,
                           ftex_role_claim stated, ftex_identity *identity, ftex_error *error);

#endif
