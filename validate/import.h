/* A texture as its engine's import leaves it. Green is not inverted here: that turns the green
 * that is wanted instead, so that findings speak of the stored file. */
#ifndef FTEX_VALIDATE_IMPORT_H
#define FTEX_VALIDATE_IMPORT_H

#include "validate/demands.h"

/* Starts zeroed. */
typedef struct ftex_imported {
    ftex_texture view;       /* the stored texture's surfaces, read in another way */
    ftex_texture *converted; /* or new texels */
} ftex_imported;

/* Gives `stored` itself if the import changes nothing. The result lasts as long as both it and
 * `imported`. NULL for want of memory, or if the texture cannot be read. */
const ftex_texture *ftex_as_imported(const ftex_texture *stored, const ftex_context *context,
                                     ftex_imported *imported, ftex_error *error);

void ftex_imported_free(ftex_imported *imported);

#endif
