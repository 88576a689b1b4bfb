#include "project/forge/fmat.h"

enum { ENGINE_MAX_MATERIALS = 256 };

static const ftex_use slots[] = {
    {.slot = "base_color_texture", .role = FTEX_ROLE_COLOR},
    {.slot = "metallic_roughness_texture",
     .role = FTEX_ROLE_DATA,
     .reads = FTEX_READS_GREEN | FTEX_READS_BLUE},
    {.slot = "normal_texture", .role = FTEX_ROLE_NORMAL},
    {.slot = "occlusion_texture", .role = FTEX_ROLE_DATA, .reads = FTEX_READS_RED},
    {.slot = "emissive_texture", .role = FTEX_ROLE_COLOR},
};

/* The engine takes any value but a string for no texture. */
static void add_slots(const cJSON *material, ftex_fmat *fmat)
{
    for (size_t i = 0; i < FTEX_COUNT(slots); i++) {
        const char *path = ftex_json_get_text(material, slots[i].slot);
        if (path && path[0])
            FTEX_PUSH(fmat->slots, fmat->slot_count,
                      (struct ftex_fmat_slot){&slots[i], ftex_copy(path)});
    }
}

static bool describe(const cJSON *json, ftex_fmat *fmat, ftex_refusal *refusal)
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
    for (const cJSON *item = materials->child; item; item = item->next, fmat->material_count++)
        add_slots(item, fmat);
    return true;
}

bool ftex_parse_fmat(const ftex_input *input, void *result, ftex_refusal *refusal)
{
    cJSON *json = ftex_json_read_first(input, refusal);
    bool parsed = json && describe(json, result, refusal);
    cJSON_Delete(json);
    return parsed;
}

void ftex_fmat_release(void *parsed)
{
    ftex_fmat *fmat = parsed;
    for (size_t i = 0; i < fmat->slot_count; i++)
        free(fmat->slots[i].path);
    free(fmat->slots);
}
