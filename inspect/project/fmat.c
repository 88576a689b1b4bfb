#include "project/gltf/material.h"
#include "support/base/text.h"

enum { ENGINE_MAX_MATERIALS = 256 };

static const ftex_slot slots[] = {
    {.name = "base_color_texture", .role = FTEX_ROLE_COLOR},
    {.name = "metallic_roughness_texture", .role = FTEX_ROLE_DATA, .last_channel = FTEX_BLUE},
    {.name = "normal_texture", .role = FTEX_ROLE_NORMAL},
    {.name = "occlusion_texture", .role = FTEX_ROLE_DATA},
    {.name = "emissive_texture", .role = FTEX_ROLE_COLOR},
};

/* The engine takes any value but a string for no texture. */
static void add_slots(const cJSON *item, ftex_material *material)
{
    for (size_t i = 0; i < FTEX_COUNT(slots); i++) {
        ftex_slot slot = slots[i];
        const char *path = ftex_json_get_text(item, slot.name);
        if (!path || !path[0])
            continue;
        slot.path = ftex_copy(path);
        FTEX_PUSH(material->slots, material->slot_count, slot);
    }
}

static bool describe(const cJSON *json, ftex_material *material, ftex_refusal *refusal)
{
    const cJSON *materials = ftex_json_get(json, "materials");
    uint32_t version;
    if (!ftex_json_get_count(json, "version", 1, &version) || version != 1)
        return FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID, "\"version\" is not the number 1");
    if (!cJSON_IsArray(materials))
        return FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID, "there is no \"materials\" array");
    if (cJSON_GetArraySize(materials) > ENGINE_MAX_MATERIALS)
        return FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID,
                           "it has %d materials, and the limit is %d",
                           cJSON_GetArraySize(materials), ENGINE_MAX_MATERIALS);
    for (const cJSON *item = materials->child; item; item = item->next, material->count++)
        add_slots(item, material);
    return true;
}

bool ftex_parse_fmat(const ftex_input *input, void *result, ftex_refusal *refusal)
{
    cJSON *json = ftex_json_read_first(input, refusal);
    bool parsed = json && describe(json, result, refusal);
    cJSON_Delete(json);
    return parsed;
}

void ftex_material_free(ftex_material *material)
{
    for (size_t i = 0; i < material->slot_count; i++)
        free(material->slots[i].path);
    free(material->slots);
}
