#include "project/gltf/gltf.h"

#include <string.h>
#include <strings.h>

#include "support/base/path.h"
#include "support/base/text.h"
#include "support/base/uri.h"

enum { GLB_JSON_START = 20, LONGEST_URI = 4096 };

#define ABSENT UINT32_MAX /* an index */

/* The first is the one whose alpha cuts out. */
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
        uint32_t images[FTEX_SLOT_KINDS];
    } * textures;
    struct image {
        const char *uri; /* NULL if it is no file */
        bool is_embedded;
        /* By kind, and by whether it is a fallback: a bit for each slot, and one for a cut-out. */
        uint32_t uses_added[FTEX_SLOT_KINDS][2];
    } * images;
    size_t texture_count, image_count;
} model;

const cJSON *ftex_gltf_first(const cJSON *json, const char *key)
{
    const cJSON *array = ftex_json_get(json, key);
    return cJSON_IsArray(array) ? array->child : NULL;
}

static uint32_t index_in(const cJSON *object, const char *key)
{
    uint32_t index;
    return ftex_json_get_count(object, key, UINT32_MAX, &index) ? index : ABSENT;
}

bool ftex_uri_is_data(const char *uri)
{
    return uri && strncasecmp(uri, "data:", 5) == 0;
}

bool ftex_uri_is_file(const char *uri)
{
    return uri && uri[0] && !ftex_uri_is_data(uri) && strnlen(uri, LONGEST_URI) < LONGEST_URI &&
           !strstr(uri, "://");
}

bool ftex_gltf_embeds(const cJSON *image)
{
    return ftex_uri_is_data(ftex_json_get_text(image, "uri")) || ftex_json_get(image, "bufferView");
}

static model index_model(const cJSON *json)
{
    model index = {0};
    for (const cJSON *item = ftex_gltf_first(json, "images"); item; item = item->next) {
        const char *uri = ftex_json_get_text(item, "uri");
        FTEX_PUSH(
            index.images, index.image_count,
            (struct image){ftex_uri_is_file(uri) ? uri : NULL, ftex_gltf_embeds(item), {{0}}});
    }
    for (const cJSON *item = ftex_gltf_first(json, "textures"); item; item = item->next) {
        const cJSON *extensions = ftex_json_get(item, "extensions");
        struct texture texture = {{
            [FTEX_SLOT_IMAGE] = index_in(item, "source"),
            [FTEX_SLOT_WEBP] = index_in(ftex_json_get(extensions, "EXT_texture_webp"), "source"),
            [FTEX_SLOT_DDS] = index_in(ftex_json_get(extensions, "MSFT_texture_dds"), "source"),
            [FTEX_SLOT_BASIS] = index_in(ftex_json_get(extensions, "KHR_texture_basisu"), "source"),
        }};
        FTEX_PUSH(index.textures, index.texture_count, texture);
    }
    return index;
}

static double alpha_cutoff_of(const cJSON *material)
{
    const char *mode = ftex_json_get_text(material, "alphaMode");
    const cJSON *cutoff = ftex_json_get(material, "alphaCutoff");
    if (!mode || strcmp(mode, "MASK") != 0)
        return 0;
    return cJSON_IsNumber(cutoff) ? FTEX_MIN(FTEX_MAX(cutoff->valuedouble, 0), 1) : 0.5;
}

static void add_slot(model *index, const cJSON *item, size_t slot, ftex_material *material)
{
    const char *key = slots[slot].parent;
    const cJSON *parent = key ? ftex_json_get(item, key) : item;
    if (!parent)
        parent = ftex_json_get(ftex_json_get(item, "extensions"), key);
    uint32_t texture = index_in(ftex_json_get(parent, slots[slot].name), "index");
    if (texture >= index->texture_count) {
        material->dangling_slot = texture == ABSENT ? material->dangling_slot : slots[slot].name;
        return;
    }
    const uint32_t *images = index->textures[texture].images;
    ftex_slot added = {.name = slots[slot].name,
                       .role = slots[slot].role,
                       .last_channel = slots[slot].last_channel,
                       .alpha_cutoff = slot == 0 ? alpha_cutoff_of(item) : 0};
    uint32_t use = 1U << (added.alpha_cutoff > 0 ? FTEX_COUNT(slots) : slot);
    for (added.kind = 0; added.kind < FTEX_SLOT_KINDS; added.kind++) {
        added.image = images[added.kind];
        struct image *image = added.image < index->image_count ? &index->images[added.image] : NULL;
        if (!image && added.image != ABSENT)
            material->dangling_slot = added.name;
        if (!image || !(image->uri || image->is_embedded))
            continue;
        added.is_fallback = false;
        for (ftex_slot_kind other = added.kind + 1; other < FTEX_SLOT_KINDS; other++)
            added.is_fallback |= images[other] < index->image_count;
        uint32_t *uses_added = &image->uses_added[added.kind][added.is_fallback];
        if (*uses_added & use)
            continue;
        *uses_added |= use;
        added.path = image->is_embedded ? NULL : ftex_path_from_uri(image->uri);
        FTEX_PUSH(material->slots, material->slot_count, added);
    }
}

void ftex_gltf_slots(const cJSON *json, ftex_material *material)
{
    model index = index_model(json);
    for (const cJSON *item = ftex_gltf_first(json, "materials"); item;
         item = item->next, material->count++)
        for (size_t slot = 0; slot < FTEX_COUNT(slots); slot++)
            add_slot(&index, item, slot, material);
    for (size_t i = 0; i < index.image_count; i++)
        material->embeds_images |= index.images[i].is_embedded;
    free(index.textures);
    free(index.images);
}

/* Finds the JSON: all of a text file, or a GLB's first chunk. */
static bool find_json(const ftex_input *input, uint64_t *start, uint64_t *size,
                      ftex_refusal *refusal)
{
    uint8_t head[GLB_JSON_START] = {0};
    size_t length = (size_t)FTEX_MIN(input->size, sizeof head);
    if (length && !ftex_input_read(input, 0, head, length, &refusal->error)) {
        refusal->kind = FTEX_REFUSED_UNREADABLE;
        return false;
    }
    bool is_glb = memcmp(head, "glTF", 4) == 0;
    *start = is_glb ? sizeof head : 0;
    *size = is_glb ? ftex_load_le32(head + 12) : input->size;
    if (!is_glb)
        return true;
    if (*start + *size > input->size)
        return FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID, "the file ends inside its JSON chunk");
    if (ftex_load_le32(head + 4) != 2)
        return FTEX_REFUSE(refusal, FTEX_REFUSED_PAST_LIMIT, "it is not GLB version 2");
    return memcmp(head + 16, "JSON", 4) == 0 ||
           FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID, "its first chunk is not JSON");
}

cJSON *ftex_gltf_read(const ftex_input *input, uint64_t *end, ftex_refusal *refusal)
{
    uint64_t start, size;
    if (!find_json(input, &start, &size, refusal))
        return NULL;
    *end = start + size;
    return ftex_json_read(input, start, size, refusal);
}

bool ftex_parse_gltf(const ftex_input *input, void *result, ftex_refusal *refusal)
{
    uint64_t end;
    cJSON *json = ftex_gltf_read(input, &end, refusal);
    if (!json)
        return false;
    ftex_gltf_slots(json, result);
    cJSON_Delete(json);
    return true;
}

void ftex_material_free(ftex_material *material)
{
    for (size_t i = 0; i < material->slot_count; i++)
        free(material->slots[i].path);
    free(material->slots);
}
