/* Reading PNG, JPEG, WebP, TIFF, TGA and BMP files, as rows of 8-bit RGB or RGBA. The codes are
 * taken as they are stored, as encoders take them: colour profiles and orientation are ignored. */
#ifndef FTEX_INSPECT_IMAGE_IMAGE_H
#define FTEX_INSPECT_IMAGE_IMAGE_H

#include "inspect/image/budget.h"
#include "inspect/texture/texture.h"

/* The first bounds a file, and also the memory that decoding it takes. */
enum { FTEX_MAX_IMAGE_BYTES = (1 << 30) + (1 << 20), FTEX_MAX_REDUCTION = 8 };

#define FTEX_IMAGE_KINDS "PNG, JPEG, WebP, TIFF, TGA or BMP"

/* What the header of a file says. It borrows the input, and needs no releasing. */
typedef struct ftex_image {
    const struct ftex_image_reader *reader;
    const ftex_input *input;
    const char *kind;          /* "png", "jpeg", "tiff" and so on; NULL if it is no image */
    const ftex_format *format; /* of its decoded rows */
    uint32_t width, height;
    bool has_alpha; /* a channel or a transparent colour; every texel may still be opaque */
    bool alpha_may_be_padding; /* some readers ignore it */
    bool is_premultiplied;
    bool is_lossy;
    uint8_t jpeg_quality; /* as in ftex_traits */
    /* If a PNG's gAMA chunk makes nvcompress change its colours: the power that they are raised
     * to. Else 0. */
    double gamma_power;
    bool reducible;         /* it decodes faster at a reduced scale */
    bool is_decoded_whole;  /* no row of it is known until all are */
    uint64_t decoder_bytes; /* what the decoder needs, besides the rows, that grows with the area */
    uint64_t least_size;    /* a shorter file cannot hold all that the header says */
    bool has_exact_size;    /* and one that is so long is not cut short */
    /* After all rows have been decoded: the decoder found damage, and went on. */
    bool decoder_warned;
    /* After a failure: whether the bytes are to blame, and not the disk or a lack of memory. */
    bool is_at_fault;
    ftex_defect_kind defect;
    const char *undecodable; /* static; names a valid kind of file that we do not decode */
} ftex_image;

/* Whether the extension is that of one of the kinds, in any letter case. */
bool ftex_is_image_name(const char *name);

/* Whether it is that of a kind which engines import and we do not decode, such as .psd. */
bool ftex_is_undecoded_image_name(const char *name);

/* Whether the content starts as one of the kinds does. A TGA has no such start. */
bool ftex_holds_image(const ftex_input *input);

/* Reads the header alone. The content says which kind it is; but TGA has no magic number, and goes
 * by `name`, which may be NULL. After success, both sides are 1 to FTEX_MAX_SIDE. */
bool ftex_image_describe(ftex_image *image, const ftex_input *input, const char *name,
                         ftex_error *error);

/* The same, but also fails if the file is cut short. It reads the head and the tail, and so misses
 * damage between them. Only a file that does not end as its kind should is decoded, to be sure. */
bool ftex_image_check(ftex_image *image, const ftex_input *input, const char *name,
                      ftex_budget *budget, ftex_error *error);

/* The most memory that it takes to decode a described image whole. */
uint64_t ftex_image_cost(const ftex_image *image);

/* Decodes all of it, to a texture of one mip. */
ftex_texture *ftex_image_decode(ftex_image *image, ftex_error *error);

/* Gives a texture of the image's texels the container and traits that ftex_image_decode does. */
void ftex_label_as_image(ftex_texture *texture, const ftex_image *image);

/* Takes over packed texels from ftex_alloc. */
ftex_texture *ftex_texture_of_texels(uint8_t *texels, const ftex_format *format, uint32_t width,
                                     uint32_t height);

#endif
