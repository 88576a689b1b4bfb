/* A whole run of ftex-lint. */
#ifndef FTEX_VALIDATE_RUN_H
#define FTEX_VALIDATE_RUN_H

#include "validate/settings.h"

#define FTEX_LINT_NAME "ftex-lint"

/* Returns the exit status. */
int ftex_lint(ftex_settings *settings);

#endif
