/* What the containers' writers share. `container` is an extension, for the message. */
#ifndef FTEX_INSPECT_CONTAINER_WRITING_H
#define FTEX_INSPECT_CONTAINER_WRITING_H

#include "inspect/container/container.h"

/* These fail for what a container has no way to say: an origin other than the top left; a swizzle
 * or premultiplied alpha; layers or faces; and that colour has no stated colour space. */
bool ftex_require_top_left(const ftex_traits *traits, const char *container, ftex_error *error);
bool ftex_require_plain_texels(const ftex_traits *traits, const char *container, ftex_error *error);
bool ftex_require_one_chain(const ftex_texture *texture, const char *container, ftex_error *error);
bool ftex_require_color_space(const ftex_texture *texture, const char *container,
                              ftex_error *error);

/* Fails for a format that the container has no number for, naming the nearest that it has. */
bool ftex_refuse_format(const ftex_format *format, const char *container, ftex_error *error);

/* ETC2 for ETC1, whose blocks it reads alike; any other format as it is. */
const ftex_format *ftex_modern_form(const ftex_format *format);

/* The swizzle that turns a layout with X in alpha into plain RG or RGB; NULL for the others. */
const char *ftex_layout_swizzle(ftex_layout layout);

/* The texture's own swizzle, or else that of its layout, or else NULL. */
const char *ftex_needed_swizzle(const ftex_traits *traits);

/* Adds the blocks of one of the texture's surfaces. */
bool ftex_append_surface(const ftex_texture *texture, const ftex_surface *surface,
                         ftex_draft *draft, ftex_error *error);

/* The same a row at a time, through `change`, and with zeros after each up to `pitch` bytes. */
typedef void ftex_row_change(const ftex_texture *to, const ftex_format *from, uint8_t *row,
                             size_t size);
bool ftex_append_rows(const ftex_texture *to, const ftex_texture *blocks, uint32_t surface,
                      size_t pitch, ftex_row_change *change, ftex_draft *draft, ftex_error *error);

#endif
