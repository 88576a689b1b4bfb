/* A bundle's data has the layers "is" and "beside", either of which may be missing. Each says what
 * it `shows`. Where the second is made from the first one's texels, it has no pictures. */
#include "lint/page/illustration.h"

#include "inspect/preview/embed.h"
#include "inspect/texture/rect_json.h"
#include "support/base/path.h"

static const uint32_t longest_sides[FTEX_ILLUSTRATION_SIZES] = {1024, 512, 256, 192, 128, 64};

/* A square around the middle of the region, within the mip. */
static ftex_rect close_up(const ftex_scene *scene, uint32_t side)
{
    const ftex_rect region = scene->region, mip = scene->is.preview.region;
    const uint32_t width = FTEX_MIN(side, mip.width), height = FTEX_MIN(side, mip.height);
    const uint32_t x = region.x + region.width / 2, y = region.y + region.height / 2;
    return (ftex_rect){FTEX_MIN(x - FTEX_MIN(x, width / 2), mip.width - width),
                       FTEX_MIN(y - FTEX_MIN(y, height / 2), mip.height - height), width, height};
}

static void describe_side(cJSON *layer, const ftex_scene_side *side)
{
    const ftex_texture *texture = side->preview.texture;
    const uint32_t chain =
        (uint32_t)(side->preview.surface - texture->surfaces) / texture->mip_count;
    ftex_json_add_text(layer, "shows", side->shows);
    ftex_json_add_text(layer, "turn", side->turn);
    ftex_json_add_count(layer, "level", side->level);
    if (texture->layer_count > 1)
        ftex_json_add_count(layer, "layer", chain / texture->face_count);
    if (texture->face_count > 1)
        ftex_json_add_text(layer, "face", ftex_face_name(chain % texture->face_count));
}

static bool add_side(ftex_picture_store *store, cJSON *data, const char *key,
                     const ftex_scene_side *side, uint32_t longest, const ftex_rect *detail,
                     ftex_error *error)
{
    ftex_preview preview = side->preview;
    ftex_preview_limit(&preview, longest);
    const bool added = ftex_embed_texels(store, data, key, preview, detail, detail != NULL, error);
    describe_side(cJSON_GetObjectItem(data, key), side);
    return added;
}

static uint32_t longest_side_of(const ftex_scene_side *side)
{
    return FTEX_MAX(side->preview.width, side->preview.height);
}

/* The second layer is no finer than the first, so that the two differ only by the fault. */
static bool add_layers(const ftex_scene *scene, uint32_t longest, ftex_picture_store *store,
                       cJSON *data, ftex_error *error)
{
    const ftex_preview *is = &scene->is.preview, *beside = &scene->beside.preview;
    const ftex_rect place = close_up(scene, longest / 2);
    const ftex_rect *detail = scene->region.width ? &place : NULL;
    if (is->texture && !add_side(store, data, "is", &scene->is, longest, detail, error))
        return false;
    if (scene->beside_is_same) {
        cJSON *layer = cJSON_AddObjectToObject(data, "beside");
        ftex_json_add_count(layer, "x", ftex_layout_of(beside->layout)->x);
        ftex_json_add_count(layer, "y", ftex_layout_of(beside->layout)->y);
        describe_side(layer, &scene->beside);
        return true;
    }
    if (is->texture && !scene->beside_is_finer)
        longest = FTEX_MIN(longest, longest_side_of(&scene->is));
    const bool is_alike = beside->width == is->width && beside->height == is->height;
    return !beside->texture || add_side(store, data, "beside", &scene->beside, longest,
                                        is_alike ? detail : NULL, error);
}

static void describe_source(cJSON *data, const ftex_subject *subject)
{
    const ftex_source_review *review = &subject->verdict->source;
    const char *path = subject->context->source.path;
    cJSON *source = cJSON_AddObjectToObject(data, "source");
    ftex_json_add_text(source, "name", path ? ftex_path_name(path) : NULL);
    ftex_json_add_text(source, "fault", review->fault ? review->fault->id : NULL);
    cJSON_AddBoolToObject(source, "is_bottom_up", review->match.is_bottom_up);
}

static cJSON *describe_scene(const ftex_scene *scene, const ftex_subject *subject)
{
    const ftex_verdict *verdict = subject->verdict;
    const ftex_convention wanted = verdict->demands.green.convention;
    cJSON *data = cJSON_CreateObject();
    ftex_json_add_rect(data, "region", scene->region, true);
    ftex_json_add_text(data, "view", scene->view);
    ftex_json_add_text(data, "role", ftex_role_name(verdict->identity.role));
    ftex_json_add_text(data, "convention",
                       ftex_convention_name(wanted ? wanted : verdict->convention));
    ftex_json_add_rounded(data, "cutoff", verdict->demands.alpha_cutoff, 4);
    cJSON_AddBoolToObject(data, "has_wrong_tag", scene->has_wrong_tag);
    cJSON_AddBoolToObject(data, "is_read_as_srgb", scene->is_read_as_srgb);
    cJSON_AddBoolToObject(data, "has_vectors",
                          scene->is.preview.is_normal_map || scene->beside.preview.is_normal_map);
    describe_source(data, subject);
    return data;
}

static void text_sink(void *text, const uint8_t *bytes, size_t size)
{
    ftex_text_add_bytes(text, bytes, size);
}

bool ftex_illustrate(const ftex_scene *scene, const ftex_subject *subject, unsigned first,
                     ftex_illustration *illustration, ftex_error *error)
{
    *illustration = (ftex_illustration){0};
    const bool has_is = scene->is.preview.texture;
    const uint32_t longest =
        longest_side_of(has_is && !scene->beside_is_finer ? &scene->is : &scene->beside);
    bool written = true;
    for (unsigned size = first; written && longest && size < FTEX_ILLUSTRATION_SIZES; size++) {
        ftex_text *bundle = &illustration->bundles[size];
        if (size > first && longest <= longest_sides[size]) {
            ftex_text_add(bundle, bundle[-1].data);
            illustration->stamps[size] = illustration->stamps[size - 1];
            continue;
        }
        ftex_picture_store store = ftex_bundle_start(text_sink, bundle);
        cJSON *data = describe_scene(scene, subject);
        written = add_layers(scene, longest_sides[size], &store, data, error);
        illustration->stamps[size] = ftex_bundle_end(&store, data);
    }
    return written;
}

void ftex_illustration_drop(ftex_illustration *illustration, unsigned end)
{
    for (unsigned size = 0; size < end; size++) {
        free(illustration->bundles[size].data);
        illustration->bundles[size] = (ftex_text){0};
    }
}
