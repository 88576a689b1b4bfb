/* The folders of a project, each listed once, when first needed. Names are looked up in listings
 * and not tried on the disk, so letter case is judged alike on every system. Calls that take the
 * tree are for one thread. */
#ifndef FTEX_PROJECT_TREE_H
#define FTEX_PROJECT_TREE_H

#include <pthread.h>

#include "inspect/texture/texture.h"
#include "support/base/table.h"
#include "support/os/json_reader.h"
#include "support/os/search.h"

#define FTEX_CONFIG_NAME ".ftex-lint.json"

/* By name alone. */
typedef enum ftex_asset_kind {
    FTEX_ASSET_OTHER, /* in the tree only if a user or a link has named it */
    FTEX_ASSET_FOLDER,
    FTEX_ASSET_IMAGE, /* whether or not it can be decoded */
    FTEX_ASSET_TEXTURE,
    FTEX_ASSET_PROJECT_FILE, /* of a reader's type */
} ftex_asset_kind;

ftex_asset_kind ftex_asset_kind_of(const char *name);

/* Whether it is named like an asset, a config or a model's buffer, and so is no place for a report.
 */
bool ftex_is_named_like_input(const char *path);

/* When a texture or image is linted. A reader may set it while it gathers. */
typedef enum ftex_interest {
    FTEX_LINT_AS_USUAL,    /* a texture always; an image if it is named, or is a normal map */
    FTEX_LINT_AT_A_GLANCE, /* the same; but else an image is weighed, and its two ends are read */
    FTEX_LINT_ALWAYS,
    FTEX_LINT_IF_NAMED, /* a build makes it on the way to another */
    FTEX_LINT_NEVER,    /* the engine does not take it as it is */
} ftex_interest;

/* Both start zeroed. */
typedef struct ftex_assets {
    struct ftex_asset **items;
    size_t count;
} ftex_assets;

typedef struct ftex_links {
    struct ftex_link **items;
    size_t count;
} ftex_links;

/* The image that a mapping of folders gives a texture as its source: see sources.h. */
typedef struct ftex_mapped_source {
    const struct ftex_asset *image;    /* NULL if there is none, or several */
    const struct ftex_asset *settings; /* that state the mapping; NULL for the config */
    bool is_ambiguous;
} ftex_mapped_source;

typedef struct ftex_asset {
    ftex_asset_kind kind;
    ftex_interest interest;
    bool is_link;       /* a symbolic one */
    bool is_build_step; /* a texture that is only made on the way to another */
    uint8_t marks;      /* for the caller's use */
    struct ftex_folder *folder;
    /* The assets of a folder whose stems are alike but for letter case form a ring. */
    struct ftex_asset *namesake;
    ftex_links linked_by;
    struct ftex_asset *described_by; /* a file that leads an engine to it, or NULL */
    ftex_mapped_source mapped;
    struct ftex_asset *loose; /* of a texture in a bundle: the file that it was packed from */

    /* Of a project file. */
    const struct ftex_project_reader *reader;
    const struct ftex_file_type *type;
    void *parsed;          /* NULL until it is read. Of a texture: what a reader noted, or NULL */
    ftex_refusal *refusal; /* why it could not be read, or NULL */
    ftex_links links;

    const char *suffix; /* within the name: ".png", ".meta.json" */
    char name[];
} ftex_asset;

typedef struct ftex_folder {
    char *absolute;
    char *shown; /* in the terms of the path that first led here; "" for the working folder */
    struct ftex_folder *above;      /* the parent; NULL at the root of a repository or an archive */
    struct ftex_folder *configured; /* the nearest with a config, or NULL */
    const struct ftex_folder *repository; /* its root, or its archive's; or NULL */
    struct ftex_folder *archive;          /* the same, if it is an archive's; else NULL */
    /* The project's outermost folder: that root, or else the outermost that is an engine's root,
     * has a config or other settings for a whole folder, or is the working folder. Never a home
     * folder. May be NULL. */
    struct ftex_folder *top;

    /* The nearest root of an engine's project, and its reader. Both are NULL if there is none, or
     * if the engine leaves this folder out. */
    const struct ftex_project_reader *engine;
    struct ftex_folder *engine_root;
    void *engine_state; /* of a root: its reader's own */
    bool is_left_out;   /* by an engine, or as a build tree; only for the outermost such folder */

    ftex_assets assets; /* in no order */
    bool marked;        /* for the caller's use */

    /* The rest is the core's own. */
    ftex_table stems;
    bool is_linked;           /* a link leads here from the top */
    struct ftex_folder *real; /* if so, once known: the same folder by its own name, or itself */
    bool is_scanned, has_given_files;
    ftex_assets unlinked; /* of a root: its engine's files, until anything here is asked about */
    bool is_asked_about;  /* something in or below it has been */
    ftex_links waiting;   /* that lead here, until then */
    bool has_given_describers;
} ftex_folder;

/* Made by ftex_project_new. */
typedef struct ftex_tree {
    char *working_folder;
    ftex_folder **folders;
    size_t folder_count;
    ftex_table by_absolute;
    ftex_folder *recent;
    ftex_table real_paths; /* by absolute path */
    ftex_strings kept;     /* the keys and values of that */
    ftex_links due;        /* to be followed next */
    struct ftex_mappings *mappings;
    pthread_mutex_t turn; /* for the calls that any thread may make */
} ftex_tree;

/* Frees the folders and assets, but for what the readers have put in them. */
void ftex_tree_clear(ftex_tree *tree);

/* From a user's paths. */

/* The folder that holds a path: absolute, and owned. Links keep their names. */
char *ftex_tree_absolute_folder(ftex_tree *tree, const char *path);

/* The same folder, listed. */
ftex_folder *ftex_tree_folder_of(ftex_tree *tree, const char *path);

/* Spare the tree listing a folder that a search has listed. Any thread may call the first, and the
 * second takes over its result. */
void *ftex_tree_digest(const ftex_listing *listing);
ftex_folder *ftex_tree_take_note(ftex_tree *tree, const char *folder, void *digested);

/* The real asset at a path. One that is not listed, or is of no known kind, is added. */
ftex_asset *ftex_tree_asset(ftex_tree *tree, const char *path);

/* The asset of each file of a search, in order, under the name that the search found. */
ftex_assets ftex_tree_assets(ftex_tree *tree, const ftex_search *search);

/* A folder that links lead to from within its project has one set of facts, under its own name.
 * This gives the asset that has them. Paths that assets hold lead straight there. */
ftex_asset *ftex_tree_real_asset(ftex_tree *tree, ftex_asset *asset);

/* An absolute path with its links resolved, or as it is if nothing is there. */
const char *ftex_tree_real_path(ftex_tree *tree, const char *absolute);

/* From the paths that assets hold. */

/* Follows a relative path, with its last part's extension replaced by `suffix` unless that is NULL.
 * Sets `*inexact` if it finds one only with other letter case or slashes. A path with no slash of
 * either kind leaves the tree alone, so any thread may follow it. */
ftex_asset *ftex_tree_follow(ftex_tree *tree, ftex_folder *from, const char *path,
                             const char *suffix, bool *inexact);

/* For a model, whose images may have any name: adds the file, if that name is of no known kind and
 * so is in no listing. NULL if there is none. */
ftex_asset *ftex_tree_follow_to_unlisted(ftex_tree *tree, ftex_folder *from, const char *path);

/* The folder that such a path's last part lies in, or NULL. */
ftex_folder *ftex_tree_follow_to_folder(ftex_tree *tree, ftex_folder *from, const char *path);

/* The folder on the disk that holds the archive in which another lies. */
ftex_folder *ftex_tree_folder_of_archive(ftex_tree *tree, const ftex_folder *inside);

/* The file that has an entry's path from that folder, or NULL. */
ftex_asset *ftex_tree_beside_archive(ftex_tree *tree, const ftex_asset *entry);

/* Lists, on all threads, the folders that assets of kind FTEX_ASSET_FOLDER are. Owned. */
ftex_folder **ftex_tree_enter(ftex_tree *tree, const ftex_assets *children);

/* Within a folder. */

/* The file with this name, in any letter case, or NULL. Exact case is preferred. */
ftex_asset *ftex_folder_file(const ftex_folder *folder, const char *name);
bool ftex_folder_has_folder(const ftex_folder *folder, const char *name);

/* The same for the file beside an asset with its stem and this suffix, and for the one with its
 * whole name and this suffix: wall.ftex and wall.png.import, beside wall.png. */
ftex_asset *ftex_asset_sibling(const ftex_asset *asset, const char *suffix);
ftex_asset *ftex_asset_companion(const ftex_asset *asset, const char *suffix);

/* One of the ring that has an asset's stem, in any folder; or NULL. */
ftex_asset *ftex_folder_namesake(const ftex_folder *folder, const ftex_asset *asset);

/* Loops over a ring, from a member that may be NULL. */
#define FTEX_EACH_NAMESAKE(name, member)                                                           \
    for (ftex_asset *name##_last = (member) ? (member)->namesake : NULL, *(name) = name##_last;    \
         (name); (name) = (name)->namesake == name##_last ? NULL : (name)->namesake)

bool ftex_has_suffix(const ftex_asset *asset, const char *suffix); /* in any letter case */
bool ftex_same_stem(const ftex_asset *a, const ftex_asset *b);     /* to the letter */

/* Whether `folder` is `inner`, or above it within its repository. */
bool ftex_folder_covers(const ftex_folder *folder, const ftex_folder *inner);

/* Adds an asset, unless it is NULL. */
void ftex_assets_add(ftex_assets *assets, ftex_asset *asset);
void ftex_assets_sort(ftex_assets *assets); /* by path */

/* An order among the files that speak of one texture: deeper folders first, then by name. */
int ftex_compare_speakers(const ftex_asset *a, const ftex_asset *b);

/* Owned. The first is fit to open and to show; the others start from an absolute folder. */
char *ftex_asset_path(const ftex_asset *asset);
char *ftex_asset_path_from(const char *start, const ftex_asset *asset);
char *ftex_folder_path_from(const char *start, const ftex_folder *folder, const char *name);

/* Reads only the header. NULL if the asset is NULL or cannot be read. */
ftex_texture *ftex_asset_header(const ftex_asset *asset);

#endif
