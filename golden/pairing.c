#include "golden/pairing.h"

#include <string.h>

#include "golden/models.h"
#include "golden/trees.h"
#include "support/base/path.h"

void ftex_pair_up(ftex_pair_list *list, const char *golden, const char *new,
                  const ftex_strings *excludes, bool creating)
{
    const char *paths[] = {golden, new};
    list->golden_root = golden;
    bool is_folder[FTEX_SIDES], exists[FTEX_SIDES], refused = false;
    for (unsigned s = 0; s < FTEX_SIDES; s++) {
        ftex_file_info info;
        ftex_error error;
        exists[s] = ftex_store_stat(paths[s], &info, &error);
        is_folder[s] = exists[s] && (info.kind == FTEX_FILE_FOLDER || ftex_is_archive(paths[s]));
        if (exists[s] || (creating && s == FTEX_GOLDEN))
            continue;
        ftex_strings_adopt(&list->searches[s].problems,
                           ftex_sprintf("%s: %s", paths[s], error.message));
        refused = true;
    }
    if (refused)
        return;
    if (!exists[FTEX_GOLDEN])
        is_folder[FTEX_GOLDEN] = is_folder[FTEX_NEW] || ftex_path_ends_with(golden, "/");
    if (is_folder[FTEX_GOLDEN] && is_folder[FTEX_NEW]) {
        ftex_pair_trees(list, paths, excludes, creating);
        return;
    }
    for (unsigned s = 0; s < FTEX_SIDES; s++)
        if (is_folder[s])
            paths[s] =
                ftex_pair_list_keep(list, ftex_path_join(paths[s], ftex_path_name(paths[!s])));
    const ftex_pair_paths pair = {.name = paths[FTEX_NEW], .path = {paths[0], paths[1]}};
    list->are_models =
        ftex_is_model_name(paths[FTEX_GOLDEN]) && ftex_is_model_name(paths[FTEX_NEW]);
    if (list->are_models) {
        ftex_pair_models(list, pair, NULL);
        return;
    }
    ftex_pair_list_add(list, pair);
    ftex_file_info info;
    ftex_error error;
    if (creating && !ftex_os_stat(paths[FTEX_GOLDEN], &info, &error))
        list->pairs->path[FTEX_GOLDEN] = NULL;
    list->golden_file = paths[FTEX_GOLDEN];
}

void ftex_pair_from_git(ftex_pair_list *list, const ftex_strings *arguments)
{
    enum { NAME, OLD_FILE, NEW_FILE = 4, NEW_NAME = 7 };
    char *const *words = arguments->items;
    ftex_pair_paths pair = {.name = words[arguments->count > NEW_NAME ? NEW_NAME : NAME],
                            .path = {words[OLD_FILE], words[NEW_FILE]},
                            .are_copies = true};
    for (unsigned s = 0; s < FTEX_SIDES; s++)
        if (strcmp(pair.path[s], "/dev/null") == 0 || strcmp(pair.path[s], "nul") == 0)
            pair.path[s] = NULL;
    ftex_pair_list_add(list, pair);
}
