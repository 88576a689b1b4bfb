/* A target is whoever will load a texture. It owns the severities that depend on the loader, the
 * words for what follows, and the commands. No other code knows one engine from another. */
#ifndef FTEX_VALIDATE_TARGETS_TARGET_H
#define FTEX_VALIDATE_TARGETS_TARGET_H

#include "validate/verdict.h"

/* Things that one loader takes in its stride and another does not. */
typedef enum ftex_concern {
    FTEX_LINEAR_COLOR,   /* colour that is not tagged sRGB */
    FTEX_SRGB_DATA,      /* data, but no normal map, that is tagged sRGB */
    FTEX_UNALIGNED,      /* level 0 is not made of whole blocks */
    FTEX_SLIGHT_DRIFT,   /* the mean moves by under 3 codes down the mips */
    FTEX_TRAILING_BYTES, /* after the last mip */
    FTEX_WRONG_Z,        /* X and Y are sound, and blue is not the Z that goes with them */
    FTEX_OBJECT_SPACE,   /* the normals are not in tangent space */
    FTEX_MISSING_Z,      /* blue holds nothing like a Z */
    FTEX_LONG_VECTORS,   /* X and Y leave the unit disc, beside a stored Z */
    FTEX_NAMED_CHANNELS, /* a name implies a channel that the format lacks */
    FTEX_ODD_MIPS,       /* a mip that a crude filter or an artist could have made */
    FTEX_BLURRED_MIPS,   /* as those of a lighting cube's face are */
    FTEX_CONCERNS,
} ftex_concern;

/* Slips in making a texture, for which a target may know the very flag. */
typedef enum ftex_slip {
    FTEX_SLIP_Y_FROM_ALPHA,        /* the encoder took Y from alpha */
    FTEX_SLIP_TWO_CHANNELS_AS_RGB, /* X in colour and Y in alpha was meant for a BC5 transcoder */
    FTEX_SLIP_SRGB_MIPS,           /* vectors were filtered as colour */
    FTEX_SLIP_ROWS_FLIPPED,
    FTEX_SLIPS,
} ftex_slip;

/* A remedy that is being settled, and all that is known of its texture. */
typedef struct ftex_case {
    const ftex_texture *texture; /* NULL if it does not exist */
    const ftex_context *context;
    const ftex_verdict *verdict;
    const ftex_remedy *remedy;
    bool has_source; /* the context's origin is fit to encode it from */
} ftex_case;

typedef struct ftex_target {
    const char *name;
    ftex_severity severity[FTEX_CONCERNS]; /* FTEX_OFF for what is no finding */
    ftex_convention convention;            /* that it wants; none if either will do */
    bool allows_xy_in_alpha;               /* where alpha has a palette of its own */
    bool encodes_height_maps;              /* its encoders may make a normal map from one */
    const char *slips[FTEX_SLIPS];         /* each as a cause; NULL if it has no better words */
    const char *if_unaligned;              /* what follows: "it will be black on ..." */

    /* The rest may be NULL, and each gives an owned string or NULL. */

    /* Why it cannot load a valid texture. */
    char *(*refusal)(const ftex_texture *texture, const ftex_context *context);
    /* What it may misread in a header that it loads. This one is not owned. */
    const char *(*quirk)(const ftex_texture *texture);
    /* What follows if it does not get a texture of this size, which is 0 if unknown. */
    char *(*if_missing)(uint32_t width, uint32_t height);
    /* A command that encodes the texture as the remedy says, and changes nothing else. */
    char *(*encode_command)(const ftex_case *known);
    /* What has to change for any remedy to outlast the next build. */
    char *(*lasting_cure)(const ftex_case *known);
    /* The format that it gives a role. This one is not owned. */
    const ftex_format *(*format_for)(ftex_role role);
} ftex_target;

/* The forge engine, and the same for the .ktx2 that its pipeline makes on the way to a .ftex. */
extern const ftex_target ftex_forge_target, ftex_forge_intermediate_target;
extern const ftex_target ftex_gltf_target, ftex_generic_target;

/* The context's target, or else the one that the name or the container implies. `texture` may be
 * NULL. */
const ftex_target *ftex_target_of(const ftex_texture *texture, const ftex_context *context);

/* Whether the convention is the user's and not the target's: their build may flip green for it. */
static inline bool ftex_build_may_flip_green(const ftex_verdict *verdict)
{
    return verdict->wanted && !verdict->target->convention;
}

/* What follows if the target does not get its texture: "it will not load". Owned. */
char *ftex_if_missing(const ftex_target *target, uint32_t width, uint32_t height);

/* For the targets' commands: whether an image of the source has exactly the remedy's size. */
bool ftex_fits_remedy(const ftex_case *known, ftex_image_size size);

/* In the pattern, each @ stands for the next word as a quoted path, and each # for the next as it
 * is. Owned. */
char *ftex_shell_command(const char *pattern, const char *const *words);
#define FTEX_COMMAND(pattern, ...) ftex_shell_command(pattern, (const char *const[]){__VA_ARGS__})

#endif
