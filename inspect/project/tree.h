/* The folders of a project, each listed once, when first needed. Names are looked up in listings
 * and not tried on the disk, so letter case is judged alike on every system. Calls that take the
 * tree are for one thread. */
#ifndef FTEX_INSPECT_PROJECT_TREE_H
#define FTEX_INSPECT_PROJECT_TREE_H

#include "inspect/texture/texture.h"
#include "support/base/table.h"
#include "support/os/search.h"

#define FTEX_CONFIG_NAME ".ftex-lint.json"
#define FTEX_PIPELINE_NAME "pipeline.toml"
#define FTEX_SIDECAR_SUFFIX ".meta.json"

/* By name alone. The order matters: from textures on, each can have findings. */
typedef enum ftex_asset_kind {
    FTEX_ASSET_OTHER,
    FTEX_ASSET_FOLDER,
    FTEX_ASSET_IMAGE,
    FTEX_ASSET_TEXTURE,
    FTEX_ASSET_SIDECAR,
    FTEX_ASSET_FMAT,
    FTEX_ASSET_GLTF,
    FTEX_ASSET_PIPELINE,
} ftex_asset_kind;

ftex_asset_kind ftex_asset_kind_of(const char *name);

/* Whether it is named like an asset, a config or a model's buffer, and so is no place for a report.
 */
bool ftex_is_named_like_input(const char *path);

typedef struct ftex_asset {
    ftex_asset_kind kind;
    bool marked; /* for the caller's use */
    bool is_read, is_link;
    struct ftex_folder *folder;
    /* The assets of a folder whose stems are alike but for letter case form a ring. */
    struct ftex_asset *namesake;
    struct ftex_facts *facts; /* see project.h */
    const char *suffix;       /* within the name: ".png", ".meta.json" */
    char name[];
} ftex_asset;

static inline bool ftex_is_material(const ftex_asset *asset)
{
    return asset->kind == FTEX_ASSET_FMAT || asset->kind == FTEX_ASSET_GLTF;
}

typedef struct ftex_folder {
    char *absolute;
    char *shown; /* in the terms of the path that first led here; "" for the working folder */
    struct ftex_folder *above;            /* the parent; NULL at a repository's root */
    const struct ftex_folder *configured; /* the nearest with a config, or NULL */
    const struct ftex_folder *repository; /* its root, or NULL */
    /* The project's outermost folder: the repository's root, or else the outermost that has a
     * config or a pipeline.toml or is the working folder. Never a home folder. May be NULL. */
    const struct ftex_folder *top;
    bool is_build_tree;
    bool is_linked;           /* a link leads here from the top */
    struct ftex_folder *real; /* if so, once known: the same folder by its own name, or itself */
    bool marked;              /* for the caller's use */
    bool is_scanned, is_settled, materials_read, sidecars_read;
    struct ftex_link **waiting; /* slots that lead here, until it is settled: see project.c */
    size_t waiting_count;
    ftex_asset **assets; /* in no order */
    size_t asset_count;
    ftex_table stems;
} ftex_folder;

/* Starts zeroed. */
typedef struct ftex_tree {
    char *working_folder;
    ftex_folder **folders;
    size_t folder_count;
    ftex_table by_absolute;
    ftex_folder *recent;
    ftex_table real_paths;  /* by absolute path */
    ftex_strings kept;      /* the keys and values of that */
    ftex_asset **pipelines; /* each pipeline.toml that has been read */
    size_t pipeline_count;
} ftex_tree;

void ftex_tree_free(ftex_tree *tree);

/* The folder that holds a user's path: absolute, and owned. Links keep their names. */
char *ftex_tree_absolute_folder(ftex_tree *tree, const char *path);

/* The same folder, listed. */
ftex_folder *ftex_tree_folder_of(ftex_tree *tree, const char *path);

/* Spare the tree listing a folder that a search has listed. Any thread may call the first, and the
 * second takes over its result. */
void *ftex_tree_digest(const ftex_listing *listing);
void ftex_tree_take_note(ftex_tree *tree, const char *folder, void *digested);

/* The real asset at a user's path. One that is not listed, or is of no known kind, is added. */
ftex_asset *ftex_tree_asset(ftex_tree *tree, const char *path);

/* A folder that links lead to from within its project has one set of facts, under its own name.
 * This gives the asset that has them. Paths that assets hold lead straight there. */
ftex_asset *ftex_tree_real_asset(ftex_tree *tree, ftex_asset *asset);

/* An absolute path with its links resolved, or as it is if nothing is there. */
const char *ftex_tree_real_path(ftex_tree *tree, const char *absolute);

/* Follows a relative path that an asset holds, with its last part's extension replaced by `suffix`
 * unless that is NULL. Sets `*inexact` if it finds one only with other letter case or slashes.
 * A path with no slash of either kind leaves the tree alone, so any thread may follow it. */
ftex_asset *ftex_tree_follow(ftex_tree *tree, ftex_folder *from, const char *path,
                             const char *suffix, bool *inexact);

/* For a model, whose images may have any name: adds the file, if that name is of no known kind and
 * so is in no listing. NULL if there is none. */
ftex_asset *ftex_tree_follow_to_unlisted(ftex_tree *tree, ftex_folder *from, const char *path);

/* The folder that such a path's last part lies in, or NULL. */
ftex_folder *ftex_tree_follow_to_folder(ftex_tree *tree, ftex_folder *from, const char *path);

/* Lists the folder that an asset of kind FTEX_ASSET_FOLDER is. */
ftex_folder *ftex_tree_enter(ftex_tree *tree, const ftex_asset *child);

/* The file beside an asset with the same stem and this suffix, or NULL. Exact case is preferred. */
ftex_asset *ftex_asset_sibling(const ftex_asset *asset, const char *suffix);

bool ftex_has_suffix(const ftex_asset *asset, const char *suffix); /* in any letter case */
bool ftex_same_stem(const ftex_asset *a, const ftex_asset *b);     /* to the letter */

/* Starts zeroed. */
typedef struct ftex_assets {
    ftex_asset **items;
    size_t count;
} ftex_assets;

/* Adds an asset, unless it is NULL. */
void ftex_assets_add(ftex_assets *assets, ftex_asset *asset);
void ftex_assets_sort(ftex_assets *assets); /* by path */

/* The asset of each file of a search, in order, under the name that the search found. */
ftex_assets ftex_tree_assets(ftex_tree *tree, const ftex_search *search);

/* Owned. The first is fit to open and to show; the others start from an absolute folder. */
char *ftex_asset_path(const ftex_asset *asset);
char *ftex_asset_path_from(const char *start, const ftex_asset *asset);
char *ftex_folder_path_from(const char *start, const ftex_folder *folder, const char *name);

/* Reads only the header. NULL if the asset is NULL or cannot be read. */
ftex_texture *ftex_asset_header(const ftex_asset *asset);

/* Whether `folder` is `inner`, or above it within its repository. */
bool ftex_folder_covers(const ftex_folder *folder, const ftex_folder *inner);

#endif
