/* Deciding what a texture is for, from all that is known of it. */
#ifndef FTEX_INSPECT_CLASSIFY_IDENTITY_H
#define FTEX_INSPECT_CLASSIFY_IDENTITY_H

#include "inspect/texture/texture.h"

typedef struct ftex_identity {
    ftex_role role;
    ftex_role_source role_from;
    ftex_layout layout;       /* where a renderer will look for X and Y */
    ftex_layout plain_layout; /* the layout in which the content is plainly a normal map, if any */
    uint8_t last_channel; /* the last of R, G and B that is known to hold something of its own */
    bool has_misleading_name; /* or header's flag, which says normal map of a picture */
} ftex_identity;

/* The role comes from the first of these that gives one: `stated` (which may be zeroed), a header's
 * flag, the file's name, the format, the content. A name or flag that the content contradicts gives
 * none. Content counts only if most layers and faces agree. Reads a few blocks, or a whole chain
 * where those leave a doubt. */
bool ftex_identify(const ftex_texture *texture, const char *path, ftex_role_claim stated,
                   ftex_identity *identity, ftex_error *error);

/* The same, given the appearance of its first chain. */
struct ftex_appearance;
bool ftex_identify_appearance(const struct ftex_appearance *appearance, const char *path,
                              ftex_role_claim stated, ftex_identity *identity, ftex_error *error);

/* The layout in which a normal map of this identity is measured. NULL if it has one channel. */
const ftex_layout_info *ftex_layout_to_read(const ftex_texture *texture, ftex_layout layout);

#endif
