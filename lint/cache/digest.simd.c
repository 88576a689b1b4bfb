/* xxHash picks its vector code when it is compiled, and gives the same result with each. */
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "lint/cache/digest.h"
#include "support/base/simd.h"

static ftex_digest digest_of(const void *bytes, size_t size)
{
    const XXH128_hash_t hash = XXH3_128bits(bytes, size);
    return (ftex_digest){hash.low64, hash.high64};
}

const ftex_digester FTEX_PER_ISA(ftex_digester_build) = {digest_of};
