/* 128 bits that stand for some content: XXH3, which guards against accidents and not malice. */
#ifndef FTEX_LINT_CACHE_DIGEST_H
#define FTEX_LINT_CACHE_DIGEST_H

#include "support/base/cpu.h"

typedef struct ftex_digest {
    uint64_t low, high;
} ftex_digest;

typedef struct ftex_digester {
    ftex_digest (*of)(const void *bytes, size_t size);
} ftex_digester;

FTEX_DISPATCH(ftex_digester, ftex_digester_build)

static inline ftex_digest ftex_digest_of(const void *bytes, size_t size)
{
    return ftex_digester_build()->of(bytes, size);
}

static inline bool ftex_same_digest(ftex_digest a, ftex_digest b)
{
    return a.low == b.low && a.high == b.high;
}

#endif
