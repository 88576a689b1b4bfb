#include "golden/shrink.h"

#include <string.h>

#include "inspect/image/image.h"
#include "inspect/image/resample.h"
#include "inspect/preview/paint.h"
#include "inspect/texture/reader.h"

enum { STRIP_BLOCKS = 4 };

typedef struct row_source {
    const ftex_texture *texture;
    ftex_reader reader;
    ftex_planes strip;
    uint32_t strip_top;
    uint8_t *row; /* RGBA */
} row_source;

static const uint8_t *read_row(void *context, uint32_t y, ftex_error *error)
{
    row_source *source = context;
    const ftex_texture *texture = source->texture;
    if (y >= source->strip_top + source->strip.height) {
        const uint32_t rows = STRIP_BLOCKS * ftex_block_height(texture->format);
        source->strip_top = y / rows * rows;
        const ftex_rect rect = {0, source->strip_top, texture->width,
                                FTEX_MIN(rows, texture->height - source->strip_top)};
        if (!ftex_read_texels(&source->reader, texture, texture->surfaces, rect, &source->strip,
                              error))
            return NULL;
    }
    const uint8_t *planes[FTEX_CHANNELS];
    for (unsigned c = 0; c < FTEX_CHANNELS; c++)
        planes[c] = ftex_planes_row(&source->strip, c, y - source->strip_top);
    ftex_painter_build()->interleave(planes, FTEX_CHANNELS, source->row, texture->width);
    return source->row;
}

static bool resample(const ftex_texture *texture, const ftex_resampling *how, unsigned channels,
                     uint8_t *texels, ftex_error *error)
{
    const ftex_texture shape = {.format = ftex_format_named("rgba8_unorm"),
                                .width = texture->width,
                                .height = texture->height};
    row_source source = {texture, .row = ftex_alloc((size_t)FTEX_CHANNELS * texture->width)};
    uint8_t *row = ftex_alloc((size_t)FTEX_CHANNELS * how->width);
    ftex_resampler *resampler = ftex_resampler_make(&shape, how, read_row, &source, error);
    bool made = resampler;
    for (uint32_t y = 0; made && y < how->height; y++) {
        made = ftex_resampler_read(resampler, row, 1, error);
        for (size_t x = 0; made && x < how->width; x++, texels += channels)
            memcpy(texels, row + FTEX_CHANNELS * x, channels);
    }
    ftex_resampler_free(resampler);
    ftex_reader_free(&source.reader);
    free(source.row);
    free(row);
    return made;
}

ftex_texture *ftex_shrink(const ftex_texture *texture, uint32_t width, uint32_t height,
                          ftex_error *error)
{
    static const char *const formats[FTEX_CHANNELS][2] = {{"r8_unorm", "r8_srgb"},
                                                          {"rg8_unorm", "rg8_srgb"},
                                                          {"rgb8_unorm", "rgb8_srgb"},
                                                          {"rgba8_unorm", "rgba8_srgb"}};
    const unsigned channels = ftex_live_channels(texture);
    const ftex_format *format = ftex_format_named(formats[channels - 1][texture->format->srgb]);
    const ftex_resampling how = {.width = width,
                                 .height = height,
                                 .source_width = texture->width,
                                 .source_height = texture->height,
                                 .blend = FTEX_BLEND_CODES};
    uint8_t *texels = ftex_try_alloc(ftex_surface_bytes(format, width, height), error);
    if (!texels || !resample(texture, &how, channels, texels, error)) {
        free(texels);
        return NULL;
    }
    ftex_texture *shrunk = ftex_texture_of_texels(texels, format, width, height);
    shrunk->traits.bottom_up = texture->traits.bottom_up;
    shrunk->traits.right_to_left = texture->traits.right_to_left;
    return shrunk;
}
