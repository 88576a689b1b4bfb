/* Command lines: the options that all tools share, and parsers for values.
 * Everything here ends the process with a usage error when the user's input is wrong. */
#ifndef FTEX_SUPPORT_OPTIONS_H
#define FTEX_SUPPORT_OPTIONS_H

#include "support/base/text.h"
#include "support/cli/command.h"

typedef struct ftex_arguments {
    ftex_strings paths; /* the lines of --files-from, then the operands */
    ftex_strings excludes;
    bool color; /* for standard output, after --color, NO_COLOR and the terminal */
    bool quiet;
    bool has_list; /* --files-from was given, though it may have been empty */
} ftex_arguments;

/* Also answers --help, --generate and --version, and applies --jobs and FTEX_ISA. */
ftex_arguments ftex_parse_arguments(const ftex_command *command, int argc, char **argv,
                                    void *settings);
void ftex_arguments_free(ftex_arguments *arguments);

/* The position of `value` among the choices that the option shows. */
int ftex_parse_choice(const ftex_option *option, const char *value);

/* Reads exactly `count` comma-separated numbers between `least` and `most`. */
void ftex_parse_numbers(const ftex_option *option, const char *value, double least, double most,
                        double *numbers, size_t count);
void ftex_parse_integers(const ftex_option *option, const char *value, uint32_t least,
                         uint32_t most, uint32_t *integers, size_t count);

/* Bytes, from "4096", "512MiB" or "1.5 GB". K, M and G are powers of 1024 however spelled. */
uint64_t ftex_parse_size(const ftex_option *option, const char *value);

#endif
