/* Godot's binary resources are not read, but their header says whether they hold materials. */
#ifndef FTEX_PROJECT_GODOT_BINARY_H
#define FTEX_PROJECT_GODOT_BINARY_H

#include "support/os/json_reader.h"

typedef struct ftex_godot_binary {
    bool is_material, is_scene;
} ftex_godot_binary;

/* The ftex_parser of a .material, .res or .scn. Other programs use these names too, so a file that
 * is no resource is neither, and is not refused. */
bool ftex_godot_parse_binary(const ftex_input *input, void *result, ftex_refusal *refusal);

#endif
