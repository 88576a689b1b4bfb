#include "inspect/texture/reader.h"

#include <string.h>

#include "inspect/codec/astc_tables.h"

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
    const uint32_t width = ftex_block_width(format), height = ftex_block_height(format);
    *blocks = (ftex_blocks){format,      NULL,           pitch,          rect.width,
                            rect.height, rect.x % width, rect.y % height};
    size_t wanted = (size_t)ftex_block_columns_of(blocks) * format->block_bytes;
    size_t rows = ftex_block_rows_of(blocks);
    uint64_t start = surface->start + (uint64_t)(rect.y / height) * pitch +
                     (uint64_t)(rect.x / width) * format->block_bytes;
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
    ftex_blocks blocks;
    return ftex_read_blocks(reader, texture, surface, rect, &blocks, error) &&
           ftex_try_sample_blocks(reader, texture, &blocks, texels, error);
}

typedef bool block_search(const ftex_format *format, const uint8_t *blocks, size_t count);

static bool search_blocks(const ftex_texture *texture, block_search *search, bool *found,
                          ftex_error *error)
{
    enum { BYTES_AT_ONCE = 1 << 16 };
    const ftex_format *format = texture->format;
    ftex_buffer buffer = {0};
    bool read = true;
    *found = false;
    for (uint32_t i = 0; i < ftex_surface_count(texture); i++) {
        const ftex_surface *surface = &texture->surfaces[i];
        const uint64_t size = ftex_surface_bytes(format, surface->width, surface->height);
        for (uint64_t at = 0; read && !*found && surface->sound && at < size; at += BYTES_AT_ONCE) {
            const size_t part = FTEX_MIN(size - at, BYTES_AT_ONCE);
            const uint8_t *blocks =
                ftex_input_view(surface->input, surface->start + at, part, &buffer, error);
            read = blocks;
            *found = read && search(format, blocks, part / format->block_bytes);
        }
    }
    free(buffer.data);
    return read;
}

bool ftex_find_undecodable_blocks(const ftex_texture *texture, const char **what, ftex_error *error)
{
    *what = NULL;
    if (!texture->format || !ftex_is_astc(texture->format) || texture->format->srgb)
        return true;
    bool has_hdr, has_illegal = false;
    if (!search_blocks(texture, ftex_astc_any_hdr, &has_hdr, error) ||
        (has_hdr && !search_blocks(texture, ftex_astc_any_illegal, &has_illegal, error)))
        return false;
    /* Damage makes some blocks that pass for HDR, but far more that are illegal. */
    *what = has_hdr && !has_illegal ? "HDR ASTC" : NULL;
    return true;
}
