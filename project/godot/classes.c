#include "project/godot/classes.h"

#include <ctype.h>
#include <string.h>

#include "project/lines.h"
#include "project/slots.h"

#define MATERIALS " StandardMaterial3D ORMMaterial3D SpatialMaterial "
/* Godot 4 has CanvasTexture in place of their slots. */
#define GODOT_3_2D                                                                                 \
    " Sprite MeshInstance2D MultiMeshInstance2D Particles2D CPUParticles2D StyleBoxTexture "       \
    "TileSet "

typedef struct slot {
    const char *owners, *key;
    ftex_role role;
    const char *needs;   /* the property that turns it on, or NULL */
    const char *channel; /* the property that chooses its channel, or NULL */
    uint8_t reads;
} slot;

static const slot slots[] = {
    {MATERIALS, "normal_texture", FTEX_ROLE_NORMAL, .needs = "normal_enabled"},
    {MATERIALS, "detail_normal", FTEX_ROLE_NORMAL, .needs = "detail_enabled"},
    {MATERIALS, "albedo_texture", .role = FTEX_ROLE_COLOR},
    {MATERIALS, "emission_texture", FTEX_ROLE_COLOR, .needs = "emission_enabled"},
    {MATERIALS, "roughness_texture", FTEX_ROLE_DATA, .channel = "roughness_texture_channel"},
    {MATERIALS, "metallic_texture", FTEX_ROLE_DATA, .needs = "metallic",
     .channel = "metallic_texture_channel"},
    {MATERIALS, "ao_texture", FTEX_ROLE_DATA, .needs = "ao_enabled",
     .channel = "ao_texture_channel"},
    {MATERIALS, "orm_texture", FTEX_ROLE_DATA,
     .reads = FTEX_READS_RED | FTEX_READS_GREEN | FTEX_READS_BLUE},
    {MATERIALS, "heightmap_texture", FTEX_ROLE_DATA, .needs = "heightmap_enabled",
     .reads = FTEX_READS_RED},
    {MATERIALS, "depth_texture", FTEX_ROLE_DATA, .needs = "depth_enabled", .reads = FTEX_READS_RED},
    {" CanvasTexture ", "normal_texture", .role = FTEX_ROLE_NORMAL},
    {" CanvasTexture ", "diffuse_texture", .role = FTEX_ROLE_COLOR},
    {" Decal ", "texture_normal", .role = FTEX_ROLE_NORMAL},
    {" Decal ", "texture_albedo", .role = FTEX_ROLE_COLOR},
    /* What a button shows while it is not pressed. */
    {" TextureButton TouchScreenButton ", "texture_normal", .role = FTEX_ROLE_COLOR},
    {" TouchScreenButton ", "normal", .role = FTEX_ROLE_COLOR},
};

bool ftex_godot_is_3d_material(const char *type)
{
    return ftex_is_one_of(type, MATERIALS "VisualShaderNodeTexture ");
}

const char *ftex_godot_value(const ftex_godot_object *object, const char *key)
{
    for (size_t i = object->property_count; i-- > 0;)
        if (!strcmp(object->properties[i].key, key))
            return object->properties[i].value;
    return NULL;
}

/* A property that is true, or a number other than 0. */
static bool is_on(const ftex_godot_object *object, const char *key)
{
    const char *value = ftex_godot_value(object, key);
    return value &&
           (!strncmp(value, "true", 4) || isdigit((unsigned char)value[strspn(value, "0.")]));
}

/* For a property whose default is not 0. */
static bool is_set_to_zero(const ftex_godot_object *object, const char *key)
{
    const char *value = ftex_godot_value(object, key);
    return value && strtod(value, NULL) == 0;
}

static bool is_unshaded(const ftex_godot_object *object)
{
    return is_on(object, "flags_unshaded") || is_set_to_zero(object, "shading_mode");
}

static uint8_t chosen_channels(const ftex_godot_object *object, const char *key)
{
    const char *value = ftex_godot_value(object, key);
    const long channel = value ? strtol(value, NULL, 10) : 0;
    return channel >= 0 && channel <= 3 ? (uint8_t)(FTEX_READS_RED << channel)
                                        : FTEX_READS_RED | FTEX_READS_GREEN | FTEX_READS_BLUE;
}

/* uv1_scale = Vector3(1, -1, 1) */
static bool is_mirrored(const ftex_godot_object *object)
{
    const char *scale = ftex_godot_value(object, "uv1_scale");
    const char *x = scale ? strchr(scale, '(') : NULL, *y = x ? strchr(x, ',') : NULL;
    return y && ftex_is_mirroring(x + 1, y + 1);
}

static ftex_godot_slot_kind use_slot(const ftex_godot_object *object, const slot *row,
                                     ftex_use *use)
{
    if ((row->needs && !is_on(object, row->needs)) ||
        (row->role != FTEX_ROLE_COLOR && is_unshaded(object)) ||
        (row->role == FTEX_ROLE_NORMAL && is_set_to_zero(object, "normal_scale")))
        return FTEX_GODOT_DEAD_SLOT;
    const uint8_t reads = row->channel ? chosen_channels(object, row->channel) : row->reads;
    *use = (ftex_use){.role = reads == FTEX_READS_ALPHA ? FTEX_ROLE_UNKNOWN : row->role,
                      .reads = reads};
    if (row->role == FTEX_ROLE_NORMAL && is_mirrored(object))
        ftex_mirror_use(use);
    return FTEX_GODOT_STOCK_SLOT;
}

/* A tile's is "3/normal_map". */
static bool is_2d_normal_map(const ftex_godot_object *object, const char *key)
{
    key += strspn(key, "0123456789/");
    return object->is_godot_3 && ftex_is_one_of(key, " normal_map normalmap ") &&
           (!object->type[0] || ftex_is_one_of(object->type, GODOT_3_2D));
}

static bool is_visual_normal_map(const ftex_godot_object *object, const char *key)
{
    if (strcmp(object->type, "VisualShaderNodeTexture") != 0 || strcmp(key, "texture") != 0)
        return false;
    const char *type = ftex_godot_value(object, "texture_type");
    return type && type[0] == '2';
}

ftex_godot_slot_kind ftex_godot_find_slot(const ftex_godot_object *object, const char *key,
                                          ftex_use *use)
{
    for (size_t i = 0; i < FTEX_COUNT(slots); i++)
        if (!strcmp(key, slots[i].key) && ftex_is_one_of(object->type, slots[i].owners))
            return use_slot(object, &slots[i], use);
    if (is_2d_normal_map(object, key)) {
        *use = (ftex_use){.role = FTEX_ROLE_NORMAL,
                          .shader_green = FTEX_DIRECTX,
                          .is_uncertain = !object->type[0]};
        return FTEX_GODOT_STOCK_SLOT;
    }
    if (is_visual_normal_map(object, key)) {
        *use = (ftex_use){.role = FTEX_ROLE_NORMAL, .is_uncertain = true};
        return FTEX_GODOT_STOCK_SLOT;
    }
    return FTEX_GODOT_UNKNOWN_SLOT;
}
