#include "validate/targets/target.h"

#include <string.h>

#include "support/base/path.h"
#include "support/base/text.h"

const ftex_target *ftex_target_of(const ftex_texture *texture, const ftex_context *context)
{
    if (context->target)
        return context->target;
    bool is_ftex = texture && texture->container ? strcmp(texture->container, "ftex") == 0
                                                 : ftex_path_ends_with(context->name, ".ftex");
    return is_ftex ? &ftex_forge_target : &ftex_generic_target;
}

char *ftex_if_missing(const ftex_target *target, uint32_t width, uint32_t height)
{
    return target->if_missing ? target->if_missing(width, height) : ftex_copy("it will not load");
}

bool ftex_fits_remedy(const ftex_case *known, ftex_image_size size)
{
    return known->has_source && size.width == known->remedy->width &&
           size.height == known->remedy->height;
}

char *ftex_shell_command(const char *pattern, const char *const *words)
{
    ftex_text command = {0};
    for (size_t length; pattern[length = strcspn(pattern, "@#")]; pattern += length + 1) {
        ftex_text_add_bytes(&command, pattern, length);
        if (pattern[length] == '@')
            ftex_text_add_shell_path(&command, *words++);
        else
            ftex_text_add(&command, *words++);
    }
    ftex_text_add(&command, pattern);
    return command.data;
}
