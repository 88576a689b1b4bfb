#include "golden/specimen.h"

#include "inspect/image/image.h"

static ftex_condition open_image(ftex_specimen *specimen, ftex_input *input)
{
    ftex_image image;
    specimen->is_image = true;
    if (ftex_image_read(&image, input, &specimen->why)) {
        specimen->texture = ftex_image_decode(&image, 1, &specimen->why);
        ftex_image_free(&image);
    }
    ftex_input_close(input);
    return specimen->texture ? FTEX_USABLE : FTEX_DAMAGED;
}

/* A size that is no multiple of 4 is for the lint to object to: the texels are all there. */
static ftex_condition examine(const ftex_texture *texture, ftex_error *why)
{
    for (size_t i = 0; i < texture->defect_count; i++) {
        const ftex_defect *defect = &texture->defects[i];
        if (ftex_defect_is_error(defect->kind) && defect->kind != FTEX_DEFECT_BLOCK_ALIGNMENT) {
            ftex_error_set(why, "%s: %s", ftex_defect_name(defect->kind), defect->message);
            return texture->container ? FTEX_DAMAGED : FTEX_FOREIGN;
        }
    }
    if (texture->undecodable) {
        ftex_error_set(why, "unsupported-format: %s", texture->undecodable);
        return FTEX_UNDECODABLE;
    }
    size_t count = ftex_surface_count(texture);
    bool whole = texture->format && count > 0;
    for (size_t i = 0; i < count; i++)
        whole &= texture->surfaces[i].sound;
    if (!whole)
        ftex_error_set(why, "not every mip can be read");
    return whole ? FTEX_USABLE : FTEX_DAMAGED;
}

void ftex_specimen_open(ftex_specimen *specimen, const char *path)
{
    *specimen = (ftex_specimen){.condition = path ? FTEX_INACCESSIBLE : FTEX_ABSENT};
    ftex_input input;
    if (!path || !ftex_input_open(&input, path, &specimen->why))
        return;
    if (!ftex_is_texture_name(path) && (ftex_holds_image(&input) || ftex_is_image_name(path))) {
        specimen->condition = open_image(specimen, &input);
        return;
    }
    specimen->texture = ftex_texture_parse(input, path, &specimen->why);
    if (specimen->texture)
        specimen->condition = examine(specimen->texture, &specimen->why);
}
