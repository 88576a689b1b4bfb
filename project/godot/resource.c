#include "project/godot/resource.h"

#include <string.h>

#include "project/godot/classes.h"
#include "project/godot/surface.h"
#include "project/slots.h"

/* No class of Godot's has a tenth as many, and each slot looks through them all. */
enum { MOST_SWITCHES = 2000 };

enum { MOST_SURFACES = 256 }; /* of one mesh: Godot's own limit */

/* Of one file's meshes, no more text than this is decoded. The rest have unknown tangents. */
enum { MOST_MESH_BYTES = 32 << 20 };

typedef struct surface {
    ftex_godot_surface stored;
    const ftex_godot_reference *material; /* its own, if that is in this file */
    bool is_measured;
    ftex_way way;
} surface;

typedef struct parser {
    ftex_godot_text text;
    ftex_godot_resource *resource;
    char *file_type; /* of the [resource] section; NULL in a scene */
    bool is_godot_3;
    ftex_table textures, shaders, inner; /* references, by id */
    ftex_table seen;                     /* the keys in `seen_keys` */
    ftex_strings seen_keys;
    surface *surfaces, unfinished;
    size_t surface_count;
    uint64_t mesh_bytes_left;

    /* The section that is being read. */
    char *type;
    bool is_3d_material;       /* whose switches are kept, beside the properties that name a file */
    ftex_godot_shader *shader; /* that its code is for, or NULL */
    ftex_godot_reference *material, *mesh; /* if it is a sub_resource of that kind */
    ftex_godot_property *properties;
    size_t property_count;
} parser;

/* For KIND("1_a") or KIND( 1 ), the reference of that id; else NULL. */
static ftex_godot_reference *look_up(const ftex_table *table, const char *kind, const char *value)
{
    const size_t length = strlen(kind);
    if (!value || strncmp(value, kind, length) != 0 || value[length] != '(')
        return NULL;
    char *id = ftex_godot_word(value + length + 1);
    ftex_godot_reference *reference = ftex_table_get(table, id);
    free(id);
    return reference;
}

/* A scene may hold the same material many thousands of times. */
static bool is_new(parser *p, const ftex_godot_binding *binding)
{
    const ftex_use *use = &binding->use;
    char *key = ftex_sprintf("%p %p %d %d %d %d %d %d %s", (const void *)binding->texture,
                             (const void *)binding->shader, binding->is_stock, binding->is_3d,
                             (int)use->role, use->reads, (int)use->tangents, use->is_uncertain,
                             binding->slot);
    if (ftex_table_get(&p->seen, key)) {
        free(key);
        return false;
    }
    ftex_strings_adopt(&p->seen_keys, key);
    ftex_table_put(&p->seen, key, key);
    return true;
}

static const char *uniform_of(const char *key)
{
    return !strncmp(key, "shader_param", 12) && strchr(key, '/') ? strchr(key, '/') + 1 : NULL;
}

static void bind(parser *p, const ftex_godot_object *object, const ftex_godot_reference *shader,
                 ftex_godot_property *property)
{
    ftex_godot_reference *texture = look_up(&p->textures, "ExtResource", property->value);
    ftex_godot_binding binding = {.texture = texture,
                                  .slot = property->key,
                                  .line = property->line,
                                  .is_3d = p->is_3d_material};
    const ftex_godot_slot_kind kind = binding.texture
                                          ? ftex_godot_find_slot(object, binding.slot, &binding.use)
                                          : FTEX_GODOT_DEAD_SLOT;
    binding.is_stock = kind == FTEX_GODOT_STOCK_SLOT;
    binding.shader = uniform_of(binding.slot) ? shader : NULL;
    if (p->material && binding.use.role == FTEX_ROLE_NORMAL && !p->material->normal_map)
        p->material->normal_map = texture;
    if (!kind || !(binding.is_stock || binding.shader || ftex_sounds_like_normal(binding.slot)) ||
        !is_new(p, &binding))
        return;
    binding.slot = ftex_copy(binding.slot);
    binding.uniform = uniform_of(binding.slot);
    FTEX_PUSH(p->resource->bindings, p->resource->binding_count, binding);
}

static void put_material_on(parser *p, surface *it, const ftex_godot_reference *material)
{
    if (!material || !material->normal_map)
        return;
    ftex_areas areas = {0};
    if (!it->is_measured)
        it->way = ftex_godot_measure_surface(&it->stored, p->text.lines.input, &p->mesh_bytes_left,
                                             &areas)
                      ? ftex_way_of(areas)
                      : FTEX_BOTH_WAYS;
    it->is_measured = true;
    material->normal_map->is_on[it->way] = true;
}

/* A node puts a material on all surfaces of its mesh, or on one: "surface_material_override/2", or
 * in Godot 3 "material/2". */
static bool is_override(const char *key)
{
    return !strcmp(key, "material_override") || !strncmp(key, "surface_material_override/", 26) ||
           !strncmp(key, "material/", 9);
}

static void override(parser *p, const ftex_godot_reference *mesh,
                     const ftex_godot_property *property)
{
    const ftex_godot_reference *material = look_up(&p->inner, "SubResource", property->value);
    const char *slash = strchr(property->key, '/');
    const size_t only = slash ? strtoul(slash + 1, NULL, 10) : 0;
    for (size_t i = 0; i < mesh->surface_count; i++)
        if (!slash || i == only)
            put_material_on(p, &p->surfaces[mesh->first_surface + i], material);
}

static void end_section(parser *p)
{
    if (p->property_count) {
        const ftex_godot_object object = {p->type, p->is_godot_3, p->properties, p->property_count};
        const char *value = ftex_godot_value(&object, "shader");
        const ftex_godot_reference *shader = look_up(&p->shaders, "ExtResource", value);
        shader = shader ? shader : look_up(&p->inner, "SubResource", value);
        const ftex_godot_reference *mesh =
            look_up(&p->inner, "SubResource", ftex_godot_value(&object, "mesh"));
        for (size_t i = 0; i < p->property_count; i++)
            if (mesh && is_override(p->properties[i].key))
                override(p, mesh, &p->properties[i]);
            else
                bind(p, &object, shader, &p->properties[i]);
    }
    for (size_t i = 0; i < p->property_count; i++) {
        free(p->properties[i].key);
        free(p->properties[i].value);
    }
    free(p->type);
    p->type = NULL;
    p->shader = NULL;
    p->material = p->mesh = NULL;
    p->property_count = 0;
}

static ftex_godot_reference *add_reference(parser *p, ftex_table *table)
{
    ftex_godot_reference *reference = ftex_alloc_zeroed(1, sizeof *reference);
    FTEX_PUSH(p->resource->references, p->resource->reference_count, reference);
    reference->id = ftex_godot_attribute(&p->text, "id");
    if (reference->id)
        ftex_table_put(table, reference->id, reference);
    else
        ftex_refuse_line(&p->text.lines, "the %s has no id", p->text.key);
    return reference;
}

static bool is_shader(const char *type)
{
    return ftex_is_one_of(type, " Shader VisualShader ");
}

static void read_external(parser *p, ftex_table *table)
{
    ftex_godot_reference *reference = add_reference(p, table);
    reference->uid = ftex_godot_attribute(&p->text, "uid");
    reference->path = ftex_godot_attribute(&p->text, "path");
    if (!reference->path && !reference->uid)
        ftex_refuse_line(&p->text.lines, "the ext_resource has no path");
}

/* The mesh may also be the whole file. */
static bool is_in_mesh(const parser *p)
{
    return p->type && !strcmp(p->type, "ArrayMesh");
}

/* False if nothing that follows can matter: Godot names all other files first. */
static bool begin_section(parser *p)
{
    const char *name = p->text.key;
    const bool is_own = p->file_type && !strcmp(name, "resource");
    p->type = is_own ? ftex_copy(p->file_type) : ftex_godot_attribute(&p->text, "type");
    p->type = p->type ? p->type : ftex_copy("");
    p->is_3d_material = name[0] != 'n' && ftex_godot_is_3d_material(p->type); /* no node is */
    if (!strcmp(name, "ext_resource")) {
        if (strstr(p->type, "Texture") || is_shader(p->type))
            read_external(p, is_shader(p->type) ? &p->shaders : &p->textures);
        return true;
    }
    if (is_own && is_shader(p->type))
        p->shader = &p->resource->shader;
    else if (!strcmp(name, "sub_resource") && is_shader(p->type))
        p->shader = &add_reference(p, &p->inner)->shader;
    else if (!strcmp(name, "sub_resource") && p->is_3d_material)
        p->material = add_reference(p, &p->inner);
    else if (!strcmp(name, "sub_resource") && is_in_mesh(p))
        p->mesh = add_reference(p, &p->inner);
    return p->file_type || p->textures.count;
}

static void read_property(parser *p)
{
    const char *key = p->text.key, *value = p->text.value;
    if (p->shader && !strcmp(key, "code")) {
        char *code = ftex_godot_string_value(&p->text);
        ftex_godot_scan_shader(code, p->shader);
        free(code);
    } else if (p->is_3d_material && p->property_count == MOST_SWITCHES) {
        ftex_refuse_line(&p->text.lines, "a material has over %d properties", MOST_SWITCHES);
    } else if (p->type && (p->is_3d_material || !strcmp(key, "shader") ||
                           (p->surface_count && (!strcmp(key, "mesh") || is_override(key))) ||
                           look_up(&p->textures, "ExtResource", value))) {
        FTEX_PUSH(p->properties, p->property_count,
                  (ftex_godot_property){ftex_copy(key), ftex_copy(value), p->text.lines.number});
    }
}

/* Each of a mesh's surfaces is a dictionary. */
static void read_entry(parser *p)
{
    if (!strcmp(p->text.key, "material"))
        p->unfinished.material = look_up(&p->inner, "SubResource", p->text.value);
    else
        ftex_godot_note_entry(&p->unfinished.stored, &p->text);
}

static void end_surface(parser *p)
{
    put_material_on(p, &p->unfinished, p->unfinished.material);
    if (p->mesh && p->mesh->surface_count < MOST_SURFACES) {
        p->mesh->first_surface = p->surface_count - p->mesh->surface_count++;
        FTEX_PUSH(p->surfaces, p->surface_count, p->unfinished);
    }
    p->unfinished = (surface){0};
}

static bool read_heading(parser *p)
{
    if (ftex_godot_next(&p->text) != FTEX_GODOT_SECTION ||
        !ftex_is_one_of(p->text.key, " gd_resource gd_scene "))
        return ftex_refuse_line(&p->text.lines, "it does not begin with [gd_resource or [gd_scene");
    char *format = ftex_godot_attribute(&p->text, "format");
    p->is_godot_3 = format && ftex_is_one_of(format, " 1 2 ");
    free(format);
    p->resource->uid = ftex_godot_attribute(&p->text, "uid");
    if (!strcmp(p->text.key, "gd_scene"))
        return true;
    p->file_type = ftex_godot_attribute(&p->text, "type");
    return p->file_type || ftex_refuse_line(&p->text.lines, "the gd_resource has no type");
}

bool ftex_godot_parse_resource(const ftex_input *input, void *result, ftex_refusal *refusal)
{
    parser p = {.text.lines = ftex_lines_open(input, FTEX_LARGEST_SCENE, refusal),
                .resource = result,
                .mesh_bytes_left = MOST_MESH_BYTES};
    bool goes_on = read_heading(&p), has_body = !p.file_type;
    for (ftex_godot_statement statement; goes_on && (statement = ftex_godot_next(&p.text));) {
        if (statement == FTEX_GODOT_PROPERTY) {
            read_property(&p);
        } else if (statement == FTEX_GODOT_ENTRY && is_in_mesh(&p)) {
            read_entry(&p);
        } else if (statement == FTEX_GODOT_CLOSING && is_in_mesh(&p)) {
            end_surface(&p);
        } else if (statement == FTEX_GODOT_SECTION) {
            has_body = has_body || !strcmp(p.text.key, "resource");
            end_section(&p);
            goes_on = begin_section(&p);
        }
    }
    if (!has_body)
        ftex_refuse_line(&p.text.lines, "it ends before its [resource] section");
    end_section(&p);
    free(p.properties);
    free(p.surfaces);
    free(p.file_type);
    ftex_table_free(&p.textures);
    ftex_table_free(&p.shaders);
    ftex_table_free(&p.inner);
    ftex_table_free(&p.seen);
    ftex_strings_free(&p.seen_keys);
    return ftex_lines_close(&p.text.lines);
}

bool ftex_godot_parse_loaded(const ftex_input *input, void *result, ftex_refusal *refusal)
{
    parser p = {.text.lines = ftex_lines_open(input, FTEX_LARGEST_SCENE, refusal),
                .resource = result};
    if (read_heading(&p))
        while (ftex_godot_next(&p.text) == FTEX_GODOT_SECTION &&
               !strcmp(p.text.key, "ext_resource"))
            read_external(&p, &p.inner);
    free(p.file_type);
    ftex_table_free(&p.inner);
    return ftex_lines_close(&p.text.lines);
}

void ftex_godot_resource_free(void *resource)
{
    ftex_godot_resource *parsed = resource;
    for (size_t i = 0; i < parsed->binding_count; i++)
        free(parsed->bindings[i].slot);
    for (size_t i = 0; i < parsed->reference_count; i++) {
        ftex_godot_reference *reference = parsed->references[i];
        free(reference->id);
        free(reference->uid);
        free(reference->path);
        ftex_godot_shader_free(&reference->shader);
        free(reference);
    }
    free(parsed->uid);
    free(parsed->bindings);
    free(parsed->references);
    ftex_godot_shader_free(&parsed->shader);
}
