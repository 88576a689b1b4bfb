/* Pictures made of labelled panels: the mip sheet, and the picture of a finding. */
#ifndef FTEX_INSPECT_PREVIEW_BOARD_H
#define FTEX_INSPECT_PREVIEW_BOARD_H

#include "inspect/preview/view.h"

/* Draws mips 0 to `count` - 1, each at the same size. A surface that is not sound gets a hatched
 * panel. No side of the picture is longer than `longest`; it fails if that leaves no room. */
bool ftex_draw_sheet(ftex_picture *picture, const char *title, const ftex_preview *mips,
                     uint32_t count, uint32_t longest, ftex_error *error);

/* Writes a PNG of a sound mip with a region outlined; a width of 0 outlines nothing. Beside it
 * are, as they apply, the lit view, the mip above, and a close-up of the region. */
bool ftex_write_marked_png(const char *path, const char *title, const ftex_texture *texture,
                           const ftex_identity *identity, uint32_t chain, uint32_t level,
                           ftex_rect region, ftex_error *error);

#endif
