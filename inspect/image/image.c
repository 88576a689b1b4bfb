#include "inspect/image/image.h"

#include <string.h>

#include "inspect/container/container.h"
#include "inspect/image/reader.h"
#include "support/base/path.h"
#include "support/base/text.h"

bool ftex_is_image_name(const char *name)
{
    static const char *const extensions[] = {".png", ".jpg", ".jpeg", ".tga", ".bmp"};
    for (size_t i = 0; i < FTEX_COUNT(extensions); i++)
        if (ftex_path_ends_with(name, extensions[i]))
            return true;
    return false;
}

static const ftex_image_reader *reader_by_magic(const ftex_input *input)
{
    enum { BMP_HEADER_SIZE_AT = 14, LARGEST_BMP_HEADER = 124 };
    uint8_t head[BMP_HEADER_SIZE_AT + 4] = {0};
    ftex_error ignored;
    if (!ftex_input_read(input, 0, head, (size_t)FTEX_MIN(input->size, sizeof head), &ignored))
        return NULL;
    if (memcmp(head, "\x89PNG", 4) == 0)
        return &ftex_png_reader;
    if (memcmp(head, "\xFF\xD8\xFF", 3) == 0)
        return &ftex_jpeg_reader;
    /* Two letters alone could start any text. */
    if (memcmp(head, "BM", 2) == 0 &&
        ftex_load_le32(head + BMP_HEADER_SIZE_AT) <= LARGEST_BMP_HEADER)
        return &ftex_bmp_reader;
    return NULL;
}

bool ftex_holds_image(const ftex_input *input)
{
    return reader_by_magic(input);
}

static bool blame(ftex_image *image, ftex_defect_kind defect)
{
    image->is_at_fault = true;
    image->defect = defect;
    return false;
}

bool ftex_image_describe(ftex_image *image, const ftex_input *input, const char *name,
                         ftex_error *error)
{
    *image = (ftex_image){.reader = reader_by_magic(input), .input = input};
    if (ftex_is_lfs_pointer(input)) {
        ftex_error_set(error, "it is a Git LFS pointer, not an image");
        return blame(image, FTEX_DEFECT_LFS_POINTER);
    }
    if (input->size == 0) {
        ftex_error_set(error, "the file is empty");
        return blame(image, FTEX_DEFECT_TRUNCATED);
    }
    if (!image->reader && name && ftex_path_ends_with(name, ".tga"))
        image->reader = &ftex_tga_reader;
    if (!image->reader) {
        ftex_error_set(error, "it is not a PNG, JPEG, TGA or BMP image");
        return blame(image, FTEX_DEFECT_WRONG_FILE_TYPE);
    }
    image->kind = image->reader->kind;
    if (input->size > FTEX_MAX_IMAGE_BYTES) {
        ftex_error_set(error, "the image takes %s, and the limit is %s",
                       ftex_byte_size(input->size).text, ftex_byte_size(FTEX_MAX_IMAGE_BYTES).text);
        return blame(image, FTEX_DEFECT_TOO_LARGE);
    }
    ftex_decoding *decoding = ftex_decoding_start(image, 1, error);
    bool described = decoding;
    ftex_decoding_finish(decoding);
    image->format = ftex_format_named(image->has_alpha ? "rgba8_unorm" : "rgb8_unorm");
    return described;
}

ftex_texture *ftex_image_decode(ftex_image *image, ftex_error *error)
{
    const uint32_t width = image->width, height = image->height;
    uint8_t *texels = ftex_try_alloc(ftex_surface_bytes(image->format, width, height), error);
    ftex_decoding *decoding = texels ? ftex_decoding_start(image, 1, error) : NULL;
    bool decoded = decoding && ftex_decoding_read(decoding, texels, height, error);
    ftex_decoding_finish(decoding);
    if (!decoded) {
        free(texels);
        return NULL;
    }
    ftex_texture *texture = ftex_texture_of_texels(texels, image->format, width, height);
    texture->container = image->kind;
    return texture;
}

ftex_texture *ftex_texture_of_texels(uint8_t *texels, const ftex_format *format, uint32_t width,
                                     uint32_t height)
{
    ftex_texture *texture = ftex_alloc(sizeof *texture);
    *texture = (ftex_texture){
        .container = "memory",
        .format = format,
        .width = width,
        .height = height,
        .file = ftex_input_adopt(texels, ftex_surface_bytes(format, width, height)),
    };
    ftex_make_surfaces(texture, 1, 1, 1);
    texture->surfaces->size = texture->file.size;
    texture->surfaces->sound = true;
    return texture;
}
