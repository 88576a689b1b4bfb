#include "project/project.h"

#include <string.h>

#include "project/scan.h"
#include "project/sources.h"
#include "support/os/parallel.h"
#include "validate/remedies/case.h"
#include "validate/rules/evidence.h"

ftex_tree *ftex_project_new(void)
{
    ftex_tree *tree = ftex_alloc_zeroed(1, sizeof *tree);
    pthread_mutex_init(&tree->turn, NULL);
    return tree;
}

static void release(ftex_asset *asset)
{
    if (asset->parsed && asset->type && asset->type->release)
        asset->type->release(asset->parsed);
    free(asset->parsed);
    free(asset->refusal);
    for (size_t i = 0; i < asset->links.count; i++)
        free(asset->links.items[i]);
    free(asset->links.items);
    free(asset->linked_by.items);
}

void ftex_project_free(ftex_tree *tree)
{
    if (!tree)
        return;
    for (size_t i = 0; i < tree->folder_count; i++) {
        const ftex_folder *folder = tree->folders[i];
        if (folder->engine_state)
            folder->engine->release_root(folder->engine_state);
        for (size_t j = 0; j < folder->assets.count; j++)
            release(folder->assets.items[j]);
    }
    ftex_free_mappings(tree);
    ftex_tree_clear(tree);
    pthread_mutex_destroy(&tree->turn);
    free(tree);
}

static void read_file(void *files, size_t index)
{
    ftex_asset *file = ((const ftex_assets *)files)->items[index];
    char *path = ftex_asset_path(file);
    ftex_refusal refusal = {0};
    ftex_parse_file(path, file->type->parse, file->parsed, &refusal);
    if (refusal.kind)
        file->refusal = memcpy(ftex_alloc(sizeof refusal), &refusal, sizeof refusal);
    free(path);
}

ftex_assets ftex_read_new_files(const ftex_assets *files)
{
    ftex_assets unread = {0};
    for (size_t i = 0; i < files->count; i++) {
        ftex_asset *file = files->items[i];
        if (file->type && file->type->parse && !file->parsed) {
            file->parsed = ftex_alloc_zeroed(1, file->type->size);
            ftex_assets_add(&unread, file);
        }
    }
    ftex_parallel_for(unread.count, read_file, &unread);
    return unread;
}

void ftex_read_files(const ftex_assets *files)
{
    free(ftex_read_new_files(files).items);
}

/* A bundle is a build's folder of outputs, packed. A zip file may be a mod, with other art under
 * the same names. */
static bool is_in_bundle(const ftex_folder *folder)
{
    return folder->archive && ftex_is_bundle_name(folder->archive->absolute);
}

static void link_new_files(ftex_tree *tree, const ftex_assets *asked)
{
    ftex_assets found = {0};
    for (size_t i = 0; i < asked->count; i++) {
        ftex_folder *folder = asked->items[i]->folder;
        if (i > 0 && folder == asked->items[i - 1]->folder)
            continue;
        ftex_scan_project(tree, folder, &found);
        if (is_in_bundle(folder))
            ftex_scan_project(tree, ftex_tree_folder_of_archive(tree, folder), &found);
    }
    for (size_t i = 0; i < ftex_reader_count; i++) {
        ftex_assets own = {0};
        for (size_t j = 0; j < found.count; j++)
            ftex_assets_add(&own,
                            found.items[j]->reader == ftex_readers[i] ? found.items[j] : NULL);
        if (own.count && ftex_readers[i]->link)
            ftex_readers[i]->link(tree, &own);
        free(own.items);
    }
    free(found.items);
    for (size_t i = 0; i < asked->count; i++) {
        ftex_folder *root = asked->items[i]->folder->engine_root;
        if (!root || !root->unlinked.count)
            continue;
        const ftex_assets own = root->unlinked;
        root->unlinked = (ftex_assets){0};
        root->engine->link(tree, &own);
        free(own.items);
    }
}

static ftex_asset *find_loose_file(ftex_tree *tree, const ftex_asset *entry)
{
    ftex_asset *loose = ftex_tree_beside_archive(tree, entry);
    if (loose)
        return loose;
    char *inside = ftex_asset_path_from(entry->folder->archive->absolute, entry);
    loose = ftex_find_only_output(tree, ftex_tree_folder_of_archive(tree, entry->folder), inside);
    free(inside);
    return loose;
}

static void gather(ftex_tree *tree, const ftex_assets *assets)
{
    link_new_files(tree, assets);
    for (size_t i = 0; i < assets->count; i++) {
        ftex_asset *asset = assets->items[i];
        if (asset->kind == FTEX_ASSET_TEXTURE || asset->kind == FTEX_ASSET_IMAGE)
            asset->mapped = ftex_find_mapped_source(tree, asset, NULL);
    }
    const ftex_assets none = {0};
    do { /* a reader may add links as it gathers */
        ftex_links followed = ftex_follow_links_to(tree, assets);
        for (size_t i = 0; i < ftex_reader_count; i++)
            if (ftex_readers[i]->gather)
                ftex_readers[i]->gather(tree, assets, &followed);
        free(followed.items);
        assets = &none;
    } while (tree->due.count);
}

void ftex_project_gather(ftex_tree *tree, const ftex_assets *assets)
{
    gather(tree, assets);
    ftex_assets loose = {0};
    for (size_t i = 0; i < assets->count; i++) {
        ftex_asset *asset = assets->items[i];
        if (asset->kind == FTEX_ASSET_TEXTURE && is_in_bundle(asset->folder))
            ftex_assets_add(&loose, asset->loose = find_loose_file(tree, asset));
    }
    if (loose.count)
        gather(tree, &loose);
    free(loose.items);
}

static void check_project_file(const ftex_evidence *evidence, ftex_findings *findings)
{
    ftex_description *description = (ftex_description *)evidence->context->facts;
    const ftex_asset *file = description->asset;
    if (file->reader->check)
        file->reader->check(file, description, findings);
}

static char *cure_for_copy(const ftex_case *known)
{
    const ftex_description *description = known->context->facts;
    if (known->remedy->kind != FTEX_REMEDY_CHANGE_MASTER)
        return NULL;
    char *source = ftex_asset_path(description->asset->mapped.image);
    char *cure = ftex_sprintf("make that change in %s, from which this is made", source);
    free(source);
    return cure;
}

static void let_readers_speak(ftex_description *description)
{
    const ftex_asset *asset = description->asset;
    for (size_t i = 0; i < ftex_reader_count; i++)
        if (ftex_readers[i]->describe)
            ftex_readers[i]->describe(asset, description);
    description->context.uses = description->uses;
    description->context.use_count = description->use_count;
    description->context.facts = description;
    if (asset->folder->archive && !asset->is_build_step)
        description->context.storage = FTEX_UNWRITABLE;
}

static void describe(const ftex_asset *asset, ftex_description *description)
{
    static const ftex_project_hooks project_file_hooks = {.check = check_project_file};
    static const ftex_project_hooks copy_hooks = {.lasting_cure = cure_for_copy};
    description->asset = asset;
    if (!description->context.name)
        description->context.name = ftex_keep_path(description, asset);
    description->context.storage = asset->is_build_step ? FTEX_BUILD_STEP : FTEX_OWN_FILE;
    if (asset->type && asset->parsed)
        description->context.hooks = &project_file_hooks;
    else if (asset->kind == FTEX_ASSET_IMAGE && asset->mapped.image)
        description->context.hooks = &copy_hooks;
    ftex_add_linked_uses(description, asset);
    if (asset->kind == FTEX_ASSET_TEXTURE) {
        bool is_ambiguous = asset->mapped.is_ambiguous;
        const bool is_mapped = asset->mapped.image || is_ambiguous;
        const ftex_asset *image =
            is_mapped ? asset->mapped.image : ftex_image_beside(asset, &is_ambiguous);
        ftex_set_source(description, image, is_mapped, is_ambiguous);
    }
    let_readers_speak(description);
}

/* An image that was packed with a texture is as old as that, and cannot show it to be stale. */
static void take_source_of(const ftex_asset *loose, ftex_description *description)
{
    ftex_description other = {0};
    describe(loose, &other);
    const ftex_given_source *its = &other.context.source;
    ftex_source *own = &description->context.source.image;
    if (other.source && its->image.is_known) {
        ftex_set_source(description, other.source, its->is_declared, false);
        own->is_known = true;
        own->is_via_jpeg |= its->image.is_via_jpeg;
        own->earlier_codec = own->earlier_codec ? own->earlier_codec : its->image.earlier_codec;
    }
    ftex_description_free(&other);
}

void ftex_describe(const ftex_asset *asset, ftex_description *description)
{
    describe(asset, description);
    if (asset->loose)
        take_source_of(asset->loose, description);
}

void ftex_describe_embedded(const ftex_asset *file, void *opened, size_t index,
                            ftex_description *description)
{
    const ftex_embedding *embedding = file->reader->embedding;
    const char *name = embedding->image(opened, index).name;
    description->asset = file;
    description->is_embedded = true;
    description->context.name = name ? name : "";
    description->context.storage = FTEX_EMBEDDED;
    embedding->describe(opened, index, description);
    for (size_t i = 0; i < description->use_count; i++)
        if (!description->uses[i].file)
            description->uses[i].file = ftex_keep_path(description, file);
    let_readers_speak(description);
}

ftex_role_claim ftex_described_role(const ftex_description *description, const ftex_format *format)
{
    return ftex_demands_of(&description->context, format).role;
}

static ftex_asset *gathered_asset(ftex_tree *tree, const char *path)
{
    ftex_asset *asset = ftex_tree_asset(tree, path);
    ftex_project_gather(tree, &(ftex_assets){&asset, 1});
    return asset;
}

void ftex_describe_path(ftex_tree *tree, const char *path, ftex_description *description)
{
    pthread_mutex_lock(&tree->turn);
    ftex_describe(gathered_asset(tree, path), description);
    pthread_mutex_unlock(&tree->turn);
}

bool ftex_is_build_step(ftex_tree *tree, const char *path)
{
    pthread_mutex_lock(&tree->turn);
    const bool is_step = gathered_asset(tree, path)->is_build_step;
    pthread_mutex_unlock(&tree->turn);
    return is_step;
}
