#include "project/sources.h"

#include <string.h>
#include <strings.h>

#include "inspect/image/image.h"
#include "project/reader.h"
#include "support/base/path.h"

typedef struct route {
    const char *folder; /* absolute */
    const ftex_mapping *mapping;
    const ftex_asset *settings; /* or NULL */
    bool lacks_sources;
} route;

/* The folders that one is mapped to, in one direction. Assets come folder by folder, so the latest
 * is worth keeping. */
typedef struct counterparts {
    const ftex_folder *of;
    struct counterpart {
        ftex_folder *folder;
        const ftex_asset *settings;
    } * items;
    size_t count;
} counterparts;

typedef struct ftex_mappings {
    ftex_mapping_finder *find_stated;
    void *context;
    route *routes;
    size_t route_count;
    counterparts sources, outputs;
} ftex_mappings;

void ftex_mapping_free(ftex_mapping *mapping)
{
    free(mapping->source_dir);
    free(mapping->output_dir);
}

static ftex_mappings *mappings_of(ftex_tree *tree)
{
    if (!tree->mappings)
        tree->mappings = ftex_alloc_zeroed(1, sizeof *tree->mappings);
    return tree->mappings;
}

void ftex_use_stated_mappings(ftex_tree *tree, ftex_mapping_finder *find, void *context)
{
    mappings_of(tree)->find_stated = find;
    tree->mappings->context = context;
}

void ftex_add_mapping(ftex_tree *tree, const ftex_asset *settings, const ftex_mapping *mapping)
{
    ftex_mappings *all = mappings_of(tree);
    FTEX_PUSH(all->routes, all->route_count,
              (route){settings->folder->absolute, mapping, settings, false});
    all->sources.of = all->outputs.of = NULL;
}

void ftex_free_mappings(ftex_tree *tree)
{
    if (!tree->mappings)
        return;
    free(tree->mappings->routes);
    free(tree->mappings->sources.items);
    free(tree->mappings->outputs.items);
    free(tree->mappings);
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

/* A folder's counterpart on the route's other side, as an absolute path; or NULL if it has none.
 * Links may stand for either side or for a folder in it, so it goes by names, then by real paths.
 */
static char *across(ftex_tree *tree, const route *along, const ftex_folder *folder, bool to_output)
{
    char *source = ftex_path_resolve(along->folder, along->mapping->source_dir);
    char *output = ftex_path_resolve(along->folder, along->mapping->output_dir);
    const char *here = to_output ? source : output, *there = to_output ? output : source;
    const char *below = way_down_one_side(here, there, folder->absolute);
    if (!below)
        below = way_down_one_side(ftex_tree_real_path(tree, here), ftex_tree_real_path(tree, there),
                                  ftex_tree_real_path(tree, folder->absolute));
    char *counterpart = below ? ftex_path_resolve(there, below) : NULL;
    free(source);
    free(output);
    return counterpart;
}

static ftex_folder *go_to(ftex_tree *tree, ftex_folder *from, const char *absolute)
{
    char *way = ftex_path_between(from->absolute, absolute), *inside = ftex_path_join(way, ".");
    ftex_folder *folder = ftex_tree_follow_to_folder(tree, from, inside);
    free(inside);
    free(way);
    return folder;
}

bool ftex_mapped_folder_exists(ftex_tree *tree, const char *start, const char *folder)
{
    char *absolute = ftex_path_resolve(start, folder);
    ftex_folder *from = ftex_table_get(&tree->by_absolute, start);
    ftex_file_info info;
    ftex_error ignored;
    const bool exists = ftex_store_stat(absolute, &info, &ignored)
                            ? info.kind == FTEX_FILE_FOLDER
                            : from && go_to(tree, from, absolute);
    free(absolute);
    return exists;
}

static void add_counterpart(ftex_tree *tree, route *along, ftex_folder *folder, bool to_output,
                            counterparts *list)
{
    char *absolute = across(tree, along, folder, to_output);
    ftex_folder *other = absolute ? go_to(tree, folder, absolute) : NULL;
    if (other)
        FTEX_PUSH(list->items, list->count, (struct counterpart){other, along->settings});
    else if (absolute && !to_output && !along->lacks_sources)
        along->lacks_sources =
            !ftex_mapped_folder_exists(tree, along->folder, along->mapping->source_dir);
    free(absolute);
}

static const counterparts *counterparts_of(ftex_tree *tree, ftex_folder *folder, bool to_output)
{
    ftex_mappings *all = mappings_of(tree);
    counterparts *list = to_output ? &all->outputs : &all->sources;
    if (list->of == folder)
        return list;
    free(list->items);
    *list = (counterparts){.of = folder};
    const ftex_stated_mappings stated =
        all->find_stated ? all->find_stated(all->context, folder) : (ftex_stated_mappings){0};
    const bool is_near =
        stated.count &&
        (!folder->archive || ftex_path_below(folder->archive->absolute, stated.folder));
    for (size_t i = 0; is_near && i < stated.count; i++)
        add_counterpart(tree, &(route){.folder = stated.folder, .mapping = &stated.items[i]},
                        folder, to_output, list);
    for (size_t i = 0; i < all->route_count; i++)
        if (all->routes[i].settings->folder->archive == folder->archive)
            add_counterpart(tree, &all->routes[i], folder, to_output, list);
    return list;
}

/* A Photoshop file often lies beside the image that is exported from it. */
static bool may_be_source(const ftex_asset *asset)
{
    return asset->kind == FTEX_ASSET_IMAGE && ftex_is_image_name(asset->suffix);
}

static ftex_mapped_source source_in(const ftex_folder *folder, const ftex_asset *output,
                                    const char *stated)
{
    ftex_mapped_source found = {0};
    const ftex_asset *ring = ftex_folder_namesake(folder, output);
    bool is_exact = false;
    FTEX_EACH_NAMESAKE(image, ring)
    {
        if (!may_be_source(image) || ftex_same_stem(image, output) < is_exact)
            continue;
        found.is_ambiguous = found.image && ftex_same_stem(image, output) == is_exact;
        found.image = image;
        is_exact = ftex_same_stem(image, output);
    }
    const ftex_asset *named = stated ? ftex_folder_file(folder, ftex_path_name(stated)) : NULL;
    if (named && named->kind == FTEX_ASSET_IMAGE &&
        (!found.image || ftex_same_stem(named, found.image)))
        return (ftex_mapped_source){.image = named};
    found.image = found.is_ambiguous ? NULL : found.image;
    return found;
}

ftex_mapped_source ftex_find_mapped_source(ftex_tree *tree, const ftex_asset *output,
                                           const char *stated)
{
    const counterparts *folders = counterparts_of(tree, output->folder, false);
    for (size_t i = 0; i < folders->count; i++) {
        ftex_mapped_source found = source_in(folders->items[i].folder, output, stated);
        found.settings = folders->items[i].settings;
        if (found.image || found.is_ambiguous)
            return found;
    }
    return (ftex_mapped_source){0};
}

static bool is_made(const ftex_asset *asset)
{
    return asset->kind == FTEX_ASSET_TEXTURE || (asset->type && asset->type->describes_its_stem);
}

void ftex_add_made_from(ftex_tree *tree, const ftex_asset *image, ftex_assets *made)
{
    FTEX_EACH_NAMESAKE(other, image)
    {
        ftex_assets_add(made, is_made(other) && ftex_same_stem(image, other) ? other : NULL);
    }
    const counterparts *folders = counterparts_of(tree, image->folder, true);
    for (size_t i = 0; i < folders->count; i++) {
        const ftex_asset *ring = ftex_folder_namesake(folders->items[i].folder, image);
        FTEX_EACH_NAMESAKE(other, ring)
        {
            ftex_assets_add(made, is_made(other) ? other : NULL);
        }
    }
}

void ftex_list_absent_sources(const ftex_tree *tree, ftex_strings *problems)
{
    for (size_t i = 0; tree->mappings && i < tree->mappings->route_count; i++) {
        const route *along = &tree->mappings->routes[i];
        char *path = along->lacks_sources ? ftex_asset_path(along->settings) : NULL;
        if (path)
            ftex_strings_adopt(
                problems, ftex_sprintf("%s: source_dir \"%s\" does not exist, though its outputs "
                                       "do; correct it, or give --no-sources",
                                       path, along->mapping->source_dir));
        free(path);
    }
}

const ftex_asset *ftex_image_beside(const ftex_asset *asset, bool *is_ambiguous)
{
    const ftex_asset *image = NULL;
    *is_ambiguous = false;
    FTEX_EACH_NAMESAKE(other, asset)
    {
        if (other != asset && may_be_source(other) && ftex_same_stem(asset, other)) {
            *is_ambiguous |= image != NULL;
            image = other;
        }
    }
    return *is_ambiguous ? NULL : image;
}
