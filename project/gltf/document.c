#include "project/gltf/document.h"

#include <string.h>

#include "project/gltf/extensions.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/base/uri.h"

enum { LONGEST_PATH = 4096 };
_Static_assert((int)LONGEST_PATH <= (int)FTEX_JSON_KEPT_TEXT, "a skimmed path must be whole");

const cJSON *ftex_gltf_extension(const cJSON *object, const char *name)
{
    return ftex_json_get(ftex_json_get(object, "extensions"), name);
}

const cJSON *ftex_gltf_first_in(const cJSON *object, const char *key)
{
    const cJSON *array = ftex_json_get(object, key);
    return cJSON_IsArray(array) ? array->child : NULL;
}

uint32_t ftex_gltf_index(const ftex_gltf_array *array, const cJSON *object, const char *key)
{
    uint32_t index;
    return ftex_json_get_count(object, key, UINT32_MAX, &index) && index < array->count
               ? index
               : FTEX_GLTF_NONE;
}

bool ftex_gltf_size(const cJSON *object, const char *key, bool is_optional, uint64_t *size)
{
    const cJSON *member = ftex_json_get(object, key);
    double number = member || !is_optional ? cJSON_GetNumberValue(member) : 0;
    *size = number >= 0 && number < 0x1p53 ? (uint64_t)number : 0;
    return (double)*size == number;
}

ftex_gltf_place ftex_gltf_place_of(const cJSON *object)
{
    const char *uri = ftex_json_get_text(object, "uri");
    if (!ftex_json_get(object, "uri"))
        return FTEX_GLTF_NO_URI;
    if (ftex_uri_has_scheme(uri, "data:"))
        return FTEX_GLTF_IN_DATA_URI;
    if (!uri || !uri[0] || ftex_uri_has_scheme(uri, "file:") || ftex_uri_has_scheme(uri, "blob:"))
        return FTEX_GLTF_NOWHERE;
    if (strstr(uri, "://") || strncmp(uri, "//", 2) == 0)
        return FTEX_GLTF_ON_SERVER;
    return strnlen(uri, LONGEST_PATH) < LONGEST_PATH ? FTEX_GLTF_IN_FILE : FTEX_GLTF_NOWHERE;
}

/* A query is for the server. A "#" is more often a part of a name that nobody escaped. */
char *ftex_gltf_relative_path(const cJSON *object)
{
    if (ftex_gltf_place_of(object) != FTEX_GLTF_IN_FILE)
        return NULL;
    const char *uri = ftex_json_get_text(object, "uri");
    char *escaped = ftex_copy_part(uri, strcspn(uri, "?")), *path = ftex_path_from_uri(escaped);
    free(escaped);
    return path;
}

char *ftex_gltf_path_of(const ftex_gltf *gltf, const cJSON *object)
{
    char *name = ftex_gltf_relative_path(object), *folder = ftex_path_folder(gltf->path);
    char *path = name ? ftex_path_join(folder, name) : NULL;
    free(name);
    free(folder);
    return path;
}

char *ftex_gltf_label(const char *noun, const ftex_gltf_array *array, size_t index)
{
    const char *name = ftex_json_get_text(array->items[index], "name");
    return name && name[0] ? ftex_sprintf("%s %zu (%.100s)", noun, index, name)
                           : ftex_sprintf("%s %zu", noun, index);
}

static bool refuse_version_1(ftex_gltf *gltf, ftex_refusal *refusal)
{
    gltf->is_version_1 = true;
    return FTEX_REFUSE(refusal, FTEX_REFUSED_PAST_LIMIT, "it is glTF 1.0, which is not read");
}

/* The JSON is all of a text file, or a GLB's first chunk. */
static bool find_json(ftex_gltf *gltf, const ftex_input *input, ftex_refusal *refusal)
{
    uint8_t head[FTEX_GLB_HEADER_SIZE + FTEX_GLB_CHUNK_HEADER_SIZE] = {0};
    size_t length = (size_t)FTEX_MIN(input->size, sizeof head);
    if (length && !ftex_input_read(input, 0, head, length, &refusal->error)) {
        refusal->kind = FTEX_REFUSED_UNREADABLE;
        return false;
    }
    gltf->is_glb = memcmp(head, "glTF", 4) == 0;
    gltf->json_start = gltf->is_glb ? sizeof head : 0;
    gltf->json_size = gltf->is_glb ? ftex_load_le32(head + FTEX_GLB_HEADER_SIZE) : input->size;
    if (!gltf->is_glb)
        return true;
    if (gltf->json_start + gltf->json_size > input->size)
        return FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID, "the file ends inside its JSON chunk");
    if (ftex_load_le32(head + 4) == 1)
        return refuse_version_1(gltf, refusal);
    if (ftex_load_le32(head + 4) != 2)
        return FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID, "it is not GLB version 2");
    return memcmp(head + FTEX_GLB_HEADER_SIZE + 4, "JSON", 4) == 0 ||
           FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID, "its first chunk is not JSON");
}

static ftex_gltf_array array_of(const cJSON *json, const char *key)
{
    ftex_gltf_array array = {0};
    FTEX_GLTF_EACH(item, json, key)
    {
        FTEX_PUSH(array.items, array.count, item);
    }
    return array;
}

static void index_arrays(ftex_gltf *gltf)
{
    gltf->materials = array_of(gltf->json, "materials");
    gltf->textures = array_of(gltf->json, "textures");
    gltf->images = array_of(gltf->json, "images");
    gltf->meshes = array_of(gltf->json, "meshes");
    gltf->accessors = array_of(gltf->json, "accessors");
    gltf->views = array_of(gltf->json, "bufferViews");
    gltf->buffers = array_of(gltf->json, "buffers");
    gltf->buffer_data = ftex_alloc_zeroed(gltf->buffers.count, sizeof *gltf->buffer_data);
    for (size_t i = 0; i < gltf->buffers.count; i++)
        ftex_data_uri_open(&gltf->buffer_data[i],
                           ftex_json_get_text(gltf->buffers.items[i], "uri"));
}

static bool take_json(ftex_gltf *gltf, cJSON *json, ftex_refusal *refusal)
{
    gltf->json = json;
    if (!json)
        return false;
    if (!cJSON_IsObject(json))
        return FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID, "it must hold an object");
    /* Version 1 has objects where 2 has arrays. */
    const char *version = ftex_json_get_text(ftex_json_get(json, "asset"), "version");
    static const char *const arrays[] = {"materials", "textures", "images"};
    for (size_t i = 0; i < FTEX_COUNT(arrays); i++) {
        const cJSON *array = ftex_json_get(json, arrays[i]);
        if (cJSON_IsObject(array) && !(version && version[0] == '2'))
            return refuse_version_1(gltf, refusal);
        if (array && !cJSON_IsArray(array) && !cJSON_IsNull(array))
            return FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID, "\"%s\" must be an array", arrays[i]);
    }
    index_arrays(gltf);
    return true;
}

static bool parse_document(ftex_gltf *gltf, const ftex_input *input, ftex_refusal *refusal)
{
    return find_json(gltf, input, refusal) &&
           take_json(gltf, ftex_json_read(input, gltf->json_start, gltf->json_size, refusal),
                     refusal);
}

/* Whether an unknown extension is on any object at all takes all of them to tell. */
bool ftex_gltf_skim(ftex_gltf *gltf, const ftex_input *input, ftex_refusal *refusal)
{
    if (!find_json(gltf, input, refusal))
        return false;
    cJSON *json =
        ftex_json_read_members(input, gltf->json_start, gltf->json_size,
                               "asset|materials|textures|images|buffers|extensionsUsed", refusal);
    if (!ftex_gltf_lists_unknown_extension(json, "extensionsUsed"))
        return take_json(gltf, json, refusal);
    cJSON_Delete(json);
    return parse_document(gltf, input, refusal);
}

bool ftex_gltf_open(ftex_gltf *gltf, const char *path, ftex_refusal *refusal)
{
    ftex_error ignored;
    *gltf = (ftex_gltf){.path = ftex_copy(path)};
    ftex_os_stat(path, &gltf->as_read, &ignored);
    if (!ftex_input_open_unread(&gltf->file, path, &refusal->error)) {
        refusal->kind = FTEX_REFUSED_UNREADABLE;
        return false;
    }
    if (!parse_document(gltf, &gltf->file, refusal))
        return false;
    if (!gltf->is_glb)
        ftex_gltf_let_go(gltf);
    gltf->buffer_files = ftex_alloc_zeroed(gltf->buffers.count, sizeof *gltf->buffer_files);
    for (size_t i = 0; i < gltf->buffers.count; i++) {
        char *file = ftex_gltf_path_of(gltf, gltf->buffers.items[i]);
        if (file)
            ftex_os_stat(file, &gltf->buffer_files[i], &ignored);
        free(file);
    }
    return true;
}

void ftex_gltf_let_go(ftex_gltf *gltf)
{
    ftex_input_close(&gltf->file);
}

bool ftex_gltf_is_as_read(const ftex_gltf *gltf, ftex_error *error)
{
    ftex_file_info now;
    return gltf->as_read.kind != FTEX_FILE_REGULAR ||
           (ftex_os_stat(gltf->path, &now, error) && ftex_is_unchanged(&now, &gltf->as_read)) ||
           FTEX_FAIL(error, "something else changed the file meanwhile");
}

void ftex_gltf_free(ftex_gltf *gltf)
{
    ftex_gltf_let_go(gltf);
    for (size_t i = 0; i < gltf->buffers.count; i++)
        ftex_data_uri_close(&gltf->buffer_data[i]);
    free(gltf->buffer_data);
    free(gltf->buffer_files);
    free(gltf->materials.items);
    free(gltf->textures.items);
    free(gltf->images.items);
    free(gltf->meshes.items);
    free(gltf->accessors.items);
    free(gltf->views.items);
    free(gltf->buffers.items);
    cJSON_Delete(gltf->json);
    free(gltf->path);
    *gltf = (ftex_gltf){0};
}
