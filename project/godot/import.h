/* How Godot imports an image or a model: NAME.import, or the defaults in project.godot. */
#ifndef FTEX_PROJECT_GODOT_IMPORT_H
#define FTEX_PROJECT_GODOT_IMPORT_H

#include "project/settings.h"

#define FTEX_GODOT_INVERT_Y "process/normal_map_invert_y"

/* What becomes of the images inside a model. */
typedef enum ftex_godot_embedded_images {
    FTEX_GODOT_KEEPS_IMAGES, /* in the model, as Godot 3 always does */
    FTEX_GODOT_DISCARDS_IMAGES,
    FTEX_GODOT_EXTRACTS_IMAGES,
} ftex_godot_embedded_images;

typedef struct ftex_godot_import {
    char *uid;       /* or NULL */
    bool is_skipped; /* the file is neither imported nor exported */

    /* Of an image. */
    char channels[5]; /* as in ftex_import */
    bool premultiplies;
    ftex_switch invert_y;
    bool is_marked_normal; /* the editor has seen it in a normal slot, at some time */
    /* The line that would give it the mips that it lacks, or NULL. */
    const char *mips_line;

    /* Of a model. */
    ftex_godot_embedded_images embedded_images;
    ftex_strings replaced_materials; /* by name */
    ftex_strings replacements;       /* the paths and uids of the files that replace them */
} ftex_godot_import;

/* Both are ftex_parsers for a zeroed ftex_godot_import. The second reads project.godot, for the
 * settings of an image that has no .import yet. */
bool ftex_godot_parse_import(const ftex_input *input, void *result, ftex_refusal *refusal);
bool ftex_godot_parse_defaults(const ftex_input *input, void *result, ftex_refusal *refusal);

void ftex_godot_import_free(void *import);

/* The `set_green` of an ftex_import. */
bool ftex_godot_set_green(const ftex_input *settings, bool inverts, ftex_text *edited,
                          ftex_error *error);

#endif
