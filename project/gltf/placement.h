/* Where in its buffer each of a model's new images goes, and what that changes in the JSON. */
#ifndef FTEX_PROJECT_GLTF_PLACEMENT_H
#define FTEX_PROJECT_GLTF_PLACEMENT_H

#include "project/gltf/bytes.h"
#include "project/gltf/json_edits.h"

/* What may happen to the bytes that a buffer has. An image that cannot take the place of the old
 * one goes at the buffer's end. */
typedef enum ftex_buffer_freedom {
    FTEX_BUFFER_IS_FIXED,
    FTEX_BUFFER_MAY_CHANGE, /* an image's own bytes, but no others */
    FTEX_BUFFER_MAY_SHIFT,  /* the others may move too, keeping their alignment */
} ftex_buffer_freedom;

typedef struct ftex_buffer_change {
    /* The caller sets these, for each buffer that holds a new image. */
    ftex_buffer_freedom freedom;
    uint64_t size;

    ftex_splices splices; /* which borrow the images */
    bool overwrites;
} ftex_buffer_change;

typedef struct ftex_new_image {
    uint32_t image, view; /* which lies inside its buffer */
    const ftex_input *bytes;
} ftex_new_image;

/* Sorts the images. `buffers` has an entry for each of the model's. */
void ftex_gltf_place_images(const ftex_gltf *gltf, ftex_new_image *images, size_t count,
                            ftex_buffer_change *buffers, ftex_json_edits *edits);

#endif
