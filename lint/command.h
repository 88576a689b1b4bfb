/* A whole run of ftex-lint. */
#ifndef FTEX_LINT_COMMAND_H
#define FTEX_LINT_COMMAND_H

#include "lint/options.h"

#define FTEX_LINT_NAME "ftex-lint"

/* Returns the exit status. */
int ftex_lint_command(ftex_lint_options *options);

#endif
