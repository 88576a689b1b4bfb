#include <spng.h>

#include "inspect/image/codec.h"
#include "support/process.h"

/* Checksums are verified for the texels; a damaged chunk that we do not need is passed over. */
static spng_ctx *start(const ftex_image *image)
{
    spng_ctx *png = spng_ctx_new(0);
    if (!png)
        ftex_out_of_memory();
    spng_set_png_buffer(png, image->bytes, image->size);
    return png;
}

static bool finish(spng_ctx *png, int status, ftex_error *error)
{
    spng_ctx_free(png);
    return status == 0 || FTEX_FAIL(error, "a damaged PNG: %s", spng_strerror(status));
}

static bool describe(ftex_image *image, ftex_error *error)
{
    spng_ctx *png = start(image);
    struct spng_ihdr header = {0};
    struct spng_trns transparency;
    int status = spng_get_ihdr(png, &header);
    image->width = header.width;
    image->height = header.height;
    image->has_alpha = header.color_type == SPNG_COLOR_TYPE_GRAYSCALE_ALPHA ||
                       header.color_type == SPNG_COLOR_TYPE_TRUECOLOR_ALPHA ||
                       spng_get_trns(png, &transparency) == 0;
    return finish(png, status, error);
}

static bool decode(const ftex_image *image, unsigned reduction, uint8_t *rgba, ftex_error *error)
{
    (void)reduction;
    spng_ctx *png = start(image);
    size_t size = (size_t)4 * image->width * image->height;
    return finish(png, spng_decode_image(png, rgba, size, SPNG_FMT_RGBA8, SPNG_DECODE_TRNS), error);
}

const ftex_image_codec ftex_png_codec = {"png", "\x89PNG", describe, decode};
