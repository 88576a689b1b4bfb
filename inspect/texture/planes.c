#include "inspect/texture/planes.h"

#include "inspect/codec/codec.h"

enum { PADDING = 64, MARGIN = FTEX_MOST_BLOCK_SIDE };

bool ftex_planes_try_reserve(ftex_buffer *buffer, uint32_t width, uint32_t height,
                             ftex_planes *planes, ftex_error *error)
{
    /* An odd number of cache lines per row spreads a column over all cache sets. */
    const size_t stride = (size_t)ftex_round_up(width + 2 * MARGIN + 16, PADDING) | PADDING;
    const size_t plane = stride * (height + 2 * MARGIN) + PADDING;
    uint8_t *memory = ftex_buffer_try_reserve(buffer, FTEX_CHANNELS * plane, error);
    *planes = (ftex_planes){.stride = stride, .width = width, .height = height};
    for (unsigned c = 0; memory && c < FTEX_CHANNELS; c++)
        planes->channel[c] = memory + c * plane + MARGIN * stride;
    return memory;
}

ftex_planes ftex_planes_reserve(ftex_buffer *buffer, uint32_t width, uint32_t height)
{
    ftex_planes planes;
    ftex_error error;
    if (!ftex_planes_try_reserve(buffer, width, height, &planes, &error))
        ftex_out_of_memory();
    return planes;
}

ftex_planes ftex_planes_crop(const ftex_planes *planes, ftex_rect rect)
{
    ftex_planes crop = {.stride = planes->stride, .width = rect.width, .height = rect.height};
    for (unsigned c = 0; c < FTEX_CHANNELS; c++)
        crop.channel[c] = ftex_planes_row(planes, c, rect.y) + rect.x;
    return crop;
}
