/* Which pictures show a finding: its subject as it is and, if that can be told, what it should be.
 */
#ifndef FTEX_LINT_PAGE_SCENE_H
#define FTEX_LINT_PAGE_SCENE_H

#include "inspect/preview/view.h"
#include "validate/judge.h"

/* What a finding is about. */
typedef struct ftex_subject {
    const ftex_texture *texture; /* NULL if it is missing */
    const ftex_context *context;
    const ftex_verdict *verdict;
} ftex_subject;

typedef struct ftex_scene_side {
    ftex_preview preview; /* with no texture if there is no such side */
    const char *shows;    /* "texture", "source", "mip", "mended" or "repaired" */
    uint32_t level;
    const char *turn; /* a change that sides.js makes to the texels, whatever their format */
} ftex_scene_side;

/* It points into itself and its subject, so it must not be copied. */
typedef struct ftex_scene {
    ftex_scene_side is, beside;
    bool beside_is_same;  /* the second side is the first one's texels, turned or read otherwise */
    bool beside_is_finer; /* shrinking it to the first one's size would put the fault into it */
    bool has_wrong_tag;   /* the first side is to be shown as a sampler reads it */
    bool is_read_as_srgb; /* by its tag, or because its engine imports it so */
    const char *view;     /* the only one that shows the fault, or NULL */
    ftex_rect region;     /* upright, in the first side; may be empty */
    ftex_texture source;  /* the source image's texels, in the row order that was compared */
    ftex_texture *mended;
} ftex_scene;

/* What cannot be read or made is left out. */
void ftex_scene_of_finding(ftex_scene *scene, const ftex_subject *subject,
                           const ftex_finding *finding);

/* The same for a finding that --fix has mended, beside the texture that it made. */
void ftex_scene_of_repair(ftex_scene *scene, const ftex_subject *subject,
                          const ftex_finding *finding, const ftex_texture *repaired);

void ftex_scene_free(ftex_scene *scene);

/* A finding's region in a preview of its mip, clipped and counted as the rows are stored. */
ftex_rect ftex_stored_region(const ftex_preview *mip, const ftex_finding *finding);

#endif
