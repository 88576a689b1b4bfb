/* Reading parts of a sound surface. Each thread uses a reader of its own. */
#ifndef FTEX_INSPECT_READER_H
#define FTEX_INSPECT_READER_H

#include "inspect/codec/decode.h"
#include "inspect/texture/texture.h"

/* Starts zeroed. What a call returns lasts until the next call with the same reader. */
typedef struct ftex_reader {
    ftex_buffer blocks, texels;
    size_t invalid_blocks; /* among those that it decoded last */
} ftex_reader;

void ftex_reader_free(ftex_reader *reader);

/* The blocks under any rectangle inside the surface. */
bool ftex_read_blocks(ftex_reader *reader, const ftex_texture *texture, const ftex_surface *surface,
                      ftex_rect rect, ftex_blocks *blocks, ftex_error *error);

/* Decodes blocks into all four planes, as a sampler sees them: the swizzle is applied. */
bool ftex_try_sample_blocks(ftex_reader *reader, const ftex_texture *texture,
                            const ftex_blocks *blocks, ftex_planes *planes, ftex_error *error);

/* The same for the commands, which end if memory runs out. */
ftex_planes ftex_sample_blocks(ftex_reader *reader, const ftex_texture *texture,
                               const ftex_blocks *blocks);

/* Reads and decodes any rectangle inside the surface. */
bool ftex_read_texels(ftex_reader *reader, const ftex_texture *texture, const ftex_surface *surface,
                      ftex_rect rect, ftex_planes *texels, ftex_error *error);

/* How many of the sampled channels can vary: the format's count, or all four under a swizzle. */
unsigned ftex_live_channels(const ftex_texture *texture);

/* The cheaper ftex_sample_blocks: fills only the live planes, which the caller has reserved.
 * Returns how many of the blocks are invalid. */
size_t ftex_decode_live_channels(const ftex_texture *texture, const ftex_blocks *blocks,
                                 ftex_planes *planes);

/* Names what a texture's blocks hold that we cannot decode, though its header does not say so, or
 * gives NULL. Only ASTC can: its HDR blocks are legal unless the format is sRGB. */
bool ftex_find_undecodable_blocks(const ftex_texture *texture, const char **what,
                                  ftex_error *error);

/* Below this, waking a thread costs more than it saves. */
enum { FTEX_TEXELS_WORTH_SHARING = 512 * 512 };

#endif
