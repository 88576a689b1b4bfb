/* Inflating Zstandard and zlib levels into a texture's `inflated` input, in bounded memory. */
#ifndef FTEX_INSPECT_CONTAINER_SUPERCOMPRESSION_H
#define FTEX_INSPECT_CONTAINER_SUPERCOMPRESSION_H

#include "inspect/texture/texture.h"

/* Room for the largest single texture, 16384x16384 RGBA8 with mips, which takes 1.3 GiB. */
#define FTEX_MAX_INFLATED (UINT64_C(2) << 30)

typedef struct ftex_packed_level {
    enum { FTEX_ZSTANDARD, FTEX_ZLIB } scheme;
    uint64_t offset, size; /* inside the texture's file */
    uint64_t inflated_size;
} ftex_packed_level;

typedef struct ftex_inflation {
    const char *fault; /* static; NULL if exactly the expected bytes came out */
    uint64_t size;     /* how many did, before any fault */
} ftex_inflation;

/* Makes room for so many bytes: in memory if they are few, else in a temporary file. */
bool ftex_reserve_inflated(ftex_texture *texture, uint64_t size, ftex_error *error);

bool ftex_store_inflated(ftex_texture *texture, uint64_t at, const void *bytes, size_t size,
                         ftex_error *error);

/* Fills the room from `start`, and stops at the first byte too many. Bad data is a fault in
 * `result`; it fails only if a file cannot be read or written. */
bool ftex_inflate_level(ftex_texture *texture, const ftex_packed_level *level, uint64_t start,
                        ftex_inflation *result, ftex_error *error);

#endif
