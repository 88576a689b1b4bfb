/* Where a model's bytes lie: in a GLB's binary chunk, in data URIs, or in files beside it. */
#ifndef FTEX_PROJECT_GLTF_BYTES_H
#define FTEX_PROJECT_GLTF_BYTES_H

#include "project/gltf/document.h"

/* A part of a buffer: a buffer view, or the compressed form of one. */
typedef struct ftex_gltf_range {
    uint32_t buffer;
    uint64_t offset, size;
} ftex_gltf_range;

/* False unless the object names a buffer that exists, and whole numbers of bytes. */
bool ftex_gltf_range_of(const ftex_gltf *gltf, const cJSON *object, ftex_gltf_range *range);

/* The object that says how meshoptimizer has compressed a buffer view, or NULL. */
const cJSON *ftex_gltf_meshopt_of(const cJSON *view);

/* A refusal from the rest is FTEX_REFUSED_UNREADABLE for a file that is absent, and
 * FTEX_REFUSED_PAST_LIMIT for one on a server. The input borrows the document's file, unless that
 * has been let go of. It is left empty on failure. */

/* All that a buffer holds, whatever length it states. Only a data URI is read at once. */
bool ftex_gltf_open_buffer(const ftex_gltf *gltf, uint32_t index, ftex_input *input,
                           ftex_refusal *refusal);
bool ftex_gltf_buffer_size(const ftex_gltf *gltf, uint32_t index, uint64_t *size,
                           ftex_refusal *refusal);

/* The range of an image that has no URI. */
bool ftex_gltf_image_range(const ftex_gltf *gltf, uint32_t index, ftex_gltf_range *range,
                           ftex_refusal *refusal);

/* Of an image in a buffer that was cut short, gives the bytes that are left, if there are any. */
bool ftex_gltf_open_image(const ftex_gltf *gltf, uint32_t index, ftex_input *input,
                          ftex_refusal *refusal);

#endif
