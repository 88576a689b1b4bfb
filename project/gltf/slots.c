#include "project/gltf/slots.h"

#include <inttypes.h>
#include <string.h>

#include "project/gltf/extensions.h"

enum {
    R = FTEX_READS_RED,
    G = FTEX_READS_GREEN,
    B = FTEX_READS_BLUE,
    A = FTEX_READS_ALPHA,
};

static const struct slot_type {
    const char *parent; /* a member of the material or of its extensions; NULL for the material */
    const char *name;
    ftex_role role;
    uint8_t reads;
    bool follows_alpha_mode;
} slot_types[] = {
    {"pbrMetallicRoughness", "baseColorTexture", FTEX_ROLE_COLOR, 0, true},
    {"pbrMetallicRoughness", "metallicRoughnessTexture", FTEX_ROLE_DATA, G | B, false},
    {NULL, "normalTexture", FTEX_ROLE_NORMAL, 0, false},
    {NULL, "occlusionTexture", FTEX_ROLE_DATA, R, false},
    {NULL, "emissiveTexture", FTEX_ROLE_COLOR, 0, false},
    {"KHR_materials_anisotropy", "anisotropyTexture", FTEX_ROLE_DATA, R | G | B, false},
    {"KHR_materials_clearcoat", "clearcoatTexture", FTEX_ROLE_DATA, R, false},
    {"KHR_materials_clearcoat", "clearcoatRoughnessTexture", FTEX_ROLE_DATA, G, false},
    {"KHR_materials_clearcoat", "clearcoatNormalTexture", FTEX_ROLE_NORMAL, 0, false},
    {"KHR_materials_diffuse_transmission", "diffuseTransmissionColorTexture", FTEX_ROLE_COLOR, 0,
     false},
    {"KHR_materials_diffuse_transmission", "diffuseTransmissionTexture", FTEX_ROLE_UNKNOWN, A,
     false},
    {"KHR_materials_iridescence", "iridescenceTexture", FTEX_ROLE_DATA, R, false},
    {"KHR_materials_iridescence", "iridescenceThicknessTexture", FTEX_ROLE_DATA, G, false},
    {"KHR_materials_pbrSpecularGlossiness", "diffuseTexture", FTEX_ROLE_COLOR, 0, true},
    {"KHR_materials_pbrSpecularGlossiness", "specularGlossinessTexture", FTEX_ROLE_COLOR, 0, false},
    {"KHR_materials_sheen", "sheenColorTexture", FTEX_ROLE_COLOR, 0, false},
    {"KHR_materials_sheen", "sheenRoughnessTexture", FTEX_ROLE_UNKNOWN, A, false},
    {"KHR_materials_specular", "specularColorTexture", FTEX_ROLE_COLOR, 0, false},
    {"KHR_materials_specular", "specularTexture", FTEX_ROLE_UNKNOWN, A, false},
    {"KHR_materials_transmission", "transmissionTexture", FTEX_ROLE_DATA, R, false},
    {"KHR_materials_volume", "thicknessTexture", FTEX_ROLE_DATA, G, false},
};

static const char *const route_extensions[FTEX_GLTF_ROUTES] = {
    [FTEX_BY_WEBP] = "EXT_texture_webp",    [FTEX_BY_AVIF] = "EXT_texture_avif",
    [FTEX_BY_DDS] = "MSFT_texture_dds",     [FTEX_BY_ASTC] = "EXT_texture_astc",
    [FTEX_BY_BASIS] = "KHR_texture_basisu",
};

/* Any number of slots may share one, so each is read once. */
typedef struct texture {
    uint32_t images[FTEX_GLTF_ROUTES];
    bool is_custom[FTEX_GLTF_ROUTES];
    bool has_bad_source;
} texture;

static texture read_texture(const ftex_gltf *gltf, const cJSON *json, const bool *image_is_custom)
{
    texture read = {0};
    const bool is_custom = ftex_gltf_has_unknown_extension(json);
    for (size_t route = 0; route < FTEX_GLTF_ROUTES; route++) {
        const cJSON *holder = route ? ftex_gltf_extension(json, route_extensions[route]) : json;
        const uint32_t image = read.images[route] =
            ftex_gltf_index(&gltf->images, holder, "source");
        read.is_custom[route] = is_custom || (image != FTEX_GLTF_NONE && image_is_custom[image]);
        read.has_bad_source |= image == FTEX_GLTF_NONE && ftex_json_get(holder, "source");
    }
    return read;
}

static texture *read_textures(const ftex_gltf *gltf)
{
    bool *image_is_custom = ftex_alloc_zeroed(gltf->images.count, sizeof *image_is_custom);
    for (size_t i = 0; i < gltf->images.count; i++)
        image_is_custom[i] = ftex_gltf_has_unknown_extension(gltf->images.items[i]);
    texture *textures = ftex_alloc_zeroed(gltf->textures.count, sizeof *textures);
    for (size_t i = 0; i < gltf->textures.count; i++)
        textures[i] = read_texture(gltf, gltf->textures.items[i], image_is_custom);
    free(image_is_custom);
    return textures;
}

static void read_alpha_mode(const cJSON *material, ftex_use *use)
{
    const char *mode = ftex_json_get_text(material, "alphaMode");
    const cJSON *cutoff = ftex_json_get(material, "alphaCutoff");
    if (mode && !strcmp(mode, "MASK"))
        use->alpha_cutoff =
            cJSON_IsNumber(cutoff) ? FTEX_MIN(FTEX_MAX(cutoff->valuedouble, 0), 1) : 0.5;
    use->shows_alpha = use->alpha_cutoff > 0 || (mode && !strcmp(mode, "BLEND"));
}

static void read_mapping(const cJSON *json, ftex_gltf_slot *slot)
{
    const cJSON *transform = ftex_gltf_extension(json, "KHR_texture_transform");
    const cJSON *scale = ftex_gltf_first_in(transform, "scale");
    if (!ftex_json_get_count(transform, "texCoord", UINT32_MAX, &slot->texcoord))
        ftex_json_get_count(json, "texCoord", UINT32_MAX, &slot->texcoord);
    slot->is_mirrored =
        scale && cJSON_GetNumberValue(scale) * cJSON_GetNumberValue(scale->next) < 0;
}

static void add_routes(ftex_gltf_slots *slots, ftex_gltf_slot common, const texture *used)
{
    for (ftex_gltf_route route = 0; route < FTEX_GLTF_ROUTES; route++) {
        ftex_gltf_slot slot = common;
        slot.route = route;
        slot.image = used->images[route];
        slot.is_custom |= used->is_custom[route];
        slot.fallback = used->images[FTEX_BY_SOURCE];
        slot.fallback = slot.fallback == slot.image ? FTEX_GLTF_NONE : slot.fallback;
        bool is_repeated = false;
        for (ftex_gltf_route later = route + 1; later < FTEX_GLTF_ROUTES; later++) {
            slot.is_fallback |= used->images[later] != FTEX_GLTF_NONE;
            is_repeated |= used->images[later] == slot.image;
        }
        if (slot.image != FTEX_GLTF_NONE && !is_repeated)
            FTEX_PUSH(slots->items, slots->count, slot);
    }
}

static void add_slot(ftex_gltf_slots *slots, const ftex_gltf *gltf, const texture *textures,
                     const struct slot_type *type, ftex_gltf_slot slot)
{
    const cJSON *material = gltf->materials.items[slot.material];
    const cJSON *parent = type->parent ? ftex_json_get(material, type->parent) : material;
    const cJSON *json =
        ftex_json_get(parent ? parent : ftex_gltf_extension(material, type->parent), type->name);
    if (!json)
        return;
    const uint32_t index = ftex_gltf_index(&gltf->textures, json, "index");
    if (!slots->bad_index && (index == FTEX_GLTF_NONE || textures[index].has_bad_source)) {
        char *label = ftex_gltf_label("material", &gltf->materials, slot.material);
        slots->bad_index =
            index == FTEX_GLTF_NONE
                ? ftex_sprintf("the \"index\" of %s in %s is not the number of a texture",
                               type->name, label)
                : ftex_sprintf("a \"source\" of texture %" PRIu32
                               ", the %s of %s, is not the number of an image",
                               index, type->name, label);
        free(label);
    }
    if (index == FTEX_GLTF_NONE)
        return;
    slot.use = (ftex_use){.slot = type->name, .role = type->role, .reads = type->reads};
    if (type->follows_alpha_mode)
        read_alpha_mode(material, &slot.use);
    read_mapping(json, &slot);
    add_routes(slots, slot, &textures[index]);
}

ftex_gltf_slots ftex_gltf_find_slots(const ftex_gltf *gltf)
{
    ftex_gltf_slots slots = {0};
    texture *textures = read_textures(gltf);
    const bool is_dialect = ftex_gltf_is_unknown_dialect(gltf->json);
    for (uint32_t i = 0; i < gltf->materials.count; i++) {
        const ftex_gltf_slot slot = {
            .material = i,
            .is_custom = is_dialect || ftex_gltf_has_unknown_extension(gltf->materials.items[i])};
        for (size_t type = 0; type < FTEX_COUNT(slot_types); type++)
            add_slot(&slots, gltf, textures, &slot_types[type], slot);
    }
    free(textures);
    return slots;
}

void ftex_gltf_slots_free(ftex_gltf_slots *slots)
{
    free(slots->items);
    free(slots->bad_index);
}
