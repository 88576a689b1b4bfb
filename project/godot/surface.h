/* A surface of an ArrayMesh, as Godot 4 stores it in a scene: a dictionary of packed arrays. */
#ifndef FTEX_PROJECT_GODOT_SURFACE_H
#define FTEX_PROJECT_GODOT_SURFACE_H

#include "project/godot/syntax.h"
#include "project/triangles.h"

enum { FTEX_GODOT_VERTICES, FTEX_GODOT_ATTRIBUTES, FTEX_GODOT_INDICES, FTEX_GODOT_ARRAYS };

/* Starts zeroed. The arrays are left in the file, since most are never wanted. */
typedef struct ftex_godot_surface {
    uint64_t format, primitive, vertex_count, index_count;
    double extent[3];
    uint64_t starts[FTEX_GODOT_ARRAYS]; /* of each one's text, after its bracket; or 0 */
} ftex_godot_surface;

/* Takes what it needs from the current entry. */
void ftex_godot_note_entry(ftex_godot_surface *surface, const ftex_godot_text *text);

/* Reads at most `*allowance` bytes, and takes them from it. False if that is too few, or if the
 * surface has no tangents, or is of a form that is not known. */
bool ftex_godot_measure_surface(const ftex_godot_surface *surface, const ftex_input *file,
                                uint64_t *allowance, ftex_areas *areas);

#endif
