/* Chosen elements of a model's accessors, as numbers: strided, quantised or sparse. */
#ifndef FTEX_PROJECT_GLTF_ACCESSOR_H
#define FTEX_PROJECT_GLTF_ACCESSOR_H

#include "project/gltf/views.h"

/* Elements at even steps in a buffer view. */
typedef struct ftex_element_run {
    uint32_t view; /* FTEX_GLTF_NONE if they are all zero */
    uint32_t count;
    uint64_t offset;
    uint16_t component_type, stride;
    uint8_t width; /* in components */
    bool is_normalized;
} ftex_element_run;

typedef struct ftex_accessor {
    ftex_element_run dense;
    ftex_element_run sparse_indices, sparse_values; /* with a count of 0 unless it is sparse */
} ftex_accessor;

/* A refusal from either is FTEX_REFUSED_INVALID only if the model is at fault. */

/* Checks the JSON of an accessor that must have `width` components; of 1, it must hold indices. */
bool ftex_accessor_describe(const ftex_gltf *gltf, uint32_t index, uint8_t width,
                            ftex_accessor *accessor, ftex_refusal *refusal);

/* Gives `width` values for each of the elements, which are fastest in rising order. */
bool ftex_accessor_read(ftex_view_reader *reader, const ftex_accessor *accessor,
                        const uint32_t *elements, size_t count, double *values,
                        ftex_refusal *refusal);

#endif
