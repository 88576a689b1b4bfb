/* Pictures made of labelled panels: the mip sheet, and the picture of a finding. */
#ifndef FTEX_INSPECT_PREVIEW_BOARD_H
#define FTEX_INSPECT_PREVIEW_BOARD_H

#include "inspect/preview/view.h"

/* These two draw on an RGB picture, and clip to it. The colour is 0xRRGGBB. */
void ftex_picture_fill(const ftex_picture *picture, int64_t left, int64_t top, int64_t width,
                       int64_t height, uint32_t color);

/* Writes as many characters as fit in `room` pixels: pale, ASCII only, and 12 * `zoom` high. */
void ftex_picture_write_text(const ftex_picture *picture, uint32_t x, uint32_t y, uint32_t room,
                             uint32_t zoom, const char *text);

/* Draws mips 0 to `count` - 1, each at the same size. No side of the picture is longer than
 * `longest`; it fails if that leaves no room. */
bool ftex_draw_sheet(ftex_picture *picture, const char *title, const ftex_preview *mips,
                     uint32_t count, uint32_t longest, ftex_error *error);

/* Writes a PNG of a sound mip with a region outlined; a width of 0 outlines nothing. Beside it
 * are, as they apply, the lit view, the mip above, and a close-up of the region. */
bool ftex_write_marked_png(const char *path, const char *title, ftex_preview whole, uint32_t level,
                           ftex_rect region, ftex_error *error);

#endif
