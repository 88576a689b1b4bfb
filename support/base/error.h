/* Why a call failed. Functions that can fail return false or NULL and fill an ftex_error. */
#ifndef FTEX_SUPPORT_ERROR_H
#define FTEX_SUPPORT_ERROR_H

#include "support/base/base.h"

typedef struct ftex_error {
    char message[256]; /* the cause alone: whoever reports it adds the file's name */
} ftex_error;

FTEX_PRINTF(2, 3) void ftex_error_set(ftex_error *error, const char *format, ...);

/* `size` is the bytes that were wanted, or 0 if that is not known. */
void ftex_error_set_out_of_memory(ftex_error *error, size_t size);
bool ftex_error_is_out_of_memory(const ftex_error *error);

/* Sets the error and is false, for `return FTEX_FAIL(error, ...)`. */
#define FTEX_FAIL(...) (ftex_error_set(__VA_ARGS__), false)

#endif
