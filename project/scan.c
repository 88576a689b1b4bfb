#include "project/scan.h"

#include <string.h>

#include "project/reader.h"
#include "support/base/text.h"
#include "support/os/links.h"

typedef struct scan {
    ftex_tree *tree;
    ftex_assets *found;
    const char *top;
    ftex_strings linked; /* the real paths of the linked folders that it has entered */
} scan;

static void add_own_files(ftex_folder *folder, ftex_assets *found)
{
    for (size_t i = 0; i < folder->assets.count && !folder->has_given_files; i++) {
        ftex_asset *file = folder->assets.items[i];
        if (file->kind == FTEX_ASSET_PROJECT_FILE && !file->type->describes_its_stem)
            ftex_assets_add(file->reader == folder->engine ? &folder->engine_root->unlinked : found,
                            file);
    }
    folder->has_given_files = true;
}

static bool contains(const char *outer, const char *inner)
{
    char *way = ftex_real_path_below(outer, inner);
    free(way);
    return way;
}

/* A link into the project or above it shows nothing new, and may be a loop. */
static bool leads_somewhere_new(scan *state, const ftex_asset *link)
{
    char *path = ftex_asset_path(link), *real = ftex_os_real_path(path);
    bool is_new = real && !contains(state->top, real) && !contains(real, state->top);
    for (size_t i = 0; is_new && i < state->linked.count; i++)
        is_new = strcmp(state->linked.items[i], real) != 0;
    if (is_new)
        ftex_strings_adopt(&state->linked, ftex_copy(real));
    free(real);
    free(path);
    return is_new;
}

static void scan_down(scan *state, ftex_folder *folder)
{
    folder->is_scanned = true;
    add_own_files(folder, state->found);
    ftex_assets entries = {0};
    for (size_t i = 0; i < folder->assets.count; i++) {
        ftex_asset *asset = folder->assets.items[i];
        if (asset->kind == FTEX_ASSET_FOLDER && asset->name[0] != '.' &&
            strcmp(asset->name, "node_modules") != 0 &&
            (!asset->is_link || leads_somewhere_new(state, asset)))
            ftex_assets_add(&entries, asset);
    }
    ftex_folder **children = ftex_tree_enter(state->tree, &entries);
    for (size_t i = 0; i < entries.count; i++)
        if (!children[i]->is_scanned && !children[i]->is_left_out &&
            children[i]->repository == folder->repository)
            scan_down(state, children[i]);
    free(children);
    free(entries.items);
}

void ftex_scan_project(ftex_tree *tree, ftex_folder *folder, ftex_assets *found)
{
    if (folder->is_asked_about)
        return;
    scan state = {tree, found, folder->top ? folder->top->absolute : NULL, {0}};
    for (; folder; folder = folder->above)
        if (folder->top && !folder->is_scanned)
            scan_down(&state, folder);
        else
            add_own_files(folder, found);
    ftex_strings_free(&state.linked);
}
