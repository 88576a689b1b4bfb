#include "project/unity/shaders.h"

#include <string.h>

#define BUILT_IN_GUID "0000000000000000f000000000000000"

static const struct {
    const char *guid;
    ftex_unity_shader shader;
} packaged[] = {
    {"933532a4fcc9baf4fa0491de14d08ed7", FTEX_UNITY_URP_LIT},
    {"ee7e4c9a5f6364b688a332c67fc32cca", FTEX_UNITY_URP_LIT},     /* Complex Lit */
    {"8d2bb70cbf9db8d4da26e15b26e74248", FTEX_UNITY_URP_SIMPLE},  /* Simple Lit */
    {"0ca6dca7396eb48e5849247ffd444914", FTEX_UNITY_URP_SIMPLE},  /* Baked Lit */
    {"650dd9526735d5b46b79224bc6e94025", FTEX_UNITY_OTHER_STOCK}, /* URP's Unlit */
    {"6e4ae4064600d784cac1e41a9e6f2e59", FTEX_UNITY_HDRP_LIT},
    {"756bac9090102564582875f4c7e30202", FTEX_UNITY_HDRP_LIT},    /* LitTessellation */
    {"c4edd00ff2db5b24391a4fcb1762e459", FTEX_UNITY_OTHER_STOCK}, /* HDRP's Unlit */
};

static ftex_unity_shader built_in(int64_t file_id)
{
    /* Bumped Diffuse and Bumped Specular: plain, self-lit, reflective, transparent and cut out. */
    static const int64_t bumped[] = {2, 4, 11, 13, 21, 23, 31, 33, 52, 54};
    for (size_t i = 0; i < FTEX_COUNT(bumped); i++)
        if (file_id == bumped[i])
            return FTEX_UNITY_LEGACY_BUMPED;
    return file_id == 46   ? FTEX_UNITY_STANDARD
           : file_id == 45 ? FTEX_UNITY_STANDARD_SPECULAR
           : file_id == 47 ? FTEX_UNITY_AUTODESK
                           : FTEX_UNITY_OTHER_STOCK;
}

ftex_unity_shader ftex_unity_shader_of(ftex_unity_reference reference)
{
    if (!strcmp(reference.guid.text, BUILT_IN_GUID))
        return built_in(reference.file_id);
    for (size_t i = 0; i < FTEX_COUNT(packaged); i++)
        if (!strcmp(reference.guid.text, packaged[i].guid))
            return packaged[i].shader;
    return FTEX_UNITY_CUSTOM;
}

enum {
    STANDARD = FTEX_UNITY_STANDARD | FTEX_UNITY_STANDARD_SPECULAR | FTEX_UNITY_AUTODESK,
    URP = FTEX_UNITY_URP_LIT | FTEX_UNITY_URP_SIMPLE,
    PHYSICAL = STANDARD | FTEX_UNITY_URP_LIT,
    HDRP = FTEX_UNITY_HDRP_LIT,
    RED = FTEX_READS_RED,
    GREEN = FTEX_READS_GREEN,
    ALPHA = FTEX_READS_ALPHA,
};

static const struct {
    unsigned shaders;
    const char *name;
    const char *keyword; /* that it needs, or after "!" must not have; or NULL */
    ftex_role role;
    uint8_t reads;
} slots[] = {
    {STANDARD | URP, "_BumpMap", "_NORMALMAP", FTEX_ROLE_NORMAL, 0},
    {FTEX_UNITY_LEGACY_BUMPED, "_BumpMap", NULL, FTEX_ROLE_NORMAL, 0},
    {PHYSICAL, "_DetailNormalMap", "_NORMALMAP", FTEX_ROLE_NORMAL, 0},
    {HDRP, "_NormalMap", NULL, FTEX_ROLE_NORMAL, 0},
    {HDRP, "_BentNormalMap", NULL, FTEX_ROLE_NORMAL, 0},
    {FTEX_UNITY_TERRAIN_LAYER, "m_NormalMapTexture", NULL, FTEX_ROLE_NORMAL, 0},

    {STANDARD | FTEX_UNITY_LEGACY_BUMPED, "_MainTex", NULL, FTEX_ROLE_COLOR, 0},
    {URP, "_BaseMap", NULL, FTEX_ROLE_COLOR, 0},
    {STANDARD | URP, "_EmissionMap", "_EMISSION", FTEX_ROLE_COLOR, 0},
    {FTEX_UNITY_STANDARD_SPECULAR, "_SpecGlossMap", "_SPECGLOSSMAP", FTEX_ROLE_COLOR, 0},
    {FTEX_UNITY_URP_LIT, "_SpecGlossMap", "_SPECULAR_SETUP", FTEX_ROLE_COLOR, 0},
    {HDRP, "_BaseColorMap", NULL, FTEX_ROLE_COLOR, 0},
    {HDRP, "_EmissiveColorMap", NULL, FTEX_ROLE_COLOR, 0},
    {FTEX_UNITY_TERRAIN_LAYER, "m_DiffuseTexture", NULL, FTEX_ROLE_COLOR, 0},

    {FTEX_UNITY_STANDARD | FTEX_UNITY_AUTODESK, "_MetallicGlossMap", "_METALLICGLOSSMAP",
     FTEX_ROLE_DATA, RED | ALPHA},
    {FTEX_UNITY_URP_LIT, "_MetallicGlossMap", "!_SPECULAR_SETUP", FTEX_ROLE_DATA, RED | ALPHA},
    {FTEX_UNITY_AUTODESK, "_SpecGlossMap", "_SPECGLOSSMAP", FTEX_ROLE_DATA, RED}, /* roughness */
    {PHYSICAL, "_OcclusionMap", NULL, FTEX_ROLE_DATA, GREEN},
    {PHYSICAL, "_ParallaxMap", "_PARALLAXMAP", FTEX_ROLE_DATA, GREEN},
    {HDRP, "_MaskMap", NULL, FTEX_ROLE_DATA, RED | GREEN | ALPHA},
    {HDRP, "_HeightMap", "_HEIGHTMAP", FTEX_ROLE_DATA, RED},
    {HDRP, "_DetailMap", NULL, FTEX_ROLE_DATA, RED | GREEN | FTEX_READS_BLUE | ALPHA},
    {FTEX_UNITY_TERRAIN_LAYER, "m_MaskMapTexture", NULL, FTEX_ROLE_DATA, RED | GREEN | ALPHA},
};

static bool is_enabled(const char *keyword, const char *keywords)
{
    return !keyword ||
           ftex_is_one_of(keyword + (keyword[0] == '!'), keywords) != (keyword[0] == '!');
}

bool ftex_unity_find_slot(ftex_unity_shader shader, const char *keywords, const char *slot,
                          ftex_use *use)
{
    for (size_t i = 0; i < FTEX_COUNT(slots); i++) {
        if (!(slots[i].shaders & shader) || strcmp(slot, slots[i].name) != 0)
            continue;
        /* Bent normals point to the open sky, and so need not be the slopes of any surface. */
        *use = (ftex_use){.role = slots[i].role,
                          .reads = slots[i].reads,
                          .is_uncertain = !strcmp(slot, "_BentNormalMap")};
        return is_enabled(slots[i].keyword, keywords);
    }
    return false;
}

const char *ftex_unity_tiled_slot(ftex_unity_shader shader)
{
    return shader & STANDARD ? "_MainTex"
           : shader & URP    ? "_BaseMap"
           : shader & HDRP   ? "_BaseColorMap"
                             : "_BumpMap";
}
