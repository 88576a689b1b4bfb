#include "project/gltf/model.h"

#include <string.h>

#include "inspect/image/load.h"
#include "project/gltf/gltf.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/base/uri.h"
#include "validate/demands.h"

enum { CHUNK_HEADER_SIZE = 8 };

/* The part of a buffer that is wanted. A size of WHOLE means all of it. */
typedef struct range {
    uint64_t offset, size;
} range;
#define WHOLE UINT64_MAX

bool ftex_is_model_name(const char *name)
{
    return ftex_path_ends_with(name, ".gltf") || ftex_path_ends_with(name, ".glb");
}

bool ftex_holds_glb(const ftex_input *input)
{
    char magic[4];
    ftex_error ignored;
    return ftex_input_read(input, 0, magic, sizeof magic, &ignored) && !memcmp(magic, "glTF", 4);
}

/* The extension of the compressed container that an image's type or URI names, or "". */
static const char *container_of(const cJSON *image)
{
    const char *type = ftex_json_get_text(image, "mimeType");
    const char *uri = ftex_json_get_text(image, "uri");
    if (ftex_uri_is_file(uri))
        return ftex_is_texture_name(uri) ? ftex_path_extension(uri) : "";
    type = type ? type : ftex_uri_is_data(uri) ? uri + strlen("data:") : "";
    return !strncmp(type, "image/ktx2", 10)         ? ".ktx2"
           : !strncmp(type, "image/vnd-ms.dds", 16) ? ".dds"
                                                    : "";
}

static void index_model(ftex_model *model)
{
    const cJSON *item;
    for (item = ftex_gltf_first(model->json, "images"); item; item = item->next)
        FTEX_PUSH(model->images, model->image_count,
                  (ftex_model_image){.name = ftex_json_get_text(item, "name"),
                                     .is_embedded = ftex_gltf_embeds(item),
                                     .is_plain = !container_of(item)[0],
                                     .json = item});
    for (item = ftex_gltf_first(model->json, "bufferViews"); item; item = item->next)
        FTEX_PUSH(model->views, model->view_count, item);
    for (item = ftex_gltf_first(model->json, "buffers"); item; item = item->next)
        FTEX_PUSH(model->buffers, model->buffer_count, item);

    ftex_gltf_slots(model->json, &model->material);
    for (size_t i = 0; i < model->material.slot_count && model->images; i++) {
        const ftex_slot *slot = &model->material.slots[i];
        ftex_model_image *image = &model->images[slot->image];
        const ftex_slot **use = &image->uses[slot->role];
        if (!*use || ftex_slot_rank(slot, image->is_plain) > ftex_slot_rank(*use, image->is_plain))
            *use = slot;
        image->last_channel = FTEX_MAX(image->last_channel, slot->last_channel);
        image->alpha_cutoff = FTEX_MAX(image->alpha_cutoff, slot->alpha_cutoff);
        image->is_plain &= ftex_slot_names_image(slot);
    }
}

static bool parse_model(const ftex_input *input, void *result, ftex_refusal *refusal)
{
    ftex_model *model = result;
    model->json = ftex_gltf_read(input, &model->json_end, refusal);
    if (model->json)
        index_model(model);
    return model->json;
}

bool ftex_model_open(ftex_model *model, const char *path, ftex_refusal *refusal)
{
    *model = (ftex_model){.path = ftex_copy(path)};
    return ftex_parse_file(path, parse_model, model, refusal);
}

void ftex_model_free(ftex_model *model)
{
    ftex_material_free(&model->material);
    cJSON_Delete(model->json);
    free(model->images);
    free(model->views);
    free(model->buffers);
    free(model->path);
}

static bool check_range(range *wanted, uint64_t size, ftex_refusal *refusal)
{
    wanted->size = wanted->size == WHOLE ? size : wanted->size;
    return wanted->offset + wanted->size <= size ||
           FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID,
                       "its buffer view ends at byte %s, but the buffer holds %s",
                       ftex_grouped(wanted->offset + wanted->size).text, ftex_grouped(size).text);
}

static int base64_value(char digit)
{
    return digit >= 'A' && digit <= 'Z'   ? digit - 'A'
           : digit >= 'a' && digit <= 'z' ? digit - 'a' + 26
           : digit >= '0' && digit <= '9' ? digit - '0' + 52
           : digit == '+'                 ? 62
           : digit == '/'                 ? 63
                                          : -1;
}

/* Decodes only the range, since a buffer may hold all of a model's meshes too. */
static bool open_data(const char *uri, range wanted, ftex_input *input, ftex_refusal *refusal)
{
    const char *digits = strchr(uri, ',');
    if (!digits || digits - uri < 7 || strncmp(digits - 7, ";base64", 7) != 0)
        return FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID, "its data URI is not base64");
    digits++;
    if (!check_range(&wanted, strcspn(digits, "=") * 3 / 4, refusal))
        return false;
    uint8_t *bytes = ftex_try_alloc((size_t)wanted.size, &refusal->error);
    if (!bytes) {
        refusal->kind = FTEX_REFUSED_UNREADABLE;
        return false;
    }
    *input = ftex_input_adopt(bytes, (size_t)wanted.size);
    for (uint64_t i = 0; i < wanted.size; i++) {
        uint64_t bit = 8 * (wanted.offset + i);
        int high = base64_value(digits[bit / 6]), low = base64_value(digits[bit / 6 + 1]);
        if (high < 0 || low < 0)
            return FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID, "its data URI is not base64");
        bytes[i] = (uint8_t)((high << 6 | low) >> (4 - bit % 6));
    }
    return true;
}

static bool narrow(ftex_input *input, range wanted, ftex_refusal *refusal)
{
    return check_range(&wanted, input->size, refusal) &&
           ftex_input_narrow(input, wanted.offset, wanted.size, &refusal->error);
}

static bool open_uri(const ftex_model *model, const char *uri, range wanted, ftex_input *input,
                     ftex_refusal *refusal)
{
    if (ftex_uri_is_data(uri))
        return open_data(uri, wanted, input, refusal);
    char *name = ftex_path_from_uri(uri), *folder = ftex_path_folder(model->path);
    char *path = ftex_path_join(folder, name);
    ftex_error why;
    bool opened = false;
    if (!ftex_uri_is_file(uri) || ftex_path_is_absolute(name))
        opened =
            FTEX_REFUSE(refusal, FTEX_REFUSED_PAST_LIMIT, "\"%.100s\" is no relative path", uri);
    else if (!ftex_input_open_unread(input, path, &why))
        opened = FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID, "%.100s: %.100s", name, why.message);
    else if (wanted.size != WHOLE && ftex_is_lfs_pointer(input))
        opened =
            FTEX_REFUSE(refusal, FTEX_REFUSED_LFS_POINTER, "%.100s is a Git LFS pointer", name);
    else
        opened = narrow(input, wanted, refusal);
    free(name);
    free(folder);
    free(path);
    return opened;
}

static bool open_binary_chunk(const ftex_model *model, range wanted, ftex_input *input,
                              ftex_refusal *refusal)
{
    if (!ftex_input_open_unread(input, model->path, &refusal->error)) {
        refusal->kind = FTEX_REFUSED_UNREADABLE;
        return false;
    }
    uint8_t header[CHUNK_HEADER_SIZE];
    if (!ftex_input_read(input, model->json_end, header, sizeof header, &refusal->error) ||
        memcmp(header + 4, "BIN", 4) != 0)
        return FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID,
                           "its buffer has no URI and no binary chunk");
    uint64_t start = model->json_end + sizeof header;
    return narrow(input, (range){start, FTEX_MIN(ftex_load_le32(header), input->size - start)},
                  refusal) &&
           narrow(input, wanted, refusal);
}

/* Whole numbers up to 2^53, which a .bin file may need. */
static bool read_size(const cJSON *view, const char *key, uint64_t *size)
{
    double number = cJSON_GetNumberValue(ftex_json_get(view, key));
    *size = number >= 0 && number < 0x1p53 ? (uint64_t)number : 0;
    return (double)*size == number;
}

static bool open_view(const ftex_model *model, const cJSON *image, ftex_input *input,
                      ftex_refusal *refusal)
{
    uint32_t view, buffer;
    range wanted = {0};
    if (!ftex_json_get_count(image, "bufferView", UINT32_MAX, &view) || view >= model->view_count)
        return FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID, "its buffer view does not exist");
    const cJSON *json = model->views[view];
    if (!ftex_json_get_count(json, "buffer", UINT32_MAX, &buffer) || buffer >= model->buffer_count)
        return FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID, "its buffer does not exist");
    if (!read_size(json, "byteLength", &wanted.size) ||
        (ftex_json_get(json, "byteOffset") && !read_size(json, "byteOffset", &wanted.offset)))
        return FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID, "its buffer view has no valid range");
    const char *uri = ftex_json_get_text(model->buffers[buffer], "uri");
    return uri ? open_uri(model, uri, wanted, input, refusal)
               : open_binary_chunk(model, wanted, input, refusal);
}

const char *ftex_model_find_image(const ftex_model *model, size_t index, ftex_input *input,
                                  ftex_refusal *refusal)
{
    const cJSON *image = model->images[index].json;
    const char *uri = ftex_json_get_text(image, "uri");
    *input = (ftex_input){0};
    if (uri ? open_uri(model, uri, (range){0, WHOLE}, input, refusal)
            : open_view(model, image, input, refusal))
        return container_of(image);
    ftex_input_close(input);
    return NULL;
}

ftex_texture *ftex_model_open_image(const ftex_model *model, size_t index, ftex_refusal *refusal)
{
    ftex_input input;
    const char *kind = ftex_model_find_image(model, index, &input, refusal);
    if (!kind)
        return NULL;
    ftex_texture *texture = ftex_load(input, kind, &refusal->error);
    refusal->kind = texture ? FTEX_NOT_REFUSED : FTEX_REFUSED_UNREADABLE;
    return texture;
}

ftex_role_claim ftex_model_image_role(const ftex_model_image *image, const ftex_format *format)
{
    ftex_use uses[FTEX_ROLES];
    ftex_context context = {.name = "", .uses = uses};
    for (ftex_role role = 0; role <= FTEX_ROLE_DATA; role++)
        if (image->uses[role])
            uses[context.use_count++] = (ftex_use){.slot = image->uses[role]->name,
                                                   .role = role,
                                                   .reads = (uint8_t)(1U << image->last_channel)};
    return ftex_demands_of(&context, format).role;
}

char *ftex_model_image_label(const ftex_model *model, size_t index)
{
    const char *name = model->images[index].name;
    return name && name[0] ? ftex_sprintf("image %zu (%.100s)", index, name)
                           : ftex_sprintf("image %zu", index);
}
