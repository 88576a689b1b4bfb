#include "validate/source.h"

const ftex_texture *ftex_source_pixels(const ftex_given_source *source, ftex_error *error)
{
    if (source->image.picture)
        return ftex_source_image_texture(source->image.picture, error);
    ftex_error_set(error, "%s", source->trouble ? source->trouble : "there is no source");
    return NULL;
}

bool ftex_source_is_damaged(const ftex_given_source *source)
{
    if (!source->image.picture)
        return false;
    const ftex_image *image = ftex_source_image_facts(source->image.picture);
    return image->is_at_fault || image->decoder_warned;
}

ftex_image_size ftex_source_size(const ftex_given_source *source)
{
    ftex_error ignored;
    if (!source->image.picture || !ftex_source_image_describe(source->image.picture, &ignored))
        return (ftex_image_size){0};
    const ftex_image *image = ftex_source_image_facts(source->image.picture);
    return (ftex_image_size){image->width, image->height, image->has_alpha};
}
