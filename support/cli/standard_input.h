/* The path "-", which stands for one file on standard input. */
#ifndef FTEX_SUPPORT_STANDARD_INPUT_H
#define FTEX_SUPPORT_STANDARD_INPUT_H

#include "support/os/input.h"

static inline bool ftex_is_standard_input(const char *path)
{
    return path[0] == '-' && !path[1];
}

/* ftex_input_open, but for "-", which it reads to its end. That can be done only once. */
bool ftex_open_operand(ftex_input *input, const char *path, ftex_error *error);

#endif
