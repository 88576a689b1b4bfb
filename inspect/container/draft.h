/* A file that is being put together, in memory or on a stream. */
#ifndef FTEX_INSPECT_CONTAINER_DRAFT_H
#define FTEX_INSPECT_CONTAINER_DRAFT_H

#include "support/os/input.h"

/* Starts zeroed, or with a stream alone. A failed write to that shows only in ferror(). */
typedef struct ftex_draft {
    FILE *stream;
    uint8_t *bytes; /* moves as it grows */
    uint64_t size;
    size_t capacity;
} ftex_draft;

bool ftex_draft_add(ftex_draft *draft, const void *bytes, size_t size, ftex_error *error);

bool ftex_draft_copy(ftex_draft *draft, const ftex_input *input, uint64_t offset, uint64_t size,
                     ftex_error *error);

/* Adds zeros until it has at least this size. */
bool ftex_draft_pad(ftex_draft *draft, uint64_t size, ftex_error *error);

/* In memory only: adds bytes for the caller to write, and returns the first. */
uint8_t *ftex_draft_extend(ftex_draft *draft, uint64_t size, ftex_error *error);

/* In memory only: puts `added` zeros in place of the `removed` bytes from `at`. */
bool ftex_draft_splice(ftex_draft *draft, size_t at, size_t removed, size_t added,
                       ftex_error *error);

/* Makes `file` of a `complete` draft in memory, and frees any other. Returns `complete`. */
bool ftex_draft_finish(ftex_draft *draft, bool complete, ftex_input *file);

#endif
