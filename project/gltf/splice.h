/* Copying bytes with some ranges replaced. */
#ifndef FTEX_PROJECT_GLTF_SPLICE_H
#define FTEX_PROJECT_GLTF_SPLICE_H

#include "support/os/input.h"

/* Puts `bytes`, between zeros, in the place of `removed` bytes. */
typedef struct ftex_splice {
    uint64_t offset, removed;
    uint64_t zeros_before;
    ftex_input bytes; /* closed with the list */
    uint64_t zeros_after;
    size_t order; /* set by the list */
} ftex_splice;

/* Starts zeroed. What is inserted at one offset keeps its order, and goes before what replaces the
 * bytes there. */
typedef struct ftex_splices {
    ftex_splice *items;
    size_t count;
} ftex_splices;

void ftex_splices_add(ftex_splices *splices, ftex_splice splice);
void ftex_splices_add_text(ftex_splices *splices, uint64_t offset, uint64_t removed,
                           char *text); /* takes it over */
void ftex_splices_free(ftex_splices *splices);

int64_t ftex_splice_growth(const ftex_splice *splice);
int64_t ftex_splices_growth(const ftex_splices *splices);

/* Is given the result, a piece at a time. False stops the copy, and must have set the error. */
typedef bool ftex_splice_sink(void *context, const uint8_t *bytes, size_t size, ftex_error *error);

/* Sorts the list. Fails if two splices overlap. */
bool ftex_splices_apply(ftex_splices *splices, const ftex_input *original, ftex_splice_sink *sink,
                        void *context, ftex_error *error);

#endif
