#include "support/os/search.h"

#include <string.h>

#include "support/base/memory.h"
#include "support/base/path.h"

typedef struct walk {
    ftex_search *search;
    ftex_name_filter *wanted;
    const ftex_strings *excludes;
    size_t root_length;    /* of the prefix that is not part of a relative path */
    ftex_strings followed; /* real paths of the root and of the linked folders entered so far */
} walk;

typedef struct entry {
    uint64_t lead; /* the name's first bytes, so that sorting seldom has to fetch the path */
    char *path;
    bool is_folder, is_link;
} entry;

typedef struct listing {
    const walk *walk;
    const char *folder;
    entry *entries;
    size_t count;
    bool is_build_tree, is_source_tree;
} listing;

static uint64_t lead_of(const char *name)
{
    uint64_t lead = 0;
    for (size_t i = 0; i < sizeof lead; i++, name += *name != '\0')
        lead = lead << 8 | (uint8_t)*name;
    return lead;
}

static void note_entry(void *context, const char *name, ftex_file_kind kind, bool is_link)
{
    listing *list = context;
    list->is_build_tree |= strcmp(name, "CMakeCache.txt") == 0;
    list->is_source_tree |= strcmp(name, "CMakeLists.txt") == 0;
    bool is_folder = kind == FTEX_FILE_FOLDER;
    if (is_folder || list->walk->wanted(name))
        FTEX_PUSH(list->entries, list->count,
                  (entry){lead_of(name), ftex_path_join(list->folder, name), is_folder, is_link});
}

static int by_path(const void *left, const void *right)
{
    const entry *a = left, *b = right;
    return a->lead != b->lead ? (a->lead > b->lead) - (a->lead < b->lead)
                              : strcmp(a->path, b->path);
}

bool ftex_search_excludes(const ftex_search *search, const ftex_strings *excludes, const char *path,
                          const char *relative)
{
    for (size_t i = 0; i < excludes->count; i++) {
        const char *pattern = excludes->items[i];
        if (ftex_glob_matches(pattern, relative) ||
            (strchr(pattern, '/') && ftex_glob_matches(pattern, path)))
            return true;
    }
    return search->leaves_out && search->leaves_out(search->context, path);
}

static bool is_left_out(const walk *state, const entry *item)
{
    const char *name = ftex_path_name(item->path);
    return (item->is_folder && (name[0] == '.' || strcmp(name, "node_modules") == 0)) ||
           ftex_is_resource_fork(name) ||
           ftex_search_excludes(state->search, state->excludes, item->path,
                                item->path + state->root_length);
}

static char *real_prefix(const char *folder)
{
    char *real = ftex_os_real_path(folder), *prefix = real ? ftex_path_join(real, "") : NULL;
    free(real);
    return prefix;
}

/* False for a folder that was entered already or lies above one that was: a loop. */
static bool follow_once(walk *state, const char *folder)
{
    char *prefix = real_prefix(folder);
    if (!prefix)
        return true;
    for (size_t i = 0; i < state->followed.count; i++)
        if (strncmp(state->followed.items[i], prefix, strlen(prefix)) == 0) {
            free(prefix);
            return false;
        }
    ftex_strings_adopt(&state->followed, prefix);
    return true;
}

/* Takes over the path. */
static void add_file(ftex_search *search, char *path, size_t root_length, bool named)
{
    FTEX_PUSH(search->files, search->count, (ftex_found){path, path + root_length, named});
}

static void add_folder(walk *state, const char *folder, bool is_root)
{
    ftex_search *search = state->search;
    listing list = {.walk = state, .folder = folder};
    ftex_error error;
    if (!(search->list ? search->list(search->context, folder, note_entry, &list, &error)
                       : ftex_os_list(folder, note_entry, &list, &error)))
        ftex_strings_adopt(&search->problems, ftex_sprintf("%s: %s", folder, error.message));
    if (list.count)
        qsort(list.entries, list.count, sizeof *list.entries, by_path);

    bool skip = list.is_build_tree && !list.is_source_tree && !is_root;
    search->skipped += skip;
    for (size_t i = 0; i < list.count && !skip; i++) {
        entry *item = &list.entries[i];
        if (is_left_out(state, item) ||
            (item->is_folder && item->is_link && !follow_once(state, item->path))) {
            search->skipped++;
        } else if (item->is_folder) {
            add_folder(state, item->path, false);
        } else {
            add_file(search, item->path, state->root_length, false);
            item->path = NULL;
        }
    }
    for (size_t i = 0; i < list.count; i++)
        free(list.entries[i].path);
    free(list.entries);
}

void ftex_search_add(ftex_search *search, const char *path, ftex_name_filter *wanted,
                     const ftex_strings *excludes)
{
    ftex_file_info info;
    ftex_error error;
    if (search->takes_standard_input && strcmp(path, "-") == 0) {
        add_file(search, ftex_copy(path), 0, true);
    } else if (!ftex_os_stat(path, &info, &error)) {
        ftex_strings_adopt(&search->problems, ftex_sprintf("%s: %s", path, error.message));
    } else if (info.kind == FTEX_FILE_FOLDER) {
        size_t length = strlen(path);
        walk state = {search, wanted, excludes, length + (path[length - 1] != '/'), {0}};
        follow_once(&state, path);
        add_folder(&state, path, true);
        ftex_strings_free(&state.followed);
    } else if (ftex_search_excludes(search, excludes, path, path)) {
        search->skipped++;
    } else {
        add_file(search, ftex_copy(path), (size_t)(ftex_path_name(path) - path), true);
    }
}

void ftex_search_free(ftex_search *search)
{
    for (size_t i = 0; i < search->count; i++)
        free(search->files[i].path);
    free(search->files);
    ftex_strings_free(&search->problems);
    *search = (ftex_search){0};
}
