#include "golden/pair_file.h"

#include "inspect/image/load.h"

/* A size that is no multiple of 4 is for the lint to object to: the texels are all there. */
static ftex_condition condition_of(const ftex_texture *texture, ftex_error *why)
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

bool ftex_pair_file_locate(ftex_pair_file *file, const char *path, ftex_input *input)
{
    *file = (ftex_pair_file){.condition = path ? FTEX_INACCESSIBLE : FTEX_ABSENT};
    return path && ftex_input_open(input, path, &file->why);
}

void ftex_pair_file_load(ftex_pair_file *file, ftex_input input, const char *name)
{
    file->texture = ftex_load(input, name, &file->why);
    if (!file->texture)
        return;
    file->is_image = file->texture->traits.is_image;
    file->condition = condition_of(file->texture, &file->why);
}
