/* Command lines: the options that all tools share, --help, and parsers for values.
 * Everything here ends the process with a usage error when the user's input is wrong. */
#ifndef FTEX_SUPPORT_OPTIONS_H
#define FTEX_SUPPORT_OPTIONS_H

#include "support/base/text.h"

typedef struct ftex_option {
    const char *name;  /* without the dashes */
    const char *value; /* as --help shows it ("FILE", "text|json"); NULL for a flag */
    const char *help;
} ftex_option;

typedef struct ftex_command {
    const char *name;
    const char *operands; /* "PATH..." */
    const char *summary;
    const ftex_option *options;
    size_t option_count;
    const char *epilogue; /* examples and exit statuses */
    /* Called for each of `options` on the command line, with its index there. */
    void (*apply)(void *settings, size_t option, const char *value);
} ftex_command;

typedef struct ftex_arguments {
    ftex_strings paths; /* the lines of --files-from, then the operands */
    ftex_strings excludes;
    bool color; /* for standard output, after --color, NO_COLOR and the terminal */
    bool quiet;
    bool has_list; /* --files-from was given, though it may have been empty */
} ftex_arguments;

/* Also answers --help and --version, and applies --jobs and FTEX_ISA. */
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
