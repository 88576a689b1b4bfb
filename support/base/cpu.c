#include "support/base/cpu.h"

#include <stdatomic.h>
#include <string.h>

#define NAME_OF(isa, a, b) #isa,
#define SPACED_NAME_OF(isa, a, b) " " #isa
static const char *const names[] = {FTEX_EACH_ISA(NAME_OF, , )};

static atomic_size_t in_use = SIZE_MAX;

static size_t best_supported(void)
{
#if defined(__x86_64__)
    /* VBMI2 is not used: it marks the processors that do not slow down on 512-bit vectors. */
    bool avx512 = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") &&
                  __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vbmi2");
    if (__builtin_cpu_supports("avx2"))
        return avx512 ? 3 : 2;
    return __builtin_cpu_supports("sse4.1") ? 1 : 0;
#else
    return FTEX_COUNT(names) - 1;
#endif
}

const char *ftex_isa_name(size_t isa)
{
    return isa < FTEX_COUNT(names) ? names[isa] : NULL;
}

size_t ftex_isa(void)
{
    if (in_use == SIZE_MAX)
        in_use = best_supported();
    return in_use;
}

bool ftex_use_isa(const char *name, ftex_error *error)
{
    for (size_t isa = 0; isa < FTEX_COUNT(names); isa++) {
        if (strcmp(names[isa], name) != 0)
            continue;
        if (isa > best_supported())
            return FTEX_FAIL(error, "this processor does not support %s", name);
        in_use = isa;
        return true;
    }
    return FTEX_FAIL(error, "'%s' is not one of:" FTEX_EACH_ISA(SPACED_NAME_OF, , ), name);
}
