#include "golden/pair_file.h"

/* A size that is no multiple of 4 is for the lint to object to: the texels are all there. */
static ftex_condition condition_of(const ftex_texture *texture, ftex_error *why)
{
    const ftex_defect *damage = ftex_texture_damage(texture);
    if (damage) {
        ftex_error_set(why, "%s: %s", ftex_defect_name(damage->kind), damage->message);
        return texture->container ? FTEX_DAMAGED : FTEX_FOREIGN;
    }
    if (texture->undecodable) {
        ftex_error_set(why, "unsupported-format: %s is not decoded", texture->undecodable);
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

ftex_pair_file ftex_pair_file_of(ftex_texture *texture, const char *name)
{
    ftex_pair_file file = {.texture = texture, .name = name, .is_image = texture->traits.is_image};
    file.condition = condition_of(texture, &file.why);
    return file;
}
