#include "inspect/image/load.h"

#include <string.h>

#include "inspect/container/container.h"
#include "inspect/image/image.h"

static bool is_image(const ftex_input *input, const char *name)
{
    return !ftex_is_texture_name(name) &&
           (ftex_is_image_name(name) || ftex_is_undecoded_image_name(name) ||
            ftex_holds_image(input));
}

/* Takes over the input. */
static ftex_texture *without_texels(const ftex_image *image, ftex_input input, const char *why)
{
    ftex_texture *texture = ftex_alloc(sizeof *texture);
    *texture = (ftex_texture){.container = image->kind,
                              .undecodable = image->undecodable,
                              .width = image->width,
                              .height = image->height,
                              .traits.is_image = true,
                              .file = input};
    if (!image->undecodable)
        ftex_add_defect(texture, (ftex_defect){.kind = image->defect, .mip = FTEX_NO_MIP}, "%s",
                        why);
    return texture;
}

ftex_texture *ftex_load(ftex_input input, const char *name, ftex_error *error)
{
    if (!is_image(&input, name))
        return ftex_texture_parse(input, name, error);
    ftex_image image;
    ftex_texture *texture = NULL;
    if (ftex_image_describe(&image, &input, name, error))
        texture = ftex_image_decode(&image, error);
    if (texture) {
        texture->encoded = input;
        return texture;
    }
    if (image.is_at_fault)
        return without_texels(&image, input, error->message);
    ftex_input_close(&input);
    return NULL;
}

ftex_texture *ftex_load_header(const ftex_input *input, const char *name)
{
    ftex_image image;
    ftex_error ignored;
    if (!is_image(input, name) || !ftex_image_describe(&image, input, name, &ignored))
        return NULL;
    ftex_texture *texture = ftex_texture_of_texels(NULL, image.format, image.width, image.height);
    ftex_label_as_image(texture, &image);
    texture->file = (ftex_input){0};
    texture->encoded = ftex_input_alias(input);
    texture->header_only = true;
    texture->surfaces->sound = false;
    return texture;
}

uint64_t ftex_load_cost(const ftex_input *input, const char *name)
{
    ftex_image image;
    ftex_error ignored;
    if (!is_image(input, name) || !ftex_image_describe(&image, input, name, &ignored))
        return 0;
    return ftex_image_cost(&image);
}
