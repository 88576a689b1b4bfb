/* A container's file made again in memory, with one thing changed. All else survives, also what
 * our parsers do not read: a header's flavour, flags and spare words, keys and supercompression.
 * The file must not be damaged, though for new blocks it may be cut short. Close `file` after
 * success. */
#ifndef FTEX_INSPECT_CONTAINER_REWRITE_H
#define FTEX_INSPECT_CONTAINER_REWRITE_H

#include "inspect/texture/texture.h"

/* Gives the same blocks another tag: one that differs only in its colour space or sign, or BC5 for
 * BC7 or the reverse, if the header has a way to name it. */
bool ftex_can_retag(const ftex_texture *texture, const ftex_format *format, ftex_error *why);
bool ftex_retag(const ftex_texture *texture, const ftex_format *format, ftex_input *file,
                ftex_error *error);

/* `blocks` is a texture of the same shape and format. */
bool ftex_can_replace_blocks(const ftex_texture *texture, ftex_error *why);
bool ftex_replace_blocks(const ftex_texture *texture, const ftex_texture *blocks, ftex_input *file,
                         ftex_error *error);

/* Mends the defects of one kind that the header or table alone causes. For `mip-layout`, it raises
 * a count that is too low, and drops the unused bytes, unless they may be mips or layers. */
bool ftex_can_rewrap(const ftex_texture *texture, ftex_defect_kind kind, ftex_error *why);
bool ftex_rewrap(const ftex_texture *texture, ftex_defect_kind kind, ftex_input *file,
                 ftex_error *error);

/* Whether that drops any byte other than 0. */
bool ftex_rewrap_drops_data(const ftex_texture *texture, ftex_defect_kind kind);

#endif
