/* The description of a command, from which its parser, help, manual page and completions come. */
#ifndef FTEX_SUPPORT_COMMAND_H
#define FTEX_SUPPORT_COMMAND_H

#include "support/base/base.h"

typedef struct ftex_option {
    const char *name; /* without the dashes */
    /* As --help shows it ("FILE", "text|json"); NULL for a flag. Shells offer the choices that are
     * in lower case, and paths for FILE, DIR or PATH. */
    const char *value;
    const char *help;
} ftex_option;

typedef struct ftex_command {
    const char *name;
    const char *operands; /* "PATH..." */
    const char *summary;
    const ftex_option *options;
    size_t option_count;
    const char *epilogue; /* "Heading:" starts a section, and indented lines keep their shape */
    /* Called for each of `options` on the command line, with its index there. */
    void (*apply)(void *settings, size_t option, const char *value);
} ftex_command;

#endif
