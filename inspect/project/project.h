/* What a project's sidecars and materials say about its textures, resolved as the engine resolves
 * it: slot, image, sidecar, .ftex. Facts only; nothing here judges. What is gathered about an
 * asset depends on the files alone, not on which others were asked about. */
#ifndef FTEX_INSPECT_PROJECT_PROJECT_H
#define FTEX_INSPECT_PROJECT_PROJECT_H

#include "inspect/project/material.h"
#include "inspect/project/sidecar.h"
#include "inspect/project/tree.h"

/* Starts zeroed. */
typedef struct ftex_assets {
    ftex_asset **items;
    size_t count;
} ftex_assets;

/* Adds an asset, unless it is NULL. */
void ftex_assets_add(ftex_assets *assets, ftex_asset *asset);
void ftex_assets_sort(ftex_assets *assets); /* by path */

/* Where a material's slot leads. Each of the three may be NULL. */
typedef struct ftex_link {
    ftex_asset *material;
    const ftex_slot *slot;
    ftex_asset *file; /* the one it names */
    ftex_asset *sidecar;
    ftex_asset *texture; /* by the sidecar; if that names none, the .ftex of the same stem */
    bool inexact;        /* it gets there only with other letter case or slashes */
    bool misses;         /* it is a .fmat's, and no sidecar leads the engine on to that .ftex */
} ftex_link;

enum { FTEX_ROLES = FTEX_ROLE_DATA + 1 };

typedef struct ftex_facts {
    /* Of a sidecar or material. */
    ftex_fault *fault; /* or NULL */

    /* Of a sidecar. */
    ftex_sidecar sidecar;
    ftex_asset *texture; /* the .ftex that it leads to, or NULL */
    ftex_asset *encoded; /* the .ktx2 that it names, or NULL */
    ftex_asset *image;   /* its output or else its source, or NULL */
    bool inexact;        /* as in ftex_link */
    bool is_followed;    /* as soon as it was parsed */

    /* Of a material. */
    ftex_material material;
    ftex_link *links; /* one for each slot */

    /* Of a texture or sidecar: the weightiest slot of each role that leads to it, or NULL. */
    const ftex_link *uses[FTEX_ROLES];
    uint8_t last_channel; /* that any of its slots reads */

    /* Of a texture. */
    ftex_asset *described_by;   /* the sidecar that names it, or NULL; its namesake is preferred */
    ftex_assets misspelled_by;  /* materials */
    const ftex_link *passed_by; /* a slot that misses it, or NULL */
} ftex_facts;

/* Never NULL; all zero for an asset of which nothing is known, or for NULL. */
const ftex_facts *ftex_facts_of(const ftex_asset *asset);

/* Reads, on all threads, all that has a say about these assets: the sidecars that lead to them,
 * and the materials of their folders and above. Then any thread may read their facts. */
void ftex_project_gather(ftex_tree *tree, const ftex_assets *assets);

/* Frees the facts and the tree. */
void ftex_project_free(ftex_tree *tree);

/* The slot that gives a texture or sidecar this role, or NULL. A .fmat silences every glTF. */
const ftex_link *ftex_use_as(const ftex_asset *asset, ftex_role role);

/* The role that a texture's or sidecar's materials give it, or else the sidecar, and who said so.
 * Of roles in conflict, it gives one that suits `format`, which may be NULL. */
ftex_role_claim ftex_project_role(const ftex_asset *asset, const ftex_format *format,
                                  const ftex_asset **speaker);

/* The image that a texture or sidecar was made from, or NULL. Sets `*ambiguous` if there are
 * several and nothing says which. */
const ftex_asset *ftex_source_image(const ftex_asset *asset, bool *ambiguous);

/* Whether a .ktx2 lies where the pipeline leaves its intermediate file. */
bool ftex_may_be_intermediate(const ftex_asset *asset);

/* Whether it also holds what the pipeline leaves there: a format that is not decoded. Opens it. */
bool ftex_is_intermediate(const ftex_asset *asset);

#endif
