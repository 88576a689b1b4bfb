/* Follows slots as the engine does: from an image's name to its sidecar, and on to the .ftex. */
#include <string.h>

#include "project/forge/forge.h"
#include "support/base/uri.h"
#include "support/os/parallel.h"

static char *output_folder(const ftex_asset *pipeline)
{
    return ftex_copy(((const ftex_pipeline *)pipeline->parsed)->mapping.output_dir);
}

enum { SIDECAR, FMAT, PIPELINE };

static const ftex_file_type types[] = {
    [SIDECAR] = {.name = FTEX_SIDECAR_SUFFIX,
                 .size = sizeof(ftex_sidecar),
                 .parse = ftex_parse_sidecar,
                 .release = ftex_sidecar_release,
                 .describes_its_stem = true},
    [FMAT] = {.name = ".fmat",
              .size = sizeof(ftex_fmat),
              .parse = ftex_parse_fmat,
              .release = ftex_fmat_release},
    [PIPELINE] = {.name = "pipeline.toml",
                  .size = sizeof(ftex_pipeline),
                  .parse = ftex_parse_pipeline,
                  .release = ftex_pipeline_release,
                  .stands_for = output_folder},
};

bool ftex_is_sidecar(const ftex_asset *asset)
{
    return asset->type == &types[SIDECAR];
}

bool ftex_is_fmat(const ftex_asset *asset)
{
    return asset->type == &types[FMAT];
}

const ftex_sidecar *ftex_sidecar_in(const ftex_asset *asset)
{
    static const ftex_sidecar none;
    return asset && ftex_is_sidecar(asset) && asset->parsed ? asset->parsed : &none;
}

const ftex_intermediate *ftex_intermediate_in(const ftex_asset *asset)
{
    return asset && asset->is_build_step ? asset->parsed : NULL;
}

static void link_fmat(ftex_tree *tree, ftex_asset *file)
{
    ftex_fmat *fmat = file->parsed;
    for (size_t i = 0; i < fmat->slot_count; i++) {
        const char *path = fmat->slots[i].path;
        fmat->leads_somewhere =
            fmat->leads_somewhere || ftex_tree_follow(tree, file->folder, path, NULL, NULL) ||
            ftex_tree_follow(tree, file->folder, path, FTEX_SIDECAR_SUFFIX, NULL);
        ftex_link link = {.holder = file, .use = *fmat->slots[i].use, .path = path};
        link.use.target = &ftex_forge_target;
        link.may_be_elsewhere = true;
        ftex_add_link(tree, link);
    }
}

static void link_files(ftex_tree *tree, const ftex_assets *files)
{
    ftex_read_files(files);
    ftex_assets pipelines = {0};
    for (size_t i = 0; i < files->count; i++)
        if (ftex_is_fmat(files->items[i]))
            link_fmat(tree, files->items[i]);
        else if (!files->items[i]->refusal)
            ftex_assets_add(&pipelines, files->items[i]);
    ftex_assets_sort(&pipelines);
    for (size_t i = pipelines.count; i-- > 0;) /* an inner one first */
        ftex_add_mapping(tree, pipelines.items[i],
                         &((const ftex_pipeline *)pipelines.items[i]->parsed)->mapping);
    free(pipelines.items);
}

static ftex_asset *follow_to_image(ftex_tree *tree, ftex_folder *folder, const char *path)
{
    ftex_asset *image = path ? ftex_tree_follow(tree, folder, path, NULL, NULL) : NULL;
    return image && image->kind == FTEX_ASSET_IMAGE ? image : NULL;
}

static void follow_sidecar(ftex_tree *tree, const ftex_asset *file)
{
    ftex_sidecar *sidecar = file->parsed;
    ftex_asset *named = follow_to_image(tree, file->folder, sidecar->output), *own = NULL;
    named = named ? named : follow_to_image(tree, file->folder, sidecar->source);
    /* A sidecar that was copied from another image's still names that. */
    if (named && !ftex_same_stem(named, file)) {
        own = ftex_asset_sibling(file, named->suffix);
        own = own ? own : ftex_asset_sibling(file, ".png");
    }
    sidecar->image = own ? own : named;
    sidecar->declares_image = named && !own;
    const char *path = sidecar->compressed_file;
    if (!path || sidecar->refusal)
        return;
    sidecar->texture = ftex_tree_follow(tree, file->folder, path, ".ftex", &sidecar->is_inexact);
    sidecar->encoded = sidecar->texture ? ftex_asset_sibling(sidecar->texture, ".ktx2")
                                        : ftex_tree_follow(tree, file->folder, path, ".ktx2", NULL);
}

static bool stays_in_folder(const ftex_sidecar *sidecar)
{
    const char *paths[] = {sidecar->compressed_file, sidecar->output, sidecar->source};
    for (size_t i = 0; i < FTEX_COUNT(paths); i++)
        if (paths[i] && strpbrk(paths[i], "/\\"))
            return false;
    return true;
}

typedef struct sidecar_batch {
    ftex_tree *tree;
    const ftex_assets *files;
} sidecar_batch;

static void follow_if_near(void *context, size_t index)
{
    const sidecar_batch *all = context;
    if (stays_in_folder(all->files->items[index]->parsed))
        follow_sidecar(all->tree, all->files->items[index]);
}

/* A texture's namesake outranks all others. */
static void offer_sidecar(ftex_asset *texture, ftex_asset *sidecar)
{
    if (!texture || !ftex_folder_covers(sidecar->folder, texture->folder))
        return;
    const ftex_asset *chosen = texture->described_by;
    const ftex_asset *namesake = chosen ? ftex_asset_sibling(texture, FTEX_SIDECAR_SUFFIX) : NULL;
    if (!chosen || sidecar == namesake ||
        (chosen != namesake && ftex_compare_speakers(sidecar, chosen) < 0))
        texture->described_by = sidecar;
}

/* Takes over the list. */
static void read_sidecars(ftex_tree *tree, ftex_assets files)
{
    ftex_assets fresh = ftex_read_new_files(&files);
    ftex_parallel_for(fresh.count, follow_if_near, &(sidecar_batch){tree, &fresh});
    for (size_t i = 0; i < fresh.count; i++) {
        const ftex_sidecar *sidecar = fresh.items[i]->parsed;
        if (!stays_in_folder(sidecar))
            follow_sidecar(tree, fresh.items[i]);
        offer_sidecar(sidecar->texture, fresh.items[i]);
        offer_sidecar(sidecar->encoded, fresh.items[i]);
    }
    free(fresh.items);
    free(files.items);
}

/* The engine loads glTF models too. Another engine's project is that engine's. */
static bool may_lead_on(const ftex_link *link)
{
    return ftex_is_fmat(link->holder) || (!link->is_no_texture && !link->holder->folder->engine &&
                                          ftex_asset_kind_of(link->path) != FTEX_ASSET_TEXTURE);
}

/* The engine looks for the sidecar first, and then needs no image. */
static ftex_asset *follow_to_sidecar(ftex_tree *tree, ftex_link *link)
{
    ftex_asset *sidecar =
        ftex_tree_follow(tree, link->from, link->path, FTEX_SIDECAR_SUFFIX, &link->is_inexact);
    if (sidecar || link->file || !ftex_is_fmat(link->holder) || !strchr(link->path, '%'))
        return sidecar;
    /* A .fmat that was made from a glTF may hold its URIs. */
    char *path = ftex_path_from_uri(link->path);
    sidecar = ftex_tree_follow(tree, link->from, path, FTEX_SIDECAR_SUFFIX, NULL);
    ftex_set_link_file(link, ftex_tree_follow(tree, link->from, path, NULL, NULL));
    link->is_inexact = sidecar || link->file;
    if (link->is_inexact)
        link->inexact_by = "if its % escapes are decoded, which the engine does not do, so";
    free(path);
    return sidecar;
}

static void lead_links_on(ftex_tree *tree, const ftex_links *links)
{
    ftex_assets sidecars = {0};
    for (size_t i = 0; i < links->count; i++)
        if (may_lead_on(links->items[i]))
            ftex_assets_add(&sidecars,
                            links->items[i]->via = follow_to_sidecar(tree, links->items[i]));
    read_sidecars(tree, sidecars);
    for (size_t i = 0; i < links->count; i++) {
        ftex_link *link = links->items[i];
        if (!may_lead_on(link))
            continue;
        const ftex_sidecar *sidecar = ftex_sidecar_in(link->via);
        ftex_lead_link_on(link, link->via,
                          sidecar->compressed_file && !sidecar->refusal ? sidecar->texture
                          : link->texture
                              ? link->texture
                              : ftex_tree_follow(tree, link->from, link->path, ".ftex", NULL));
    }
}

/* Whether an image is NAME_mip1.png or the like, beside NAME or its sidecar. */
static bool is_mip_copy(ftex_tree *tree, const ftex_asset *image)
{
    const char *digits = image->suffix;
    while (digits > image->name && digits[-1] >= '0' && digits[-1] <= '9')
        digits--;
    if (digits == image->suffix || digits - image->name < 4 || strncmp(digits - 4, "_mip", 4) != 0)
        return false;
    char *top = ftex_sprintf("%.*s.png", (int)(digits - 4 - image->name), image->name);
    bool is_copy = ftex_tree_follow(tree, image->folder, top, FTEX_SIDECAR_SUFFIX, NULL) ||
                   ftex_tree_follow(tree, image->folder, top, image->suffix, NULL);
    free(top);
    return is_copy;
}

static void note_image(ftex_tree *tree, ftex_asset *image, ftex_assets *sidecars)
{
    ftex_assets made = {0};
    ftex_add_made_from(tree, image, &made);
    for (size_t i = 0; i < made.count; i++)
        if (ftex_is_sidecar(made.items[i]))
            ftex_assets_add(sidecars, image->described_by = made.items[i]);
    free(made.items);
    if (!image->linked_by.count && is_mip_copy(tree, image))
        image->interest = FTEX_LINT_IF_NAMED;
}

static void read_near_sidecars(ftex_tree *tree, const ftex_assets *asked)
{
    ftex_assets near = {0};
    for (size_t i = 0; i < asked->count; i++)
        if (asked->items[i]->kind == FTEX_ASSET_IMAGE)
            note_image(tree, asked->items[i], &near);
        else if (asked->items[i]->kind == FTEX_ASSET_TEXTURE || ftex_is_sidecar(asked->items[i]))
            ftex_assets_add(&near, ftex_asset_sibling(asked->items[i], FTEX_SIDECAR_SUFFIX));
    for (size_t i = 0; i < asked->count; i++) /* one of two that differ only in letter case */
        if (ftex_is_sidecar(asked->items[i]))
            ftex_assets_add(&near, asked->items[i]);
    read_sidecars(tree, near);
}

/* Nearly always a texture's sidecar is its namesake, and no other need be opened. */
static void read_far_sidecars(ftex_tree *tree, const ftex_assets *asked)
{
    ftex_assets far = {0};
    for (size_t i = 0; i < asked->count; i++) {
        const ftex_asset *asset = asked->items[i], *sidecar = asset->described_by;
        if (!(ftex_has_suffix(asset, ".ftex") || ftex_has_suffix(asset, ".ktx2")) ||
            (sidecar && sidecar == ftex_asset_sibling(asset, FTEX_SIDECAR_SUFFIX)))
            continue;
        for (ftex_folder *at = asset->folder; at && !at->has_given_describers; at = at->above) {
            at->has_given_describers = true;
            for (size_t j = 0; j < at->assets.count; j++)
                if (ftex_is_sidecar(at->assets.items[j]))
                    ftex_assets_add(&far, at->assets.items[j]);
        }
    }
    read_sidecars(tree, far);
}

static void read_header(void *files, size_t index)
{
    ftex_asset *ktx2 = ((const ftex_assets *)files)->items[index];
    ftex_texture *header = ftex_asset_header(ktx2);
    ktx2->is_build_step =
        header && (ftex_is_basis(header) || (!header->format && !header->undecodable));
    if (ktx2->is_build_step)
        *(ftex_intermediate *)ktx2->parsed = (ftex_intermediate){
            ftex_is_basis(header), header->basis.srgb, header->basis.lacks_alpha,
            header->width,         header->height,     header->mip_count};
    ftex_texture_close(header);
}

/* The .ktx2 that an asset is, or is made from, if the files around it say that it may be an
 * intermediate. One that a model names is loaded as it is. */
static ftex_asset *possible_intermediate(ftex_asset *asset)
{
    ftex_asset *ktx2 = ftex_is_sidecar(asset)              ? ftex_sidecar_in(asset)->encoded
                       : asset->kind == FTEX_ASSET_TEXTURE ? ftex_asset_sibling(asset, ".ktx2")
                                                           : NULL;
    if (!ktx2 || !(ktx2->described_by || ftex_asset_sibling(ktx2, ".ftex") ||
                   ftex_asset_sibling(ktx2, FTEX_SIDECAR_SUFFIX)))
        return NULL;
    if (!ftex_is_named_by_slot(ktx2))
        return ktx2;
    ktx2->is_build_step = false;
    return NULL;
}

static void find_intermediates(const ftex_assets *asked)
{
    ftex_assets unread = {0};
    for (size_t i = 0; i < asked->count; i++) {
        ftex_asset *ktx2 = possible_intermediate(asked->items[i]);
        if (ktx2 && !ktx2->parsed) {
            ktx2->parsed = ftex_alloc_zeroed(1, sizeof(ftex_intermediate));
            ftex_assets_add(&unread, ktx2);
        }
    }
    ftex_parallel_for(unread.count, read_header, &unread);
    free(unread.items);
}

static void gather(ftex_tree *tree, const ftex_assets *asked, const ftex_links *followed)
{
    read_near_sidecars(tree, asked);
    lead_links_on(tree, followed);
    read_far_sidecars(tree, asked);
    find_intermediates(asked);
    for (size_t i = 0; i < asked->count; i++) {
        ftex_asset *asset = asked->items[i];
        const ftex_asset *sidecar = asset->kind == FTEX_ASSET_TEXTURE ? asset->described_by
                                    : ftex_is_sidecar(asset)          ? asset
                                                                      : NULL;
        const ftex_sidecar *stated = ftex_sidecar_in(sidecar);
        /* The pipeline names a sidecar after its master. */
        if (sidecar && (sidecar != asset || (stated->compressed_file && !stated->texture)))
            asset->mapped = ftex_find_mapped_source(tree, sidecar, stated->source);
        if (asset->is_build_step && (stated->texture || ftex_asset_sibling(asset, ".ftex")))
            asset->interest = FTEX_LINT_IF_NAMED;
    }
}

static void depends_on(const ftex_asset *texture, ftex_assets *files)
{
    if (!ftex_has_suffix(texture, ".ftex"))
        return;
    ftex_assets_add(files, texture->described_by);
    ftex_assets_add(files, ftex_asset_sibling(texture, FTEX_SIDECAR_SUFFIX));
}

/* A sidecar stands for the texture that it leads to, or would if it were right, or else for its
 * intermediate. */
static void leads_to(ftex_tree *tree, ftex_asset *asset, bool is_named, ftex_assets *files)
{
    (void)tree;
    if (ftex_is_sidecar(asset)) {
        const ftex_sidecar *sidecar = ftex_sidecar_in(asset);
        ftex_asset *texture =
            sidecar->texture ? sidecar->texture : ftex_asset_sibling(asset, ".ftex");
        ftex_assets_add(files, texture ? texture : sidecar->encoded);
    } else if (is_named && asset->is_build_step) {
        ftex_assets_add(files, asset->described_by);
        ftex_assets_add(files, ftex_asset_sibling(asset, FTEX_SIDECAR_SUFFIX));
        ftex_assets_add(files, ftex_asset_sibling(asset, ".ftex"));
    }
}

const ftex_project_reader ftex_forge_reader = {
    .types = types,
    .type_count = FTEX_COUNT(types),
    .rules = &ftex_forge_rules,
    .link = link_files,
    .gather = gather,
    .leads_to = leads_to,
    .depends_on = depends_on,
    .describe = ftex_forge_describe,
    .check = ftex_check_fmat,
};
