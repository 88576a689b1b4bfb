#include "support/os/search.h"

#include <ctype.h>
#include <string.h>

#include "support/base/glob.h"
#include "support/base/memory.h"
#include "support/base/path.h"
#include "support/base/table.h"
#include "support/os/parallel.h"

enum { LARGE_LISTING = 32 << 10 }; /* bytes: a thousand names, or about a millisecond's work */

typedef struct walk {
    ftex_search *search;
    ftex_name_filter *wanted;
    const ftex_strings *excludes;
    size_t root_length;      /* of the prefix that is not part of a relative path */
    ftex_strings real_paths; /* of the folders entered so far, the root first */
    ftex_table entered;      /* the same, to look up */
    ftex_strings links; /* to folders; they wait, so that a folder goes by its own name if it can */
} walk;

typedef struct entry {
    uint64_t lead; /* the name's first bytes, so that sorting seldom has to fetch the path */
    char *path;
    bool is_folder, is_link; /* a bundle counts as a folder */
    const char *real;        /* of a folder, once it is entered */
} entry;

/* The entries of a folder that may be wanted. */
typedef struct candidates {
    const walk *walk;
    const char *folder;
    ftex_listing listed; /* its entries last only while they are digested */
    void *digested;
    entry *entries;
    size_t count;
    bool is_build_tree, is_source_tree;
} candidates;

static uint64_t lead_of(const char *name)
{
    uint64_t lead = 0;
    for (size_t i = 0; i < sizeof lead; i++, name += *name != '\0')
        lead = lead << 8 | (uint8_t)*name;
    return lead;
}

/* A link that leads nowhere does not say what it led to. One named like compile_commands.json is
 * common in a fresh checkout, and hides no texture. */
static bool is_named_like_a_file(const char *name)
{
    enum { LONGEST_EXTENSION = 4 };
    const char *extension = ftex_path_extension(name);
    return extension[0] && isalpha((uint8_t)extension[1]) && !isdigit((uint8_t)extension[2]) &&
           strlen(extension + 1) <= LONGEST_EXTENSION;
}

static void note_entry(void *context, const char *name, ftex_file_kind kind, bool is_link)
{
    candidates *list = context;
    list->is_build_tree |= strcmp(name, "CMakeCache.txt") == 0;
    list->is_source_tree |= strcmp(name, "CMakeLists.txt") == 0;
    const ftex_search *search = list->walk->search;
    bool is_nested_zip =
        search->lists_refused_archives && list->listed.is_in_archive && ftex_is_zip_name(name);
    bool is_wanted = kind != FTEX_FILE_FOLDER && (is_nested_zip || list->walk->wanted(name));
    bool is_bundle = search->enters_bundles && ftex_is_bundle_name(name);
    bool may_be_folder = kind == FTEX_FILE_FOLDER || is_bundle ||
                         (kind == FTEX_FILE_MISSING && !is_wanted && !is_named_like_a_file(name));
    if (is_wanted || may_be_folder)
        FTEX_PUSH(list->entries, list->count,
                  (entry){lead_of(name), ftex_path_join(list->folder, name), may_be_folder,
                          is_link || kind == FTEX_FILE_MISSING, NULL});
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

/* Takes over the path. */
static void add_file(ftex_search *search, char *path, size_t root_length, bool named)
{
    FTEX_PUSH(search->files, search->count, (ftex_found){path, path + root_length, named, false});
}

static void add_problem(ftex_search *search, const char *path, const char *cause)
{
    ftex_strings_adopt(&search->problems, ftex_sprintf("%s: %s", path, cause));
}

/* False if it has been entered already. Takes over its path with the links resolved. */
static bool enter(walk *state, char *real)
{
    ftex_strings_adopt(&state->real_paths, real);
    return !ftex_table_put(&state->entered, real, real);
}

/* Two jobs that share nothing, and are worth a thread each in a very large folder. */
static void digest(void *context, size_t job)
{
    candidates *list = context;
    const ftex_search *search = list->walk->search;
    if (job == 0) {
        list->digested = search->digest ? search->digest(&list->listed) : NULL;
        return;
    }
    ftex_listing_visit(&list->listed, note_entry, list);
    if (list->count)
        qsort(list->entries, list->count, sizeof *list->entries, by_path);
}

static void read_folder(void *lists, size_t index)
{
    candidates *list = (candidates *)lists + index;
    list->listed = ftex_list_folder(list->folder);
    if (list->listed.entries.length > LARGE_LISTING) {
        ftex_parallel_for(2, digest, list);
    } else {
        digest(list, 0);
        digest(list, 1);
    }
    free(list->listed.entries.data);
}

bool ftex_is_version_control(const char *name)
{
    return name[0] == '.' &&
           (!strcmp(name, ".git") || !strcmp(name, ".hg") || !strcmp(name, ".svn"));
}

/* Clears the path of each entry that is left out or has to wait, and returns the subfolders. */
static ftex_strings choose_entries(walk *state, candidates *list, const char *real, bool is_wanted)
{
    const bool is_root = real == state->real_paths.items[0];
    const bool is_generated =
        !is_root && (!is_wanted || (list->is_build_tree && !list->is_source_tree));
    state->search->skipped += is_generated;
    ftex_strings subfolders = {0};
    for (entry *item = list->entries; item && item < list->entries + list->count; item++) {
        bool stays = !is_generated && !is_left_out(state, item);
        if (stays && item->is_folder && item->is_link) {
            ftex_strings_adopt(&state->links, item->path);
            item->path = NULL;
            continue;
        }
        if (stays && item->is_folder) {
            stays = enter(state, ftex_path_join(real, ftex_path_name(item->path)));
            item->real = state->real_paths.items[state->real_paths.count - 1];
        }
        if (!stays) {
            state->search->skipped +=
                !is_generated && !ftex_is_version_control(ftex_path_name(item->path));
            free(item->path);
            item->path = NULL;
        } else if (item->is_folder) {
            ftex_strings_adopt(&subfolders, item->path);
        }
    }
    return subfolders;
}

static void add_unlisted(const walk *state, const candidates *list)
{
    const char *path = list->folder;
    const bool is_root = strlen(path) <= state->root_length;
    if (list->listed.is_in_archive && state->search->lists_refused_archives)
        add_file(state->search, ftex_copy(path),
                 is_root ? (size_t)(ftex_path_name(path) - path) : state->root_length, is_root);
    else
        add_problem(state->search, path, list->listed.error.message);
}

/* Reading takes most of the time, so a folder's subfolders are all read at once. */
static void add_folder(walk *state, candidates *list, const char *real)
{
    ftex_search *search = state->search;
    const bool is_wanted =
        !search->take_note || search->take_note(search->context, list->folder, list->digested);
    if (!list->listed.is_complete)
        add_unlisted(state, list);
    ftex_strings subfolders = choose_entries(state, list, real, is_wanted);
    candidates *below = ftex_alloc_zeroed(subfolders.count, sizeof *below);
    for (size_t i = 0; i < subfolders.count; i++)
        below[i] = (candidates){.walk = state, .folder = subfolders.items[i]};
    ftex_parallel_for(subfolders.count, read_folder, below);
    for (size_t i = 0, next = 0; i < list->count; i++) {
        const entry *item = &list->entries[i];
        if (item->path && item->is_folder)
            add_folder(state, &below[next++], item->real);
        else if (item->path)
            add_file(search, item->path, state->root_length, false);
    }
    free(below);
    ftex_strings_free(&subfolders);
    free(list->entries);
}

/* For the root, or a link. Takes over `real`. */
static void add_top_folder(walk *state, const char *folder, char *real)
{
    if (!enter(state, real)) {
        state->search->skipped++;
        return;
    }
    candidates list = {.walk = state, .folder = folder};
    read_folder(&list, 0);
    add_folder(state, &list, real);
}

static void follow_link(walk *state, const char *link)
{
    char *real = ftex_os_real_path(link);
    if (real && !ftex_path_below(real, state->real_paths.items[0])) {
        add_top_folder(state, link, real);
        return;
    }
    if (real) /* it leads above the root, and so around in a circle */
        state->search->skipped++;
    else
        add_problem(state->search, link, "the link leads nowhere; mend it or exclude it");
    free(real);
}

/* The order of a walk that sorts each folder: a slash comes before any other character. */
static int by_place(const void *left, const void *right)
{
    const char *a = ((const ftex_found *)left)->path, *b = ((const ftex_found *)right)->path;
    for (; *a && *a == *b; a++)
        b++;
    return (*a == '/' ? 0 : (uint8_t)*a) - (*b == '/' ? 0 : (uint8_t)*b);
}

static void add_tree(ftex_search *search, const char *root, ftex_name_filter *wanted,
                     const ftex_strings *excludes)
{
    const size_t length = strlen(root), first = search->count;
    walk state = {.search = search,
                  .wanted = wanted,
                  .excludes = excludes,
                  .root_length = length + (root[length - 1] != '/')};
    char *real = ftex_os_real_path(root);
    add_top_folder(&state, root, real ? real : ftex_copy(root));
    const size_t unlinked = search->count;
    for (size_t i = 0; i < state.links.count; i++)
        follow_link(&state, state.links.items[i]);
    if (search->count > unlinked)
        qsort(search->files + first, search->count - first, sizeof *search->files, by_place);
    ftex_strings_free(&state.links);
    ftex_table_free(&state.entered);
    ftex_strings_free(&state.real_paths);
}

void ftex_search_add(ftex_search *search, const char *path, ftex_name_filter *wanted,
                     const ftex_strings *excludes)
{
    ftex_file_info info;
    ftex_error error;
    if (search->takes_standard_input && strcmp(path, "-") == 0) {
        add_file(search, ftex_copy(path), 0, true);
    } else if (!ftex_store_stat(path, &info, &error)) {
        add_problem(search, path, error.message);
    } else if (info.kind == FTEX_FILE_FOLDER) {
        add_tree(search, path, wanted, excludes);
    } else if (!wanted(ftex_path_name(path)) && ftex_is_archive(path)) {
        if (ftex_search_excludes(search, excludes, path, path))
            search->skipped++;
        else
            add_tree(search, path, wanted, excludes);
    } else {
        const bool is_excluded = ftex_search_excludes(search, excludes, path, path);
        search->skipped += is_excluded;
        if (is_excluded && !(search->leads_to_others && search->leads_to_others(path)))
            return;
        add_file(search, ftex_copy(path), (size_t)(ftex_path_name(path) - path), true);
        search->files[search->count - 1].is_excluded = is_excluded;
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
