#include "golden/trees.h"

#include <string.h>

#include "golden/models.h"
#include "inspect/container/container.h"
#include "inspect/image/image.h"
#include "project/project.h"
#include "support/base/path.h"
#include "support/os/links.h"

/* The files of one folder that may be paired. */
typedef struct listing {
    const char *folder;
    ftex_search *search;
    ftex_table by_name; /* ftex_found, by relative path */
    size_t textures;
} listing;

typedef struct matcher {
    ftex_pair_list *list;
    const ftex_strings *excludes;
    listing side[FTEX_SIDES];
    ftex_table sources; /* GOLDEN's images, by stem */
    bool *is_paired;    /* for each of GOLDEN's files */
} matcher;

static bool is_wanted(const char *name)
{
    return ftex_is_texture_name(name) || ftex_is_image_name(name) || ftex_is_model_name(name);
}

static bool is_build_step(ftex_tree *tree, const char *path)
{
    return ftex_path_ends_with(path, ".ktx2") && ftex_is_build_step(tree, path);
}

/* A bundle repeats loose files, and --update cannot put one among the goldens. So like a model, it
 * counts only if both trees have it. */
static bool is_in_lone_bundle(const ftex_found *file, const char *other_folder)
{
    const size_t end = ftex_archive_path_length(file->path);
    const size_t start = (size_t)(file->relative - file->path);
    if (end <= start)
        return false;
    char *name = ftex_copy_part(file->relative, end - start);
    char *namesake = ftex_path_join(other_folder, name);
    ftex_file_info info;
    ftex_error missing;
    const bool is_lone = !ftex_store_stat(namesake, &info, &missing);
    free(name);
    free(namesake);
    return is_lone;
}

/* Goldens are often kept inside the tree that they guard, and are no part of it. Nor is the
 * pipeline's .ktx2, which is often not shipped. */
static void list_tree(listing *side, const char *other, const ftex_strings *excludes)
{
    ftex_search *search = side->search;
    search->enters_bundles = true;
    ftex_search_add(search, side->folder, is_wanted, excludes);
    char *nested = ftex_real_path_below(side->folder, other);
    ftex_tree *tree = ftex_project_new();
    size_t kept = 0;
    for (size_t i = 0; i < search->count; i++) {
        ftex_found file = search->files[i];
        if ((nested && nested[0] && ftex_path_below(nested, file.relative)) ||
            is_in_lone_bundle(&file, other) || is_build_step(tree, file.path)) {
            free(file.path);
            continue;
        }
        search->files[kept] = file;
        ftex_table_put(&side->by_name, file.relative, &search->files[kept++]);
        side->textures += ftex_is_texture_name(file.relative);
    }
    search->count = kept;
    free(nested);
    ftex_project_free(tree);
}

/* Of two images with one stem, the lossless one is more likely the master. */
static void index_sources(matcher *match)
{
    const ftex_search *golden = match->side[FTEX_GOLDEN].search;
    for (size_t i = 0; i < golden->count; i++) {
        ftex_found *image = &golden->files[i];
        if (!ftex_is_image_name(image->relative))
            continue;
        const char *stem =
            ftex_pair_list_keep(match->list, ftex_path_with_extension(image->relative, ""));
        const ftex_found *rival = ftex_table_get(&match->sources, stem);
        if (!rival || ftex_path_ends_with(rival->path, ".jpg") ||
            ftex_path_ends_with(rival->path, ".jpeg") || ftex_path_ends_with(image->path, ".png"))
            ftex_table_put(&match->sources, stem, image);
    }
}

static const ftex_found *source_of(const matcher *match, const char *name)
{
    if (!match->sources.count)
        return NULL;
    char *stem = ftex_path_with_extension(name, "");
    const ftex_found *source = ftex_table_get(&match->sources, stem);
    free(stem);
    return source;
}

/* A golden tree may keep images beside its textures, and a tree of sources a few textures. */
static bool golden_holds_sources(const matcher *match)
{
    const listing *golden = &match->side[FTEX_GOLDEN], *new = &match->side[FTEX_NEW];
    size_t with_golden = 0, with_source = 0;
    for (size_t i = 0; i < new->search->count; i++) {
        const char *name = new->search->files[i].relative;
        if (!ftex_is_texture_name(name))
            continue;
        if (ftex_table_get(&golden->by_name, name))
            with_golden++;
        else
            with_source += source_of(match, name) != NULL;
    }
    return with_source > with_golden && with_source > golden->textures;
}

/* A file that one search left out is not thereby added or removed. Returns false if it is excluded
 * or out of reach; else fills in the missing side if that file exists after all. */
static bool complete_pair(matcher *match, ftex_pair_paths *pair)
{
    const unsigned s = pair->path[FTEX_GOLDEN] ? FTEX_NEW : FTEX_GOLDEN;
    if (pair->path[s])
        return true;
    ftex_search *search = match->side[s].search;
    const char *path =
        ftex_pair_list_keep(match->list, ftex_path_join(match->side[s].folder, pair->name));
    if (ftex_search_excludes(search, match->excludes, path, pair->name))
        return false;
    ftex_file_info info;
    ftex_error error;
    if (ftex_store_stat(path, &info, &error)) {
        pair->path[s] = info.kind == FTEX_FILE_REGULAR ? path : NULL;
        return true;
    }
    if (ftex_archive_path_length(path))
        return !search->problems.count;
    char *place = ftex_follow_links(path, &error);
    const bool is_reachable = place;
    free(place);
    if (!is_reachable && !search->problems.count)
        ftex_strings_adopt(&search->problems, ftex_copy(error.message));
    return is_reachable;
}

static void add_pair(matcher *match, const ftex_found *golden, const ftex_found *new)
{
    ftex_pair_paths pair = {.name = (new ? new : golden)->relative,
                            .path = {golden ? golden->path : NULL, new ? new->path : NULL}};
    if (golden)
        match->is_paired[golden - match->side[FTEX_GOLDEN].search->files] = true;
    if (complete_pair(match, &pair))
        ftex_pair_list_add(match->list, pair);
}

static bool is_compared(const ftex_found *file, bool only_images)
{
    return (only_images ? ftex_is_image_name : ftex_is_texture_name)(file->relative);
}

static void pair_files(matcher *match, bool with_sources, bool only_images)
{
    const listing *golden = &match->side[FTEX_GOLDEN], *new = &match->side[FTEX_NEW];
    match->is_paired = ftex_alloc_zeroed(golden->search->count, sizeof *match->is_paired);
    for (size_t i = 0; i < new->search->count; i++) {
        const ftex_found *file = &new->search->files[i];
        const ftex_found *namesake = ftex_table_get(&golden->by_name, file->relative);
        if (is_compared(file, only_images) || (namesake && ftex_is_model_name(file->relative)))
            add_pair(match, namesake || !with_sources ? namesake : source_of(match, file->relative),
                     file);
    }
    /* A source that became no texture pairs with its copy, if it has one. */
    for (size_t i = 0; i < golden->search->count; i++) {
        const ftex_found *file = &golden->search->files[i];
        bool counts = is_compared(file, only_images) ||
                      (with_sources && source_of(match, file->relative) == file);
        if (counts && !match->is_paired[i])
            add_pair(match, file, NULL);
    }
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const ftex_pair_paths *)a)->name, ((const ftex_pair_paths *)b)->name);
}

static bool has_texture_of(const listing *side, const char *image)
{
    bool has = false;
    for (size_t i = 0; i < ftex_container_count; i++) {
        char *name = ftex_path_with_extension(image, ftex_containers[i]->extension);
        has |= ftex_table_get(&side->by_name, name) != NULL;
        free(name);
    }
    return has;
}

/* A model loads an image itself if no texture is made from it. */
static bool is_loaded_by_model(void *context, const char *model, const char *path)
{
    matcher *match = context;
    const listing *golden = &match->side[FTEX_GOLDEN], *new = &match->side[FTEX_NEW];
    char *folder = ftex_path_folder(model), *name = ftex_path_resolve(folder, path);
    const ftex_found *old = ftex_table_get(&golden->by_name, name);
    bool is_wanted = old && !match->is_paired[old - golden->search->files] &&
                     ftex_table_get(&new->by_name, name) && !has_texture_of(new, name);
    if (is_wanted)
        match->is_paired[old - golden->search->files] = true;
    free(folder);
    free(name);
    return is_wanted;
}

/* Puts pairs of images in the place of each pair of models. */
static void open_models(matcher *match)
{
    ftex_pair_list *list = match->list;
    ftex_pair_paths *files = list->pairs;
    const size_t count = list->count;
    list->pairs = NULL;
    list->count = 0;
    for (size_t i = 0; i < count; i++)
        if (ftex_is_model_name(files[i].name))
            ftex_pair_models(list, files[i], &(ftex_file_chooser){is_loaded_by_model, match});
        else
            ftex_pair_list_add(list, files[i]);
    free(files);
}

void ftex_pair_trees(ftex_pair_list *list, const char *const folders[FTEX_SIDES],
                     const ftex_strings *excludes, bool creating)
{
    matcher match = {.list = list, .excludes = excludes};
    for (unsigned s = 0; s < FTEX_SIDES; s++) {
        ftex_file_info info;
        ftex_error missing;
        match.side[s] = (listing){.folder = folders[s], .search = &list->searches[s]};
        if (ftex_store_stat(folders[s], &info, &missing))
            list_tree(&match.side[s], folders[!s], excludes);
    }
    index_sources(&match);
    list->golden_folder = folders[FTEX_GOLDEN];
    list->golden_holds_sources = golden_holds_sources(&match);
    list->new_has_textures = match.side[FTEX_NEW].textures;
    bool only_images = !creating && !match.side[FTEX_GOLDEN].textures && !list->new_has_textures;
    pair_files(&match, list->golden_holds_sources, only_images);
    if (list->count)
        qsort(list->pairs, list->count, sizeof *list->pairs, by_name);
    open_models(&match);
    free(match.is_paired);
    ftex_table_free(&match.sources);
    for (unsigned s = 0; s < FTEX_SIDES; s++)
        ftex_table_free(&match.side[s].by_name);
}
