#include "inspect/project/project.h"

#include <string.h>

#include "inspect/project/scan.h"
#include "support/base/path.h"
#include "support/base/uri.h"
#include "support/os/parallel.h"

const ftex_facts *ftex_facts_of(const ftex_asset *asset)
{
    static const ftex_facts none;
    return asset && asset->facts ? asset->facts : &none;
}

static ftex_facts *facts_for(ftex_asset *asset)
{
    if (!asset->facts)
        asset->facts = ftex_alloc_zeroed(1, sizeof *asset->facts);
    return asset->facts;
}

static bool is_of_sort(const ftex_asset *asset, bool sidecars)
{
    return sidecars ? asset->kind == FTEX_ASSET_SIDECAR : asset->kind > FTEX_ASSET_SIDECAR;
}

static ftex_asset *follow_to_image(ftex_tree *tree, ftex_folder *folder, const char *path)
{
    ftex_asset *image = path ? ftex_tree_follow(tree, folder, path, NULL, NULL) : NULL;
    return image && image->kind == FTEX_ASSET_IMAGE ? image : NULL;
}

static void follow_sidecar(ftex_tree *tree, ftex_asset *sidecar)
{
    ftex_facts *facts = sidecar->facts;
    const char *file = facts->sidecar.compressed_file;
    facts->image = follow_to_image(tree, sidecar->folder, facts->sidecar.output);
    if (!facts->image)
        facts->image = follow_to_image(tree, sidecar->folder, facts->sidecar.source);
    /* A sidecar that was copied from another image's still names that. */
    if (facts->image && !ftex_same_stem(facts->image, sidecar)) {
        ftex_asset *own = ftex_asset_sibling(sidecar, facts->image->suffix);
        own = own ? own : ftex_asset_sibling(sidecar, ".png");
        facts->image = own ? own : facts->image;
    }
    if (!file || facts->sidecar.refusal)
        return;
    facts->texture = ftex_tree_follow(tree, sidecar->folder, file, ".ftex", &facts->inexact);
    facts->encoded = facts->texture ? ftex_asset_sibling(facts->texture, ".ktx2")
                                    : ftex_tree_follow(tree, sidecar->folder, file, ".ktx2", NULL);
}

static bool stays_in_folder(const ftex_sidecar *sidecar)
{
    const char *paths[] = {sidecar->compressed_file, sidecar->output, sidecar->source};
    for (size_t i = 0; i < FTEX_COUNT(paths); i++)
        if (paths[i] && strpbrk(paths[i], "/\\"))
            return false;
    return true;
}

typedef struct batch {
    ftex_tree *tree;
    ftex_assets assets;
} batch;

static void parse_one(void *context, size_t index)
{
    const batch *all = context;
    ftex_asset *asset = all->assets.items[index];
    ftex_facts *facts = facts_for(asset);
    char *path = ftex_asset_path(asset);
    ftex_refusal refusal = {0};
    if (asset->kind == FTEX_ASSET_SIDECAR) {
        ftex_parse_file(path, ftex_parse_sidecar, &facts->sidecar, &refusal);
        facts->is_followed = stays_in_folder(&facts->sidecar);
        if (facts->is_followed)
            follow_sidecar(all->tree, asset);
        /* A texture's namesake outranks all others, and no other thread can be its namesake. */
        facts->is_offered = facts->texture && !facts->encoded &&
                            ftex_asset_sibling(facts->texture, FTEX_SIDECAR_SUFFIX) == asset;
        if (facts->is_offered)
            facts_for(facts->texture)->described_by = asset;
    } else if (asset->kind == FTEX_ASSET_PIPELINE) {
        ftex_parse_file(path, ftex_parse_pipeline, &facts->mapping, &refusal);
    } else {
        ftex_parse_file(path, asset->kind == FTEX_ASSET_FMAT ? ftex_parse_fmat : ftex_parse_gltf,
                        &facts->material, &refusal);
    }
    if (refusal.kind)
        facts->refusal = memcpy(ftex_alloc(sizeof refusal), &refusal, sizeof refusal);
    free(path);
}

/* Parses the sidecars, or else the other project files, that are not read yet. Returns those. */
static ftex_assets parse_new(ftex_tree *tree, const ftex_assets *assets, bool sidecars)
{
    batch fresh = {.tree = tree};
    for (size_t i = 0; i < assets->count; i++) {
        ftex_asset *asset = assets->items[i];
        if (is_of_sort(asset, sidecars) && !asset->is_read) {
            asset->is_read = true;
            ftex_assets_add(&fresh.assets, asset);
        }
    }
    ftex_parallel_for(fresh.assets.count, parse_one, &fresh);
    return fresh.assets;
}

/* An order among the files that speak of one texture: deeper folders first, then by path. */
static bool precedes(const ftex_asset *a, const ftex_asset *b)
{
    int order = strcmp(b->folder->absolute, a->folder->absolute);
    return (order ? order : strcmp(a->name, b->name)) < 0;
}

static void offer_sidecar(ftex_asset *texture, ftex_asset *sidecar)
{
    if (!texture || !ftex_folder_covers(sidecar->folder, texture->folder))
        return;
    ftex_asset **chosen = &facts_for(texture)->described_by;
    if (*chosen) {
        const ftex_asset *namesake = ftex_asset_sibling(texture, FTEX_SIDECAR_SUFFIX);
        if (*chosen == namesake || (sidecar != namesake && !precedes(sidecar, *chosen)))
            return;
    }
    *chosen = sidecar;
}

static void read_sidecars(ftex_tree *tree, const ftex_assets *assets)
{
    ftex_assets fresh = parse_new(tree, assets, true);
    for (size_t i = 0; i < fresh.count; i++) {
        ftex_asset *sidecar = fresh.items[i];
        if (sidecar->facts->is_offered)
            continue;
        if (!sidecar->facts->is_followed)
            follow_sidecar(tree, sidecar);
        offer_sidecar(sidecar->facts->texture, sidecar);
        offer_sidecar(sidecar->facts->encoded, sidecar);
    }
    free(fresh.items);
}

/* As far as a link can be followed before its sidecar is read. */
static void start_link(ftex_tree *tree, ftex_link *link)
{
    ftex_folder *from = link->material->folder;
    const char *path = link->slot->path;
    link->file = ftex_tree_follow(tree, from, path, NULL, &link->inexact);
    if (!link->file && link->material->kind == FTEX_ASSET_GLTF)
        link->file = ftex_tree_follow_to_unlisted(tree, from, path);
    /* The engine looks for the sidecar first, and then needs no image. */
    if (ftex_slot_names_image(link->slot))
        link->sidecar = ftex_tree_follow(tree, from, path, FTEX_SIDECAR_SUFFIX, &link->inexact);
    if (!link->file && link->material->kind == FTEX_ASSET_GLTF && ftex_slot_names_image(link->slot))
        link->has_namesake = ftex_tree_follow(tree, from, path, ".dds", NULL) ||
                             ftex_tree_follow(tree, from, path, ".ktx2", NULL);
}

/* A .fmat that was made from a glTF may hold its URIs. */
static void follow_as_uri(ftex_tree *tree, ftex_link *link)
{
    if (link->file || link->sidecar || link->material->kind != FTEX_ASSET_FMAT ||
        !strchr(link->slot->path, '%'))
        return;
    char *path = ftex_path_from_uri(link->slot->path);
    link->file = ftex_tree_follow(tree, link->material->folder, path, NULL, NULL);
    link->sidecar = ftex_tree_follow(tree, link->material->folder, path, FTEX_SIDECAR_SUFFIX, NULL);
    link->inexact = link->is_uri = link->file || link->sidecar;
    free(path);
}

static ftex_asset *texture_of_link(ftex_tree *tree, ftex_link *link)
{
    const ftex_facts *sidecar = ftex_facts_of(link->sidecar);
    if (sidecar->sidecar.compressed_file && !sidecar->sidecar.refusal)
        return sidecar->texture;
    if (link->file && link->file->kind == FTEX_ASSET_TEXTURE)
        return link->file;
    if (!ftex_slot_names_image(link->slot))
        return NULL;
    return ftex_tree_follow(tree, link->material->folder, link->slot->path, ".ftex", NULL);
}

static bool outweighs(const ftex_asset *material, const ftex_asset *other)
{
    return material->kind == other->kind ? precedes(material, other)
                                         : material->kind == FTEX_ASSET_FMAT;
}

static bool is_stricter(const ftex_link *link, const ftex_link *other)
{
    const int lead = ftex_slot_rank(link->slot, ftex_link_names_image(link)) -
                     ftex_slot_rank(other->slot, ftex_link_names_image(other));
    return lead && link->material->kind == other->material->kind
               ? lead > 0
               : outweighs(link->material, other->material);
}

/* A sidecar that is broken has a finding of its own. */
static bool misses_texture(const ftex_link *link)
{
    const ftex_facts *sidecar = ftex_facts_of(link->sidecar);
    return link->material->kind == FTEX_ASSET_FMAT && link->texture &&
           ftex_has_suffix(link->texture, ".ftex") && !sidecar->refusal &&
           !sidecar->sidecar.compressed_file && !sidecar->sidecar.wants_compression;
}

static void offer_use(ftex_asset *asset, const ftex_link *link)
{
    if (!asset || link->material->folder->repository != asset->folder->repository)
        return;
    ftex_facts *facts = facts_for(asset);
    const ftex_link **use = &facts->uses[link->slot->role];
    if (!*use || outweighs(link->material, (*use)->material))
        *use = link;
    facts->last_channel = FTEX_MAX(facts->last_channel, link->slot->last_channel);
    facts->alpha_cutoff = FTEX_MAX(facts->alpha_cutoff, link->slot->alpha_cutoff);
    if (asset == link->file && (!facts->named_by || is_stricter(link, facts->named_by)))
        facts->named_by = link;
    if (asset == link->texture && link->misses &&
        (!facts->passed_by || precedes(link->material, facts->passed_by->material)))
        facts->passed_by = link;
    if (link->inexact && asset == link->texture)
        ftex_assets_add(&facts->misspelled_by, link->material);
}

/* Starts zeroed. */
typedef struct link_list {
    ftex_link **items;
    size_t count;
} link_list;

static void add_link(link_list *links, ftex_link *link)
{
    if (link->slot->path && !link->is_followed)
        FTEX_PUSH(links->items, links->count, link);
    link->is_followed = true;
}

/* A slot can lead only to textures in or below the folder that it names. So it waits there, and
 * its sidecar stays unread, until something in that place is asked about. */
static void file_links(ftex_tree *tree, ftex_asset *material, link_list *due)
{
    ftex_facts *facts = material->facts;
    facts->links = ftex_alloc_zeroed(facts->material.slot_count, sizeof *facts->links);
    ftex_table seen = {0};
    bool leads_somewhere = false;
    for (size_t i = 0; i < facts->material.slot_count; i++) {
        ftex_link *link = &facts->links[i];
        *link = (ftex_link){.material = material, .slot = &facts->material.slots[i]};
        const char *path = link->slot->path;
        if (!path)
            continue;
        link->is_repeat = ftex_table_put(&seen, path, link);
        if (!leads_somewhere) {
            start_link(tree, link);
            leads_somewhere = link->file || link->sidecar;
        }
        ftex_folder *to = ftex_tree_follow_to_folder(tree, material->folder, path);
        if (to && !to->is_settled)
            FTEX_PUSH(to->waiting, to->waiting_count, link);
        else
            add_link(due, link);
    }
    for (size_t i = 0; i < facts->material.slot_count; i++)
        facts->links[i].has_neighbours = leads_somewhere;
    ftex_table_free(&seen);
}

static void follow_links(ftex_tree *tree, const link_list *links)
{
    ftex_assets sidecars = {0};
    for (size_t i = 0; i < links->count; i++) {
        start_link(tree, links->items[i]);
        follow_as_uri(tree, links->items[i]);
        ftex_assets_add(&sidecars, links->items[i]->sidecar);
    }
    read_sidecars(tree, &sidecars);
    free(sidecars.items);
    for (size_t i = 0; i < links->count; i++) {
        ftex_link *link = links->items[i];
        link->texture = texture_of_link(tree, link);
        link->misses = misses_texture(link);
        offer_use(link->texture, link);
        offer_use(link->sidecar, link);
        offer_use(link->file != link->texture ? link->file : NULL, link);
    }
}

static void read_materials(ftex_tree *tree, const ftex_assets *assets)
{
    ftex_assets files = {0};
    link_list due = {0};
    for (size_t i = 0; i < assets->count; i++) {
        ftex_asset *asset = assets->items[i];
        ftex_assets_add(&files, asset->kind > FTEX_ASSET_SIDECAR ? asset : NULL);
        ftex_scan_project(tree, asset->folder, &files);
        for (ftex_folder *at = asset->folder; at && !at->is_settled; at = at->above) {
            at->is_settled = true;
            for (size_t j = 0; j < at->waiting_count; j++)
                add_link(&due, at->waiting[j]);
        }
    }
    ftex_assets fresh = parse_new(tree, &files, false);
    for (size_t i = 0; i < fresh.count; i++)
        if (ftex_is_material(fresh.items[i]))
            file_links(tree, fresh.items[i], &due);
        else
            FTEX_PUSH(tree->pipelines, tree->pipeline_count, fresh.items[i]);
    for (size_t i = 0; i < assets->count; i++) {
        const ftex_facts *facts = ftex_facts_of(assets->items[i]);
        for (size_t j = 0; j < facts->material.slot_count; j++)
            add_link(&due, &facts->links[j]);
    }
    follow_links(tree, &due);
    free(due.items);
    free(fresh.items);
    free(files.items);
}

/* Lists the sidecars of a folder and those above it; each only once. */
static void list_sidecars_upward(ftex_folder *folder, ftex_assets *list)
{
    for (; folder && !folder->sidecars_read; folder = folder->above) {
        folder->sidecars_read = true;
        for (size_t i = 0; i < folder->asset_count; i++)
            if (folder->assets[i]->kind == FTEX_ASSET_SIDECAR)
                ftex_assets_add(list, folder->assets[i]);
    }
}

void ftex_project_gather(ftex_tree *tree, const ftex_assets *assets)
{
    ftex_assets near = {0}, far = {0};
    for (size_t i = 0; i < assets->count; i++)
        if (assets->items[i]->kind <= FTEX_ASSET_SIDECAR)
            ftex_assets_add(&near, ftex_asset_sibling(assets->items[i], FTEX_SIDECAR_SUFFIX));
    read_sidecars(tree, &near);
    read_materials(tree, assets);

    /* Nearly always a texture's sidecar is its namesake, and no other need be opened. */
    for (size_t i = 0; i < assets->count; i++) {
        ftex_asset *asset = assets->items[i];
        const ftex_asset *sidecar = ftex_facts_of(asset)->described_by;
        if ((ftex_has_suffix(asset, ".ftex") || ftex_has_suffix(asset, ".ktx2")) &&
            (!sidecar || sidecar != ftex_asset_sibling(asset, FTEX_SIDECAR_SUFFIX)))
            list_sidecars_upward(asset->folder, &far);
    }
    read_sidecars(tree, &far);
    free(near.items);
    free(far.items);
}

void ftex_project_free(ftex_tree *tree)
{
    for (size_t i = 0; i < tree->folder_count; i++)
        for (size_t j = 0; j < tree->folders[i]->asset_count; j++) {
            ftex_facts *facts = tree->folders[i]->assets[j]->facts;
            if (!facts)
                continue;
            free(facts->refusal);
            ftex_sidecar_free(&facts->sidecar);
            ftex_material_free(&facts->material);
            ftex_mapping_free(&facts->mapping);
            free(facts->links);
            free(facts->misspelled_by.items);
            free(facts);
        }
    ftex_tree_free(tree);
}
