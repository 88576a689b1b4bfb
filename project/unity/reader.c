/* Unity: a folder that holds Assets and ProjectSettings, or a package of assets on its own. */
#include <string.h>

#include "project/engine.h"
#include "project/rules.h"
#include "project/slots.h"
#include "project/unity/checks.h"
#include "project/unity/material.h"
#include "support/base/path.h"

const ftex_target ftex_unity_target = FTEX_ENGINE_TARGET("unity");

extern const ftex_project_reader ftex_unity_reader;

static char *project_folder(const ftex_asset *file)
{
    (void)file;
    return ftex_copy("..");
}

/* A folder's .meta only shows that this is Unity's. */
static bool is_for_a_folder(const char *name)
{
    return strchr(name, '.') == ftex_path_extension(name);
}

#define MATERIAL                                                                                   \
    .size = sizeof(ftex_unity_material), .parse = ftex_unity_parse_material,                       \
    .release = ftex_unity_material_free

enum { IMAGE_META, FOLDER_META, PROJECT_SETTINGS };
static const ftex_file_type types[] = {
    [IMAGE_META] = {.name = ".meta",
                    .wants = ftex_is_for_a_texture,
                    .size = sizeof(ftex_unity_meta),
                    .parse = ftex_unity_parse_meta},
    [FOLDER_META] = {.name = ".meta", .wants = is_for_a_folder},
    [PROJECT_SETTINGS] = {.name = "ProjectSettings.asset",
                          .size = sizeof(ftex_unity_color_space),
                          .parse = ftex_unity_parse_color_space,
                          .stands_for = project_folder},
    {.name = ".mat", MATERIAL},
    {.name = ".terrainlayer", MATERIAL},
};

static bool is_whole_project(const ftex_folder *folder)
{
    return ftex_folder_has_folder(folder, "Assets") &&
           ftex_folder_has_folder(folder, "ProjectSettings");
}

/* Other engines have .meta files too. */
static bool holds_unity_meta(const ftex_folder *folder)
{
    for (size_t i = 0; i < folder->assets.count; i++) {
        const ftex_asset *file = folder->assets.items[i];
        if (file->type != &types[IMAGE_META] && file->type != &types[FOLDER_META])
            continue;
        char *path = ftex_asset_path(file);
        const bool is_unitys = ftex_file_mentions(path, "fileFormatVersion: ");
        free(path);
        if (is_unitys)
            return true;
    }
    return false;
}

/* `names` are in lower case. */
static bool is_named(const ftex_folder *folder, const char *names)
{
    const char *name = ftex_path_name(folder->absolute);
    char *folded = ftex_fold_case(name, strlen(name));
    const bool is_one = ftex_is_one_of(folded, names);
    free(folded);
    return is_one;
}

/* Whether it is in or below a folder of one of these names, within its project. */
static bool lies_in(const ftex_folder *folder, const char *names)
{
    for (const ftex_folder *at = folder; at != folder->engine_root; at = at->above)
        if (is_named(at, names))
            return true;
    return false;
}

static bool holds_assets(const ftex_folder *folder)
{
    return !is_whole_project(folder->engine_root) || lies_in(folder, " assets packages ");
}

static bool leaves_out(const ftex_folder *folder)
{
    if (folder->above == folder->engine_root && is_whole_project(folder->above))
        return is_named(folder, " library temp logs obj ");
    return ftex_path_ends_with(folder->absolute, "~") && holds_assets(folder);
}

/* A project that is copied into another's Assets is just more assets. */
static bool is_root(const ftex_folder *folder)
{
    if (!folder->engine)
        return is_whole_project(folder) || holds_unity_meta(folder);
    if (folder->engine != &ftex_unity_reader || !is_whole_project(folder->engine_root))
        return is_whole_project(folder);
    return !holds_assets(folder) && !leaves_out(folder) &&
           (is_whole_project(folder) || holds_unity_meta(folder));
}

static const ftex_unity_meta *meta_of(const ftex_asset *image)
{
    const ftex_unity_meta *meta =
        ftex_parsed_by(ftex_asset_companion(image, ".meta"), ftex_unity_parse_meta);
    return meta && meta->type ? meta : NULL;
}

static ftex_unity_color_space color_space_of(const ftex_asset *asset)
{
    const ftex_unity_color_space *space = asset->folder->engine_root->engine_state;
    return space ? *space : FTEX_UNITY_UNKNOWN_SPACE;
}

/* A GUID that is not found is most often that of a package, which is not in the repository. */
static void link_binding(ftex_tree *tree, const ftex_table *guids, ftex_asset *holder,
                         const ftex_unity_binding *binding)
{
    ftex_asset *image = ftex_table_get(guids, binding->texture.text);
    const ftex_unity_meta *meta = image ? meta_of(image) : NULL;
    if (!meta)
        return;
    ftex_link link = {.holder = holder, .file = image, .use = binding->use, .line = binding->line};
    if (!binding->is_stock && meta->type != FTEX_UNITY_NORMAL_MAP) {
        if (ftex_sounds_like_normal(binding->slot))
            ftex_link_hint(tree, holder, image, &ftex_unity_target);
        return;
    }
    if (!binding->is_stock)
        link.use = (ftex_use){.role = FTEX_ROLE_NORMAL, .is_uncertain = true};
    link.use.target = &ftex_unity_target;
    link.use.slot = binding->slot;
    ftex_add_link(tree, link);
    if (link.use.role == FTEX_ROLE_DATA && meta->linear_line &&
        color_space_of(image) == FTEX_UNITY_LINEAR)
        image->interest = FTEX_LINT_ALWAYS;
}

static void note_meta(const ftex_asset *file, ftex_table *guids)
{
    const ftex_unity_meta *meta = ftex_parsed(file);
    ftex_asset *image = meta && meta->type ? ftex_subject_of(file) : NULL;
    if (!image)
        return;
    ftex_index_by_id(guids, meta->guid.text, image);
    if (meta->type == FTEX_UNITY_NORMAL_MAP || meta->type == FTEX_UNITY_HEIGHT_MAP)
        image->interest = meta->type == FTEX_UNITY_NORMAL_MAP ? FTEX_LINT_ALWAYS : FTEX_LINT_NEVER;
}

static void note_color_space(const ftex_asset *file)
{
    ftex_folder *root = file->folder->engine_root;
    if (ftex_parsed(file) && !root->engine_state)
        root->engine_state =
            memcpy(ftex_alloc(file->type->size), ftex_parsed(file), file->type->size);
}

static bool is_read(const ftex_asset *file)
{
    if (file->type == &types[PROJECT_SETTINGS])
        return file->folder->above == file->folder->engine_root;
    /* StreamingAssets is only copied, so a .mat there may be anything. */
    return file->type->parse && holds_assets(file->folder) &&
           !lies_in(file->folder, " streamingassets ");
}

static void link_files(ftex_tree *tree, const ftex_assets *files)
{
    ftex_assets own = {0};
    for (size_t i = 0; i < files->count; i++)
        if (is_read(files->items[i]))
            ftex_assets_add(&own, files->items[i]);
    ftex_read_files(&own);

    ftex_table guids = {0};
    for (size_t i = 0; i < own.count; i++)
        if (own.items[i]->type == &types[IMAGE_META])
            note_meta(own.items[i], &guids);
        else if (own.items[i]->type == &types[PROJECT_SETTINGS])
            note_color_space(own.items[i]);
    for (size_t i = 0; i < own.count; i++) {
        const ftex_unity_material *material =
            ftex_parsed_by(own.items[i], ftex_unity_parse_material);
        for (size_t j = 0; material && j < material->binding_count; j++)
            link_binding(tree, &guids, own.items[i], &material->bindings[j]);
    }
    ftex_table_free(&guids);
    free(own.items);
}

static void leads_to(ftex_tree *tree, ftex_asset *asset, bool is_named, ftex_assets *files)
{
    (void)tree;
    if (is_named && asset->type == &types[IMAGE_META])
        ftex_assets_add(files, ftex_subject_of(asset));
}

static void depends_on(const ftex_asset *texture, ftex_assets *files)
{
    if (texture->folder->engine == &ftex_unity_reader)
        ftex_assets_add(files, ftex_asset_companion(texture, ".meta"));
}

static void check_image(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_asset *image = ((const ftex_description *)evidence->context->facts)->asset;
    ftex_unity_check_import(evidence, meta_of(image), color_space_of(image), findings);
}

static void describe(const ftex_asset *asset, ftex_description *description)
{
    static const ftex_project_hooks hooks = {.check = check_image};
    const ftex_unity_meta *meta = asset->kind == FTEX_ASSET_IMAGE ? meta_of(asset) : NULL;
    if (!meta)
        return;
    const bool is_normal_map = meta->type == FTEX_UNITY_NORMAL_MAP;
    const char *path = ftex_keep_path(description, ftex_asset_companion(asset, ".meta"));
    if (is_normal_map)
        ftex_add_use(description, (ftex_use){.file = path, .role = FTEX_ROLE_NORMAL});
    ftex_claim_texture(description, &ftex_unity_target, &hooks);
    /* The Inspector offers the flip only for a normal map, and no source says what it does else. */
    for (size_t i = 0; i < description->use_count; i++)
        description->uses[i].is_uncertain |= meta->flip_green.is_on && !is_normal_map;

    ftex_import *import = &description->context.import;
    *import = (ftex_import){
        .file = path,
        .inverts_green = is_normal_map && meta->flip_green.is_on,
        .green_cure = ftex_keep(description, ftex_unity_green_cure(meta, path)),
        .set_green = is_normal_map && meta->flip_green.length ? ftex_unity_set_green : NULL};
    memcpy(import->channels, meta->channels, sizeof import->channels);
}

static void check_file(const ftex_asset *file, ftex_description *description,
                       ftex_findings *findings)
{
    (void)description;
    const ftex_unity_material *material = ftex_parsed_by(file, ftex_unity_parse_material);
    if (file->refusal)
        ftex_report_refusal(file->refusal, "Unity cannot load it", findings);
    else if (material && material->is_binary)
        ftex_report_binary("material",
                           "set Asset Serialization to Force Text in Project Settings > Editor",
                           findings);
}

const ftex_project_reader ftex_unity_reader = {
    .types = types,
    .type_count = FTEX_COUNT(types),
    .is_root = is_root,
    .leaves_out = leaves_out,
    .release_root = free,
    .link = link_files,
    .leads_to = leads_to,
    .depends_on = depends_on,
    .describe = describe,
    .check = check_file,
};
