/* Bytes that can be read at any offset, by any number of threads: a file or a piece of memory.
 * Files are read, not mapped, because a mapped file that shrinks kills the process. */
#ifndef FTEX_SUPPORT_INPUT_H
#define FTEX_SUPPORT_INPUT_H

#include <stdio.h>

#include "support/base/error.h"
#include "support/base/memory.h"

/* A zeroed input is empty and may be closed. */
typedef struct ftex_input {
    uint64_t size;
    const uint8_t *memory; /* all of the bytes, or NULL */
    void *owned;           /* freed with the input */
    bool has_descriptor;   /* which is closed with the input */
    int descriptor;
    uint64_t start; /* of the bytes, in the descriptor's file */
} ftex_input;

/* Opens a regular file. A small one is read whole, in one call. */
bool ftex_input_open(ftex_input *input, const char *path, ftex_error *error);

/* The same, for a caller that wants little more than the header: nothing is read yet. */
bool ftex_input_open_unread(ftex_input *input, const char *path, ftex_error *error);

/* Sets what those two try for a path that the system cannot open. It is given the system's error,
 * and leaves that alone if the path is not its own. Call this before any thread starts. */
typedef bool ftex_opener(ftex_input *input, const char *path, ftex_error *error);
void ftex_input_set_fallback(ftex_opener *open);

/* Takes over memory from ftex_alloc. */
ftex_input ftex_input_adopt(uint8_t *memory, size_t size);

/* The memory must outlive the input. */
ftex_input ftex_input_borrow(const void *memory, size_t size);

/* The same bytes, for a function that closes what it is given. */
ftex_input ftex_input_alias(const ftex_input *input);

/* Makes a range of an input the whole of it. Fails if it does not lie inside. */
bool ftex_input_narrow(ftex_input *input, uint64_t offset, uint64_t size, ftex_error *error);

/* Whether it is the text that Git LFS leaves in place of a file that it has not fetched. */
bool ftex_is_lfs_pointer(const ftex_input *input);

void ftex_input_close(ftex_input *input);

/* Copies a range. Fails if it does not lie inside the input. */
bool ftex_input_read(const ftex_input *input, uint64_t offset, void *bytes, size_t size,
                     ftex_error *error);

/* Like ftex_input_read, but copies, into `buffer`, only if the bytes are not in memory already. */
const uint8_t *ftex_input_view(const ftex_input *input, uint64_t offset, size_t size,
                               ftex_buffer *buffer, ftex_error *error);

/* False too if either cannot be read. */
bool ftex_inputs_are_equal(const ftex_input *a, const ftex_input *b);

/* Writes a range to a stream, a piece at a time. A failed write shows only in ferror(). */
bool ftex_input_copy(const ftex_input *input, uint64_t offset, uint64_t size, FILE *stream,
                     ftex_buffer *buffer, ftex_error *error);

/* Whether a text file has these words in its first KiB. False if it cannot be read. */
bool ftex_file_mentions(const char *path, const char *words);

#endif
