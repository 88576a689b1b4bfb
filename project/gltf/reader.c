/* The project reader for glTF and GLB models: from their slots to links. */
#include "project/gltf/parsed.h"
#include "project/targets.h"

static char *copy_of_name(const cJSON *object)
{
    const char *name = ftex_json_get_text(object, "name");
    return name ? ftex_copy(name) : NULL;
}

static bool parse_model(const ftex_input *input, void *result, ftex_refusal *refusal)
{
    ftex_parsed_model *parsed = result;
    ftex_gltf *gltf = &parsed->model.gltf;
    const bool is_read = ftex_gltf_skim(gltf, input, refusal);
    parsed->is_version_1 = gltf->is_version_1;
    if (is_read) {
        ftex_model_list_images(&parsed->model);
        parsed->images = ftex_alloc_zeroed(gltf->images.count, sizeof *parsed->images);
        parsed->buffer_files = ftex_alloc_zeroed(gltf->buffers.count, sizeof(ftex_asset *));
        pthread_mutex_init(&parsed->lock, NULL);
    }
    for (size_t i = 0; i < gltf->materials.count; i++)
        ftex_strings_adopt(&parsed->material_names, copy_of_name(gltf->materials.items[i]));
    for (size_t i = 0; i < gltf->buffers.count; i++)
        ftex_strings_adopt(&parsed->buffer_paths, ftex_gltf_relative_path(gltf->buffers.items[i]));
    ftex_gltf_free(gltf);
    return is_read;
}

static void release_model(void *result)
{
    ftex_parsed_model *parsed = result;
    if (parsed->images)
        pthread_mutex_destroy(&parsed->lock);
    ftex_model_free(&parsed->model);
    ftex_gltf_free(&parsed->left_open);
    ftex_gltf_meshes_free(&parsed->meshes);
    ftex_strings_free(&parsed->material_names);
    ftex_strings_free(&parsed->buffer_paths);
    free(parsed->images);
    free(parsed->buffer_files);
}

/* Drops the slots that the engine does not use. Gives a part for each image. */
static ftex_model_part *let_engine_import(ftex_asset *file)
{
    ftex_parsed_model *parsed = file->parsed;
    ftex_model *model = &parsed->model;
    const ftex_project_reader *engine = file->folder->engine;
    ftex_model_part *images = ftex_alloc_zeroed(model->image_count, sizeof *images);
    if (!engine || !engine->import_model)
        return images;
    const size_t material_count = parsed->material_names.count;
    ftex_model_part *materials = ftex_alloc_zeroed(material_count, sizeof *materials);
    for (size_t i = 0; i < material_count; i++)
        materials[i].name = parsed->material_names.items[i];
    for (size_t i = 0; i < model->image_count; i++)
        images[i] = (ftex_model_part){.name = model->images[i].name,
                                      .is_embedded = model->images[i].is_embedded};
    engine->import_model(file, materials, material_count, images, model->image_count);

    for (size_t i = 0; i < model->slots.count; i++) {
        ftex_gltf_slot *slot = &model->slots.items[i];
        slot->is_dropped = materials[slot->material].is_dropped || images[slot->image].is_dropped;
        parsed->images[slot->image].is_left_to_engine = true;
    }
    ftex_model_share_out_slots(model);
    for (size_t i = 0; i < model->image_count; i++)
        parsed->images[i].is_left_to_engine &= images[i].file || !model->images[i].slot_count;
    free(materials);
    return images;
}

/* A path such as "/maps/a.png" starts at the root of a site, which is some folder above. */
static void find_web_root(ftex_tree *tree, ftex_link *link)
{
    for (ftex_folder *at = link->holder->folder; at && link->path && link->path[0] == '/';
         at = at == at->top ? NULL : at->above)
        if (at->top && ftex_tree_follow(tree, at, link->path + 1, NULL, NULL)) {
            link->from = at;
            link->path++;
        }
}

static void link_slot(ftex_tree *tree, ftex_asset *file, const ftex_gltf_slot *slot,
                      ftex_asset *extracted)
{
    ftex_parsed_model *parsed = file->parsed;
    const ftex_model_image *images = parsed->model.images;
    const char *fallback = slot->fallback == FTEX_GLTF_NONE ? NULL : images[slot->fallback].path;
    if (fallback)
        parsed->images[slot->fallback].fallback_file =
            ftex_tree_follow(tree, file->folder, fallback, NULL, NULL);
    if (!images[slot->image].path && !extracted)
        return;
    ftex_link link = {.holder = file,
                      .use = slot->use,
                      .path = extracted ? NULL : images[slot->image].path,
                      .file = extracted,
                      .is_fallback = slot->is_fallback,
                      .takes_any_name = true,
                      .is_no_texture = slot->is_dropped,
                      .detail = slot};
    if (slot->is_dropped)
        link.use = (ftex_use){0};
    link.use.target = ftex_target_of_slot(&parsed->model, slot);
    find_web_root(tree, &link);
    link.may_be_elsewhere = link.use.target == &ftex_generic_target;
    ftex_add_link(tree, link);
}

/* It is followed at once, so that a buffer knows all of its models, whichever are asked about. */
static ftex_asset *link_buffer(ftex_tree *tree, ftex_asset *model, const char *path)
{
    ftex_asset *file = ftex_tree_follow(tree, model->folder, path, NULL, NULL);
    ftex_add_link(tree, (ftex_link){.holder = model,
                                    .path = file ? NULL : path,
                                    .file = file,
                                    .takes_any_name = true,
                                    .is_no_texture = true});
    return file && file->type ? file : NULL;
}

static void link_model(ftex_tree *tree, ftex_asset *file)
{
    ftex_parsed_model *parsed = file->parsed;
    ftex_model_part *parts = let_engine_import(file);
    for (size_t i = 0; i < parsed->model.image_count; i++)
        for (size_t j = 0; j < parsed->model.images[i].slot_count; j++)
            link_slot(tree, file, &parsed->model.images[i].slots[j], parts[i].file);
    /* The engine may still ask add_uses what the meshes do to these. */
    for (size_t i = 0; i < parsed->model.slots.count; i++) {
        const ftex_gltf_slot *slot = &parsed->model.slots.items[i];
        if (slot->is_dropped && slot->use.role == FTEX_ROLE_NORMAL)
            link_slot(tree, file, slot, parts[slot->image].file);
    }
    free(parts);
    for (size_t i = 0; i < parsed->buffer_paths.count; i++)
        if (parsed->buffer_paths.items[i])
            parsed->buffer_files[i] = link_buffer(tree, file, parsed->buffer_paths.items[i]);
}

static void link_models(ftex_tree *tree, const ftex_assets *files)
{
    ftex_read_files(files);
    for (size_t i = 0; i < files->count; i++)
        if (files->items[i]->parsed && !files->items[i]->refusal)
            link_model(tree, files->items[i]);
}

extern const ftex_project_reader ftex_gltf_reader;

/* The slot that a link stands for, or NULL if it is not a model's. */
static const ftex_gltf_slot *slot_of(const ftex_link *link)
{
    return link->holder->reader == &ftex_gltf_reader && !link->is_no_texture ? link->detail : NULL;
}

/* Some loaders try a compressed namesake first, and then the image need not be shipped. */
static bool has_namesake(ftex_tree *tree, const ftex_link *link)
{
    return ftex_tree_follow(tree, link->from, link->path, ".dds", NULL) ||
           ftex_tree_follow(tree, link->from, link->path, ".ktx2", NULL);
}

static void gather(ftex_tree *tree, const ftex_assets *asked, const ftex_links *followed)
{
    (void)asked;
    for (size_t i = 0; i < followed->count; i++) {
        ftex_link *link = followed->items[i];
        const ftex_gltf_slot *slot = slot_of(link);
        if (!slot || link->is_fallback)
            continue;
        if (!link->file)
            link->is_fallback = ftex_route_is_plain(slot->route) && has_namesake(tree, link);
        else if (!ftex_route_is_plain(slot->route) && link->file->kind == FTEX_ASSET_OTHER)
            link->file->interest = FTEX_LINT_ALWAYS;
        else if (!link->texture && link->file->interest == FTEX_LINT_AS_USUAL)
            link->file->interest = FTEX_LINT_AT_A_GLANCE;
    }
}

/* A buffer stands for the models whose meshes and images it holds. */
static void leads_to(ftex_tree *tree, ftex_asset *asset, bool is_named, ftex_assets *files)
{
    (void)tree;
    for (size_t i = 0; is_named && i < asset->linked_by.count; i++) {
        const ftex_link *link = asset->linked_by.items[i];
        if (link->holder->reader == &ftex_gltf_reader && !link->detail)
            ftex_assets_add(files, link->holder);
    }
}

static void add_uses(const ftex_link *link, ftex_description *description)
{
    ftex_add_uses_of_slot(link->holder, NULL, link->detail, description);
}

/* Of several models, the one that speaks first for the texture gives it its source. */
static void describe(const ftex_asset *asset, ftex_description *description)
{
    const ftex_link *first = NULL;
    for (size_t i = 0; i < asset->linked_by.count; i++) {
        const ftex_link *link = asset->linked_by.items[i];
        if (slot_of(link) && slot_of(link)->fallback != FTEX_GLTF_NONE && link->file == asset &&
            (!first || ftex_compare_speakers(link->holder, first->holder) < 0))
            first = link;
    }
    if (first)
        ftex_offer_fallback(first->holder, NULL, slot_of(first), description);
}

#define MODEL_TYPE(suffix)                                                                         \
    {                                                                                              \
        .name = (suffix), .size = sizeof(ftex_parsed_model), .parse = parse_model,                 \
        .release = release_model                                                                   \
    }

static const ftex_file_type types[] = {MODEL_TYPE(".gltf"), MODEL_TYPE(".glb"), {.name = ".bin"}};

const ftex_project_reader ftex_gltf_reader = {
    .types = types,
    .type_count = FTEX_COUNT(types),
    .rules = &ftex_model_rules,
    .embedding = &ftex_model_embedding,
    .link = link_models,
    .gather = gather,
    .leads_to = leads_to,
    .add_uses = add_uses,
    .describe = describe,
    .check = ftex_check_model,
};
