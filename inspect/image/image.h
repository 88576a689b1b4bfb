/* Reading PNG, JPEG, TGA and BMP files, as rows of 8-bit RGB or RGBA. The codes are taken as they
 * are stored, as encoders take them: colour profiles and EXIF orientation are ignored. */
#ifndef FTEX_INSPECT_IMAGE_IMAGE_H
#define FTEX_INSPECT_IMAGE_IMAGE_H

#include "inspect/texture/texture.h"

enum { FTEX_MAX_IMAGE_BYTES = (1 << 30) + (1 << 20), FTEX_MAX_REDUCTION = 8 };

/* What the header of a file says. It borrows the input, and needs no releasing. */
typedef struct ftex_image {
    const struct ftex_image_reader *reader;
    const ftex_input *input;
    const char *kind;          /* "png", "jpeg", "tga" or "bmp"; NULL if it is none of them */
    const ftex_format *format; /* of its decoded rows */
    uint32_t width, height;
    bool has_alpha; /* a channel or a transparent colour; every texel may still be opaque */
    bool alpha_may_be_padding; /* some readers ignore it */
    bool is_lossy;
    bool reducible;         /* it decodes faster at a reduced scale */
    uint64_t decoder_bytes; /* what the decoder holds that grows with the picture's area */
    uint64_t least_size;    /* no file of its kind holds so many texels in fewer bytes */
    /* After a failure: whether the bytes are to blame, and not the disk or a lack of memory. */
    bool is_at_fault;
    ftex_defect_kind defect;
    const char *undecodable; /* static; names a valid kind of file that we do not decode */
} ftex_image;

/* Whether the extension is .png, .jpg, .jpeg, .tga or .bmp, in any letter case. */
bool ftex_is_image_name(const char *name);

/* Whether the content starts as a PNG, JPEG or BMP does. */
bool ftex_holds_image(const ftex_input *input);

/* Reads the header alone. The content says which kind it is; but TGA has no magic number, and goes
 * by `name`, which may be NULL. After success, both sides are 1 to FTEX_MAX_SIDE. */
bool ftex_image_describe(ftex_image *image, const ftex_input *input, const char *name,
                         ftex_error *error);

/* Borrows a texture from ftex_image_decode or ftex_texture_of_texels. */
ftex_image ftex_image_of_texture(const ftex_texture *texture);

/* Makes a described image read its rows from a texture that was decoded from it. */
void ftex_image_use_decoded(ftex_image *image, const ftex_texture *texture);

/* Decodes all of it, to a texture of one mip. */
ftex_texture *ftex_image_decode(ftex_image *image, ftex_error *error);

/* Takes over packed texels from ftex_alloc. */
ftex_texture *ftex_texture_of_texels(uint8_t *texels, const ftex_format *format, uint32_t width,
                                     uint32_t height);

#endif
