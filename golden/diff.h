/* One run of ftex-diff. */
#ifndef FTEX_GOLDEN_DIFF_H
#define FTEX_GOLDEN_DIFF_H

#include "golden/tolerance.h"
#include "support/cli/options.h"
#include "support/report/destination.h"

typedef struct ftex_diff_settings {
    ftex_arguments arguments; /* two paths, or git's */
    ftex_tolerance tolerance;
    ftex_role_claim role;
    ftex_report_format format;
    ftex_destinations destinations;
    const char *report_folder;
    bool update, prune, force, verbose, for_git;
} ftex_diff_settings;

/* Returns the exit status. */
int ftex_diff(ftex_diff_settings *settings);

#endif
