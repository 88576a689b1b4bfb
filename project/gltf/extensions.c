#include "project/gltf/extensions.h"

#include <string.h>

#include "project/gltf/document.h"
#include "support/base/table.h"
#include "support/base/text.h"

/* We read these, or they leave the standard slots as they are. */
static const char known[] =
    "ADOBE_materials_clearcoat_specular|ADOBE_materials_clearcoat_tint|"
    "ADOBE_materials_thin_transparency|AGI_articulations|AGI_stk_metadata|CESIUM_primitive_outline|"
    "EXT_lights_ies|EXT_lights_image_based|EXT_materials_bump|EXT_mesh_gpu_instancing|"
    "EXT_mesh_manifold|EXT_meshopt_compression|EXT_texture_astc|EXT_texture_avif|EXT_texture_webp|"
    "FB_geometry_metadata|GODOT_single_root|KHR_animation_pointer|KHR_draco_mesh_compression|"
    "KHR_interactivity|KHR_lights_punctual|KHR_materials_anisotropy|KHR_materials_clearcoat|"
    "KHR_materials_diffuse_transmission|KHR_materials_dispersion|KHR_materials_emissive_strength|"
    "KHR_materials_ior|KHR_materials_iridescence|KHR_materials_pbrSpecularGlossiness|"
    "KHR_materials_sheen|KHR_materials_specular|KHR_materials_transmission|KHR_materials_unlit|"
    "KHR_materials_variants|KHR_materials_volume|KHR_mesh_quantization|KHR_meshopt_compression|"
    "KHR_node_hoverability|KHR_node_selectability|KHR_node_visibility|KHR_texture_basisu|"
    "KHR_texture_transform|KHR_xmp|KHR_xmp_json_ld|MSFT_lod|MSFT_packing_normalRoughnessMetallic|"
    "MSFT_packing_occlusionRoughnessMetallic|MSFT_texture_dds";

static bool is_unknown(const char *name)
{
    return name && ftex_find_choice(known, name) < 0;
}

typedef bool extension_test(const char *name, void *context);

/* What is in "extras" is the user's own. */
static bool has_extension(const cJSON *json, extension_test *test, void *context)
{
    const bool holds_extensions = json && json->string && !strcmp(json->string, "extensions");
    for (const cJSON *child = json ? json->child : NULL; child; child = child->next) {
        if (child->string && !strcmp(child->string, "extras"))
            continue;
        if ((holds_extensions && child->string && test(child->string, context)) ||
            has_extension(child, test, context))
            return true;
    }
    return false;
}

static bool test_unknown(const char *name, void *context)
{
    (void)context;
    return is_unknown(name);
}

bool ftex_gltf_has_unknown_extension(const cJSON *object)
{
    return has_extension(object, test_unknown, NULL);
}

bool ftex_gltf_lists_unknown_extension(const cJSON *model, const char *list)
{
    FTEX_GLTF_EACH(item, model, list)
    {
        if (is_unknown(cJSON_GetStringValue(item)))
            return true;
    }
    return false;
}

bool ftex_gltf_lists_extension(const cJSON *model, const char *name)
{
    FTEX_GLTF_EACH(item, model, "extensionsUsed")
    {
        if (cJSON_IsString(item) && !strcmp(item->valuestring, name))
            return true;
    }
    return false;
}

static bool note_in_table(const char *name, void *table)
{
    ftex_table_put(table, name, table);
    return false;
}

bool ftex_gltf_is_unknown_dialect(const cJSON *model)
{
    if (!ftex_gltf_lists_unknown_extension(model, "extensionsUsed"))
        return false;
    ftex_table placed = {0};
    has_extension(model, note_in_table, &placed);
    bool is_unplaced = false;
    FTEX_GLTF_EACH(item, model, "extensionsUsed")
    {
        const char *name = cJSON_GetStringValue(item);
        is_unplaced |= is_unknown(name) && !ftex_table_get(&placed, name);
    }
    ftex_table_free(&placed);
    return is_unplaced;
}
