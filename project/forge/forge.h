/* What the forge reader's rules, commands and cures share. */
#ifndef FTEX_PROJECT_FORGE_FORGE_H
#define FTEX_PROJECT_FORGE_FORGE_H

#include "inspect/project/project.h"
#include "project/targets.h"
#include "validate/remedies/case.h"

typedef enum ftex_intermediate_state {
    FTEX_INTERMEDIATE_SOUND,
    FTEX_INTERMEDIATE_FAULTY,
    FTEX_INTERMEDIATE_STALE, /* it is not what the source shows, and has no other fault */
} ftex_intermediate_state;

/* A context's facts, under ftex_forge_hooks. Any pointer may be NULL. */
typedef struct ftex_forge_facts {
    const ftex_asset *asset;
    const ftex_refusal *refusal; /* why a sidecar, material or embedded image cannot be read */
    const ftex_sidecar *sidecar;
    const char *sidecar_path;
    /* If a pipeline makes the texture from a master: the file with its settings, and the copy that
     * it hands to the encoder. */
    const char *pipeline, *copy;
    ftex_image_size copy_size;
    /* The .ktx2 that a .ftex is transcoded from: its header, if it exists, and where it may be
     * written, which is NULL if another texture has that name. */
    const ftex_texture *intermediate;
    const char *intermediate_path;
    ftex_intermediate_state intermediate_state; /* known only where the .ftex is missing */
} ftex_forge_facts;

static inline const ftex_forge_facts *ftex_forge(const ftex_context *context)
{
    return context->facts;
}

extern const ftex_project_hooks ftex_forge_hooks;

/* For the .ktx2 that the pipeline makes on the way to a .ftex. */
extern const ftex_target ftex_forge_intermediate_target;

/* The size that the pipeline gives a master. A `max_size` of 0 is its default. */
ftex_image_size ftex_forge_shrunk(ftex_image_size master, uint32_t max_size);

/* Whether a .ktx2's header shows that it was not encoded as a two-channel normal map. */
bool ftex_forge_lacks_flags(const ftex_texture *intermediate);

/* If the master's name made the pipeline pick the wrong flags, how to rename it. Owned, or NULL. */
char *ftex_forge_rename_cure(const ftex_context *context, ftex_role role);

/* How a normal map's .ktx2 is read on its way to the .ftex beside this asset. */
ftex_import ftex_forge_transcoding(const ftex_asset *asset);

#endif
