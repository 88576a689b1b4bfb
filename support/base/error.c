#include "support/base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define OUT_OF_MEMORY "out of memory"

void ftex_error_set(ftex_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void ftex_error_set_out_of_memory(ftex_error *error, size_t size)
{
    if (size)
        ftex_error_set(error, OUT_OF_MEMORY ": %zu more bytes are needed", size);
    else
        ftex_error_set(error, OUT_OF_MEMORY);
}

/* Callers put their own words before a cause, so the message is all that is sure to be passed on.
 */
bool ftex_error_is_out_of_memory(const ftex_error *error)
{
    return strstr(error->message, OUT_OF_MEMORY);
}
