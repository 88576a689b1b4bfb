#include "validate/source.h"

#include "inspect/image/image.h"
#include "inspect/image/load.h"

const ftex_texture *ftex_source_pixels(const ftex_given_source *source, ftex_error *error)
{
    ftex_held_image *held = source->held;
    if (source->image.picture)
        return ftex_source_image_texture(source->image.picture, error);
    if (source->image.pixels)
        return source->image.pixels;
    if (!source->image.image) {
        ftex_error_set(error, "%s", source->trouble ? source->trouble : "there is no source");
        return NULL;
    }
    if (!held->pixels) {
        const ftex_input file = ftex_input_alias(source->image.image);
        if (!held->budget) {
            held->budget = source->image.budget;
            held->cost = ftex_load_cost(&file, source->image.name);
            ftex_budget_take(held->budget, held->cost);
        }
        held->pixels = ftex_load(file, source->image.name, error);
    }
    return held->pixels;
}

void ftex_held_image_free(ftex_held_image *held)
{
    ftex_texture_close(held->pixels);
    ftex_budget_return(held->budget, held->cost);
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
    if (source->image.picture && ftex_source_image_describe(source->image.picture, &ignored)) {
        const ftex_image *facts = ftex_source_image_facts(source->image.picture);
        return (ftex_image_size){facts->width, facts->height, facts->has_alpha};
    }
    const ftex_texture *pixels = source->image.pixels;
    if (pixels)
        return (ftex_image_size){pixels->width, pixels->height,
                                 pixels->format->channels == FTEX_CHANNELS};
    ftex_image image;
    return source->image.image &&
                   ftex_image_describe(&image, source->image.image, source->image.name, &ignored)
               ? (ftex_image_size){image.width, image.height, image.has_alpha}
               : (ftex_image_size){0};
}
