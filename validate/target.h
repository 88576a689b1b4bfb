/* A target is whoever will load a texture. It owns the severities that depend on the loader, and
 * the words for what follows. Each engine's is in its folder of project/. */
#ifndef FTEX_VALIDATE_TARGET_H
#define FTEX_VALIDATE_TARGET_H

#include "inspect/texture/texture.h"
#include "validate/severity.h"

/* Mistakes in making a texture, for which a target may know the very flag. */
typedef enum ftex_encoder_mistake {
    FTEX_TOOK_Y_FROM_ALPHA,
    FTEX_WROTE_TWO_CHANNELS_AS_RGB, /* X in colour and Y in alpha was meant for a BC5 transcoder */
    FTEX_FILTERED_AS_SRGB,
    FTEX_FLIPPED_ROWS,
    FTEX_ENCODER_MISTAKES,
} ftex_encoder_mistake;

struct ftex_case;
struct ftex_context;

typedef struct ftex_target {
    const char *name;
    unsigned strictness;                  /* of a texture's several targets, the highest counts */
    ftex_severity severity[FTEX_LEEWAYS]; /* FTEX_OFF for what is no finding */
    ftex_convention convention;           /* that its shaders want; none if either will do */
    bool has_custom_shaders;  /* so that, outside a slot, a wrong green is only likely */
    bool allows_xy_in_alpha;  /* where alpha has a palette of its own */
    bool encodes_height_maps; /* its encoders may make a normal map from one */
    const char *causes[FTEX_ENCODER_MISTAKES]; /* each may be NULL, if it has no better words */
    const char *if_unaligned;                  /* what follows: "it will be black on ..." */

    /* The rest may be NULL, and each gives an owned string or NULL. */

    /* Why it cannot load a valid texture. */
    char *(*refusal)(const ftex_texture *texture, const struct ftex_context *context);
    /* What follows if it does not get a texture of this size, which is 0 if unknown. */
    char *(*if_missing)(uint32_t width, uint32_t height);
    /* As in ftex_project_hooks, for a texture whose project has no command of its own. */
    char *(*encode_command)(const struct ftex_case *known);
    /* What it may misread in a header that it loads. This one is not owned. */
    const char *(*quirk)(const ftex_texture *texture, const struct ftex_context *context);
    /* The format that it gives a role. This one is not owned. */
    const ftex_format *(*format_for)(ftex_role role);
} ftex_target;

/* A loader of which nothing is known. Only what is wrong under every loader is an error. */
extern const ftex_target ftex_generic_target;

/* The format to advise for a role, which is not unknown. */
const ftex_format *ftex_format_for(const ftex_target *target, ftex_role role);

/* What follows if the target does not get its texture: "it will not load". Owned. */
char *ftex_if_missing(const ftex_target *target, uint32_t width, uint32_t height);

#endif
