#include "inspect/project/project.h"

#include <string.h>
#include <strings.h>

#include "support/os/parallel.h"

void ftex_assets_add(ftex_assets *assets, ftex_asset *asset)
{
    if (asset)
        FTEX_PUSH(assets->items, assets->count, asset);
}

static int by_path(const void *left, const void *right)
{
    const ftex_asset *a = *(ftex_asset *const *)left, *b = *(ftex_asset *const *)right;
    int order = strcmp(a->folder->absolute, b->folder->absolute);
    return order ? order : strcmp(a->name, b->name);
}

void ftex_assets_sort(ftex_assets *assets)
{
    if (assets->count)
        qsort(assets->items, assets->count, sizeof(ftex_asset *), by_path);
}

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

static bool has_suffix(const ftex_asset *asset, const char *suffix)
{
    return strcasecmp(asset->suffix, suffix) == 0;
}

static bool is_of_sort(const ftex_asset *asset, bool sidecars)
{
    return sidecars ? asset->kind == FTEX_ASSET_SIDECAR : ftex_is_material(asset);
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
    if (!file || facts->sidecar.refusal)
        return;
    facts->texture = ftex_tree_follow(tree, sidecar->folder, file, ".ftex", &facts->inexact);
    facts->encoded = facts->texture ? ftex_asset_sibling(facts->texture, ".ktx2")
                                    : ftex_tree_follow(tree, sidecar->folder, file, ".ktx2", NULL);
    facts->image = follow_to_image(tree, sidecar->folder, facts->sidecar.output);
    if (!facts->image)
        facts->image = follow_to_image(tree, sidecar->folder, facts->sidecar.source);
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
    ftex_fault fault = {0};
    if (asset->kind == FTEX_ASSET_SIDECAR) {
        ftex_parse_file(path, ftex_parse_sidecar, &facts->sidecar, &fault);
        facts->is_followed = stays_in_folder(&facts->sidecar);
        if (facts->is_followed)
            follow_sidecar(all->tree, asset);
    } else {
        ftex_parse_file(path, asset->kind == FTEX_ASSET_FMAT ? ftex_parse_fmat : ftex_parse_gltf,
                        &facts->material, &fault);
    }
    if (fault.kind)
        facts->fault = memcpy(ftex_alloc(sizeof fault), &fault, sizeof fault);
    free(path);
}

/* Parses the sidecars, or else the materials, that are not read yet. Returns those. */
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

/* An order among the files that speak of one texture: nearer folders first, then by name. */
static bool precedes(const ftex_asset *a, const ftex_asset *b)
{
    return a->folder == b->folder ? strcmp(a->name, b->name) < 0
                                  : ftex_folder_covers(b->folder, a->folder);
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
        if (!sidecar->facts->is_followed)
            follow_sidecar(tree, sidecar);
        offer_sidecar(sidecar->facts->texture, sidecar);
        offer_sidecar(sidecar->facts->encoded, sidecar);
    }
    free(fresh.items);
}

/* As far as a link can be followed before its sidecar is read. */
static ftex_link start_link(ftex_tree *tree, ftex_asset *material, const ftex_slot *slot)
{
    ftex_link link = {.material = material, .slot = slot};
    link.file = ftex_tree_follow(tree, material->folder, slot->path, NULL, &link.inexact);
    /* The engine looks for the sidecar first, and then needs no image. */
    if (slot->target == FTEX_SLOT_IMAGE)
        link.sidecar = ftex_tree_follow(tree, material->folder, slot->path, FTEX_SIDECAR_SUFFIX,
                                        &link.inexact);
    return link;
}

static ftex_asset *texture_of_link(ftex_tree *tree, ftex_link *link)
{
    const ftex_facts *sidecar = ftex_facts_of(link->sidecar);
    if (sidecar->sidecar.compressed_file && !sidecar->sidecar.refusal)
        return sidecar->texture;
    if (link->file && link->file->kind == FTEX_ASSET_TEXTURE)
        return link->file;
    if (link->slot->target != FTEX_SLOT_IMAGE)
        return NULL;
    return ftex_tree_follow(tree, link->material->folder, link->slot->path, ".ftex", NULL);
}

static bool outweighs(const ftex_asset *material, const ftex_asset *other)
{
    return material->kind == other->kind ? precedes(material, other)
                                         : material->kind == FTEX_ASSET_FMAT;
}

/* A sidecar that is broken has a finding of its own. */
static bool misses_texture(const ftex_link *link)
{
    const ftex_facts *sidecar = ftex_facts_of(link->sidecar);
    return link->material->kind == FTEX_ASSET_FMAT && link->texture &&
           has_suffix(link->texture, ".ftex") && !sidecar->fault &&
           !sidecar->sidecar.compressed_file;
}

static void offer_use(ftex_asset *asset, const ftex_link *link)
{
    if (!asset || !ftex_folder_covers(link->material->folder, asset->folder))
        return;
    ftex_facts *facts = facts_for(asset);
    const ftex_link **use = &facts->uses[link->slot->role];
    if (!*use || outweighs(link->material, (*use)->material))
        *use = link;
    facts->last_channel = FTEX_MAX(facts->last_channel, link->slot->last_channel);
    if (asset == link->texture && link->misses &&
        (!facts->passed_by || precedes(link->material, facts->passed_by->material)))
        facts->passed_by = link;
    if (link->inexact && asset == link->texture)
        ftex_assets_add(&facts->misspelled_by, link->material);
}

static void read_all(ftex_tree *tree, const ftex_assets *assets)
{
    read_sidecars(tree, assets);
    ftex_assets materials = parse_new(tree, assets, false), sidecars = {0};
    for (size_t i = 0; i < materials.count; i++) {
        ftex_facts *facts = materials.items[i]->facts;
        facts->links = ftex_alloc_zeroed(facts->material.slot_count, sizeof *facts->links);
        for (size_t j = 0; j < facts->material.slot_count; j++) {
            facts->links[j] = start_link(tree, materials.items[i], &facts->material.slots[j]);
            ftex_assets_add(&sidecars, facts->links[j].sidecar);
        }
    }
    read_sidecars(tree, &sidecars);
    for (size_t i = 0; i < materials.count; i++) {
        const ftex_facts *facts = materials.items[i]->facts;
        for (size_t j = 0; j < facts->material.slot_count; j++) {
            ftex_link *link = &facts->links[j];
            link->texture = texture_of_link(tree, link);
            link->misses = misses_texture(link);
            offer_use(link->texture, link);
            offer_use(link->sidecar, link);
        }
    }
    free(materials.items);
    free(sidecars.items);
}

/* Lists the sidecars, or else the materials, of a folder and those above it; each only once. */
static void list_upward(ftex_folder *folder, bool sidecars, ftex_assets *list)
{
    for (; folder; folder = folder->above) {
        bool *listed = sidecars ? &folder->sidecars_read : &folder->materials_read;
        if (*listed)
            return;
        *listed = true;
        for (size_t i = 0; i < folder->asset_count; i++)
            if (is_of_sort(folder->assets[i], sidecars))
                ftex_assets_add(list, folder->assets[i]);
    }
}

void ftex_project_gather(ftex_tree *tree, const ftex_assets *assets)
{
    ftex_assets near = {0}, far = {0};
    for (size_t i = 0; i < assets->count; i++) {
        ftex_asset *asset = assets->items[i];
        bool is_described = asset->kind < FTEX_ASSET_SIDECAR;
        ftex_assets_add(&near,
                        is_described ? ftex_asset_sibling(asset, FTEX_SIDECAR_SUFFIX) : asset);
        list_upward(asset->folder, false, &near);
    }
    read_all(tree, &near);

    /* Nearly always a texture's sidecar is its namesake, and no other need be opened. */
    for (size_t i = 0; i < assets->count; i++) {
        ftex_asset *asset = assets->items[i];
        const ftex_asset *sidecar = ftex_facts_of(asset)->described_by;
        if ((has_suffix(asset, ".ftex") || has_suffix(asset, ".ktx2")) &&
            (!sidecar || sidecar != ftex_asset_sibling(asset, FTEX_SIDECAR_SUFFIX)))
            list_upward(asset->folder, true, &far);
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
            free(facts->fault);
            ftex_sidecar_free(&facts->sidecar);
            ftex_material_free(&facts->material);
            free(facts->links);
            free(facts->misspelled_by.items);
            free(facts);
        }
    ftex_tree_free(tree);
}

const ftex_link *ftex_use_as(const ftex_asset *asset, ftex_role role)
{
    const ftex_link *const *uses = ftex_facts_of(asset)->uses;
    for (ftex_role other = FTEX_ROLE_NORMAL; uses[role] && other < (ftex_role)FTEX_ROLES; other++)
        if (uses[other] && uses[other]->material->kind < uses[role]->material->kind)
            return NULL;
    return uses[role];
}

ftex_role_claim ftex_project_role(const ftex_asset *asset, const ftex_format *format,
                                  const ftex_asset **speaker)
{
    ftex_role suited = !format                 ? FTEX_ROLE_NORMAL
                       : format->srgb          ? FTEX_ROLE_COLOR
                       : format->channels == 2 ? FTEX_ROLE_NORMAL
                                               : FTEX_ROLE_DATA;
    const ftex_role roles[] = {suited, FTEX_ROLE_NORMAL, FTEX_ROLE_DATA, FTEX_ROLE_COLOR};
    for (size_t i = 0; i < FTEX_COUNT(roles); i++) {
        const ftex_link *use = ftex_use_as(asset, roles[i]);
        if (use) {
            *speaker = use->material;
            return (ftex_role_claim){roles[i], FTEX_FROM_MATERIAL,
                                     roles[i] == FTEX_ROLE_DATA ? asset->facts->last_channel : 0};
        }
    }
    const ftex_asset *sidecar =
        asset->kind == FTEX_ASSET_SIDECAR ? asset : ftex_facts_of(asset)->described_by;
    *speaker = ftex_facts_of(sidecar)->sidecar.normal_map ? sidecar : NULL;
    return *speaker ? (ftex_role_claim){.role = FTEX_ROLE_NORMAL, .from = FTEX_FROM_SIDECAR}
                    : (ftex_role_claim){0};
}

const ftex_asset *ftex_source_image(const ftex_asset *asset, bool *ambiguous)
{
    *ambiguous = false;
    const ftex_facts *facts = ftex_facts_of(asset);
    const ftex_asset *named = facts->described_by ? facts->described_by : asset;
    if (ftex_facts_of(named)->image)
        return ftex_facts_of(named)->image;
    for (size_t role = 0; role < FTEX_ROLES; role++) {
        const ftex_link *use = facts->uses[role];
        if (use && use->file && use->file->kind == FTEX_ASSET_IMAGE &&
            (!facts->described_by || use->sidecar == facts->described_by))
            return use->file;
    }
    const ftex_asset *image = NULL;
    for (const ftex_asset *other = named->namesake; other != named; other = other->namesake)
        if (other->kind == FTEX_ASSET_IMAGE && ftex_same_stem(named, other)) {
            *ambiguous = image;
            image = other;
        }
    return *ambiguous ? NULL : image;
}

bool ftex_may_be_intermediate(const ftex_asset *asset)
{
    return has_suffix(asset, ".ktx2") &&
           (ftex_facts_of(asset)->described_by || ftex_asset_sibling(asset, ".ftex") ||
            ftex_asset_sibling(asset, FTEX_SIDECAR_SUFFIX));
}

bool ftex_is_intermediate(const ftex_asset *asset)
{
    ftex_texture *texture = ftex_may_be_intermediate(asset) ? ftex_asset_open(asset) : NULL;
    bool intermediate = texture && !texture->format;
    ftex_texture_close(texture);
    return intermediate;
}
