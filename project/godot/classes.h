/* What the properties of Godot's own classes do with a texture. */
#ifndef FTEX_PROJECT_GODOT_CLASSES_H
#define FTEX_PROJECT_GODOT_CLASSES_H

#include "validate/use.h"

typedef struct ftex_godot_property {
    char *key, *value;
    uint32_t line;
} ftex_godot_property;

/* A node or a resource. Godot leaves out the properties that have their default. */
typedef struct ftex_godot_object {
    const char *type; /* "" for an instance of another scene, whose type that scene has */
    bool is_godot_3;
    const ftex_godot_property *properties;
    size_t property_count;
} ftex_godot_object;

/* Or a part of one. Only in these do other properties bear on the slots. */
bool ftex_godot_is_3d_material(const char *type);

typedef enum ftex_godot_slot_kind {
    FTEX_GODOT_DEAD_SLOT, /* its feature is turned off */
    FTEX_GODOT_STOCK_SLOT,
    FTEX_GODOT_UNKNOWN_SLOT, /* of a shader, a script or a class that is not known */
} ftex_godot_slot_kind;

/* For a stock slot, fills in all of `use` but its target, file and slot. */
ftex_godot_slot_kind ftex_godot_find_slot(const ftex_godot_object *object, const char *key,
                                          ftex_use *use);

/* The value of a property, or NULL. */
const char *ftex_godot_value(const ftex_godot_object *object, const char *key);

#endif
