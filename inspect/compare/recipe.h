/* Finding how a texture was made from an image: resized or padded, from which channels, and which
 * way up. Each recipe that an encoder might follow is applied to the image until one fits. */
#ifndef FTEX_INSPECT_COMPARE_RECIPE_H
#define FTEX_INSPECT_COMPARE_RECIPE_H

#include "inspect/compare/cause.h"
#include "inspect/image/source_image.h"

typedef struct ftex_recipe {
    bool resized;
    ftex_blend blend;
    unsigned reduction;        /* at which the image is decoded, before it is resized */
    ftex_layout layout;        /* of the image */
    ftex_layout stored_layout; /* of the texture */
    bool as_xxxy;    /* red went to grey and green to alpha, in what is not known as a normal map */
    bool from_alpha; /* the one channel of the texture is the image's alpha */
    bool without_alpha; /* the encoder never saw it */
    bool bottom_up;
    bool y_inverted; /* along with the rows, which keeps a normal map right */
} ftex_recipe;

/* A recipe, and how well it fits. */
typedef struct ftex_recipe_trial {
    ftex_recipe recipe;
    ftex_comparison comparison; /* without the image's side */
    ftex_difference difference;
    ftex_excess_table excess;
    ftex_explanation explanation;
} ftex_recipe_trial;

typedef struct ftex_recipe_request {
    ftex_comparand texture;
    ftex_role role;
    ftex_source_image *source;            /* which has been described */
    const ftex_codec_info *earlier_codec; /* that the texture was transcoded from, or NULL */
    bool is_namesake; /* the image is not known to be the source, and may be either way up */
    bool is_only_input, is_via_jpeg; /* as in ftex_source */
    bool without_alpha;              /* the image's is known to have been dropped */
} ftex_recipe_request;

typedef struct ftex_recipe_result {
    ftex_recipe_trial best;
    /* These are set only if the best is not noise. */
    bool image_is_grey, image_is_opaque;
    uint64_t largest_error; /* the ftex_judged_error of the recipe that fits worst */
} ftex_recipe_result;

/* Fails if a file cannot be read, if the image is at fault, or for lack of memory. */
bool ftex_find_recipe(const ftex_recipe_request *request, ftex_recipe_result *result,
                      ftex_error *error);

#endif
