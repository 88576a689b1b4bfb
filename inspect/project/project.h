/* What a project's sidecars and materials say about its textures, resolved as the engine resolves
 * it: slot, image, sidecar, .ftex. Facts only; nothing here judges. What is gathered about an
 * asset depends on the files alone, not on which others were asked about. */
#ifndef FTEX_INSPECT_PROJECT_PROJECT_H
#define FTEX_INSPECT_PROJECT_PROJECT_H

#include "inspect/project/pipeline.h"
#include "inspect/project/sidecar.h"
#include "inspect/project/tree.h"
#include "project/gltf/material.h"

/* Where a material's slot leads. Each of the three may be NULL. */
typedef struct ftex_link {
    ftex_asset *material;
    const ftex_slot *slot;
    ftex_asset *file; /* the one it names */
    ftex_asset *sidecar;
    ftex_asset *texture; /* by the sidecar; if that names none, the .ftex of the same stem */
    bool inexact;        /* it gets there only with other letter case or slashes, or: */
    bool is_uri;         /* only if %20 and the like are decoded */
    bool is_repeat;      /* an earlier slot of the material has the same path */
    bool has_namesake;   /* it names an image, and a .dds or .ktx2 has that stem */
    bool has_neighbours; /* a slot of the material leads to a file or sidecar */
    bool is_followed;    /* the rest is set; always so for a material that was asked about */
    bool misses;         /* it is a .fmat's, and no sidecar leads the engine on to that .ftex */
} ftex_link;

/* Whether its files are gone. That its neighbours lead somewhere shows that it is followed from the
 * right folder; but a fallback need not be shipped, and some glTF loaders try a namesake first. */
static inline bool ftex_link_is_broken(const ftex_link *link)
{
    return !link->file && !link->sidecar && link->has_neighbours && !link->slot->is_fallback &&
           !link->has_namesake;
}

/* Whether its file is a plain image: by its name, or if that says nothing, by the slot. */
static inline bool ftex_link_names_image(const ftex_link *link)
{
    return link->file->kind ? link->file->kind == FTEX_ASSET_IMAGE
                            : ftex_slot_names_image(link->slot);
}

typedef struct ftex_facts {
    /* Of a sidecar, material or pipeline.toml. */
    ftex_refusal *refusal; /* or NULL */

    /* Of a sidecar. */
    ftex_sidecar sidecar;
    ftex_asset *texture;          /* the .ftex that it leads to, or NULL */
    ftex_asset *encoded;          /* the .ktx2 that it names, or NULL */
    ftex_asset *image;            /* its output or else its source, or NULL */
    bool inexact;                 /* as in ftex_link */
    bool is_followed, is_offered; /* as soon as it was parsed */

    /* Of a material. */
    ftex_material material;
    ftex_link *links; /* one for each slot */

    /* Of a pipeline.toml. */
    ftex_mapping mapping;

    /* Of a texture, image or sidecar: the weightiest slot of each role that leads to it, or NULL.
     */
    const ftex_link *uses[FTEX_ROLES];
    uint8_t last_channel;      /* that any of its slots reads */
    double alpha_cutoff;       /* the highest */
    const ftex_link *named_by; /* the strictest slot that names this very file, or NULL */

    /* Of a texture. */
    ftex_asset *described_by;   /* the sidecar that names it, or NULL; its namesake is preferred */
    ftex_assets misspelled_by;  /* materials */
    const ftex_link *passed_by; /* a slot that misses it, or NULL */
} ftex_facts;

/* Never NULL; all zero for an asset of which nothing is known, or for NULL. */
const ftex_facts *ftex_facts_of(const ftex_asset *asset);

/* Reads, on all threads, all that has a say about these assets: the sidecars that lead to them,
 * and the materials and pipelines of their projects. Then any thread may read their facts. */
void ftex_project_gather(ftex_tree *tree, const ftex_assets *assets);

/* Frees the facts and the tree. */
void ftex_project_free(ftex_tree *tree);

/* The slot that gives a texture or sidecar this role, or NULL. A .fmat silences every glTF. */
const ftex_link *ftex_use_as(const ftex_asset *asset, ftex_role role);

/* Of the roles that materials give a texture, the one that best suits `format`, which may be NULL.
 */
ftex_role ftex_role_that_suits(const ftex_format *format, const bool is_used_as[FTEX_ROLES]);

/* The role that an asset's materials give it, or else its sidecar, and the file that says so. */
ftex_role_claim ftex_project_role(const ftex_asset *asset, const ftex_format *format,
                                  const ftex_asset **role_file);

/* The sidecar that describes an asset, which may be itself, or NULL. */
const ftex_asset *ftex_sidecar_of(const ftex_asset *asset);

/* The asset that slots lead to in its place: the sidecar of an intermediate file, or else itself.
 */
const ftex_asset *ftex_stand_in(const ftex_asset *asset);

/* Whether it is the .ktx2 that the pipeline leaves on the way to a .ftex, and that no material
 * names. May read its header. */
bool ftex_is_intermediate(const ftex_asset *asset);

#endif
