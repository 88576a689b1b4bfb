#include "support/base/memory.h"

enum { CACHE_LINE = 64 };

static void (*last_resort)(void);

void ftex_on_out_of_memory(void (*handler)(void))
{
    last_resort = handler;
}

void ftex_out_of_memory(void)
{
    if (last_resort)
        last_resort();
    abort();
}

static void *or_give_up(void *memory)
{
    if (!memory)
        ftex_out_of_memory();
    return memory;
}

void *ftex_alloc(size_t size)
{
    return or_give_up(malloc(FTEX_MAX(size, 1)));
}

void *ftex_alloc_zeroed(size_t count, size_t size)
{
    return or_give_up(calloc(FTEX_MAX(count, 1), FTEX_MAX(size, 1)));
}

void *ftex_realloc(void *memory, size_t size)
{
    return or_give_up(realloc(memory, FTEX_MAX(size, 1)));
}

static void *or_fail(void *memory, size_t size, ftex_error *error)
{
    if (!memory)
        ftex_error_set_out_of_memory(error, size);
    return memory;
}

void *ftex_try_alloc(size_t size, ftex_error *error)
{
    return or_fail(malloc(FTEX_MAX(size, 1)), size, error);
}

void *ftex_try_alloc_zeroed(size_t count, size_t size, ftex_error *error)
{
    return or_fail(calloc(FTEX_MAX(count, 1), FTEX_MAX(size, 1)), count * size, error);
}

void *ftex_try_realloc(void *memory, size_t size, ftex_error *error)
{
    return or_fail(realloc(memory, FTEX_MAX(size, 1)), size, error);
}

void *ftex_grow(void *items, size_t count, size_t item_size)
{
    /* The capacity is the next power of two, so it need not be stored. */
    bool full = (count & (count - 1)) == 0;
    return full ? ftex_realloc(items, FTEX_MAX(2 * count, 1) * item_size) : items;
}

uint8_t *ftex_buffer_try_reserve(ftex_buffer *buffer, size_t size, ftex_error *error)
{
    if (buffer->capacity < size + CACHE_LINE) {
        free(buffer->data);
        buffer->data = ftex_try_alloc(size + CACHE_LINE, error);
        buffer->capacity = buffer->data ? size + CACHE_LINE : 0;
    }
    return buffer->data ? buffer->data + -(uintptr_t)buffer->data % CACHE_LINE : NULL;
}

uint8_t *ftex_buffer_reserve(ftex_buffer *buffer, size_t size)
{
    ftex_error error;
    return or_give_up(ftex_buffer_try_reserve(buffer, size, &error));
}
