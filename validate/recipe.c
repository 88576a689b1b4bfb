#include "validate/recipe.h"

#include <stdlib.h>
#include <string.h>

#include "support/base/path.h"
#include "support/base/text.h"

/* An unknown role counts as colour. */
static const char *format_for_role(ftex_role role)
{
    return role == FTEX_ROLE_NORMAL ? "bc5_unorm"
           : role == FTEX_ROLE_DATA ? "bc7_unorm"
                                    : "bc7_srgb";
}

/* In the pattern, each @ stands for the next of `paths`, quoted, and each # for the next as it is.
 */
static char *fill_in(const char *pattern, const char *const *paths, size_t count)
{
    ftex_text command = {0};
    for (size_t i = 0; i < count; i++) {
        size_t length = strcspn(pattern, "@#");
        ftex_text_add_bytes(&command, pattern, length);
        if (pattern[length] == '@')
            ftex_text_add_shell_path(&command, paths[i]);
        else
            ftex_text_add(&command, paths[i]);
        pattern += length + 1;
    }
    ftex_text_add(&command, pattern);
    return command.data;
}

#define WORDS(...) ((const char *const[]){__VA_ARGS__})
#define COMMAND(pattern, ...) fill_in(pattern, WORDS(__VA_ARGS__), FTEX_COUNT(WORDS(__VA_ARGS__)))

static char *image_or_guess(const char *image, const char *texture)
{
    return image ? ftex_copy(image) : ftex_path_with_extension(texture, ".png");
}

char *ftex_transcode_command(const char *ktx2, const char *ftex, ftex_role role)
{
    return COMMAND("forge_texture_tool @ @ #", ktx2, ftex, format_for_role(role));
}

char *ftex_encode_command(const char *image, const char *ftex, ftex_role role)
{
    char *source = image_or_guess(image, ftex), *folder = ftex_path_folder(ftex);
    /* basisu names its output after its input. */
    char *name = ftex_path_with_extension(ftex_path_name(source), ".ktx2");
    char *ktx2 = ftex_path_join(folder, name),
         *transcode = ftex_transcode_command(ktx2, ftex, role);
    char *output = folder[0] ? COMMAND(" -output_path @", folder) : ftex_copy("");
    char *command =
        COMMAND("basisu -uastc -ktx2 -mipmap #-file @# && #",
                role == FTEX_ROLE_NORMAL ? "-normal_map -separate_rg_to_color_alpha " : "", source,
                output, transcode);
    free(source);
    free(folder);
    free(name);
    free(ktx2);
    free(transcode);
    free(output);
    return command;
}

char *ftex_nvcompress_command(const char *image, const char *texture, ftex_role role,
                              const ftex_format *present)
{
    static const char *const flags[] = {
        [FTEX_BC1] = "-bc1a", [FTEX_BC2] = "-bc2", [FTEX_BC3] = "-bc3",
        [FTEX_BC4] = "-bc4",  [FTEX_BC5] = "-bc5", [FTEX_BC7] = "-bc7"};
    bool srgb = role == FTEX_ROLE_COLOR || role == FTEX_ROLE_UNKNOWN;
    const ftex_format *format =
        present && ftex_is_compressed(present) ? ftex_format_retagged(present, srgb, false) : NULL;
    if (role == FTEX_ROLE_NORMAL || !format)
        format = ftex_format_named(role == FTEX_ROLE_NORMAL ? "bc5_unorm"
                                   : srgb                   ? "bc3_srgb"
                                                            : "bc3_unorm");
    const char *options = role == FTEX_ROLE_NORMAL ? "-normal -bc5" : flags[format->codec];
    char *source = image_or_guess(image, texture), *dds = ftex_sprintf("%s.tmp.dds", texture);
    char *command = role == FTEX_ROLE_NORMAL && ftex_path_ends_with(texture, ".dds")
                        ? COMMAND("nvcompress # @ @", options, source, texture)
                        : COMMAND("nvcompress # @ @ && ftex-dump @ --export @ --as # && rm @",
                                  options, source, dds, dds, texture, format->name, dds);
    free(source);
    free(dds);
    return command;
}

char *ftex_rewrap_command(const char *texture, const char *format)
{
    char *copy = ftex_sprintf("%s.tmp%s", texture, ftex_path_extension(texture));
    char *command = COMMAND("ftex-dump @ --export @## && mv @ @", texture, copy,
                            format ? " --as " : "", format ? format : "", copy, texture);
    free(copy);
    return command;
}

char *ftex_edit_command(const char *image, const char *texture, const char *options, char *remake)
{
    char *source = image_or_guess(image, texture);
    char *command = COMMAND("mogrify # @ && #", options, source, remake);
    free(source);
    free(remake);
    return command;
}
