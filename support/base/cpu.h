/* Choosing among the builds of a kernel at run time. support/base/simd.h is the kernels' side. */
#ifndef FTEX_SUPPORT_CPU_H
#define FTEX_SUPPORT_CPU_H

#include "support/base/error.h"

/* The instruction sets of this build, slowest first. The Makefile's ISAS has the same list. */
#define FTEX_EACH_ISA(X, a, b) X(scalar, a, b) FTEX_EACH_VECTOR_ISA(X, a, b)
#if defined(__x86_64__)
#define FTEX_EACH_VECTOR_ISA(X, a, b) X(sse4, a, b) X(avx2, a, b) X(avx512, a, b)
#elif defined(__aarch64__)
#define FTEX_EACH_VECTOR_ISA(X, a, b) X(neon, a, b)
#else
#define FTEX_EACH_VECTOR_ISA(X, a, b)
#endif

enum { FTEX_MOST_ISAS = 4 };

#ifdef __has_feature
#define FTEX_HAS_FEATURE(name) __has_feature(name)
#else
#define FTEX_HAS_FEATURE(name) 0
#endif

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) ||                               \
    FTEX_HAS_FEATURE(address_sanitizer) || FTEX_HAS_FEATURE(thread_sanitizer)
#define FTEX_IS_SANITIZED 1
#else
#define FTEX_IS_SANITIZED 0
#endif

/* For what a kernel needs folded to constants. A sanitizer's checks do not fold, and every copy of
 * them would take minutes to compile. */
#if FTEX_IS_SANITIZED
#define FTEX_INLINE static inline
#else
#define FTEX_INLINE static inline __attribute__((always_inline))
#endif

/* The name of the instruction set at a position in that list, or NULL past its end. */
const char *ftex_isa_name(size_t isa);

/* The position of the one in use: the best that the processor has, unless another was chosen. */
size_t ftex_isa(void);

/* Fails if the name is unknown or the processor lacks it. Call while no kernel runs. */
bool ftex_use_isa(const char *name, ftex_error *error);

/* For a table of kernels that a .simd.c file defines as `const type FTEX_PER_ISA(name)`, declares
 * `const type *name(void)`, which returns the build in use. */
#define FTEX_DISPATCH(type, name)                                                                  \
    FTEX_EACH_ISA(FTEX_DECLARE_BUILD, type, name)                                                  \
    static inline const type *name(void)                                                           \
    {                                                                                              \
        static const type *const builds[] = {FTEX_EACH_ISA(FTEX_LIST_BUILD, type, name)};          \
        return builds[ftex_isa()];                                                                 \
    }
#define FTEX_DECLARE_BUILD(isa, type, name) extern const type name##_##isa;
#define FTEX_LIST_BUILD(isa, type, name) &name##_##isa,

#endif
