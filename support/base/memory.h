/* Allocation. Release with free(). Memory whose size comes from a file is checked against a limit
 * and taken with a `try` function. The others are for small things, and never return NULL. */
#ifndef FTEX_SUPPORT_MEMORY_H
#define FTEX_SUPPORT_MEMORY_H

#include <stdlib.h>

#include "support/base/error.h"

#define FTEX_ALLOCATES __attribute__((returns_nonnull, warn_unused_result))

FTEX_ALLOCATES void *ftex_alloc(size_t size);
FTEX_ALLOCATES void *ftex_alloc_zeroed(size_t count, size_t size);
FTEX_ALLOCATES void *ftex_realloc(void *memory, size_t size);

/* These give NULL and an error if there is not that much. */
void *ftex_try_alloc(size_t size, ftex_error *error);
void *ftex_try_alloc_zeroed(size_t count, size_t size, ftex_error *error);
void *ftex_try_realloc(void *memory, size_t size, ftex_error *error); /* `memory` then stays */

/* Runs the handler, by which a command ends in its own way, or else aborts. */
_Noreturn void ftex_out_of_memory(void);
void ftex_on_out_of_memory(void (*handler)(void));

/* Makes room for one item after the first `count` of an array that only this function has sized. */
FTEX_ALLOCATES void *ftex_grow(void *items, size_t count, size_t item_size);

/* Appends to an array that starts as NULL with a count of 0. */
#define FTEX_PUSH(items, count, ...)                                                               \
    do {                                                                                           \
        /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items may be pointers */                \
        (items) = ftex_grow(items, count, sizeof *(items));                                        \
        (items)[count] = __VA_ARGS__;                                                              \
        (count)++;                                                                                 \
    } while (0)

/* Memory that is reused from call to call. Starts zeroed; release `data` with free(). */
typedef struct ftex_buffer {
    uint8_t *data;
    size_t capacity;
} ftex_buffer;

/* Returns at least `size` bytes on a cache line's boundary. Earlier contents may be lost. */
uint8_t *ftex_buffer_reserve(ftex_buffer *buffer, size_t size);
uint8_t *ftex_buffer_try_reserve(ftex_buffer *buffer, size_t size, ftex_error *error);

#endif
