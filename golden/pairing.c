#include "golden/pairing.h"

#include <string.h>

#include "inspect/project/project.h"
#include "support/base/path.h"
#include "support/os/links.h"
#include "support/os/os.h"

static int by_relative_path(const void *a, const void *b)
{
    return strcmp(((const ftex_found *)a)->relative, ((const ftex_found *)b)->relative);
}

static bool is_intermediate(ftex_tree *tree, const char *path)
{
    return ftex_path_ends_with(path, ".ktx2") && ftex_is_intermediate(ftex_tree_asset(tree, path));
}

/* Goldens are often kept inside the tree that they guard, and are no part of it. Nor is the
 * pipeline's .ktx2, which cannot be decoded and is often not shipped. */
static void list_tree(ftex_search *search, const char *folder, const char *other,
                      const ftex_strings *excludes)
{
    ftex_search_add(search, folder, ftex_is_texture_name, excludes);
    char *nested = ftex_real_path_below(folder, other);
    ftex_tree tree = {0};
    size_t kept = 0;
    for (size_t i = 0; i < search->count; i++)
        if ((nested && nested[0] &&
             strncmp(search->files[i].relative, nested, strlen(nested)) == 0) ||
            is_intermediate(&tree, search->files[i].path))
            free(search->files[i].path);
        else
            search->files[kept++] = search->files[i];
    search->count = kept;
    free(nested);
    ftex_project_free(&tree);
    if (kept)
        qsort(search->files, kept, sizeof *search->files, by_relative_path);
}

static const char *join(ftex_pairing *pairing, const char *folder, const char *name)
{
    ftex_strings_adopt(&pairing->joined, ftex_path_join(folder, name));
    return pairing->joined.items[pairing->joined.count - 1];
}

/* A file that one search left out is not thereby added or removed. Returns false if it is excluded;
 * else fills in the missing side if that file exists after all. */
static bool complete_pair(ftex_pairing *pairing, const char *const folders[FTEX_SIDES],
                          const ftex_strings *excludes, ftex_pair_paths *pair)
{
    unsigned side = pair->path[FTEX_GOLDEN] ? FTEX_NEW : FTEX_GOLDEN;
    if (pair->path[side])
        return true;
    const char *path = join(pairing, folders[side], pair->name);
    if (ftex_search_excludes(&pairing->searches[side], excludes, path, pair->name))
        return false;
    ftex_file_info info;
    ftex_error missing;
    if (ftex_os_stat(path, &info, &missing) && info.kind == FTEX_FILE_REGULAR)
        pair->path[side] = path;
    return true;
}

static void merge_trees(ftex_pairing *pairing, const char *const folders[FTEX_SIDES],
                        const ftex_strings *excludes)
{
    const ftex_search *golden = &pairing->searches[FTEX_GOLDEN],
                      *new = &pairing->searches[FTEX_NEW];
    for (size_t g = 0, n = 0; g < golden->count || n < new->count;) {
        int order = g == golden->count ? 1
                    : n == new->count  ? -1
                                       : by_relative_path(&golden->files[g], &new->files[n]);
        ftex_pair_paths pair = {.name =
                                    order < 0 ? golden->files[g].relative : new->files[n].relative};
        if (order <= 0)
            pair.path[FTEX_GOLDEN] = golden->files[g++].path;
        if (order >= 0)
            pair.path[FTEX_NEW] = new->files[n++].path;
        if (complete_pair(pairing, folders, excludes, &pair))
            FTEX_PUSH(pairing->pairs, pairing->count, pair);
    }
}

void ftex_pair_up(ftex_pairing *pairing, const char *golden, const char *new,
                  const ftex_strings *excludes, bool creating)
{
    const char *paths[] = {golden, new};
    bool is_folder[FTEX_SIDES], exists[FTEX_SIDES], refused = false;
    for (unsigned s = 0; s < FTEX_SIDES; s++) {
        ftex_file_info info;
        ftex_error error;
        exists[s] = ftex_os_stat(paths[s], &info, &error);
        is_folder[s] = info.kind == FTEX_FILE_FOLDER;
        if (exists[s] || (creating && s == FTEX_GOLDEN))
            continue;
        ftex_strings_adopt(&pairing->searches[s].problems,
                           ftex_sprintf("%s: %s", paths[s], error.message));
        refused = true;
    }
    if (refused)
        return;
    if (!exists[FTEX_GOLDEN])
        is_folder[FTEX_GOLDEN] = is_folder[FTEX_NEW] || ftex_path_ends_with(golden, "/");
    if (is_folder[FTEX_GOLDEN] && is_folder[FTEX_NEW]) {
        for (unsigned s = 0; s < FTEX_SIDES; s++)
            if (exists[s])
                list_tree(&pairing->searches[s], paths[s], paths[!s], excludes);
        pairing->golden_folder = golden;
        merge_trees(pairing, paths, excludes);
        return;
    }
    for (unsigned s = 0; s < FTEX_SIDES; s++)
        if (is_folder[s])
            paths[s] = join(pairing, paths[s], ftex_path_name(paths[!s]));
    FTEX_PUSH(pairing->pairs, pairing->count,
              (ftex_pair_paths){.name = paths[FTEX_NEW], .path = {paths[0], paths[1]}});
    ftex_file_info info;
    ftex_error error;
    if (creating && !ftex_os_stat(paths[FTEX_GOLDEN], &info, &error))
        pairing->pairs->path[FTEX_GOLDEN] = NULL;
    pairing->golden_file = paths[FTEX_GOLDEN];
}

void ftex_pair_from_git(ftex_pairing *pairing, const ftex_strings *arguments)
{
    enum { NAME, OLD_FILE, NEW_FILE = 4, NEW_NAME = 7 };
    char *const *words = arguments->items;
    ftex_pair_paths pair = {words[arguments->count > NEW_NAME ? NEW_NAME : NAME],
                            {words[OLD_FILE], words[NEW_FILE]},
                            true};
    for (unsigned s = 0; s < FTEX_SIDES; s++)
        if (strcmp(pair.path[s], "/dev/null") == 0 || strcmp(pair.path[s], "nul") == 0)
            pair.path[s] = NULL;
    FTEX_PUSH(pairing->pairs, pairing->count, pair);
}

void ftex_pairing_free(ftex_pairing *pairing)
{
    for (unsigned s = 0; s < FTEX_SIDES; s++)
        ftex_search_free(&pairing->searches[s]);
    free(pairing->pairs);
    ftex_strings_free(&pairing->joined);
}
