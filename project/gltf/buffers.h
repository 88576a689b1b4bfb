/* Whether each of a model's buffers is there, and whole. One that is not gets one finding, however
 * many images lie in it. */
#ifndef FTEX_PROJECT_GLTF_BUFFERS_H
#define FTEX_PROJECT_GLTF_BUFFERS_H

#include "project/gltf/document.h"

typedef struct ftex_buffer_state {
    ftex_refusal refusal; /* why it cannot be opened, if so */
    uint64_t size;
    uint64_t needed; /* by its views, as far as it states that it goes; more, if it is cut short */
} ftex_buffer_state;

/* One for each buffer. Owned. */
ftex_buffer_state *ftex_gltf_buffer_states(const ftex_gltf *gltf);

/* The buffer that has lost an image, by being absent or cut short; or FTEX_GLTF_NONE. */
uint32_t ftex_gltf_buffer_that_lost(const ftex_gltf *gltf, const ftex_buffer_state *states,
                                    uint32_t image);

#endif
