/* The images inside a model, for whoever lints and mends them. */
#include "project/gltf/buffers.h"
#include "project/gltf/parsed.h"
#include "project/gltf/writer.h"

typedef struct opened_model {
    const ftex_asset *file;
    const ftex_parsed_model *parsed;
    ftex_model model; /* the parsed one, with a document of its own */
    ftex_buffer_state *buffers;
} opened_model;

static void close_model(void *opened)
{
    opened_model *it = opened;
    ftex_gltf_free(&it->model.gltf);
    free(it->buffers);
    free(it);
}

static void *open_model(const ftex_asset *file, size_t *count, ftex_refusal *refusal)
{
    const ftex_parsed_model *parsed = file->parsed;
    if (!parsed || file->refusal || !ftex_model_embeds_images(&parsed->model))
        return NULL;
    opened_model *it = ftex_alloc(sizeof *it);
    *it = (opened_model){file, parsed, parsed->model, NULL};
    if (!ftex_reopen_model(file, &it->model.gltf, refusal)) {
        close_model(it);
        return NULL;
    }
    it->buffers = ftex_gltf_buffer_states(&it->model.gltf);
    *count = it->model.image_count;
    return it;
}

static ftex_embedded_image image_at(const void *opened, size_t index)
{
    const opened_model *it = opened;
    const ftex_model_image *image = &it->model.images[index];
    const bool is_there =
        image->is_embedded && !it->parsed->images[index].is_left_to_engine &&
        ftex_gltf_buffer_that_lost(&it->model.gltf, it->buffers, (uint32_t)index) == FTEX_GLTF_NONE;
    const bool is_plain = ftex_model_image_is_plain(image);
    return (ftex_embedded_image){
        .name = image->name,
        .is_linted = is_there && (!is_plain || ftex_model_image_is_normal_map(image)),
        .is_weighed =
            is_there && (image->slot_count ? ftex_model_image_is_preferred(image) : !is_plain)};
}

static const char *find_image(const void *opened, size_t index, ftex_input *bytes,
                              ftex_refusal *refusal)
{
    const opened_model *it = opened;
    return ftex_model_find_image(&it->model, index, bytes, refusal);
}

/* A fallback that was mended alone would no longer show what its twin does. */
static void describe_image(void *opened, size_t index, ftex_description *description)
{
    const opened_model *it = opened;
    const ftex_model_image *image = &it->model.images[index];
    for (size_t i = 0; i < image->slot_count; i++) {
        ftex_add_uses_of_slot(it->file, &it->model.gltf, &image->slots[i], description);
        ftex_offer_fallback(it->file, &it->model.gltf, &image->slots[i], description);
        if (image->slots[i].is_fallback)
            description->context.storage = FTEX_UNWRITABLE;
    }
}

/* Outside a repository, nothing says where to look for others. */
static bool has_one_model(const ftex_asset *buffer)
{
    return buffer && buffer->linked_by.count == 1 && !buffer->is_link && buffer->folder->repository;
}

static bool replace_images(void *opened, const ftex_replacement *images, size_t count,
                           const char *within, ftex_error *error)
{
    opened_model *it = opened;
    ftex_gltf *gltf = &it->model.gltf;
    if (within)
        ftex_gltf_let_go(gltf);
    bool *is_shared = ftex_alloc_zeroed(gltf->buffers.count, sizeof *is_shared);
    for (size_t i = 0; i < gltf->buffers.count; i++)
        is_shared[i] =
            it->parsed->buffer_paths.items[i] && !has_one_model(it->parsed->buffer_files[i]);
    ftex_gltf_replacement *list = ftex_alloc_zeroed(count, sizeof *list);
    for (size_t i = 0; i < count; i++)
        list[i] = (ftex_gltf_replacement){(uint32_t)images[i].index, &images[i].bytes};
    const bool replaced = ftex_gltf_replace_images(gltf, list, count, is_shared, within, error);
    free(list);
    free(is_shared);
    return replaced;
}

const ftex_embedding ftex_model_embedding = {
    .open = open_model,
    .close = close_model,
    .image = image_at,
    .find = find_image,
    .describe = describe_image,
    .replace = replace_images,
};
