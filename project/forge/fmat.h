/* NAME.fmat, the engine's file of materials. */
#ifndef FTEX_PROJECT_FORGE_FMAT_H
#define FTEX_PROJECT_FORGE_FMAT_H

#include "support/os/json_reader.h"
#include "validate/use.h"

typedef struct ftex_fmat {
    struct ftex_fmat_slot {
        const ftex_use *use; /* static */
        char *path;          /* of an image, from the file's folder */
    } * slots;
    size_t slot_count;
    size_t material_count;
    bool leads_somewhere; /* once it is linked: some slot does, so the folder is the right one */
} ftex_fmat;

/* Fills in a zeroed ftex_fmat. Release it whatever the result. */
ftex_parser ftex_parse_fmat;
void ftex_fmat_release(void *parsed);

#endif
