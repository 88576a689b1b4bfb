/* Writes a model again with other bytes for some of its images. Its JSON keeps its text, but for
 * the offsets and lengths that have to change, and the rest is copied a piece at a time. */
#ifndef FTEX_PROJECT_GLTF_WRITER_H
#define FTEX_PROJECT_GLTF_WRITER_H

#include "project/gltf/document.h"

typedef struct ftex_gltf_replacement {
    uint32_t image; /* one that lies inside the model or its buffers; each at most once */
    const ftex_input *bytes;
} ftex_gltf_replacement;

/* `shares_buffer` says for each buffer whether anything else names its file; no byte that such a
 * file has is changed. `within` is as for ftex_output_replace, or NULL to write nothing and only
 * say whether it could. Fails if the model has changed since ftex_gltf_open. However it ends, even
 * if the process is killed between a .bin and its .gltf, the model loads, with old images or new.
 */
bool ftex_gltf_replace_images(const ftex_gltf *gltf, const ftex_gltf_replacement *images,
                              size_t count, const bool *shares_buffer, const char *within,
                              ftex_error *error);

#endif
