#include "support/os/large_pages.h"

#include <stdint.h>
#include <stdlib.h>

#ifdef __linux__
#include <sys/mman.h>
#endif

void *ftex_malloc_to_fill(size_t size)
{
    char *memory = malloc(size);
#ifdef __linux__
    const size_t page = 2 << 20, to_first_page = -(uintptr_t)memory % page;
    if (memory && size >= to_first_page + page)
        madvise(memory + to_first_page, (size - to_first_page) / page * page, MADV_HUGEPAGE);
#endif
    return memory;
}
