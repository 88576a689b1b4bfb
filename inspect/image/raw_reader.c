/* Texels that are in memory already, read as if they were a file. */
#include "inspect/image/reader.h"
#include "inspect/texture/planes.h"

static bool start(ftex_decoding *decoding)
{
    (void)decoding;
    return true;
}

static bool read_rows(ftex_decoding *decoding, uint8_t *rows, uint32_t count)
{
    const ftex_image *image = decoding->image;
    return ftex_decoding_fetch(decoding, rows,
                               ftex_surface_bytes(image->format, image->width, count)) > 0;
}

static void finish(ftex_decoding *decoding)
{
    (void)decoding;
}

static const ftex_image_reader reader = {"memory", sizeof(ftex_decoding), start, read_rows, finish};

ftex_image ftex_image_of_texture(const ftex_texture *texture)
{
    return (ftex_image){.reader = &reader,
                        .input = &texture->file,
                        .kind = reader.kind,
                        .format = texture->format,
                        .width = texture->width,
                        .height = texture->height,
                        .has_alpha = texture->format->channels == FTEX_CHANNELS};
}

void ftex_image_use_decoded(ftex_image *image, const ftex_texture *texture)
{
    const ftex_image file = *image;
    *image = ftex_image_of_texture(texture);
    image->is_lossy = file.is_lossy;
    image->alpha_may_be_padding = file.alpha_may_be_padding;
}
