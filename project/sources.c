#include "project/sources.h"

#include <string.h>
#include <strings.h>

#include "inspect/image/image.h"
#include "project/reader.h"
#include "support/base/path.h"

typedef struct route {
    const char *folder; /* absolute */
    const ftex_mapping *mapping;
    const ftex_asset *settings; /* or NULL, if the user states it */
    char *source, *output;      /* absolute */
    size_t number;
    bool lacks_sources;
} route;

typedef struct route_list {
    route **items;
    size_t count;
} route_list;

/* One of the routes that have a side at a folder. */
typedef struct stop {
    route *along;
    struct stop *next, *made_before;
    char *key;
} stop;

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
    route_list routes;
    ftex_table stated; /* the folders whose stated mappings are among the routes */
    ftex_table stops; /* by the folded path of a route's side, as it is named and as it really is */
    stop *last_stop;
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

static void add_stop(ftex_mappings *all, route *along, const char *absolute)
{
    stop *added = ftex_alloc(sizeof *added);
    *added = (stop){along, NULL, all->last_stop, ftex_fold_case(absolute, strlen(absolute))};
    added->next = ftex_table_put(&all->stops, added->key, added);
    all->last_stop = added;
}

static void add_route(ftex_tree *tree, const char *folder, const ftex_mapping *mapping,
                      const ftex_asset *settings)
{
    ftex_mappings *all = mappings_of(tree);
    route *along = ftex_alloc(sizeof *along);
    *along = (route){.folder = folder,
                     .mapping = mapping,
                     .settings = settings,
                     .source = ftex_path_resolve(folder, mapping->source_dir),
                     .output = ftex_path_resolve(folder, mapping->output_dir),
                     .number = all->routes.count};
    FTEX_PUSH(all->routes.items, all->routes.count, along);
    const char *sides[] = {along->source, along->output};
    for (size_t i = 0; i < FTEX_COUNT(sides); i++) {
        add_stop(all, along, sides[i]);
        add_stop(all, along, ftex_tree_real_path(tree, sides[i]));
    }
}

void ftex_add_mapping(ftex_tree *tree, const ftex_asset *settings, const ftex_mapping *mapping)
{
    add_route(tree, settings->folder->absolute, mapping, settings);
    tree->mappings->sources.of = tree->mappings->outputs.of = NULL;
}

void ftex_free_mappings(ftex_tree *tree)
{
    ftex_mappings *all = tree->mappings;
    if (!all)
        return;
    for (stop *last = all->last_stop, *before; last; last = before) {
        before = last->made_before;
        free(last->key);
        free(last);
    }
    for (size_t i = 0; i < all->routes.count; i++) {
        free(all->routes.items[i]->source);
        free(all->routes.items[i]->output);
        free(all->routes.items[i]);
    }
    free(all->routes.items);
    ftex_table_free(&all->stated);
    ftex_table_free(&all->stops);
    free(all->sources.items);
    free(all->outputs.items);
    free(all);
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
    const char *here = to_output ? along->source : along->output;
    const char *there = to_output ? along->output : along->source;
    const char *below = way_down_one_side(here, there, folder->absolute);
    if (!below)
        below = way_down_one_side(ftex_tree_real_path(tree, here), ftex_tree_real_path(tree, there),
                                  ftex_tree_real_path(tree, folder->absolute));
    return below ? ftex_path_resolve(there, below) : NULL;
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

/* The folder of the user's mappings that count for another, or NULL. They are routes afterwards. */
static const char *take_stated_mappings(ftex_tree *tree, const ftex_folder *folder)
{
    ftex_mappings *all = tree->mappings;
    const ftex_stated_mappings stated =
        all->find_stated ? all->find_stated(all->context, folder) : (ftex_stated_mappings){0};
    if (!stated.count ||
        (folder->archive && !ftex_path_below(folder->archive->absolute, stated.folder)))
        return NULL;
    if (!ftex_table_put(&all->stated, stated.folder, all))
        for (size_t i = 0; i < stated.count; i++)
            add_route(tree, stated.folder, &stated.items[i], NULL);
    return stated.folder;
}

/* Adds the routes that have a side at an absolute folder, or above it. */
static void add_routes_over(const ftex_mappings *all, const char *absolute, route_list *found)
{
    char *key = ftex_fold_case(absolute, strlen(absolute));
    for (char *end = key + strlen(key); end; end = strrchr(key, '/')) {
        *end = '\0';
        for (const stop *at = ftex_table_get(&all->stops, key); at; at = at->next)
            FTEX_PUSH(found->items, found->count, at->along);
    }
    free(key);
}

static int by_precedence(const void *left, const void *right)
{
    const route *a = *(route *const *)left, *b = *(route *const *)right;
    if (!a->settings != !b->settings)
        return a->settings ? 1 : -1;
    return (a->number > b->number) - (a->number < b->number);
}

static const counterparts *counterparts_of(ftex_tree *tree, ftex_folder *folder, bool to_output)
{
    ftex_mappings *all = mappings_of(tree);
    counterparts *list = to_output ? &all->outputs : &all->sources;
    if (list->of == folder)
        return list;
    free(list->items);
    *list = (counterparts){.of = folder};
    const char *stated_in = take_stated_mappings(tree, folder);
    route_list near = {0};
    if (all->routes.count) {
        add_routes_over(all, folder->absolute, &near);
        add_routes_over(all, ftex_tree_real_path(tree, folder->absolute), &near);
    }
    if (near.count)
        qsort(near.items, near.count, sizeof(route *), by_precedence);
    for (size_t i = 0; i < near.count; i++) {
        route *along = near.items[i];
        const bool counts = along->settings ? along->settings->folder->archive == folder->archive
                                            : along->folder == stated_in;
        if (counts && (i == 0 || along != near.items[i - 1]))
            add_counterpart(tree, along, folder, to_output, list);
    }
    free(near.items);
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

ftex_asset *ftex_find_only_output(ftex_tree *tree, ftex_folder *near, const char *path)
{
    const route_list *routes = &mappings_of(tree)->routes;
    ftex_asset *only = NULL;
    for (size_t i = 0; i < routes->count; i++) {
        const route *along = routes->items[i];
        if (!along->settings || along->settings->folder->top != near->top)
            continue;
        ftex_folder *outputs = ftex_table_get(&tree->by_absolute, along->output);
        outputs = outputs ? outputs : go_to(tree, near, along->output);
        ftex_asset *output = outputs ? ftex_tree_follow(tree, outputs, path, NULL, NULL) : NULL;
        if (output && only && output != only)
            return NULL;
        only = output ? output : only;
    }
    return only;
}

void ftex_list_absent_sources(const ftex_tree *tree, ftex_strings *problems)
{
    for (size_t i = 0; tree->mappings && i < tree->mappings->routes.count; i++) {
        const route *along = tree->mappings->routes.items[i];
        char *path =
            along->lacks_sources && along->settings ? ftex_asset_path(along->settings) : NULL;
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
