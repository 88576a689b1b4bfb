/* Reading PNG and JPEG files, as uncompressed textures of one mip. The codes are taken as they are
 * stored, as encoders take them: colour profiles and EXIF orientation are ignored. */
#ifndef FTEX_INSPECT_IMAGE_IMAGE_H
#define FTEX_INSPECT_IMAGE_IMAGE_H

#include "inspect/texture/texture.h"

enum { FTEX_MAX_IMAGE_BYTES = 1 << 30, FTEX_MAX_REDUCTION = 8 };

/* A file whose header has been read. Neither side is over FTEX_MAX_SIDE. */
typedef struct ftex_image {
    const struct ftex_image_codec *codec;
    uint8_t *bytes;
    size_t size;
    uint32_t width, height;
    uint64_t least_size; /* no file of its kind holds so many texels in fewer bytes */
    bool has_alpha;
    bool reducible; /* it decodes faster at a reduced scale */
} ftex_image;

/* Whether the extension is .png, .jpg or .jpeg, in any letter case. */
bool ftex_is_image_name(const char *name);

/* Whether the content starts as a PNG or JPEG does. */
bool ftex_holds_image(const ftex_input *input);

/* Goes by content, not by name. After success, call ftex_image_free. */
bool ftex_image_read(ftex_image *image, const ftex_input *input, ftex_error *error);
void ftex_image_free(ftex_image *image);

/* Decodes to 8-bit texels. `reduction` is 1 or, for a reducible image, 2, 4 or 8: it divides both
 * sides, rounding up. */
ftex_texture *ftex_image_decode(const ftex_image *image, unsigned reduction, ftex_error *error);

/* Takes over RGBA texels from ftex_alloc. */
ftex_texture *ftex_texture_of_texels(uint8_t *rgba, uint32_t width, uint32_t height,
                                     bool has_alpha);

#endif
