/* Commands that carry a remedy out. They keep to the limits of plain --fix, and write over no
 * image. Each result is owned, and NULL where no command is sure to be right. */
#ifndef FTEX_VALIDATE_REMEDIES_COMMANDS_H
#define FTEX_VALIDATE_REMEDIES_COMMANDS_H

#include "validate/remedies/case.h"

/* Encodes a DDS file again. */
char *ftex_nvcompress_command(const ftex_case *known);

/* Writes a copy of the faulty image with green inverted. */
char *ftex_copy_command(const ftex_case *known);

/* Whether a command may encode from the source, or from a copy of it with this size, unscaled. */
bool ftex_fits_remedy(const ftex_case *known, ftex_image_size size);

/* In the pattern, each @ stands for the next word as a quoted path, and each # for the next as it
 * is. */
char *ftex_shell_command(const char *pattern, const char *const *words);
#define FTEX_COMMAND(pattern, ...) ftex_shell_command(pattern, (const char *const[]){__VA_ARGS__})

#endif
