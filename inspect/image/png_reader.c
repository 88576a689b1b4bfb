#include <spng.h>
#include <string.h>

#include "inspect/image/codec.h"

enum { SIGNATURE_SIZE = 8, CHUNK_FRAME = 12, ANCILLARY = 0x20, BEST_DEFLATE_RATIO = 1032 };

/* The library would inflate text and colour profiles, to any size, and we need none of them. */
static void drop_needless_chunks(ftex_image *image)
{
    size_t kept = FTEX_MIN(image->size, SIGNATURE_SIZE);
    for (size_t at = kept, size; at + CHUNK_FRAME <= image->size; at += size) {
        const uint8_t *chunk = image->bytes + at, *type = chunk + 4;
        uint64_t stated = (uint64_t)__builtin_bswap32(ftex_load_le32(chunk)) + CHUNK_FRAME;
        size = (size_t)FTEX_MIN(stated, image->size - at);
        if (!(type[0] & ANCILLARY) || memcmp(type, "tRNS", 4) == 0) {
            memmove(image->bytes + kept, chunk, size);
            kept += size;
        }
    }
    image->size = kept;
}

static spng_ctx *start(const ftex_image *image)
{
    /* With its own allocator it would report a lack of memory as damage. */
    struct spng_alloc allocator = {ftex_alloc, ftex_realloc, ftex_alloc_zeroed, free};
    spng_ctx *png = spng_ctx_new2(&allocator, 0);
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
    drop_needless_chunks(image);
    spng_ctx *png = start(image);
    struct spng_ihdr header = {0};
    struct spng_trns transparency;
    int status = spng_get_ihdr(png, &header);
    image->width = header.width;
    image->height = header.height;
    image->least_size =
        (uint64_t)header.width * header.height / 8 * header.bit_depth / BEST_DEFLATE_RATIO;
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
