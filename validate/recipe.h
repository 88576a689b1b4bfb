/* The commands that make a texture properly, for fixes. Results are owned and shell-quoted. */
#ifndef FTEX_VALIDATE_RECIPE_H
#define FTEX_VALIDATE_RECIPE_H

#include "inspect/role.h"

/* The engine's format for a role. An unknown role counts as colour. */
const char *ftex_format_for_role(ftex_role role);

/* The pipeline's second step alone. */
char *ftex_transcode_command(const char *ktx2, const char *ftex, ftex_role role);

/* Both steps. Without an image, a PNG beside the texture is assumed. */
char *ftex_encode_command(const char *image, const char *ftex, ftex_role role);

#endif
