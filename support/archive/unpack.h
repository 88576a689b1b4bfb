/* Unpacking compressed bytes within bounded memory. */
#ifndef FTEX_SUPPORT_UNPACK_H
#define FTEX_SUPPORT_UNPACK_H

#include "support/os/input.h"

typedef enum ftex_packing {
    FTEX_PACKED_AS_IS,
    FTEX_PACKED_BY_DEFLATE, /* with no header */
    FTEX_PACKED_BY_ZSTANDARD,
} ftex_packing;

/* Fails if they come to more than `most` bytes. A large result lies in a temporary file with no
 * name, and one that was not compressed borrows `packed`'s bytes. Close it whatever the result. */
bool ftex_unpack(const ftex_input *packed, ftex_packing packing, uint64_t most,
                 ftex_input *unpacked, ftex_error *error);

#endif
