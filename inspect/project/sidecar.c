#include "inspect/project/sidecar.h"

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
    for (const char *part = path; *part; part += *part != '\0') {
        size_t length = strcspn(part, "/\\");
        if (length == 2 && part[0] == '.' && part[1] == '.')
            return "has a .. part";
        part += length;
    }
    return NULL;
}

static char *copy_member(const cJSON *json, const char *key)
{
    const char *text = ftex_json_get_text(json, key);
    return text ? ftex_copy(text) : NULL;
}

static bool describe(const cJSON *json, ftex_sidecar *sidecar, ftex_fault *fault)
{
    const cJSON *compression = ftex_json_get(json, "compression");
    const char *codec = ftex_json_get_text(compression, "codec");
    if (!cJSON_IsObject(compression) || (codec && strcasecmp(codec, "astc") == 0))
        return true;
    if (!ftex_json_get_count(json, "output_width", LARGEST_SIDE, &sidecar->width) ||
        !ftex_json_get_count(json, "output_height", LARGEST_SIDE, &sidecar->height) ||
        !sidecar->width || !sidecar->height)
        sidecar->width = sidecar->height = 0;
    const char *file = ftex_json_get_text(compression, "compressed_file");
    if (!file || !file[0])
        return FTEX_REFUSE(fault, FTEX_FAULT_INVALID,
                           "\"compression\" names no \"compressed_file\"");
    sidecar->compressed_file = ftex_copy(file);
    sidecar->refusal = refusal_of(file);
    sidecar->source = copy_member(json, "source");
    sidecar->output = copy_member(json, "output");
    const cJSON *normal_map = ftex_json_get(compression, "normal_map");
    sidecar->states_normal_map = cJSON_IsBool(normal_map);
    sidecar->normal_map = cJSON_IsTrue(normal_map);
    return true;
}

bool ftex_parse_sidecar(const ftex_input *input, void *result, ftex_fault *fault)
{
    cJSON *json = ftex_json_read(input, 0, input->size, fault);
    bool parsed = json && describe(json, result, fault);
    cJSON_Delete(json);
    return parsed;
}

void ftex_sidecar_free(ftex_sidecar *sidecar)
{
    free(sidecar->compressed_file);
    free(sidecar->source);
    free(sidecar->output);
}
