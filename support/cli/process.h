/* The life of a command: start-up, complaints, and exit statuses. */
#ifndef FTEX_SUPPORT_PROCESS_H
#define FTEX_SUPPORT_PROCESS_H

#include "support/base/memory.h"
#include "support/base/text.h"

enum {
    FTEX_EXIT_PASSED = 0,
    FTEX_EXIT_FINDINGS = 1, /* findings or differences */
    FTEX_EXIT_TROUBLE = 2,  /* could not do the job */
};

/* Call first. Afterwards the arguments are UTF-8 and an interrupt removes unfinished outputs. */
void ftex_process_start(const char *program, int *argc, char ***argv);

/* Call last. Returns `status`, or FTEX_EXIT_TROUBLE if standard output could not be written. */
int ftex_process_finish(int status);

/* Prints "PROGRAM: message" on standard error, made printable. */
FTEX_PRINTF(1, 2) void ftex_complain(const char *format, ...);

/* Returns how many there are. */
size_t ftex_complain_of_each(const ftex_strings *problems);

/* Complains, points to --help and exits with FTEX_EXIT_TROUBLE. */
FTEX_PRINTF(1, 2) _Noreturn void ftex_usage_error(const char *format, ...);

#endif
