#include "project/tree.h"

#include <string.h>
#include <strings.h>

#include "project/names.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/links.h"
#include "support/os/parallel.h"
#include "support/os/search.h"

/* The key of a name's stem. Nearly all are short and ASCII, and need no allocation. */
typedef struct stem_key {
    char *text;
    char room[256];
} stem_key;

static void fold_stem(stem_key *key, const char *name, size_t length)
{
    uint8_t seen = length < sizeof key->room ? 0 : 0x80;
    for (size_t i = 0; i < length && seen < 0x80; i++) {
        seen |= (uint8_t)name[i];
        key->room[i] = (char)(name[i] >= 'A' && name[i] <= 'Z' ? name[i] | 32 : name[i]);
    }
    key->text = seen < 0x80 ? key->room : ftex_fold_case(name, length);
    key->room[seen < 0x80 ? length : 0] = '\0';
}

static void free_stem(stem_key *key)
{
    if (key->text != key->room)
        free(key->text);
}

static ftex_asset *add_asset(ftex_folder *folder, const char *name, ftex_name_meaning meaning)
{
    size_t size = strlen(name) + 1, stem_length = (size_t)(ftex_suffix_of(name) - name);
    stem_key stem;
    fold_stem(&stem, name, stem_length);
    size_t stem_size = strlen(stem.text) + 1;
    ftex_asset *asset = ftex_alloc(sizeof *asset + size + stem_size);
    *asset = (ftex_asset){.kind = meaning.kind,
                          .reader = meaning.reader,
                          .type = meaning.type,
                          .folder = folder,
                          .namesake = asset};
    memcpy(asset->name, name, size);
    asset->suffix = asset->name + stem_length;
    ftex_asset *ring =
        ftex_table_put(&folder->stems, memcpy(asset->name + size, stem.text, stem_size), asset);
    if (ring) {
        asset->namesake = ring->namesake;
        ring->namesake = asset;
    }
    free_stem(&stem);
    ftex_assets_add(&folder->assets, asset);
    return asset;
}

/* A folder that has its assets, but no place in the tree yet. */
typedef struct contents {
    ftex_folder *folder;
    bool has_config, has_settings, has_cmake_cache, has_cmake_lists, is_in_archive;
    bool is_repository, is_checkout; /* a submodule or work tree is only the latter */
} contents;

static void note_entry(void *context, const char *name, ftex_file_kind file_kind, bool is_link)
{
    contents *list = context;
    bool is_folder = file_kind == FTEX_FILE_FOLDER;
    if (!list->is_in_archive && ftex_is_version_control(name)) {
        list->is_checkout = true;
        list->is_repository |= is_folder;
    }
    list->has_config |= name[0] == '.' && strcmp(name, FTEX_CONFIG_NAME) == 0;
    list->has_cmake_cache |= name[0] == 'C' && strcmp(name, "CMakeCache.txt") == 0;
    list->has_cmake_lists |= name[0] == 'C' && strcmp(name, "CMakeLists.txt") == 0;
    const ftex_name_meaning meaning =
        is_folder ? (ftex_name_meaning){.kind = FTEX_ASSET_FOLDER} : ftex_meaning_of(name);
    list->has_settings |= meaning.type && meaning.type->stands_for && !meaning.reader->is_root;
    if (meaning.kind && !ftex_is_resource_fork(name))
        add_asset(list->folder, name, meaning)->is_link = is_link;
}

/* It holds far more than any one project. */
static bool is_home(const ftex_folder *folder)
{
    const char *home = getenv("HOME") ? getenv("HOME") : getenv("USERPROFILE");
    char *real = home ? ftex_os_real_path(home) : NULL;
    bool same = real && strcmp(real, folder->absolute) == 0;
    free(real);
    return same;
}

static ftex_asset *look_up(const ftex_folder *folder, const char *name, bool wants_folder);

/* Outside its engine's project, a .mat or .meta file may be anything. */
static void forget_foreign_type(ftex_asset *asset)
{
    if (asset->reader && asset->reader->is_root && asset->reader != asset->folder->engine) {
        asset->kind = FTEX_ASSET_OTHER;
        asset->reader = NULL;
        asset->type = NULL;
    }
}

static void find_engine(ftex_folder *folder)
{
    folder->engine = folder->above ? folder->above->engine : NULL;
    folder->engine_root = folder->above ? folder->above->engine_root : NULL;
    const ftex_project_reader *own = NULL;
    for (size_t i = 0; i < ftex_reader_count && !own; i++)
        own = ftex_readers[i]->is_root && ftex_readers[i]->is_root(folder) ? ftex_readers[i] : NULL;
    if (own && !is_home(folder)) {
        folder->engine = own;
        folder->engine_root = folder;
    } else if (folder->engine && folder->engine->leaves_out && folder->engine->leaves_out(folder)) {
        folder->is_left_out = true;
        folder->engine = NULL;
        folder->engine_root = NULL;
    }
    for (size_t i = 0; i < folder->assets.count; i++)
        forget_foreign_type(folder->assets.items[i]);
}

static void place_folder(const ftex_tree *tree, ftex_folder *folder, ftex_folder *parent,
                         const contents *list)
{
    folder->configured = list->has_config ? folder : parent ? parent->configured : NULL;
    folder->is_left_out = list->has_cmake_cache && !list->has_cmake_lists;
    folder->archive = !list->is_in_archive        ? NULL
                      : parent && parent->archive ? parent->archive
                                                  : folder;
    /* A submodule is part of the project around it. What ships in an archive stands alone. */
    bool is_root =
        folder->archive == folder || (list->is_checkout && !(parent && parent->repository));
    folder->above = is_root ? NULL : parent;
    folder->repository = is_root ? folder : parent ? parent->repository : NULL;
    folder->top = folder->above ? parent->top : NULL;
    find_engine(folder);
    bool may_be_top = is_root || list->has_config || list->has_settings || folder->engine ||
                      strcmp(folder->absolute, tree->working_folder) == 0;
    if (!folder->top && may_be_top && (parent || list->is_repository) && !is_home(folder))
        folder->top = folder;
    if (parent && folder->top && folder->top != folder) {
        const ftex_asset *entry = look_up(parent, ftex_path_name(folder->absolute), true);
        folder->is_linked = parent->is_linked || (entry && entry->is_link);
    }
}

static ftex_folder *open_parent(ftex_tree *tree, const ftex_folder *folder);

void *ftex_tree_digest(const ftex_listing *listing)
{
    contents *list = ftex_alloc(sizeof *list);
    *list = (contents){.folder = ftex_alloc_zeroed(1, sizeof *list->folder),
                       .is_in_archive = listing->is_in_archive};
    ftex_listing_visit(listing, note_entry, list);
    return list;
}

/* A folder that cannot be listed counts as empty. */
static contents *read_contents(const char *shown)
{
    char *path = ftex_path_join(shown, ".");
    ftex_listing listing = ftex_list_folder(path);
    contents *list = ftex_tree_digest(&listing);
    free(listing.entries.data);
    free(path);
    return list;
}

static void free_folder(ftex_folder *folder)
{
    for (size_t i = 0; i < folder->assets.count; i++)
        free(folder->assets.items[i]);
    free(folder->assets.items);
    free(folder->unlinked.items);
    free(folder->waiting.items);
    free(folder->absolute);
    free(folder->shown);
    ftex_table_free(&folder->stems);
    free(folder);
}

/* Takes over all three; the contents may be NULL. */
static ftex_folder *open_folder(ftex_tree *tree, char *absolute, char *shown, contents *list)
{
    ftex_folder *folder = ftex_table_get(&tree->by_absolute, absolute);
    if (folder) {
        free(absolute);
        free(shown);
        if (list)
            free_folder(list->folder);
    } else {
        list = list ? list : read_contents(shown);
        folder = list->folder;
        folder->absolute = absolute;
        folder->shown = shown;
        ftex_table_put(&tree->by_absolute, absolute, folder);
        FTEX_PUSH(tree->folders, tree->folder_count, folder);
        place_folder(tree, folder, list->is_repository ? NULL : open_parent(tree, folder), list);
    }
    free(list);
    return folder;
}

static ftex_folder *open_parent(ftex_tree *tree, const ftex_folder *folder)
{
    char *absolute = ftex_path_folder(folder->absolute);
    if (absolute[0] && strcmp(absolute, folder->absolute) != 0)
        return open_folder(tree, absolute, ftex_path_parent(folder->shown), NULL);
    free(absolute);
    return NULL;
}

char *ftex_tree_absolute_folder(ftex_tree *tree, const char *path)
{
    if (!tree->working_folder) {
        char *real = ftex_os_real_path(".");
        tree->working_folder = real ? real : ftex_copy("/");
    }
    char *folder = ftex_path_folder(path);
    size_t anchor = ftex_path_anchor_length(folder);
    char *start = ftex_sprintf("%.*s/.", (int)anchor - (anchor == 1), folder);
    char *real = anchor ? ftex_os_real_path(start) : NULL;
    char *absolute = real ? ftex_path_resolve(real, folder + anchor + strspn(folder + anchor, "/"))
                          : ftex_path_resolve(tree->working_folder, folder);
    free(folder);
    free(start);
    free(real);
    return absolute;
}

ftex_folder *ftex_tree_folder_of(ftex_tree *tree, const char *path)
{
    size_t length = ftex_path_folder_length(path);
    if (!tree->recent || strncmp(tree->recent->shown, path, length) != 0 ||
        tree->recent->shown[length])
        tree->recent =
            open_folder(tree, ftex_tree_absolute_folder(tree, path), ftex_path_folder(path), NULL);
    return tree->recent;
}

ftex_folder *ftex_tree_take_note(ftex_tree *tree, const char *folder, void *digested)
{
    char *inside = ftex_path_join(folder, ".");
    ftex_folder *noted = open_folder(tree, ftex_tree_absolute_folder(tree, inside),
                                     ftex_path_folder(inside), digested);
    free(inside);
    return noted;
}

/* In a ring, the file or folder with that very stem and suffix, else the first alike. */
static ftex_asset *pick(ftex_asset *ring, const char *stem, size_t stem_length, const char *suffix,
                        bool wants_folder)
{
    ftex_asset *alike = NULL, *asset = ring;
    do {
        asset = asset->namesake;
        if ((asset->kind == FTEX_ASSET_FOLDER) != wants_folder ||
            strcasecmp(asset->suffix, suffix) != 0)
            continue;
        if (strncmp(asset->name, stem, stem_length) == 0 &&
            strcmp(asset->name + stem_length, suffix) == 0)
            return asset;
        if (!alike || strcmp(asset->name, alike->name) < 0)
            alike = asset;
    } while (asset != ring);
    return alike;
}

static ftex_asset *ring_of(const ftex_folder *folder, const char *name, const char *suffix)
{
    stem_key stem;
    fold_stem(&stem, name, (size_t)(suffix - name));
    ftex_asset *ring = ftex_table_get(&folder->stems, stem.text);
    free_stem(&stem);
    return ring;
}

static ftex_asset *look_up(const ftex_folder *folder, const char *name, bool wants_folder)
{
    const char *suffix = ftex_suffix_of(name);
    ftex_asset *ring = ring_of(folder, name, suffix);
    return ring ? pick(ring, name, (size_t)(suffix - name), suffix, wants_folder) : NULL;
}

ftex_asset *ftex_folder_file(const ftex_folder *folder, const char *name)
{
    return look_up(folder, name, false);
}

bool ftex_folder_has_folder(const ftex_folder *folder, const char *name)
{
    return look_up(folder, name, true);
}

ftex_asset *ftex_folder_namesake(const ftex_folder *folder, const ftex_asset *asset)
{
    return ring_of(folder, asset->name, asset->suffix);
}

ftex_asset *ftex_asset_companion(const ftex_asset *asset, const char *suffix)
{
    ftex_asset *ring = ring_of(asset->folder, asset->name, asset->name + strlen(asset->name));
    return ring ? pick(ring, asset->name, strlen(asset->name), suffix, false) : NULL;
}

ftex_asset *ftex_asset_sibling(const ftex_asset *asset, const char *suffix)
{
    return pick(asset->namesake, asset->name, (size_t)(asset->suffix - asset->name), suffix, false);
}

bool ftex_has_suffix(const ftex_asset *asset, const char *suffix)
{
    return strcasecmp(asset->suffix, suffix) == 0;
}

bool ftex_same_stem(const ftex_asset *a, const ftex_asset *b)
{
    ptrdiff_t length = a->suffix - a->name;
    return length == b->suffix - b->name && memcmp(a->name, b->name, (size_t)length) == 0;
}

const char *ftex_tree_real_path(ftex_tree *tree, const char *absolute)
{
    char *real = ftex_table_get(&tree->real_paths, absolute);
    if (real)
        return real;
    char *key = ftex_copy(absolute);
    real = ftex_os_real_path(absolute);
    real = real ? real : ftex_copy(absolute);
    ftex_strings_adopt(&tree->kept, key);
    ftex_strings_adopt(&tree->kept, real);
    ftex_table_put(&tree->real_paths, key, real);
    return real;
}

static ftex_folder *real_folder(ftex_tree *tree, ftex_folder *folder)
{
    if (!folder->is_linked || !folder->top)
        return folder;
    if (!folder->real) {
        folder->real = folder;
        char *way = ftex_real_path_below(folder->top->absolute, folder->absolute);
        ftex_folder *real = way ? ftex_tree_follow_to_folder(tree, folder->top, way) : NULL;
        folder->real = real ? real : folder;
        free(way);
    }
    return folder->real;
}

ftex_asset *ftex_tree_real_asset(ftex_tree *tree, ftex_asset *asset)
{
    const ftex_folder *folder = real_folder(tree, asset->folder);
    ftex_asset *real = folder == asset->folder ? NULL : look_up(folder, asset->name, false);
    return real ? real : asset;
}

static ftex_asset *listed_asset(ftex_tree *tree, const char *path)
{
    ftex_folder *folder = ftex_tree_folder_of(tree, path);
    const char *name = ftex_path_name(path);
    ftex_asset *asset = look_up(folder, name, false);
    if (!asset)
        forget_foreign_type(asset = add_asset(folder, name, ftex_meaning_of(name)));
    return asset;
}

ftex_asset *ftex_tree_asset(ftex_tree *tree, const char *path)
{
    return ftex_tree_real_asset(tree, listed_asset(tree, path));
}

enum { LOOKUPS_PER_TASK = 1024 };

typedef struct found_assets {
    const ftex_search *search;
    ftex_folder **folders;
    ftex_asset **assets;
} found_assets;

static void look_up_found(void *context, size_t task)
{
    found_assets *all = context;
    size_t end = FTEX_MIN((task + 1) * LOOKUPS_PER_TASK, all->search->count);
    for (size_t i = task * LOOKUPS_PER_TASK; i < end; i++)
        all->assets[i] =
            look_up(all->folders[i], ftex_path_name(all->search->files[i].path), false);
}

ftex_assets ftex_tree_assets(ftex_tree *tree, const ftex_search *search)
{
    found_assets all = {search, ftex_alloc_zeroed(search->count, sizeof(ftex_folder *)),
                        ftex_alloc_zeroed(search->count, sizeof(ftex_asset *))};
    for (size_t i = 0; i < search->count; i++)
        all.folders[i] = ftex_tree_folder_of(tree, search->files[i].path);
    ftex_parallel_for(ftex_divide_up(search->count, LOOKUPS_PER_TASK), look_up_found, &all);
    ftex_assets assets = {0};
    for (size_t i = 0; i < search->count; i++)
        ftex_assets_add(&assets,
                        all.assets[i] ? all.assets[i] : listed_asset(tree, search->files[i].path));
    free(all.folders);
    free(all.assets);
    return assets;
}

static ftex_folder *enter_child(ftex_tree *tree, const ftex_asset *child, contents *list)
{
    return real_folder(tree, open_folder(tree, ftex_path_join(child->folder->absolute, child->name),
                                         ftex_asset_path(child), list));
}

typedef struct children_listed {
    const ftex_tree *tree;
    const ftex_assets *children;
    contents **lists; /* NULL for one that the tree has */
} children_listed;

static void list_child(void *context, size_t index)
{
    children_listed *all = context;
    const ftex_asset *child = all->children->items[index];
    char *absolute = ftex_path_join(child->folder->absolute, child->name);
    char *shown = ftex_table_get(&all->tree->by_absolute, absolute) ? NULL : ftex_asset_path(child);
    all->lists[index] = shown ? read_contents(shown) : NULL;
    free(shown);
    free(absolute);
}

ftex_folder **ftex_tree_enter(ftex_tree *tree, const ftex_assets *children)
{
    children_listed all = {tree, children, ftex_alloc_zeroed(children->count, sizeof(contents *))};
    ftex_parallel_for(children->count, list_child, &all);
    ftex_folder **folders = ftex_alloc_zeroed(children->count, sizeof(ftex_folder *));
    for (size_t i = 0; i < children->count; i++)
        folders[i] = enter_child(tree, children->items[i], all.lists[i]);
    free(all.lists);
    return folders;
}

static ftex_folder *enter(ftex_tree *tree, ftex_folder *folder, const char *part, bool *inexact)
{
    if (!part[0] || strcmp(part, ".") == 0)
        return folder;
    if (strcmp(part, "..") == 0)
        return open_parent(tree, folder);
    const ftex_asset *child = look_up(folder, part, true);
    if (!child)
        return NULL;
    *inexact |= strcmp(child->name, part) != 0;
    return enter_child(tree, child, NULL);
}

/* Leaves `*path` at its last part. */
static ftex_folder *enter_all(ftex_tree *tree, ftex_folder *from, const char **path, bool *inexact)
{
    if (ftex_path_is_absolute(*path))
        return NULL;
    *inexact = strchr(*path, '\\');
    for (size_t length; from && (*path)[length = strcspn(*path, "/\\")]; *path += length + 1) {
        char *part = ftex_copy_part(*path, length);
        from = enter(tree, from, part, inexact);
        free(part);
    }
    return from;
}

ftex_folder *ftex_tree_follow_to_folder(ftex_tree *tree, ftex_folder *from, const char *path)
{
    bool inexact;
    return enter_all(tree, from, &path, &inexact);
}

ftex_folder *ftex_tree_folder_of_archive(ftex_tree *tree, const ftex_folder *inside)
{
    return open_parent(tree, inside->archive);
}

ftex_asset *ftex_tree_beside_archive(ftex_tree *tree, const ftex_asset *entry)
{
    char *inside = ftex_asset_path_from(entry->folder->archive->absolute, entry);
    ftex_asset *loose = ftex_tree_follow(tree, ftex_tree_folder_of_archive(tree, entry->folder),
                                         inside, NULL, NULL);
    free(inside);
    return loose;
}

ftex_asset *ftex_tree_follow(ftex_tree *tree, ftex_folder *from, const char *path,
                             const char *suffix, bool *inexact)
{
    bool differs = false;
    from = enter_all(tree, from, &path, &differs);
    if (!from)
        return NULL;
    char *name = suffix ? ftex_path_with_extension(path, suffix) : ftex_copy(path);
    ftex_asset *asset = look_up(from, name, false);
    if (asset && inexact)
        *inexact = differs || strcmp(asset->name, name) != 0;
    free(name);
    return asset;
}

ftex_asset *ftex_tree_follow_to_unlisted(ftex_tree *tree, ftex_folder *from, const char *path)
{
    bool inexact = false;
    from = enter_all(tree, from, &path, &inexact);
    if (!from || inexact || ftex_asset_kind_of(path))
        return NULL;
    char *whole = ftex_path_join(from->shown, path);
    ftex_file_info info;
    ftex_error ignored;
    bool is_there = ftex_store_stat(whole, &info, &ignored) && info.kind == FTEX_FILE_REGULAR;
    ftex_asset *asset = is_there ? add_asset(from, path, (ftex_name_meaning){0}) : NULL;
    if (asset)
        asset->is_link = ftex_os_is_link(whole);
    free(whole);
    return asset;
}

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

int ftex_compare_speakers(const ftex_asset *a, const ftex_asset *b)
{
    const int order = a->folder == b->folder ? 0 : strcmp(b->folder->absolute, a->folder->absolute);
    return order ? order : strcmp(a->name, b->name);
}

char *ftex_asset_path(const ftex_asset *asset)
{
    return ftex_path_join(asset->folder->shown, asset->name);
}

char *ftex_asset_path_from(const char *start, const ftex_asset *asset)
{
    return ftex_folder_path_from(start, asset->folder, asset->name);
}

char *ftex_folder_path_from(const char *start, const ftex_folder *folder, const char *name)
{
    char *between = ftex_path_between(start, folder->absolute);
    char *path = ftex_path_join(between, name);
    free(between);
    return path;
}

ftex_texture *ftex_asset_header(const ftex_asset *asset)
{
    if (!asset)
        return NULL;
    char *path = ftex_asset_path(asset);
    ftex_error ignored;
    ftex_texture *texture = ftex_texture_open_header(path, &ignored);
    free(path);
    return texture;
}

bool ftex_folder_covers(const ftex_folder *folder, const ftex_folder *inner)
{
    while (inner && inner != folder)
        inner = inner->above;
    return inner;
}

void ftex_tree_clear(ftex_tree *tree)
{
    for (size_t i = 0; i < tree->folder_count; i++)
        free_folder(tree->folders[i]);
    free(tree->folders);
    free(tree->due.items);
    ftex_table_free(&tree->real_paths);
    ftex_strings_free(&tree->kept);
    free(tree->working_folder);
    ftex_table_free(&tree->by_absolute);
}
