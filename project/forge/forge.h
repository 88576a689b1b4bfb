/* What the parts of the forge reader share. The engine's pipeline makes a copy of each master, a
 * sidecar, and with basisu an intermediate .ktx2; forge_texture_tool makes a .ftex of that. */
#ifndef FTEX_PROJECT_FORGE_FORGE_H
#define FTEX_PROJECT_FORGE_FORGE_H

#include "project/forge/fmat.h"
#include "project/forge/pipeline.h"
#include "project/forge/sidecar.h"
#include "project/reader.h"
#include "project/targets.h"
#include "validate/remedies/case.h"
#include "validate/rules/evidence.h"

#define FTEX_SIDECAR_SUFFIX ".meta.json"

/* gather.c: the project's files, and how they lead to each other. */

extern const ftex_project_reader ftex_forge_reader;

bool ftex_is_sidecar(const ftex_asset *asset);
bool ftex_is_fmat(const ftex_asset *asset);

/* Never NULL; all zero for NULL, or for what is no sidecar that has been read. */
const ftex_sidecar *ftex_sidecar_in(const ftex_asset *asset);

/* What the header of an intermediate says. */
typedef struct ftex_intermediate {
    bool is_basis; /* else it is damaged */
    bool srgb, lacks_alpha;
    uint32_t width, height, mip_count;
} ftex_intermediate;

/* NULL if the asset is NULL, or is no intermediate. */
const ftex_intermediate *ftex_intermediate_in(const ftex_asset *asset);

/* Whether its header shows that it was not encoded as a two-channel normal map. */
static inline bool ftex_lacks_normal_map_flags(const ftex_intermediate *ktx2)
{
    return ktx2->srgb || ktx2->lacks_alpha;
}

/* describe.c: all that bears on one .ftex, intermediate or sidecar. */

typedef enum ftex_intermediate_state {
    FTEX_INTERMEDIATE_SOUND,
    FTEX_INTERMEDIATE_FAULTY,
    FTEX_INTERMEDIATE_STALE, /* it is not what the source shows, and has no other fault */
} ftex_intermediate_state;

/* A description's detail. Any pointer but the first two may be NULL. */
typedef struct ftex_forge_facts {
    ftex_description *description;
    const ftex_sidecar *stated; /* all zero if there is no sidecar */
    const ftex_asset *sidecar;
    const char *sidecar_path;
    /* If a pipeline makes the texture from a master: its settings, their file, and the copy that it
     * hands to the encoder. */
    const ftex_pipeline *pipeline;
    const char *pipeline_path, *copy;
    /* The .ktx2 that a .ftex is transcoded from, if it exists; and where it may be written, unless
     * another texture has that name. */
    const ftex_asset *ktx2;
    const ftex_intermediate *intermediate;
    const char *intermediate_path;
    ftex_intermediate_state intermediate_state; /* once a missing .ftex has been checked */
} ftex_forge_facts;

/* For a context with the reader's hooks. */
static inline ftex_forge_facts *ftex_forge_facts_of(const ftex_context *context)
{
    return ((const ftex_description *)context->facts)->detail;
}

void ftex_forge_describe(const ftex_asset *asset, ftex_description *description);

/* The image beside a .ftex, an intermediate or a sidecar that it is made from, or NULL. */
const ftex_asset *ftex_forge_image_of(const ftex_asset *asset, bool *is_ambiguous);

/* How a normal map's intermediate is read on its way to the .ftex beside this asset. */
ftex_import ftex_forge_transcoding(const ftex_asset *asset);

/* The size in an image's header; zero if it cannot be read, or if the path is NULL. */
ftex_image_size ftex_size_of_image(const char *path);

/* rules.c: the rules, and their checks of a texture. */

extern const ftex_rule_group ftex_forge_rules;
extern const ftex_rule *const ftex_sidecar_invalid, *const ftex_sidecar_mismatch,
                                                        *const ftex_uncompressed_image;

/* Whether a sidecar states a size, and the texture, which may be NULL, has another. */
bool ftex_states_other_size(const ftex_sidecar *sidecar, const ftex_texture *texture);

/* file_checks.c: their checks of the project's files, which may open others. */

void ftex_check_sidecar(const ftex_evidence *evidence, ftex_findings *findings);
void ftex_check_fmat(const ftex_asset *file, ftex_description *description,
                     ftex_findings *findings);
/* For a .fmat or a model: the slots that go by way of a sidecar. */
void ftex_check_slots_via_sidecars(const ftex_description *description, ftex_findings *findings);

/* Whether the .ktx2 is seen to hold the source's picture, whichever flags it was encoded with. */
bool ftex_intermediate_shows_source(const ftex_description *description);

/* advice.c: commands and cures. Each string is owned, or NULL. */

char *ftex_forge_command(const ftex_case *known);
char *ftex_forge_lasting_cure(const ftex_case *known);

/* If the pipeline picked the wrong flags for this role: why, and what to change. */
const char *ftex_why_flags_are_wrong(const ftex_context *context, ftex_role role); /* static */
char *ftex_cure_for_flags(const ftex_context *context, ftex_role role);

/* Whether the pipeline takes an image for a normal map by its name. */
bool ftex_is_pipelines_normal_map(const char *path);

/* The size that the pipeline gives a master. A `max_size` of 0 is its default. */
ftex_image_size ftex_forge_shrunk(ftex_image_size master, uint32_t max_size);

/* target.c */

extern const ftex_target ftex_forge_intermediate_target;

#endif
