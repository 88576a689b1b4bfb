/* Which image a texture is made from, and which files are made from an image. Calls that take the
 * tree are for one thread, after ftex_project_gather. */
#ifndef FTEX_INSPECT_PROJECT_MASTERS_H
#define FTEX_INSPECT_PROJECT_MASTERS_H

#include "inspect/project/project.h"

/* Mappings that the user states, beside those of the project's pipelines. Zeroed, there is none. */
typedef struct ftex_stated_mappings {
    const char *folder; /* absolute; their paths start here */
    const ftex_mapping *items;
    size_t count;
} ftex_stated_mappings;

/* Any pointer may be NULL. */
typedef struct ftex_lineage {
    const ftex_asset *source;   /* the master if there is one, else the image beside it */
    const ftex_asset *copy;     /* the image beside it, if the source is a master */
    const ftex_asset *pipeline; /* the pipeline.toml whose output it is */
    bool is_known;              /* else the source only shares its name */
    bool is_ambiguous;          /* there are several, and nothing says which */
    const char
        *absent_folder; /* a mapping's source folder, as written, that should hold its master */
} ftex_lineage;

/* The master of a texture, a sidecar or a pipeline's copy of an image; not `is_known` if none. */
ftex_lineage ftex_find_master(ftex_tree *tree, const ftex_asset *asset,
                              const ftex_stated_mappings *stated);

/* The image beside a texture or sidecar. Any thread may call this, and the next. */
ftex_lineage ftex_lineage_beside(const ftex_asset *asset);

/* The two together. */
ftex_lineage ftex_lineage_of(const ftex_asset *asset, ftex_lineage master);

/* Adds the textures and sidecars of an image's stem: beside it, and where it is mapped to. */
void ftex_add_made_from(ftex_tree *tree, const ftex_asset *image,
                        const ftex_stated_mappings *stated, ftex_assets *made);

/* Whether an image is NAME_mip1.png or the like, beside NAME or its sidecar. */
bool ftex_is_mip_copy(ftex_tree *tree, const ftex_asset *image);

#endif
