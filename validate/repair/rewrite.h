/* A file made again with one thing changed. All else survives, also what our parsers do not read:
 * a header's flavour, flags and spare words, keys, supercompression and trailing bytes. */
#ifndef FTEX_VALIDATE_REPAIR_REWRITE_H
#define FTEX_VALIDATE_REPAIR_REWRITE_H

#include "inspect/container/container.h"

/* Zeroed, it changes nothing. */
typedef struct ftex_changes {
    const ftex_format *format;  /* another tag for the same blocks */
    const ftex_texture *blocks; /* new blocks, in a texture of the same shape */
    bool packs;                 /* whether gaps and trailing bytes go */
} ftex_changes;

/* Whether the format differs only in its colour space or sign, or is BC5 for BC7 or the reverse,
 * and the texture's header has a way to name it. */
bool ftex_can_retag(const ftex_texture *texture, const ftex_format *format, ftex_error *why);

/* The header must be sound, and so must the surfaces unless there are new blocks. */
bool ftex_rewrite(const ftex_texture *texture, const ftex_changes *changes, ftex_input *file,
                  ftex_error *error);

/* Gives each field with a defect of this kind the value that the parser expected. */
bool ftex_mend_fields(const ftex_texture *texture, ftex_defect_kind kind, ftex_input *file,
                      ftex_error *error);

#endif
