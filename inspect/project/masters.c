#include "inspect/project/masters.h"

#include <string.h>
#include <strings.h>

#include "support/base/path.h"
#include "support/base/text.h"

static const char *const master_suffixes[] = {".png", ".jpg", ".jpeg", ".tga", ".bmp"};

typedef struct route {
    const char *folder; /* absolute */
    const ftex_mapping *mapping;
    const ftex_asset *pipeline; /* or NULL */
} route;

/* What the user states comes first. */
static route route_at(const ftex_tree *tree, const ftex_stated_mappings *stated, size_t index)
{
    if (index < stated->count)
        return (route){stated->folder, &stated->items[index], NULL};
    const ftex_asset *pipeline = tree->pipelines[index - stated->count];
    return (route){pipeline->folder->absolute, &pipeline->facts->mapping, pipeline};
}

/* The way down from one absolute folder to another, or NULL. Letter case is ignored, as it is where
 * the setting may have been written. */
static const char *way_down(const char *outer, const char *inner)
{
    size_t length = strlen(outer);
    return strncasecmp(inner, outer, length) != 0 || (inner[length] && inner[length] != '/')
               ? NULL
               : inner + length + (inner[length] == '/');
}

/* Either side of a route may lie inside the other, and then the inner one claims a folder. */
static const char *way_down_one_side(const char *here, const char *there, const char *folder)
{
    return way_down(there, folder) && strlen(there) >= strlen(here) ? NULL : way_down(here, folder);
}

/* The way from a folder to its counterpart on the route's other side, or NULL if it has none. Links
 * may stand for either side or for a folder in it, so it goes by names and then by real paths. */
static char *way_across(ftex_tree *tree, route along, const ftex_folder *folder, bool to_output)
{
    if (ftex_facts_of(along.pipeline)->refusal)
        return NULL;
    char *source = ftex_path_resolve(along.folder, along.mapping->source_dir);
    char *output = ftex_path_resolve(along.folder, along.mapping->output_dir);
    const char *here = to_output ? source : output, *there = to_output ? output : source;
    const char *below = way_down_one_side(here, there, folder->absolute);
    if (!below)
        below = way_down_one_side(ftex_tree_real_path(tree, here), ftex_tree_real_path(tree, there),
                                  ftex_tree_real_path(tree, folder->absolute));
    char *counterpart = below ? ftex_path_resolve(there, below) : NULL;
    char *way = below ? ftex_path_between(folder->absolute, counterpart) : NULL;
    free(counterpart);
    free(source);
    free(output);
    return way;
}

/* A name to follow with another suffix: the asset's stem, and an extension. Owned. */
static char *path_of_namesake(const char *way, const ftex_asset *asset)
{
    return ftex_sprintf("%s/%.*s.png", way, (int)(asset->suffix - asset->name), asset->name);
}

/* The pipeline names a sidecar after its master. So what the sidecar states chooses among masters
 * of that stem, and counts for another stem only if there is none: it may be a copy of another's.
 */
static void look_for_master(ftex_tree *tree, const ftex_asset *asset, const char *way,
                            ftex_lineage *found)
{
    char *path = path_of_namesake(way, asset);
    for (size_t i = 0; i < FTEX_COUNT(master_suffixes); i++) {
        const ftex_asset *master =
            ftex_tree_follow(tree, asset->folder, path, master_suffixes[i], NULL);
        found->is_ambiguous |= master && found->source;
        found->source = master ? master : found->source;
    }
    free(path);
    const char *name = ftex_facts_of(asset)->sidecar.source;
    path = name ? ftex_path_join(way, ftex_path_name(name)) : NULL;
    const ftex_asset *stated =
        path ? ftex_tree_follow(tree, asset->folder, path, NULL, NULL) : NULL;
    free(path);
    if (stated && stated->kind == FTEX_ASSET_IMAGE &&
        (!found->source || ftex_same_stem(stated, found->source))) {
        found->source = stated;
        found->is_ambiguous = false;
    }
}

ftex_lineage ftex_lineage_beside(const ftex_asset *asset)
{
    const ftex_asset *sidecar = ftex_sidecar_of(asset), *named = sidecar ? sidecar : asset;
    bool is_ftex = ftex_path_ends_with(asset->name, ".ftex");
    bool is_engines = is_ftex || asset == sidecar || ftex_is_intermediate(asset);
    ftex_lineage found = {.is_known = is_engines};
    named = is_engines ? named : asset;
    found.source = ftex_facts_of(named)->image;
    for (size_t role = 0; role < FTEX_ROLES && !found.source; role++) {
        const ftex_link *use = ftex_facts_of(asset)->uses[role];
        if (use && use->file && use->file->kind == FTEX_ASSET_IMAGE &&
            (!sidecar || use->sidecar == sidecar))
            found.source = use->file;
    }
    if (found.source)
        return found;
    for (const ftex_asset *other = named->namesake; other != named; other = other->namesake)
        if (other->kind == FTEX_ASSET_IMAGE && ftex_same_stem(named, other)) {
            found.is_ambiguous |= found.source != NULL;
            found.source = other;
        }
    found.source = found.is_ambiguous ? NULL : found.source;
    return found;
}

static bool leads_to_folder(ftex_tree *tree, ftex_folder *from, const char *way)
{
    char *inside = ftex_path_join(way, ".");
    bool leads = ftex_tree_follow_to_folder(tree, from, inside);
    free(inside);
    return leads;
}

static bool has_source_folder(route along)
{
    char *source = ftex_path_resolve(along.folder, along.mapping->source_dir);
    ftex_file_info info;
    ftex_error ignored;
    bool exists = ftex_os_stat(source, &info, &ignored);
    free(source);
    return exists;
}

ftex_lineage ftex_find_master(ftex_tree *tree, const ftex_asset *asset,
                              const ftex_stated_mappings *stated)
{
    const ftex_asset *sidecar = ftex_sidecar_of(asset), *named = sidecar ? sidecar : asset;
    ftex_lineage none = {0};
    for (size_t i = 0; i < stated->count + tree->pipeline_count; i++) {
        route along = route_at(tree, stated, i);
        char *way = way_across(tree, along, named->folder, false);
        if (!way)
            continue;
        ftex_lineage found = {.pipeline = along.pipeline, .is_known = true};
        look_for_master(tree, named, way, &found);
        if (!found.source && !leads_to_folder(tree, named->folder, way) &&
            !has_source_folder(along))
            none.absent_folder = along.mapping->source_dir;
        free(way);
        if (found.source) {
            found.source = found.is_ambiguous ? NULL : found.source;
            return found;
        }
    }
    return none;
}

ftex_lineage ftex_lineage_of(const ftex_asset *asset, ftex_lineage master)
{
    ftex_lineage beside = ftex_lineage_beside(asset);
    master.copy = beside.source;
    return master.is_known ? master : beside;
}

static void add_namesakes(const ftex_asset *member, ftex_assets *made)
{
    ftex_asset *other = member->namesake;
    for (bool more = true; more; other = other->namesake) {
        if ((other->kind == FTEX_ASSET_TEXTURE || other->kind == FTEX_ASSET_SIDECAR) &&
            ftex_same_stem(member, other))
            ftex_assets_add(made, other);
        more = other != member;
    }
}

void ftex_add_made_from(ftex_tree *tree, const ftex_asset *image,
                        const ftex_stated_mappings *stated, ftex_assets *made)
{
    static const char *const suffixes[] = {FTEX_SIDECAR_SUFFIX, ".ftex", ".ktx2", ".dds"};
    add_namesakes(image, made);
    for (size_t i = 0; i < stated->count + tree->pipeline_count; i++) {
        char *way = way_across(tree, route_at(tree, stated, i), image->folder, true);
        char *path = way ? path_of_namesake(way, image) : NULL;
        for (size_t j = 0; path && j < FTEX_COUNT(suffixes); j++)
            ftex_assets_add(made, ftex_tree_follow(tree, image->folder, path, suffixes[j], NULL));
        free(path);
        free(way);
    }
}

bool ftex_is_mip_copy(ftex_tree *tree, const ftex_asset *image)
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
