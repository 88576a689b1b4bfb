#include "inspect/image/image.h"

#include <inttypes.h>
#include <string.h>

#include "inspect/container/container.h"
#include "inspect/image/codec.h"
#include "support/base/path.h"
#include "support/base/text.h"

bool ftex_is_image_name(const char *name)
{
    return ftex_path_ends_with(name, ".png") || ftex_path_ends_with(name, ".jpg") ||
           ftex_path_ends_with(name, ".jpeg");
}

static bool starts_with(const ftex_input *input, const char *magic)
{
    char head[16];
    ftex_error ignored;
    return ftex_input_read(input, 0, head, strlen(magic), &ignored) &&
           memcmp(head, magic, strlen(magic)) == 0;
}

static const ftex_image_codec *codec_for(const ftex_input *input)
{
    if (starts_with(input, ftex_png_codec.magic))
        return &ftex_png_codec;
    return starts_with(input, ftex_jpeg_codec.magic) ? &ftex_jpeg_codec : NULL;
}

bool ftex_holds_image(const ftex_input *input)
{
    return codec_for(input);
}

static bool check_extent(const ftex_image *image, ftex_error *error)
{
    if (FTEX_MAX(image->width, image->height) > FTEX_MAX_SIDE)
        return FTEX_FAIL(error, "the image is %" PRIu32 "x%" PRIu32 ", and the limit is %d a side",
                         image->width, image->height, FTEX_MAX_SIDE);
    return image->size >= image->least_size ||
           FTEX_FAIL(error, "the file is too short for an image of %" PRIu32 "x%" PRIu32,
                     image->width, image->height);
}

bool ftex_image_read(ftex_image *image, const ftex_input *input, ftex_error *error)
{
    *image = (ftex_image){.codec = codec_for(input), .size = (size_t)input->size};
    if (ftex_is_lfs_pointer(input))
        return FTEX_FAIL(error, "a Git LFS pointer, not an image: run git lfs pull");
    if (!image->codec)
        return FTEX_FAIL(error, "%s", input->size ? "not a PNG or JPEG" : "the file is empty");
    if (input->size > FTEX_MAX_IMAGE_BYTES)
        return FTEX_FAIL(error, "the image takes %s, and the limit is %s",
                         ftex_byte_size(input->size).text,
                         ftex_byte_size(FTEX_MAX_IMAGE_BYTES).text);
    image->bytes = ftex_alloc(image->size);
    if (ftex_input_read(input, 0, image->bytes, image->size, error) &&
        image->codec->describe(image, error) && check_extent(image, error))
        return true;
    ftex_image_free(image);
    return false;
}

void ftex_image_free(ftex_image *image)
{
    free(image->bytes);
    image->bytes = NULL;
}

ftex_texture *ftex_image_decode(const ftex_image *image, unsigned reduction, ftex_error *error)
{
    uint32_t width = (uint32_t)ftex_divide_up(image->width, reduction);
    uint32_t height = (uint32_t)ftex_divide_up(image->height, reduction);
    uint8_t *rgba = ftex_alloc((size_t)4 * width * height);
    if (!image->codec->decode(image, reduction, rgba, error)) {
        free(rgba);
        return NULL;
    }
    ftex_texture *texture = ftex_texture_of_texels(rgba, width, height, image->has_alpha);
    texture->container = image->codec->name;
    return texture;
}

ftex_texture *ftex_texture_of_texels(uint8_t *rgba, uint32_t width, uint32_t height, bool has_alpha)
{
    ftex_texture *texture = ftex_alloc(sizeof *texture);
    *texture = (ftex_texture){
        .container = "memory",
        .format = ftex_format_named(has_alpha ? "rgba8_unorm" : "rgbx8_unorm"),
        .width = width,
        .height = height,
        .file = ftex_input_adopt(rgba, (size_t)4 * width * height),
    };
    ftex_make_surfaces(texture, 1, 1, 1);
    texture->surfaces->size = texture->file.size;
    texture->surfaces->sound = true;
    return texture;
}
