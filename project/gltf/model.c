#include "project/gltf/model.h"

#include <string.h>

#include "inspect/image/load.h"
#include "project/gltf/bytes.h"
#include "support/base/path.h"
#include "support/base/uri.h"
#include "validate/demands.h"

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

static const char *container_of(const cJSON *json, const char *path)
{
    if (path)
        return ftex_is_texture_name(path) ? ftex_path_extension(path) : "";
    const char *type = ftex_json_get_text(json, "mimeType"), *uri = ftex_json_get_text(json, "uri");
    type = type ? type : ftex_uri_has_scheme(uri, "data:") ? uri + strlen("data:") : "";
    return !strncmp(type, "image/ktx2", 10)         ? ".ktx2"
           : !strncmp(type, "image/vnd-ms.dds", 16) ? ".dds"
                                                    : "";
}

static ftex_model_image describe_image(const cJSON *json)
{
    const char *name = ftex_json_get_text(json, "name");
    const ftex_gltf_place place = ftex_gltf_place_of(json);
    char *path = ftex_gltf_relative_path(json);
    return (ftex_model_image){.name = name ? ftex_copy(name) : NULL,
                              .path = path,
                              .is_embedded =
                                  place == FTEX_GLTF_IN_DATA_URI ||
                                  (place == FTEX_GLTF_NO_URI && ftex_json_get(json, "bufferView")),
                              .container = container_of(json, path)};
}

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int by_demand(const ftex_gltf_slot *a, const ftex_gltf_slot *b)
{
    const int orders[] = {COMPARE(a->image, b->image),
                          COMPARE(a->is_fallback, b->is_fallback),
                          strcmp(a->use.slot, b->use.slot),
                          COMPARE(a->route, b->route),
                          COMPARE(a->is_custom, b->is_custom),
                          COMPARE(a->fallback == FTEX_GLTF_NONE, b->fallback == FTEX_GLTF_NONE),
                          COMPARE(a->use.shows_alpha, b->use.shows_alpha)};
    for (size_t i = 0; i < FTEX_COUNT(orders); i++)
        if (orders[i])
            return orders[i];
    return 0;
}

static int by_demand_and_material(const void *left, const void *right)
{
    const ftex_gltf_slot *a = left, *b = right;
    const int order = by_demand(a, b);
    return order ? order : COMPARE(a->material, b->material);
}

void ftex_model_share_out_slots(ftex_model *model)
{
    ftex_gltf_slot *sorted = model->slots_by_image =
        ftex_realloc(model->slots_by_image, model->slots.count * sizeof *sorted);
    size_t count = 0;
    for (size_t i = 0; i < model->slots.count; i++)
        if (!model->slots.items[i].is_dropped)
            sorted[count++] = model->slots.items[i];
    qsort(sorted, count, sizeof *sorted, by_demand_and_material);
    for (size_t i = 0; i < model->image_count; i++)
        model->images[i].slot_count = 0;
    for (size_t i = 0, kept = 0; i < count; i++) {
        if (kept && by_demand(&sorted[kept - 1], &sorted[i]) == 0) {
            ftex_use *use = &sorted[kept - 1].use;
            use->alpha_cutoff = FTEX_MAX(use->alpha_cutoff, sorted[i].use.alpha_cutoff);
            continue;
        }
        ftex_model_image *image = &model->images[sorted[i].image];
        image->slots = image->slot_count++ ? image->slots : &sorted[kept];
        sorted[kept++] = sorted[i];
    }
}

void ftex_model_list_images(ftex_model *model)
{
    model->image_count = model->gltf.images.count;
    model->images = ftex_alloc_zeroed(model->image_count, sizeof *model->images);
    for (size_t i = 0; i < model->image_count; i++)
        model->images[i] = describe_image(model->gltf.images.items[i]);
    model->slots = ftex_gltf_find_slots(&model->gltf);
    ftex_model_share_out_slots(model);
}

bool ftex_model_open(ftex_model *model, const char *path, ftex_refusal *refusal)
{
    *model = (ftex_model){0};
    if (!ftex_gltf_open(&model->gltf, path, refusal))
        return false;
    ftex_gltf_let_go(&model->gltf);
    ftex_model_list_images(model);
    return true;
}

void ftex_model_free(ftex_model *model)
{
    for (size_t i = 0; i < model->image_count; i++) {
        free(model->images[i].name);
        free(model->images[i].path);
    }
    free(model->images);
    free(model->slots_by_image);
    ftex_gltf_slots_free(&model->slots);
    ftex_gltf_free(&model->gltf);
}

const char *ftex_model_find_image(const ftex_model *model, size_t index, ftex_input *input,
                                  ftex_refusal *refusal)
{
    return ftex_gltf_open_image(&model->gltf, (uint32_t)index, input, refusal)
               ? model->images[index].container
               : NULL;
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

bool ftex_model_embeds_images(const ftex_model *model)
{
    for (size_t i = 0; i < model->image_count; i++)
        if (model->images[i].is_embedded)
            return true;
    return false;
}

bool ftex_model_image_is_plain(const ftex_model_image *image)
{
    for (size_t i = 0; i < image->slot_count; i++)
        if (!ftex_route_is_plain(image->slots[i].route))
            return false;
    return !image->container[0];
}

bool ftex_model_image_is_normal_map(const ftex_model_image *image)
{
    for (size_t i = 0; i < image->slot_count; i++)
        if (image->slots[i].use.role == FTEX_ROLE_NORMAL)
            return true;
    return false;
}

bool ftex_model_image_is_preferred(const ftex_model_image *image)
{
    return image->slot_count && !image->slots[0].is_fallback;
}

ftex_role_claim ftex_model_image_role(const ftex_model_image *image, const ftex_format *format)
{
    ftex_use *uses = ftex_alloc_zeroed(image->slot_count, sizeof *uses);
    for (size_t i = 0; i < image->slot_count; i++)
        uses[i] = image->slots[i].use;
    const ftex_context context = {.name = "", .uses = uses, .use_count = image->slot_count};
    const ftex_role_claim role = ftex_demands_of(&context, format).role;
    free(uses);
    return role;
}
