#include "project/forge/sidecar.h"

#include <string.h>
#include <strings.h>

#include "support/base/path.h"
#include "support/base/text.h"

enum { ENGINE_PATH_SIZE = 512, LARGEST_SIDE = 1 << 20 };

static const char *refusal_of(const char *path)
{
    if (ftex_path_is_absolute(path))
        return "is absolute";
    if (strlen(path) >= ENGINE_PATH_SIZE)
        return "has 512 characters or more";
    const char *last = ftex_path_name(path), *backslash = strrchr(last, '\\');
    if (strstr(path, "../") || strstr(path, "..\\") ||
        strcmp(backslash ? backslash + 1 : last, "..") == 0)
        return "has .. before a slash or at its end";
    return NULL;
}

static bool is_word(const cJSON *json, const char *key, const char *word)
{
    const char *text = ftex_json_get_text(json, key);
    return text && strcasecmp(text, word) == 0;
}

static char *copy_member(const cJSON *json, const char *key)
{
    const char *text = ftex_json_get_text(json, key);
    return text ? ftex_copy(text) : NULL;
}

static void read_size(const cJSON *json, const char *width_key, const char *height_key,
                      uint32_t *width, uint32_t *height)
{
    if (!ftex_json_get_count(json, width_key, LARGEST_SIDE, width) ||
        !ftex_json_get_count(json, height_key, LARGEST_SIDE, height) || !*width || !*height)
        *width = *height = 0;
}

static bool describe(const cJSON *json, ftex_sidecar *sidecar, ftex_refusal *refusal)
{
    const cJSON *compression = ftex_json_get(json, "compression");
    const cJSON *settings = ftex_json_get(json, "settings");
    sidecar->is_astc = cJSON_IsObject(compression) ? is_word(compression, "codec", "astc")
                                                   : is_word(settings, "compression", "astc");
    sidecar->is_etc1s = is_word(compression, "codec", "etc1s");
    sidecar->wants_compression = sidecar->is_astc || is_word(settings, "compression", "basisu");
    sidecar->wants_no_mips = cJSON_IsFalse(ftex_json_get(settings, "generate_mipmaps"));
    if (!cJSON_IsObject(compression) && !sidecar->wants_compression)
        return true;
    sidecar->source = copy_member(json, "source");
    sidecar->output = copy_member(json, "output");
    const cJSON *normal_map = ftex_json_get(compression, "normal_map");
    normal_map = cJSON_IsBool(normal_map) ? normal_map : ftex_json_get(settings, "normal_map");
    sidecar->states_normal_map = cJSON_IsBool(normal_map);
    sidecar->normal_map = cJSON_IsTrue(normal_map);
    read_size(json, "output_width", "output_height", &sidecar->width, &sidecar->height);
    read_size(json, "original_width", "original_height", &sidecar->original_width,
              &sidecar->original_height);
    ftex_json_get_count(settings, "max_size", LARGEST_SIDE, &sidecar->max_size);
    if (!cJSON_IsObject(compression))
        return true;
    const char *file = ftex_json_get_text(compression, "compressed_file");
    if (!file || !file[0])
        return FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID,
                           "\"compression\" names no \"compressed_file\"");
    sidecar->compressed_file = ftex_copy(file);
    sidecar->refusal = refusal_of(file);
    return true;
}

bool ftex_parse_sidecar(const ftex_input *input, void *result, ftex_refusal *refusal)
{
    cJSON *json = ftex_json_read_first(input, refusal);
    bool parsed = json && describe(json, result, refusal);
    cJSON_Delete(json);
    return parsed;
}

void ftex_sidecar_release(void *parsed)
{
    ftex_sidecar *sidecar = parsed;
    free(sidecar->compressed_file);
    free(sidecar->source);
    free(sidecar->output);
}
