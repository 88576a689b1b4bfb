/* Commands that carry a remedy out. They keep to the limits of plain --fix, and write over no
 * image. Each result is owned, and NULL where no command is sure to be right. */
#ifndef FTEX_VALIDATE_REMEDIES_COMMANDS_H
#define FTEX_VALIDATE_REMEDIES_COMMANDS_H

#include "support/base/text.h"
#include "validate/remedies/case.h"

/* Encodes a DDS file again. */
char *ftex_nvcompress_command(const ftex_case *known);

/* Writes a copy of the faulty image with green inverted. */
char *ftex_copy_command(const ftex_case *known);

/* Whether a command may encode from the source, or from a copy of it with this size, unscaled. */
bool ftex_fits_remedy(const ftex_case *known, ftex_image_size size);

#endif
