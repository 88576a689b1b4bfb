#include "project/gltf/buffers.h"

#include "project/gltf/bytes.h"

ftex_buffer_state *ftex_gltf_buffer_states(const ftex_gltf *gltf)
{
    ftex_buffer_state *states = ftex_alloc_zeroed(gltf->buffers.count, sizeof *states);
    for (size_t i = 0; i < gltf->views.count; i++) {
        const cJSON *view = gltf->views.items[i], *meshopt = ftex_gltf_meshopt_of(view);
        ftex_gltf_range range;
        if (ftex_gltf_range_of(gltf, meshopt ? meshopt : view, &range))
            states[range.buffer].needed =
                FTEX_MAX(states[range.buffer].needed, range.offset + range.size);
    }
    for (uint32_t i = 0; i < gltf->buffers.count; i++) {
        uint64_t stated;
        ftex_gltf_size(gltf->buffers.items[i], "byteLength", true, &stated);
        if (states[i].needed)
            ftex_gltf_buffer_size(gltf, i, &states[i].size, &states[i].refusal);
        states[i].needed = FTEX_MIN(states[i].needed, stated);
    }
    return states;
}

uint32_t ftex_gltf_buffer_that_lost(const ftex_gltf *gltf, const ftex_buffer_state *states,
                                    uint32_t image)
{
    ftex_gltf_range range;
    ftex_refusal refusal = {0};
    if (ftex_gltf_place_of(gltf->images.items[image]) != FTEX_GLTF_NO_URI ||
        !ftex_gltf_image_range(gltf, image, &range, &refusal))
        return FTEX_GLTF_NONE;
    const ftex_buffer_state *state = &states[range.buffer];
    const bool is_cut_off = state->needed > state->size && range.offset + range.size > state->size;
    return state->refusal.kind || is_cut_off ? range.buffer : FTEX_GLTF_NONE;
}
