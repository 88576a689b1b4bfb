/* The textures that a text resource or scene puts in slots. */
#ifndef FTEX_PROJECT_GODOT_RESOURCE_H
#define FTEX_PROJECT_GODOT_RESOURCE_H

#include "project/godot/shader.h"
#include "project/triangles.h"
#include "validate/use.h"

/* Another file, or a shader, material or mesh in this one. */
typedef struct ftex_godot_reference {
    char *id;
    char *uid, *path;         /* either may be NULL; both are for what is in this file */
    ftex_godot_shader shader; /* if it is that */
    struct ftex_godot_reference *normal_map; /* of a material, or NULL */
    /* Of a normal map: the ways of the meshes that have it and are stored in this file. One that
     * cannot be read counts as going both ways. */
    bool is_on[FTEX_SIDEWAYS + 1];
    size_t first_surface, surface_count; /* of a mesh, among the parser's */
} ftex_godot_reference;

typedef struct ftex_godot_binding {
    const ftex_godot_reference *texture;
    char *slot;
    uint32_t line;
    bool is_stock; /* then `use` is as ftex_godot_find_slot leaves it */
    bool is_3d;
    ftex_use use;
    /* If the slot is a shader's parameter. The uniform's name lies within the slot's. */
    const ftex_godot_reference *shader;
    const char *uniform;
} ftex_godot_binding;

typedef struct ftex_godot_resource {
    char *uid;                    /* its own, or NULL */
    bool is_followed;             /* to the files that it loads; for the reader's use */
    ftex_godot_binding *bindings; /* no two alike */
    size_t binding_count;
    ftex_godot_reference **references;
    size_t reference_count;
    ftex_godot_shader shader; /* if the resource is itself one */
} ftex_godot_resource;

/* The ftex_parser of a .tres or .tscn. A scene that names no texture is read only so far. */
bool ftex_godot_parse_resource(const ftex_input *input, void *result, ftex_refusal *refusal);

/* Another for the same files, which gives only `references`: one for each file that it loads. Few
 * runs need those, and a large project has hundreds of thousands. */
bool ftex_godot_parse_loaded(const ftex_input *input, void *result, ftex_refusal *refusal);

void ftex_godot_resource_free(void *resource);

#endif
