#include <string.h>

#include "inspect/project/material.h"
#include "support/base/path.h"
#include "support/base/text.h"

enum { GLB_JSON_START = 20, LONGEST_URI = 4096 };

static const struct {
    const char *parent; /* a member of the material or of its extensions; NULL for the material */
    const char *name;
    ftex_role role;
    uint8_t last_channel;
} slots[] = {
    {"pbrMetallicRoughness", "baseColorTexture", FTEX_ROLE_COLOR, 0},
    {"pbrMetallicRoughness", "metallicRoughnessTexture", FTEX_ROLE_DATA, FTEX_BLUE},
    {NULL, "normalTexture", FTEX_ROLE_NORMAL, 0},
    {NULL, "occlusionTexture", FTEX_ROLE_DATA, FTEX_RED},
    {NULL, "emissiveTexture", FTEX_ROLE_COLOR, 0},
    {"KHR_materials_anisotropy", "anisotropyTexture", FTEX_ROLE_DATA, FTEX_BLUE},
    {"KHR_materials_clearcoat", "clearcoatTexture", FTEX_ROLE_DATA, FTEX_RED},
    {"KHR_materials_clearcoat", "clearcoatRoughnessTexture", FTEX_ROLE_DATA, FTEX_GREEN},
    {"KHR_materials_clearcoat", "clearcoatNormalTexture", FTEX_ROLE_NORMAL, 0},
    {"KHR_materials_diffuse_transmission", "diffuseTransmissionColorTexture", FTEX_ROLE_COLOR, 0},
    {"KHR_materials_diffuse_transmission", "diffuseTransmissionTexture", FTEX_ROLE_UNKNOWN, 0},
    {"KHR_materials_iridescence", "iridescenceTexture", FTEX_ROLE_DATA, FTEX_RED},
    {"KHR_materials_iridescence", "iridescenceThicknessTexture", FTEX_ROLE_DATA, FTEX_GREEN},
    {"KHR_materials_pbrSpecularGlossiness", "diffuseTexture", FTEX_ROLE_COLOR, 0},
    {"KHR_materials_pbrSpecularGlossiness", "specularGlossinessTexture", FTEX_ROLE_COLOR, 0},
    {"KHR_materials_sheen", "sheenColorTexture", FTEX_ROLE_COLOR, 0},
    {"KHR_materials_sheen", "sheenRoughnessTexture", FTEX_ROLE_UNKNOWN, 0},
    {"KHR_materials_specular", "specularColorTexture", FTEX_ROLE_COLOR, 0},
    {"KHR_materials_specular", "specularTexture", FTEX_ROLE_UNKNOWN, 0},
    {"KHR_materials_transmission", "transmissionTexture", FTEX_ROLE_DATA, FTEX_RED},
    {"KHR_materials_volume", "thicknessTexture", FTEX_ROLE_DATA, FTEX_GREEN},
};

/* cJSON's arrays are lists, and a model may have many thousands of textures. */
typedef struct model {
    struct texture {
        uint32_t images[FTEX_SLOT_TARGETS];
    } * textures;
    struct image {
        const char *uri;    /* NULL if it is no file */
        uint8_t uses_added; /* a bit for each role, and for data each last channel */
    } * images;
    size_t texture_count, image_count;
} model;

static const cJSON *first_of(const cJSON *json, const char *key)
{
    const cJSON *array = ftex_json_get(json, key);
    return cJSON_IsArray(array) ? array->child : NULL;
}

static uint32_t index_in(const cJSON *object, const char *key)
{
    uint32_t index;
    return ftex_json_get_count(object, key, UINT32_MAX, &index) ? index : UINT32_MAX;
}

static model index_model(const cJSON *json)
{
    model index = {0};
    for (const cJSON *item = first_of(json, "images"); item; item = item->next) {
        const char *uri = ftex_json_get_text(item, "uri");
        bool is_file = uri && uri[0] && strncmp(uri, "data:", 5) != 0 && strlen(uri) < LONGEST_URI;
        FTEX_PUSH(index.images, index.image_count, (struct image){is_file ? uri : NULL, 0});
    }
    for (const cJSON *item = first_of(json, "textures"); item; item = item->next) {
        const cJSON *extensions = ftex_json_get(item, "extensions");
        struct texture texture = {{
            [FTEX_SLOT_IMAGE] = index_in(item, "source"),
            [FTEX_SLOT_DDS] = index_in(ftex_json_get(extensions, "MSFT_texture_dds"), "source"),
            [FTEX_SLOT_BASIS] = index_in(ftex_json_get(extensions, "KHR_texture_basisu"), "source"),
        }};
        FTEX_PUSH(index.textures, index.texture_count, texture);
    }
    return index;
}

static void add_slot(model *index, const cJSON *item, size_t slot, ftex_material *material)
{
    const char *key = slots[slot].parent;
    const cJSON *parent = key ? ftex_json_get(item, key) : item;
    if (!parent)
        parent = ftex_json_get(ftex_json_get(item, "extensions"), key);
    uint32_t texture = index_in(ftex_json_get(parent, slots[slot].name), "index");
    if (texture >= index->texture_count)
        return;
    ftex_role role = slots[slot].role;
    uint8_t last_channel = slots[slot].last_channel, use = 1 << (role + last_channel);
    for (ftex_slot_target target = 0; target < FTEX_SLOT_TARGETS; target++) {
        uint32_t number = index->textures[texture].images[target];
        struct image *image = number < index->image_count ? &index->images[number] : NULL;
        if (!image || !image->uri || image->uses_added & use)
            continue;
        image->uses_added |= use;
        FTEX_PUSH(material->slots, material->slot_count,
                  (ftex_slot){slots[slot].name, role, last_channel, target,
                              ftex_path_from_uri(image->uri)});
    }
}

/* Finds the JSON: all of a text file, or a GLB's first chunk. */
static bool find_json(const ftex_input *input, uint64_t *start, uint64_t *size, ftex_fault *fault)
{
    uint8_t head[GLB_JSON_START] = {0};
    size_t length = (size_t)FTEX_MIN(input->size, sizeof head);
    if (length && !ftex_input_read(input, 0, head, length, &fault->error)) {
        fault->kind = FTEX_FAULT_UNREADABLE;
        return false;
    }
    bool is_glb = memcmp(head, "glTF", 4) == 0;
    *start = is_glb ? sizeof head : 0;
    *size = is_glb ? ftex_load_le32(head + 12) : input->size;
    if (!is_glb)
        return true;
    if (*start + *size > input->size)
        return FTEX_REFUSE(fault, FTEX_FAULT_INVALID, "the file ends inside its JSON chunk");
    if (ftex_load_le32(head + 4) != 2)
        return FTEX_REFUSE(fault, FTEX_FAULT_BEYOND_US, "it is not GLB version 2");
    return memcmp(head + 16, "JSON", 4) == 0 ||
           FTEX_REFUSE(fault, FTEX_FAULT_INVALID, "its first chunk is not JSON");
}

bool ftex_parse_gltf(const ftex_input *input, void *result, ftex_fault *fault)
{
    uint64_t start, size;
    cJSON *json =
        find_json(input, &start, &size, fault) ? ftex_json_read(input, start, size, fault) : NULL;
    if (!json)
        return false;
    model index = index_model(json);
    for (const cJSON *item = first_of(json, "materials"); item; item = item->next)
        for (size_t slot = 0; slot < FTEX_COUNT(slots); slot++)
            add_slot(&index, item, slot, result);
    free(index.textures);
    free(index.images);
    cJSON_Delete(json);
    return true;
}
