/* What the rules about sidecars and materials share. Only these rules look at other files. */
#ifndef FTEX_VALIDATE_RULES_NEIGHBOURS_H
#define FTEX_VALIDATE_RULES_NEIGHBOURS_H

#include "project/forge/forge.h"

#define FTEX_FALLS_BACK                                                                            \
    "The engine loads the uncompressed image without failing: the scene looks right, at four "     \
    "times the VRAM."
#define FTEX_LOOKS_RIGHT "It looks right, but takes four times the video memory."

/* Loops over the links of a material, which may be NULL: one for each path that its slots hold. */
#define FTEX_EACH_LINK(name, material)                                                             \
    for (const ftex_link *(name) = NULL; ((name) = ftex_next_link(material, name));)
const ftex_link *ftex_next_link(const ftex_asset *material, const ftex_link *previous);

/* What follows if the engine does not get a sidecar's texture. Owned. */
char *ftex_sidecar_fallback(const ftex_asset *sidecar);

/* Whether an image is plainly not what a texture, made from another, shows. Either may be NULL.
 * False if the context says to leave sources alone. */
bool ftex_shows_other_picture(const ftex_context *context, const ftex_asset *texture,
                              const ftex_asset *image);

#endif
