#include "inspect/image/load.h"

#include "inspect/image/image.h"

ftex_texture *ftex_load(ftex_input input, const char *name, ftex_error *error)
{
    if (ftex_is_texture_name(name) || !ftex_holds_image(&input))
        return ftex_texture_parse(input, name, error);
    ftex_image image;
    ftex_texture *texture = NULL;
    if (ftex_image_read(&image, &input, error)) {
        texture = ftex_image_decode(&image, 1, error);
        ftex_image_free(&image);
    }
    ftex_input_close(&input);
    if (texture)
        texture->traits.is_image = true;
    return texture;
}
