/* How a project uses a texture, in words that name no engine. Project readers make these values,
 * and the judge reads them. Everything in them is borrowed. */
#ifndef FTEX_VALIDATE_USE_H
#define FTEX_VALIDATE_USE_H

#include "inspect/texture/role.h"
#include "support/base/text.h"
#include "support/os/input.h"

/* What a mesh does to the green that its shader wants. */
typedef enum ftex_tangents {
    FTEX_TANGENTS_USUAL,    /* its bitangents point up the image, or the loader makes them */
    FTEX_TANGENTS_REVERSED, /* they point down it, so the map must have the other green */
    FTEX_TANGENTS_UNKNOWN,  /* they cannot be read, or point both ways: no green is wrong */
} ftex_tangents;

enum { FTEX_READS_RED = 1, FTEX_READS_GREEN = 2, FTEX_READS_BLUE = 4, FTEX_READS_ALPHA = 8 };

/* One slot of a material, on one kind of mesh; or a setting that gives the texture a role. The
 * role says which colour space is wanted: sRGB for colour, and linear for the rest. */
typedef struct ftex_use {
    const struct ftex_target *target; /* whoever loads it for this use; NULL if nothing says */
    const char *file;                 /* the material, model or settings file, as it is shown */
    const char *slot;                 /* as that file spells it; NULL for a setting */
    ftex_role role;                   /* unknown if only alpha is read */
    uint8_t reads;                    /* FTEX_READS_ bits, for data and for alpha alone */
    bool shows_alpha;                 /* the material is cut out or blended by it */
    double alpha_cutoff;              /* from 0 to 1, under an alpha test; else 0 */
    bool is_uncertain;                /* no stock shader reads it, so green may be turned later */

    ftex_convention shader_green; /* if it is not the target's */
    ftex_tangents tangents;
    /* Unless the tangents are usual: which mesh, as in `mesh "Door"`, if they are reversed; and
     * why they are unknown, as in `the tangents of mesh "Door" are compressed with Draco`, or NULL
     * if another finding says so. */
    const char *mesh;
} ftex_use;

/* What an engine does to a file between the disk and the shader, for all of its uses. Zeroed, it
 * does nothing. The steps are in this order. */
typedef struct ftex_import {
    const char *file; /* that holds the settings, as it is shown; NULL if there is none */

    /* The source of R, G, B and A: one of "rgba01", or of "RGBA" for the inverse; empty for none.
     */
    char channels[5];
    bool takes_y_from_alpha; /* if it is a normal map, X is taken from colour and Y from alpha */
    bool ignores_srgb_tag;   /* if it is a normal map, it is read as linear whatever its tag */
    bool premultiplies;
    bool inverts_green;

    /* How to give `inverts_green` its other value: as the editor shows it, and as the file spells
     * it. NULL if there is no such setting. */
    const char *green_cure;
    /* Gives the settings file's bytes with that one line changed. Fails if the file has no such
     * line any more. NULL if this version of the file has none. */
    bool (*set_green)(const ftex_input *settings, bool inverts, ftex_text *edited,
                      ftex_error *error);
} ftex_import;

#endif
