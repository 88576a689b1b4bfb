/* Filling fresh memory page by page can take a fifth as long as decoding a picture into it. */
#ifndef FTEX_SUPPORT_LARGE_PAGES_H
#define FTEX_SUPPORT_LARGE_PAGES_H

#include <stddef.h>

/* As malloc, for memory that will all be written. It asks for large pages where there are any. */
void *ftex_malloc_to_fill(size_t size);

#endif
