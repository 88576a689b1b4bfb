/* A project reader knows one engine's files: which they are, what they say of textures, and what
 * can be wrong with them. Each is a row of the table in readers.c, and has a folder of its own.
 *
 * The core lists the folders, and then calls every reader, in the table's order, for each step:
 *   1. link      turns the reader's files into links to textures
 *   2. gather    reads what else has a say about the assets that were asked about
 *   3. describe and check, which any number of threads may call, since the tree no longer changes
 * The first two may be called again, for files and assets that are new. Any hook may be NULL. */
#ifndef FTEX_PROJECT_READER_H
#define FTEX_PROJECT_READER_H

#include "project/description.h"
#include "project/links.h"
#include "validate/finding.h"

/* A kind of file that a reader reads. */
typedef struct ftex_file_type {
    const char *name; /* ".fmat" is a suffix, in any letter case; "pipeline.toml" a whole name */
    bool (*wants)(const char *name); /* narrows that; the tree keeps nothing of the other files */

    /* ftex_read_files gives `parse` a zeroed value of this size, which becomes the asset's `parsed`
     * and is released whatever the result. A file with no `parse` only marks its folder. */
    size_t size;
    ftex_parser *parse;
    void (*release)(void *parsed);

    /* It tells an engine what to load for the image of its stem. So it stands for that image's
     * textures, is not given to `link`, and is reported only with them. */
    bool describes_its_stem;

    /* For a file of settings that bears on a whole folder: which one, from the file's own folder.
     * Naming the file lints that, if it exists. Owned. */
    char *(*stands_for)(const ftex_asset *file);
} ftex_file_type;

/* An image inside one of a reader's files. */
typedef struct ftex_embedded_image {
    const char *name; /* or NULL */
    bool is_linted;   /* else, if it is weighed, it is linted at a glance */
    bool is_weighed;  /* it lies inside, and takes video memory */
} ftex_embedded_image;

typedef struct ftex_replacement {
    size_t index;
    ftex_input bytes;
} ftex_replacement;

/* A material of a model, or one of its images, and what an engine's import does with it. */
typedef struct ftex_model_part {
    const char *name; /* as the model spells it, or NULL */
    bool is_embedded; /* of an image */
    /* The engine's reader sets these. */
    bool is_dropped;  /* it is replaced or discarded: it gives no use, and is not linted */
    ftex_asset *file; /* that an embedded image is extracted to, and that has its uses instead */
} ftex_model_part;

/* For a reader whose files hold images. `opened` is the reader's own. */
typedef struct ftex_embedding {
    /* NULL if the file holds none, or with a refusal if it cannot be read. */
    void *(*open)(const ftex_asset *file, size_t *count, ftex_refusal *refusal);
    void (*close)(void *opened);
    ftex_embedded_image (*image)(const void *opened, size_t index);
    /* Gives the name to pass to ftex_load with the bytes, or NULL on failure. */
    const char *(*find)(const void *opened, size_t index, ftex_input *bytes, ftex_refusal *refusal);
    /* Adds its uses. Every reader's `describe` follows, with the file that holds it. */
    void (*describe)(void *opened, size_t index, ftex_description *description);
    /* Gives images other bytes, and writes only in or below the folder `within`. If that is NULL,
     * it only says whether it could. */
    bool (*replace)(void *opened, const ftex_replacement *images, size_t count, const char *within,
                    ftex_error *error);
} ftex_embedding;

typedef struct ftex_project_reader {
    const ftex_file_type *types;
    size_t type_count;
    const ftex_rule_group *rules; /* that it alone has; project/rules.h has those that all share */
    const ftex_embedding *embedding;

    /* An engine whose projects have a root says here whether a listed folder is one. The folder's
     * `engine` and `engine_root` are still its parent's. Only below a root do its types count. */
    bool (*is_root)(const ftex_folder *folder);
    /* Whether a listed folder below its root is no part of the project, with all that is in it. */
    bool (*leaves_out)(const ftex_folder *folder);
    void (*release_root)(void *engine_state); /* for a root whose `engine_state` it has set */
    /* The reader of a model in its project calls this, with all of the model's parts in order. */
    void (*import_model)(ftex_asset *model, ftex_model_part *materials, size_t material_count,
                         ftex_model_part *images, size_t image_count);

    /* Is given each of its files once, unread, and all of one root together. It reads those that
     * can name a texture with ftex_read_files, and calls ftex_add_link. */
    void (*link)(ftex_tree *tree, const ftex_assets *files);
    /* `followed` are the links, of any reader, that have just been followed to their `file`. It may
     * lead them on, and add links of its own. A file of its own that is still unread
     * afterwards gets no report. */
    void (*gather)(ftex_tree *tree, const ftex_assets *asked, const ftex_links *followed);

    /* Adds the files that an asset, of any kind, stands for beyond its links: a shader's materials,
     * or the image of a file of import settings. What those lead to is added in turn. */
    void (*leads_to)(ftex_tree *tree, ftex_asset *asset, bool is_named, ftex_assets *files);
    /* Adds the files whose faults keep the engine from a texture, so that it fails if linted alone.
     */
    void (*depends_on)(const ftex_asset *texture, ftex_assets *files);

    /* Appends the uses that one of its links stands for, if they are not just the link's `use`. */
    void (*add_uses)(const ftex_link *link, ftex_description *description);
    /* Adds to, or changes, what the links and earlier readers have said of any asset: its uses and
     * their targets, its import, its source. */
    void (*describe)(const ftex_asset *asset, ftex_description *description);
    /* Reports on one of its own files. It may open files, and call ftex_check_links. */
    void (*check)(const ftex_asset *file, ftex_description *description, ftex_findings *findings);
} ftex_project_reader;

/* A later one has the last word. */
extern const ftex_project_reader *const ftex_readers[];
extern const size_t ftex_reader_count;

/* Parses, on all threads, those of the readers' files that are unread. Sets `parsed` in each, and
 * `refusal` in each that fails. A refused file is reported whenever its project is linted. */
void ftex_read_files(const ftex_assets *files);

/* The same, and gives those that were unread. Release `items`. */
ftex_assets ftex_read_new_files(const ftex_assets *files);

#endif
