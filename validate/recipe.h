/* The commands that make a texture properly, for fixes. Results are owned and shell-quoted. */
#ifndef FTEX_VALIDATE_RECIPE_H
#define FTEX_VALIDATE_RECIPE_H

#include "inspect/texture/format.h"
#include "inspect/texture/role.h"

#define FTEX_LFS_COMMAND "git lfs install && git lfs pull"

/* The pipeline's second step alone. */
char *ftex_transcode_command(const char *ktx2, const char *ftex, ftex_role role);

/* Both steps. Without an image, a PNG beside the texture is assumed. */
char *ftex_encode_command(const char *image, const char *ftex, ftex_role role);

/* The same for a DDS or KTX2 texture, with NVIDIA's encoder. It keeps the present format, which may
 * be NULL, where that suits the role. */
char *ftex_nvcompress_command(const char *image, const char *texture, ftex_role role,
                              const ftex_format *present);

/* Rewrites a texture's header in place, keeping its blocks. `format` may be NULL, to keep that. */
char *ftex_rewrap_command(const char *texture, const char *format);

/* Applies ImageMagick options to the image in place, and then runs `remake`, which it frees. */
char *ftex_edit_command(const char *image, const char *texture, const char *options, char *remake);

#endif
