#include "project/unity/material.h"

#include <string.h>

#include "project/slots.h"
#include "project/unity/shaders.h"

/* Unity allows a shader far fewer, and each slot looks through them. */
enum { LONGEST_KEYWORDS = 1 << 15, OWN_FIELD_INDENT = 2 };

typedef struct parser {
    ftex_unity_text text;
    ftex_unity_material *material;
    ftex_unity_shader shader;
    ftex_text keywords;
    bool in_keywords;
    char property[128]; /* the name of the one that is being read */
    bool is_mirrored, is_object_space;
} parser;

static void read_texture(parser *p, const char *slot)
{
    ftex_unity_binding binding = {.slot = ftex_copy(slot), .line = p->text.lines.number};
    binding.texture = ftex_unity_read_reference(&p->text).guid;
    if (binding.texture.text[0])
        FTEX_PUSH(p->material->bindings, p->material->binding_count, binding);
    else
        free(binding.slot);
}

/* {x: 1, y: -1} */
static bool is_mirroring(const char *scale)
{
    const char *x = strstr(scale, "x:"), *y = strstr(scale, "y:");
    return x && y && ftex_is_mirroring(x + 2, y + 2);
}

/* A property is `- NAME:` and its fields, or in older files `first:`, `name: NAME`, `second:` and
 * its fields. */
static void read_material_field(parser *p)
{
    const char *key = p->text.key, *value = p->text.value;
    if (key[0])
        p->in_keywords = !strcmp(key, "m_ShaderKeywords") || !strcmp(key, "m_ValidKeywords");
    if (p->in_keywords) {
        if (p->keywords.length < LONGEST_KEYWORDS)
            ftex_text_printf(&p->keywords, "%s ", value);
    } else if (!strcmp(key, "m_Shader")) {
        p->shader = ftex_unity_shader_of(ftex_unity_read_reference(&p->text));
    } else if (!strcmp(key, "m_Texture")) {
        read_texture(p, p->property);
    } else if (!strcmp(key, "m_Scale")) {
        p->is_mirrored |=
            !strcmp(p->property, ftex_unity_tiled_slot(p->shader)) && is_mirroring(value);
    } else if (!strcmp(key, "_NormalMapSpace")) {
        p->is_object_space = value[0] == '1';
    } else if (!strcmp(key, "name") || (!value[0] && strcmp(key, "second") != 0)) {
        ftex_copy_printable(p->property, sizeof p->property, value[0] ? value : key);
    }
}

static void read_layer_field(parser *p)
{
    if (p->text.indent == OWN_FIELD_INDENT && strstr(p->text.key, "Texture") &&
        p->text.value[0] == '{')
        read_texture(p, p->text.key);
}

static bool is_sampled(const parser *p, ftex_unity_binding *binding)
{
    if (!ftex_unity_find_slot(p->shader, p->keywords.data, binding->slot, &binding->use))
        return false;
    if (binding->use.role != FTEX_ROLE_NORMAL)
        return true;
    if (p->is_mirrored)
        ftex_mirror_use(&binding->use);
    /* In object space, HDRP samples _NormalMapOS instead. */
    return !(p->is_object_space && p->shader == FTEX_UNITY_HDRP_LIT);
}

static void drop_unsampled(const parser *p)
{
    ftex_unity_material *material = p->material;
    size_t kept = 0;
    for (size_t i = 0; i < material->binding_count; i++) {
        ftex_unity_binding binding = material->bindings[i];
        binding.is_stock = p->shader != FTEX_UNITY_CUSTOM;
        if (!binding.is_stock || is_sampled(p, &binding))
            material->bindings[kept++] = binding;
        else
            free(binding.slot);
    }
    material->binding_count = kept;
}

bool ftex_unity_parse_material(const ftex_input *input, void *result, ftex_refusal *refusal)
{
    ftex_unity_material *material = result;
    material->is_binary = ftex_unity_is_binary(input);
    if (material->is_binary)
        return true;
    parser p = {.text.lines = ftex_lines_open(input, FTEX_LARGEST_SETTINGS, refusal),
                .material = material};
    ftex_text_add(&p.keywords, " ");
    void (*read_field)(parser *) = NULL; /* for the object that is being read */
    bool has_object = false;
    while (ftex_unity_next(&p.text)) {
        if (p.text.indent && read_field) {
            read_field(&p);
        } else if (!p.text.indent && p.text.key[0]) {
            const bool is_layer = !strcmp(p.text.key, "TerrainLayer");
            read_field = has_object                        ? NULL
                         : is_layer                        ? read_layer_field
                         : !strcmp(p.text.key, "Material") ? read_material_field
                                                           : NULL;
            has_object |= read_field != NULL;
            p.shader = is_layer ? FTEX_UNITY_TERRAIN_LAYER : p.shader;
        }
    }
    if (!has_object && !refusal->kind)
        (void)FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID, "it holds no Material or TerrainLayer");
    drop_unsampled(&p);
    free(p.keywords.data);
    return ftex_lines_close(&p.text.lines);
}

void ftex_unity_material_free(void *material)
{
    ftex_unity_material *parsed = material;
    for (size_t i = 0; i < parsed->binding_count; i++)
        free(parsed->bindings[i].slot);
    free(parsed->bindings);
}
