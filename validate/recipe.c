#include "validate/recipe.h"

#include <stdlib.h>

#include "support/path.h"
#include "support/text.h"

const char *ftex_format_for_role(ftex_role role)
{
    return role == FTEX_ROLE_NORMAL ? "bc5_unorm"
           : role == FTEX_ROLE_DATA ? "bc7_unorm"
                                    : "bc7_srgb";
}

static void add_transcode(ftex_text *command, const char *ktx2, const char *ftex, ftex_role role)
{
    ftex_text_add(command, "forge_texture_tool ");
    ftex_text_add_shell_path(command, ktx2);
    ftex_text_add(command, " ");
    ftex_text_add_shell_path(command, ftex);
    ftex_text_printf(command, " %s", ftex_format_for_role(role));
}

char *ftex_transcode_command(const char *ktx2, const char *ftex, ftex_role role)
{
    ftex_text command = {0};
    add_transcode(&command, ktx2, ftex, role);
    return command.data;
}

char *ftex_encode_command(const char *image, const char *ftex, ftex_role role)
{
    char *source = image ? ftex_copy(image) : ftex_path_with_extension(ftex, ".png");
    char *folder = ftex_path_folder(ftex);
    /* basisu names its output after its input. */
    char *name = ftex_path_with_extension(ftex_path_name(source), ".ktx2");
    char *ktx2 = ftex_path_join(folder, name);

    ftex_text command = {0};
    ftex_text_printf(&command, "basisu -uastc -ktx2 -mipmap %s-file ",
                     role == FTEX_ROLE_NORMAL ? "-normal_map -separate_rg_to_color_alpha " : "");
    ftex_text_add_shell_path(&command, source);
    if (folder[0]) {
        ftex_text_add(&command, " -output_path ");
        ftex_text_add_shell_path(&command, folder);
    }
    ftex_text_add(&command, " && ");
    add_transcode(&command, ktx2, ftex, role);
    free(source);
    free(folder);
    free(name);
    free(ktx2);
    return command.data;
}
