/* What a model says of one of its images: its uses, and its source. parsed.h has the contracts. */
#include "project/gltf/bytes.h"
#include "project/gltf/parsed.h"
#include "project/targets.h"

static bool read_again(const ftex_asset *file, ftex_gltf *gltf, ftex_refusal *refusal)
{
    const ftex_parsed_model *parsed = file->parsed;
    char *path = ftex_asset_path(file);
    const bool opened = ftex_gltf_open(gltf, path, refusal);
    free(path);
    return opened && ((gltf->images.count == parsed->model.image_count &&
                       gltf->buffers.count == parsed->buffer_paths.count) ||
                      FTEX_REFUSE(refusal, FTEX_REFUSED_UNREADABLE,
                                  "something else changed the file meanwhile"));
}

static void swap_left_open(ftex_parsed_model *parsed, ftex_gltf *gltf)
{
    pthread_mutex_lock(&parsed->lock);
    const ftex_gltf other = parsed->left_open;
    parsed->left_open = *gltf;
    *gltf = other;
    pthread_mutex_unlock(&parsed->lock);
}

bool ftex_reopen_model(const ftex_asset *file, ftex_gltf *gltf, ftex_refusal *refusal)
{
    *gltf = (ftex_gltf){0};
    swap_left_open(file->parsed, gltf);
    return gltf->json || read_again(file, gltf, refusal);
}

void ftex_put_model_down(const ftex_asset *file, ftex_gltf *gltf)
{
    ftex_parsed_model *parsed = file->parsed;
    if (ftex_model_embeds_images(&parsed->model))
        swap_left_open(parsed, gltf);
    ftex_gltf_free(gltf);
}

const ftex_gltf_meshes *ftex_meshes_of_model(const ftex_asset *file, const ftex_gltf *gltf)
{
    ftex_parsed_model *parsed = file->parsed;
    pthread_mutex_lock(&parsed->lock);
    if (!parsed->has_meshes) {
        ftex_gltf own = {0};
        ftex_refusal refusal = {0};
        if (gltf || read_again(file, &own, &refusal))
            parsed->meshes = ftex_gltf_read_meshes(gltf ? gltf : &own, &parsed->model.slots);
        ftex_gltf_free(&own);
        parsed->has_meshes = true;
    }
    pthread_mutex_unlock(&parsed->lock);
    return &parsed->meshes;
}

/* glTF says nothing of a DDS, or of a KTX2 but through KHR_texture_basisu. */
const ftex_target *ftex_target_of_slot(const ftex_model *model, const ftex_gltf_slot *slot)
{
    const bool is_standard =
        slot->route == FTEX_BY_BASIS ||
        (ftex_route_is_plain(slot->route) && !model->images[slot->image].container[0]);
    return is_standard && !slot->is_custom ? &ftex_gltf_target : &ftex_generic_target;
}

void ftex_add_uses_of_slot(const ftex_asset *file, const ftex_gltf *gltf,
                           const ftex_gltf_slot *slot, ftex_description *description)
{
    const ftex_parsed_model *parsed = file->parsed;
    ftex_use use = slot->use;
    use.target = ftex_target_of_slot(&parsed->model, slot);
    if (use.role != FTEX_ROLE_NORMAL) {
        ftex_add_use(description, use);
        return;
    }
    static const ftex_image_meshes unread = {.has[FTEX_TANGENTS_UNKNOWN] = true};
    const ftex_gltf_meshes *all = ftex_meshes_of_model(file, gltf);
    const ftex_image_meshes *meshes = all->images ? &all->images[slot->image] : &unread;
    for (size_t kind = 0; kind < FTEX_TANGENT_KINDS; kind++) {
        use.tangents = (ftex_tangents)kind;
        use.mesh = meshes->words[kind];
        if (meshes->has[kind])
            ftex_add_use(description, use);
    }
}

/* The two must show the same picture. But a fallback may be a placeholder or a coarse copy, so
 * nothing says that its twin is made from it. */
static void take_as_source(const ftex_asset *fallback, ftex_description *description)
{
    ftex_set_source(description, fallback, false, false);
    description->context.source.image.is_known = description->source_is_fallback = true;
}

static void offer_embedded(const ftex_asset *file, const ftex_gltf *gltf, uint32_t index,
                           ftex_description *description)
{
    ftex_refusal refusal = {0};
    if (!ftex_gltf_open_image(gltf, index, &description->source_bytes, &refusal))
        return;
    char *label = ftex_gltf_label("image", &gltf->images, index), *path = ftex_asset_path(file);
    take_as_source(NULL, description);
    description->context.source.path =
        ftex_keep(description, description->asset == file ? ftex_sprintf("the fallback %s", label)
                                                          : ftex_sprintf("%s of %s", label, path));
    free(label);
    free(path);
}

void ftex_offer_fallback(const ftex_asset *file, const ftex_gltf *gltf, const ftex_gltf_slot *slot,
                         ftex_description *description)
{
    const ftex_parsed_model *parsed = file->parsed;
    if (slot->fallback == FTEX_GLTF_NONE || description->context.source.image.is_known ||
        !ftex_model_image_is_plain(&parsed->model.images[slot->fallback]))
        return;
    if (parsed->images[slot->fallback].fallback_file)
        take_as_source(parsed->images[slot->fallback].fallback_file, description);
    if (!parsed->model.images[slot->fallback].is_embedded)
        return;
    ftex_gltf own = {0};
    ftex_refusal refusal = {0};
    const bool is_read = gltf || read_again(file, &own, &refusal);
    ftex_gltf_let_go(&own); /* the source outlasts it */
    if (is_read)
        offer_embedded(file, gltf ? gltf : &own, slot->fallback, description);
    ftex_gltf_free(&own);
}
