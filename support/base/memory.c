#include "support/base/memory.h"

#include "support/cli/process.h"

enum { CACHE_LINE = 64 };

static void *or_exit(void *memory)
{
    if (!memory)
        ftex_out_of_memory();
    return memory;
}

void *ftex_alloc(size_t size)
{
    return or_exit(malloc(FTEX_MAX(size, 1)));
}

void *ftex_alloc_zeroed(size_t count, size_t size)
{
    return or_exit(calloc(FTEX_MAX(count, 1), FTEX_MAX(size, 1)));
}

void *ftex_realloc(void *memory, size_t size)
{
    return or_exit(realloc(memory, FTEX_MAX(size, 1)));
}

void *ftex_try_alloc(size_t size, ftex_error *error)
{
    void *memory = malloc(FTEX_MAX(size, 1));
    if (!memory)
        ftex_error_set(error, "out of memory: %zu more bytes are needed", size);
    return memory;
}

void *ftex_grow(void *items, size_t count, size_t item_size)
{
    /* The capacity is the next power of two, so it need not be stored. */
    bool full = (count & (count - 1)) == 0;
    return full ? ftex_realloc(items, FTEX_MAX(2 * count, 1) * item_size) : items;
}

uint8_t *ftex_buffer_reserve(ftex_buffer *buffer, size_t size)
{
    if (buffer->capacity < size + CACHE_LINE) {
        free(buffer->data);
        buffer->capacity = size + CACHE_LINE;
        buffer->data = ftex_alloc(buffer->capacity);
    }
    return buffer->data + -(uintptr_t)buffer->data % CACHE_LINE;
}
