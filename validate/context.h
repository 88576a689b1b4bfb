/* What the user and the project say about a texture, as values. Zeroed but for its name, it says
 * nothing. Everything is borrowed, and any pointer but the name may be NULL. */
#ifndef FTEX_VALIDATE_CONTEXT_H
#define FTEX_VALIDATE_CONTEXT_H

#include "inspect/compare/source.h"
#include "inspect/project/sidecar.h"
#include "project/gltf/material.h"

/* A slot of a material that leads to the texture. */
typedef struct ftex_use {
    const char *slot;     /* "normal_texture" */
    const char *material; /* a path */
} ftex_use;

/* By an image's header. A width of 0 means that it is not known. */
typedef struct ftex_image_size {
    uint32_t width, height;
    bool has_alpha;
} ftex_image_size;

/* The image that the texture is made from. */
typedef struct ftex_origin {
    const char *path;    /* NULL if there is none, or several */
    ftex_source source;  /* its `image` is NULL unless the two are to be compared */
    const char *trouble; /* why it cannot be compared, though that was asked for */
    /* If a pipeline makes the texture from that master: the file with its settings, and the copy
     * that it hands to the encoder. */
    const char *pipeline, *copy;
    /* Only ftex_advise needs these. */
    ftex_image_size size, copy_size;
    const struct ftex_rule *fault; /* that a texture made from it would have, or NULL */
} ftex_origin;

/* Limits on the loss against the source. 0 means none. */
typedef struct ftex_loss_limits {
    double max_mean; /* degrees, for normal maps */
    double min_psnr; /* decibels, for the rest */
} ftex_loss_limits;

typedef enum ftex_intermediate_state {
    FTEX_INTERMEDIATE_SOUND,
    FTEX_INTERMEDIATE_FAULTY,
    FTEX_INTERMEDIATE_STALE, /* it is not what the source shows, and has no other fault */
} ftex_intermediate_state;

typedef struct ftex_context {
    const char *name;                 /* its path: it hints at a role, and commands name it */
    const struct ftex_target *target; /* NULL to go by the container */
    bool is_intermediate;             /* it is the .ktx2 that a .ftex is made from */
    bool is_embedded;                 /* it is no file of its own, so nothing can rewrite it */

    ftex_role_claim role;
    const char *role_file; /* the material, sidecar or config that gave the role */
    bool has_convention;   /* else the target's applies */
    ftex_convention convention;
    ftex_use uses[FTEX_ROLES]; /* by role; one of unknown role reads only alpha */
    double alpha_cutoff;       /* from 0 to 1, under glTF's alphaMode MASK; else 0 */

    ftex_origin origin;
    bool ignores_sources;
    ftex_loss_limits limits;

    const ftex_sidecar *sidecar;
    const char *sidecar_path;
    /* The .ktx2 that a .ftex is transcoded from: its header, if it exists, and where it may be
     * written, which is NULL if another texture has that name. */
    const ftex_texture *intermediate;
    const char *intermediate_path;
    ftex_intermediate_state intermediate_state; /* known only where the .ftex is missing */

    const ftex_refusal *refusal;    /* why a sidecar, material or embedded image cannot be read */
    const struct ftex_asset *asset; /* its place among the project's files, for their rules */
} ftex_context;

#endif
