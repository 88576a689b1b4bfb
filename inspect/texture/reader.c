#include "inspect/texture/reader.h"

#include <string.h>

/* Reading this many unwanted bytes costs about as much as one more system call. */
enum { BYTES_PER_CALL = 4096 };

void ftex_reader_free(ftex_reader *reader)
{
    free(reader->blocks.data);
    free(reader->texels.data);
    *reader = (ftex_reader){0};
}

bool ftex_read_blocks(ftex_reader *reader, const ftex_texture *texture, const ftex_surface *surface,
                      ftex_rect rect, ftex_blocks *blocks, ftex_error *error)
{
    const ftex_format *format = texture->format;
    size_t pitch = ftex_row_pitch(format, surface->width);
    size_t wanted = ftex_row_pitch(format, rect.width);
    size_t rows = ftex_blocks_down(format, rect.height);
    uint64_t start = surface->start + ftex_surface_bytes(format, surface->width, rect.y) +
                     ftex_row_pitch(format, rect.x);
    *blocks = (ftex_blocks){format, NULL, pitch, rect.width, rect.height};
    if (surface->input->memory || pitch - wanted <= BYTES_PER_CALL) {
        size_t span = (rows - 1) * pitch + wanted;
        blocks->data = ftex_input_view(surface->input, start, span, &reader->blocks, error);
        return blocks->data;
    }
    uint8_t *packed = ftex_buffer_try_reserve(&reader->blocks, rows * wanted, error);
    if (!packed)
        return false;
    for (size_t row = 0; row < rows; row++)
        if (!ftex_input_read(surface->input, start + row * pitch, packed + row * wanted, wanted,
                             error))
            return false;
    blocks->data = packed;
    blocks->pitch = wanted;
    return true;
}

unsigned ftex_live_channels(const ftex_texture *texture)
{
    return texture->traits.swizzle[0] ? FTEX_CHANNELS : texture->format->channels;
}

static void fill_plane(const ftex_planes *planes, unsigned channel, uint8_t value)
{
    memset(planes->channel[channel], value, planes->stride * planes->height);
}

static void fill_absent_channels(const ftex_format *format, const ftex_planes *planes)
{
    for (unsigned c = format->channels; c < FTEX_CHANNELS; c++)
        fill_plane(planes, c, ftex_absent_value(format, c));
}

/* Hands each decoded plane to the first channel that asks for it, and copies for any second. */
static void swizzle(const ftex_texture *texture, ftex_planes *planes)
{
    static const char names[] = "rgba";
    const char *sources = texture->traits.swizzle;
    const ftex_planes decoded = *planes;
    unsigned spare = 0;
    for (unsigned c = 0; c < FTEX_CHANNELS; c++) {
        const char *source = strchr(names, sources[c]);
        if (source && strchr(sources, sources[c]) == sources + c) {
            planes->channel[c] = decoded.channel[source - names];
            continue;
        }
        while (spare < FTEX_ALPHA && strchr(sources, names[spare]))
            spare++;
        planes->channel[c] = decoded.channel[spare++];
        if (source)
            memcpy(planes->channel[c], decoded.channel[source - names],
                   planes->stride * planes->height);
        else
            fill_plane(planes, c, sources[c] == '1' ? 255 : ftex_absent_value(texture->format, 0));
    }
}

size_t ftex_decode_live_channels(const ftex_texture *texture, const ftex_blocks *blocks,
                                 ftex_planes *planes)
{
    size_t invalid = ftex_decode_planes(blocks, planes);
    if (texture->traits.swizzle[0]) {
        fill_absent_channels(blocks->format, planes);
        swizzle(texture, planes);
    }
    return invalid;
}

bool ftex_try_sample_blocks(ftex_reader *reader, const ftex_texture *texture,
                            const ftex_blocks *blocks, ftex_planes *planes, ftex_error *error)
{
    if (!ftex_planes_try_reserve(&reader->texels, blocks->width, blocks->height, planes, error))
        return false;
    reader->invalid_blocks = ftex_decode_live_channels(texture, blocks, planes);
    if (!texture->traits.swizzle[0])
        fill_absent_channels(blocks->format, planes);
    return true;
}

ftex_planes ftex_sample_blocks(ftex_reader *reader, const ftex_texture *texture,
                               const ftex_blocks *blocks)
{
    ftex_planes planes;
    ftex_error error;
    if (!ftex_try_sample_blocks(reader, texture, blocks, &planes, &error))
        ftex_out_of_memory();
    return planes;
}

bool ftex_read_texels(ftex_reader *reader, const ftex_texture *texture, const ftex_surface *surface,
                      ftex_rect rect, ftex_planes *texels, ftex_error *error)
{
    uint32_t left = rect.x % ftex_block_width(texture->format),
             top = rect.y % ftex_block_height(texture->format);
    ftex_rect aligned = {rect.x - left, rect.y - top, rect.width + left, rect.height + top};
    ftex_blocks blocks;
    ftex_planes planes;
    if (!ftex_read_blocks(reader, texture, surface, aligned, &blocks, error) ||
        !ftex_try_sample_blocks(reader, texture, &blocks, &planes, error))
        return false;
    *texels = ftex_planes_crop(&planes, (ftex_rect){left, top, rect.width, rect.height});
    return true;
}
