#include "inspect/compare/lost_alpha.h"

#include <math.h>

#include "inspect/compare/noise.h"

/* Each reads only until it knows. */

static bool find_if_opaque(const ftex_texture *texture, unsigned least, bool *is_opaque,
                           ftex_error *error)
{
    const ftex_surface *mip = texture->surfaces;
    const uint32_t rows = 4 * ftex_block_height(texture->format);
    ftex_reader reader = {0};
    bool read = true;
    uint8_t lowest = 255;
    for (uint32_t top = 0; read && lowest >= least && top < mip->height &&
                           ftex_live_channels(texture) == FTEX_CHANNELS;
         top += rows) {
        const ftex_rect band = {0, top, mip->width, FTEX_MIN(mip->height - top, rows)};
        ftex_planes texels;
        read = ftex_read_texels(&reader, texture, mip, band, &texels, error);
        for (uint32_t y = 0; read && y < band.height; y++)
            for (uint32_t x = 0; x < band.width; x++)
                lowest = FTEX_MIN(lowest, ftex_planes_row(&texels, FTEX_ALPHA, y)[x]);
    }
    ftex_reader_free(&reader);
    *is_opaque = lowest >= least;
    return read;
}

static bool find_if_see_through(ftex_stream *image, unsigned least, double most_strays,
                                bool *is_see_through, ftex_error *error)
{
    const ftex_texture *shape = ftex_stream_shape(image);
    uint64_t count = 0;
    for (uint32_t y = 0; count <= most_strays && y < shape->height; y++) {
        const uint8_t *row = ftex_stream_rows(image, y, 1, error);
        if (!row)
            return false;
        for (size_t x = 0; x < shape->width; x++)
            count += row[FTEX_CHANNELS * x + FTEX_ALPHA] < least;
    }
    *is_see_through = count > most_strays;
    return true;
}

bool ftex_find_lost_alpha(const ftex_texture *texture, ftex_source_image *source, double cutoff,
                          bool *is_lost, ftex_error *error)
{
    const ftex_image *image = ftex_source_image_facts(source);
    *is_lost = false;
    if (!image->has_alpha || image->alpha_may_be_padding)
        return true;
    /* The image must be further from opaque than an encoder's noise could take the texture. */
    const unsigned opaque = 255 - FTEX_STRAY_ALPHA / 2;
    const unsigned shown =
        (unsigned)fmin(cutoff > 0 ? ceil(255 * cutoff) : 255, 255 - FTEX_STRAY_ALPHA);
    const double shrink = (double)image->width * image->height / texture->width / texture->height;
    bool is_opaque;
    return find_if_opaque(texture, opaque, &is_opaque, error) &&
           (!is_opaque || find_if_see_through(ftex_source_image_rows(source, 1), shown,
                                              FTEX_MOST_STRAY_HOLES * shrink, is_lost, error));
}
