/* A whole run of ftex-lint. */
#ifndef FTEX_VALIDATE_RUN_H
#define FTEX_VALIDATE_RUN_H

#include "support/options.h"
#include "support/report/destination.h"
#include "validate/check.h"

typedef struct ftex_settings {
    ftex_arguments arguments;
    ftex_report_format format;
    ftex_destinations destinations;
    ftex_expectations expected;
    ftex_severity fail_on;
} ftex_settings;

/* Returns the exit status. */
int ftex_lint(ftex_settings *settings);

#endif
