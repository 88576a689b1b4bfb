#include "project/unity/meta.h"

#include <string.h>

/* The versions of the file differ in which keys they have. */
enum { TYPE, SRGB, LINEAR, FROM_HEIGHT, EXTERNAL_NORMALS, MIPS, FLIP, SWIZZLE, KEYS };
static const char *const keys[KEYS] = {
    "textureType",       "sRGBTexture",  "linearTexture",    "convertToNormalMap",
    "externalNormalMap", "enableMipMap", "flipGreenChannel", "swizzle"};

typedef struct importer {
    bool has[KEYS];
    int64_t values[KEYS];
} importer;

/* The first of each key counts: the names of a sheet's sprites come later, as keys too. */
static void read_field(ftex_unity_text *text, importer *found, ftex_unity_meta *meta)
{
    const char *key = text->key;
    for (size_t i = 0; i < KEYS; i++) {
        if (key[0] != keys[i][0] || found->has[i] || strcmp(key, keys[i]) != 0)
            continue;
        found->has[i] = true;
        found->values[i] = ftex_read_setting(&text->lines, key, text->value);
        if (i == FLIP)
            meta->flip_green = ftex_read_switch(&text->lines, key, text->value);
        for (unsigned channel = 0; i == SWIZZLE && channel < 4; channel++)
            ftex_remap_channel(&text->lines, meta->channels, channel, "rgbaRGBA01",
                               (uint8_t)((uint64_t)found->values[i] >> 8 * channel));
    }
}

static ftex_unity_texture_type type_of(const importer *found)
{
    enum { UNSET = -1, DEFAULT, NORMAL_MAP, ADVANCED = 5, SINGLE_CHANNEL = 10 };
    const int64_t type = found->values[TYPE];
    const bool is_free = type == UNSET || type == ADVANCED; /* before Unity 5.5 */
    if (type == NORMAL_MAP || (is_free && found->values[EXTERNAL_NORMALS]))
        return found->values[FROM_HEIGHT] ? FTEX_UNITY_HEIGHT_MAP : FTEX_UNITY_NORMAL_MAP;
    return type == DEFAULT || is_free ? FTEX_UNITY_DEFAULT
           : type == SINGLE_CHANNEL   ? FTEX_UNITY_SINGLE_CHANNEL
                                      : FTEX_UNITY_PICTURE;
}

static void conclude(const importer *found, ftex_unity_meta *meta)
{
    meta->type = type_of(found);
    meta->has_no_mips = found->has[MIPS] && !found->values[MIPS];
    if (meta->type != FTEX_UNITY_DEFAULT && meta->type != FTEX_UNITY_PICTURE)
        return;
    if (found->has[SRGB] || !found->has[LINEAR])
        meta->linear_line = found->values[SRGB] || !found->has[SRGB] ? "sRGBTexture: 0" : NULL;
    else
        meta->linear_line = found->values[LINEAR] ? NULL : "linearTexture: 1";
}

bool ftex_unity_parse_meta(const ftex_input *input, void *result, ftex_refusal *refusal)
{
    ftex_unity_meta *meta = result;
    ftex_unity_text text = {.lines = ftex_lines_open(input, FTEX_LARGEST_SETTINGS, refusal)};
    importer found = {0};
    bool has_guid = false, has_other_importer = false, in_importer = false;
    while (ftex_unity_next(&text)) {
        if (text.indent && in_importer) {
            read_field(&text, &found, meta);
        } else if (!text.indent && !strcmp(text.key, "guid")) {
            has_guid = text.value[0]; /* Unity's Chinese edition writes another form */
            meta->guid = ftex_unity_guid_at(text.value);
        } else if (!text.indent && text.key[0]) {
            in_importer = !strcmp(text.key, "TextureImporter");
            has_other_importer |= !in_importer && strstr(text.key, "Importer");
            if (!strcmp(text.key, "IHVImageFormatImporter"))
                meta->type = FTEX_UNITY_COMPRESSED;
        }
    }
    if (!has_guid && !refusal->kind)
        (void)FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID, "it has no guid");
    if (!has_other_importer) /* with none at all, the defaults hold */
        conclude(&found, meta);
    return ftex_lines_close(&text.lines);
}

bool ftex_unity_set_green(const ftex_input *settings, bool inverts, ftex_text *edited,
                          ftex_error *error)
{
    ftex_unity_meta meta = {0};
    ftex_refusal refusal = {0};
    return ftex_unity_parse_meta(settings, &meta, &refusal)
               ? ftex_rewrite_switch(settings, meta.flip_green, inverts ? "1" : "0", edited, error)
               : FTEX_FAIL(error, "%s", refusal.error.message);
}

bool ftex_unity_parse_color_space(const ftex_input *input, void *result, ftex_refusal *refusal)
{
    ftex_unity_color_space *space = result;
    if (ftex_unity_is_binary(input))
        return true;
    ftex_unity_text text = {.lines = ftex_lines_open(input, FTEX_LARGEST_SETTINGS, refusal)};
    while (ftex_unity_next(&text))
        if (!strcmp(text.key, "m_ActiveColorSpace"))
            *space = ftex_read_setting(&text.lines, text.key, text.value) == 1 ? FTEX_UNITY_LINEAR
                                                                               : FTEX_UNITY_GAMMA;
    return ftex_lines_close(&text.lines);
}
