/* glTF and GLB models as a project reader. */
#include "project/reader.h"

#include "project/gltf/model.h"
#include "project/rules.h"
#include "project/targets.h"

static void release(void *parsed)
{
    ftex_material_free(parsed);
}

static const ftex_file_type types[] = {
    {.name = ".gltf", .size = sizeof(ftex_material), .parse = ftex_parse_gltf, .release = release},
    {.name = ".glb", .size = sizeof(ftex_material), .parse = ftex_parse_gltf, .release = release},
    {.name = ".bin"},
};

static ftex_use use_of(const ftex_slot *slot, bool is_image)
{
    return (ftex_use){.target = ftex_slot_follows_gltf(slot, is_image) ? &ftex_gltf_target
                                                                       : &ftex_generic_target,
                      .slot = slot->name,
                      .role = slot->role,
                      .reads = (uint8_t)(1U << slot->last_channel),
                      .alpha_cutoff = slot->alpha_cutoff};
}

static void link_models(ftex_tree *tree, const ftex_assets *files)
{
    ftex_read_files(files);
    for (size_t i = 0; i < files->count; i++) {
        ftex_asset *file = files->items[i];
        const ftex_material *model = file->parsed;
        for (size_t j = 0; model && j < model->slot_count; j++) {
            const ftex_slot *slot = &model->slots[j];
            if (!slot->path)
                continue;
            const ftex_asset_kind kind = ftex_asset_kind_of(slot->path);
            const bool is_image = kind ? kind == FTEX_ASSET_IMAGE : ftex_slot_names_image(slot);
            /* Some loaders try a compressed namesake first. */
            const bool has_namesake =
                is_image && !ftex_tree_follow(tree, file->folder, slot->path, NULL, NULL) &&
                (ftex_tree_follow(tree, file->folder, slot->path, ".dds", NULL) ||
                 ftex_tree_follow(tree, file->folder, slot->path, ".ktx2", NULL));
            ftex_add_link(tree, (ftex_link){.holder = file,
                                            .use = use_of(slot, is_image),
                                            .path = slot->path,
                                            .is_fallback = slot->is_fallback || has_namesake,
                                            .may_be_elsewhere = true,
                                            .takes_any_name = true,
                                            .detail = slot});
        }
    }
}

static void gather(ftex_tree *tree, const ftex_assets *asked, const ftex_links *followed)
{
    (void)tree, (void)asked;
    for (size_t i = 0; i < followed->count; i++) {
        const ftex_link *link = followed->items[i];
        if (link->holder->reader->gather == gather && link->file && !link->file->kind &&
            !ftex_slot_names_image(link->detail))
            link->file->interest = FTEX_LINT_ALWAYS;
    }
}

static void check(const ftex_asset *file, ftex_description *description, ftex_findings *findings)
{
    (void)description;
    const char *dangling = ((const ftex_material *)file->parsed)->dangling_slot;
    if (file->refusal)
        ftex_report_refusal(file->refusal, "the model cannot be loaded", findings);
    else if (dangling)
        ftex_add_finding_of(findings, ftex_material_invalid,
                            "%s has the index of a texture or image that the model lacks, so the "
                            "model cannot be loaded",
                            dangling)
            ->detail = ftex_copy("index");
    ftex_check_links(file, findings);
}

static void close_model(void *opened)
{
    ftex_model_free(opened);
    free(opened);
}

static void *open_model(const ftex_asset *file, size_t *count, ftex_refusal *refusal)
{
    if (!((const ftex_material *)file->parsed)->embeds_images)
        return NULL;
    char *path = ftex_asset_path(file);
    ftex_model *model = ftex_alloc(sizeof *model);
    const bool opened = ftex_model_open(model, path, refusal);
    *count = model->image_count;
    free(path);
    if (!opened)
        close_model(model);
    return opened ? model : NULL;
}

static ftex_embedded_image image_of(const void *opened, size_t index)
{
    const ftex_model_image *image = &((const ftex_model *)opened)->images[index];
    const bool is_linted = ftex_model_image_is_linted(image);
    return (ftex_embedded_image){image->name, is_linted, is_linted};
}

static const char *find(const void *opened, size_t index, ftex_input *bytes, ftex_refusal *refusal)
{
    return ftex_model_find_image(opened, index, bytes, refusal);
}

static void describe_image(void *opened, size_t index, ftex_description *description)
{
    const ftex_model_image *image = &((const ftex_model *)opened)->images[index];
    description->context.storage = FTEX_UNWRITABLE;
    for (size_t role = 0; role < FTEX_ROLES; role++)
        if (image->uses[role]) {
            ftex_use use = use_of(image->uses[role], image->is_plain);
            use.reads = (uint8_t)(1U << image->last_channel);
            use.alpha_cutoff = image->alpha_cutoff;
            ftex_add_use(description, use);
        }
}

static const ftex_embedding embedding = {.open = open_model,
                                         .close = close_model,
                                         .image = image_of,
                                         .find = find,
                                         .describe = describe_image};

const ftex_project_reader ftex_gltf_reader = {.types = types,
                                              .type_count = FTEX_COUNT(types),
                                              .embedding = &embedding,
                                              .link = link_models,
                                              .gather = gather,
                                              .check = check};
