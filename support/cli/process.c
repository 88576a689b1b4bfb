#include "support/cli/process.h"

#include <cJSON.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "support/base/memory.h"
#include "support/base/text.h"
#include "support/cli/progress.h"
#include "support/os/os.h"
#include "support/os/output.h"
#include "support/os/store.h"

static const char *program_name = "ftex";

/* Other threads may still be at work, so no exit handlers run. */
static _Noreturn void give_up(void)
{
    ftex_output_abandon_all();
    ftex_os_finish();
    _Exit(FTEX_EXIT_TROUBLE);
}

static void run_out_of_memory(void)
{
    fprintf(stderr, "%s: out of memory\n", program_name);
    give_up();
}

void ftex_process_start(const char *program, int *argc, char ***argv)
{
    program_name = program;
    ftex_on_out_of_memory(run_out_of_memory);
    ftex_os_start(argc, argv, ftex_output_abandon_all);
    ftex_store_start();
    cJSON_InitHooks(&(cJSON_Hooks){.malloc_fn = ftex_alloc, .free_fn = free});
}

int ftex_process_finish(int status)
{
    errno = 0;
    if (fflush(stdout) != 0 || ferror(stdout)) {
        ftex_complain("cannot write to standard output: %s", strerror(errno ? errno : EIO));
        status = FTEX_EXIT_TROUBLE;
    }
    ftex_os_finish();
    return status;
}

FTEX_PRINTF(1, 0) static void complain(const char *format, va_list arguments)
{
    char *message = ftex_vsprintf(format, arguments);
    char *printable = ftex_printable(message);
    ftex_progress_clear();
    fflush(stdout); /* so that a log of both streams has them in order */
    fprintf(stderr, "%s: %s\n", program_name, printable);
    free(printable);
    free(message);
}

void ftex_complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    complain(format, arguments);
    va_end(arguments);
}

size_t ftex_complain_of_each(const ftex_strings *problems)
{
    for (size_t i = 0; i < problems->count; i++)
        ftex_complain("%s", problems->items[i]);
    return problems->count;
}

void ftex_usage_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    complain(format, arguments);
    va_end(arguments);
    fprintf(stderr, "Try '%s --help'.\n", program_name);
    give_up();
}
